import type { ScaleTime } from 'd3-scale'
import type { ReactNode } from 'react'
import type { RunEvent } from '../../core/protocol'
import { clockTime, timeFormat } from '../ui/format'
import { useWidth } from '../ui/use-width'
import { EventLines } from './Events'
import styles from './timeline.module.css'

const TICK_ROOM = 110
const DAY = 86_400_000

const dayAndTime = timeFormat({
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
})

export function Axis({ percentAt, events }: { percentAt: ScaleTime<number, number>; events: RunEvent[] }): ReactNode {
  const [attach, width] = useWidth()
  const tickFormat = +percentAt.invert(100) - +percentAt.invert(0) > DAY ? dayAndTime : clockTime
  const ticks = percentAt
    .ticks(Math.max(2, width / TICK_ROOM))
    .filter((tick) => tick.getMilliseconds() === 0 && Math.abs(percentAt(tick) - 50) < 49)
  return (
    <div ref={attach} className={styles.axis} aria-hidden>
      {ticks.map((tick) => (
        <div key={+tick} className={styles.tick} style={{ left: `${percentAt(tick)}%` }}>
          <span>{tickFormat(tick)}</span>
        </div>
      ))}
      <EventLines events={events} percentAt={percentAt} />
    </div>
  )
}
