import { CircleStop, Hourglass, MemoryStick, Server, ServerCrash, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { plural, type RunEvent, type Time } from '../../core/protocol'
import { showInLogs } from '../state/actions'
import { Button } from '../ui/Button'
import { clockTime } from '../ui/format'
import styles from './timeline.module.css'

const MOST_SHOWN = 200

const KINDS: Record<RunEvent['kind'], { icon: LucideIcon; label: string; colour: string }> = {
  'node-added': { icon: Server, label: 'Node added', colour: 'var(--text-faint)' },
  'node-died': { icon: ServerCrash, label: 'Node died', colour: 'var(--danger)' },
  memory: { icon: MemoryStick, label: 'Memory', colour: 'var(--warning)' },
  unschedulable: { icon: Hourglass, label: 'Cannot schedule', colour: 'var(--warning)' },
  interrupted: { icon: CircleStop, label: 'Interrupted', colour: 'var(--danger)' },
}

/** A line across the bars for each event; those that fall on one spot share a line. */
export function EventLines({
  events,
  percentAt,
}: {
  events: RunEvent[]
  percentAt: (time: Time) => number
}): ReactNode {
  const bySpot = new Map(events.map((event) => [`${event.kind} ${Math.round(percentAt(event.time) * 2)}`, event]))
  return [...bySpot].map(([spot, { kind, time }]) => {
    const { icon: Icon, colour } = KINDS[kind]
    const percent = percentAt(time)
    if (percent < 0 || percent > 100) return null
    return (
      <div key={spot} className={styles.eventLine} style={{ left: `${percent}%`, color: colour }}>
        <Icon />
      </div>
    )
  })
}

export function EventList({ events }: { events: RunEvent[] }): ReactNode {
  if (events.length === 0) return null
  return (
    <ul className={styles.events} aria-label="Events" tabIndex={0}>
      {events.slice(0, MOST_SHOWN).map(({ kind, time, text, evidence }, index) => {
        const { icon: Icon, label, colour } = KINDS[kind]
        return (
          <li key={index}>
            <Icon role="img" aria-label={label} style={{ color: colour }} />
            <time>{clockTime(time)}</time>
            <span className="truncate" title={text}>
              {text}
            </span>
            {evidence && (
              <Button size="small" variant="ghost" onClick={() => showInLogs(evidence)}>
                Show in log
              </Button>
            )}
          </li>
        )
      })}
      {events.length > MOST_SHOWN && <li>and {plural(events.length - MOST_SHOWN, 'later event')}</li>}
    </ul>
  )
}
