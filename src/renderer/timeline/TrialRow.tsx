import { X } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { errorLine, type Attempt, type Time, type Trial } from '../../core/protocol'
import { selectUnit, showTab } from '../state/actions'
import { STATUS_LABELS, useCauseColour, useTrialColour } from '../theme/colours'
import { clockTime, formatDuration } from '../ui/format'
import { StatusIcon } from '../ui/marks'
import { barColour, type Bar, type Row } from './rows'
import styles from './timeline.module.css'

export function openAttempt(trial: Trial, attempt: Attempt): void {
  selectUnit(trial.id, attempt.number)
  showTab(attempt.failure ? 'chain' : 'trial')
}

function describeBar({ attempt: { number, outcome, node, failure }, start, end }: Bar): string {
  const facts = [
    `Attempt ${number}: ${outcome}`,
    `from ${clockTime(start)}`,
    formatDuration(end - start),
    node && `on ${node}`,
  ]
  const error = failure && errorLine(failure)
  return [facts.filter(Boolean).join(', '), error].filter(Boolean).join('\n')
}

interface Props {
  row: Row
  /** Its place among `count` rows. */
  index: number
  count: number
  top: number
  selected: boolean
  selectedAttempt: number | null
  percentAt: (time: Time) => number
}

export function rowId(index: number): string {
  return `timeline-row-${index}`
}

export function TrialRow({
  row: { trial, bars },
  index,
  count,
  top,
  selected,
  selectedAttempt,
  percentAt,
}: Props): ReactNode {
  const causeColour = useCauseColour()
  const trialColour = useTrialColour()
  const descriptions = useMemo(() => bars.map(describeBar), [bars])
  const clamped = (time: Time): number => Math.max(0, Math.min(100, percentAt(time)))
  return (
    <div
      id={rowId(index)}
      role="option"
      aria-selected={selected}
      aria-posinset={index + 1}
      aria-setsize={count}
      aria-label={`${trial.name}, ${STATUS_LABELS[trial.status]}. ${descriptions.join('. ')}`}
      className={styles.row}
      style={{ translate: `0 ${top}px` }}
      onClick={() => selectUnit(trial.id)}
    >
      <span className={styles.label} title={trial.name}>
        <StatusIcon status={trial.status} colour={trial.status === 'failed' ? trialColour(trial) : undefined} />
        <span className="truncate">{trial.id}</span>
      </span>
      <span className={styles.track}>
        {bars.length === 0 && (
          <em>
            {trial.attempts.length === 0 && (trial.status === 'pending' || trial.status === 'unfinished')
              ? 'not started'
              : 'no times in the logs'}
          </em>
        )}
        {/* Last first, so that the next attempt does not cover one that failed at once. */}
        {[...bars.entries()].reverse().map(([position, bar]) => (
          <span
            key={bar.attempt.number}
            className={styles.bar}
            title={descriptions[position]}
            data-outcome={bar.attempt.outcome}
            data-current={selected && bar.attempt.number === selectedAttempt}
            style={{
              left: `${clamped(bar.start)}%`,
              width: `${clamped(bar.end) - clamped(bar.start)}%`,
              color: barColour(bar.attempt, causeColour),
            }}
            onClick={(event) => {
              event.stopPropagation()
              openAttempt(trial, bar.attempt)
            }}
          >
            {bar.attempt.failure && <X />}
          </span>
        ))}
      </span>
    </div>
  )
}
