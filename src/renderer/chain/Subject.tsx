import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount, plural, type Attempt, type Trial } from '../../core/protocol'
import { selectUnit } from '../state/actions'
import { useFinding } from '../state/finding'
import { useMembers } from '../state/members'
import { useSelectedCause, useSelectedNoticed, useSelectedTrial, useSelectedUnit, useStore } from '../state/store'
import { IconButton } from '../ui/Button'
import { Segmented, Select } from '../ui/fields'
import { formatDuration } from '../ui/format'
import { StatusIcon } from '../ui/marks'
import { PartIcon } from '../units/PartIcon'
import { PART_LABELS, partIn, touchedBy, unitFacts, unitName } from '../units/parts'
import styles from './chain.module.css'

const ATTEMPTS_SIDE_BY_SIDE = 4
const OUTCOME_MARKS: Record<Attempt['outcome'], string> = { failed: '✕', finished: '✓', running: '…', unfinished: '–' }

function Attempts({ trial, number }: { trial: Trial; number: number }): ReactNode {
  const choice = {
    label: 'Attempt',
    value: String(number),
    onChange: (value: string) => selectUnit(trial.id, Number(value)),
  }
  const options = trial.attempts.map((attempt) => ({
    value: String(attempt.number),
    label: `${attempt.number} ${OUTCOME_MARKS[attempt.outcome]}`,
    name: `Attempt ${attempt.number}, ${attempt.outcome}`,
  }))
  if (options.length > ATTEMPTS_SIDE_BY_SIDE) return <Select {...choice} options={options} />
  return (
    <>
      <small>Attempt</small>
      <Segmented {...choice} options={options} />
    </>
  )
}

function attemptFacts({ pid, node, startedAt, endedAt }: Attempt): string {
  const duration = startedAt !== null && endedAt !== null && formatDuration(Math.max(0, endedAt - startedAt))
  return [pid !== null && `pid ${pid}`, node, duration].filter(Boolean).join(' · ')
}

/** Whose chain is shown, and the ways to another trial, unit or attempt. */
export function Subject(): ReactNode {
  const cause = useSelectedCause()
  const trial = useSelectedTrial()
  const number = useStore((state) => state.place.attempt)
  const attempt = trial?.attempts.find((known) => known.number === number)
  const noticed = useSelectedNoticed()
  const { ids, noun, position, step } = useMembers()
  const unit = useSelectedUnit()
  const part = unit && cause && partIn(unit, cause.fingerprint)
  const { standIn } = useFinding()
  const origin = useStore(({ run }) => run && cause && touchedBy(run.units, cause.fingerprint)[0])
  const began = origin?.part.part === 'began' ? origin.unit : undefined

  function about(): string | undefined {
    if (trial) return attempt && attemptFacts(attempt)
    if (noticed) return 'Noticed: it ended nothing'
    if (unit && part && standIn !== 'unavailable') return `${PART_LABELS[part.part].toLowerCase()} · ${unitFacts(unit)}`
    if (unit) return `${part ? 'has no chain of its own here' : 'has no error'}: this is the chain of the cause`
    if (noun === 'trial' && ids.length > 1) return `One of ${plural(ids.length, 'trial')} with this cause`
    if (began) return `${unitName(began)} · ${unitFacts(began)}`
    return cause?.trials[0] ? `Trial ${cause.trials[0]}` : 'The whole run'
  }

  return (
    <div className={styles.subject}>
      {trial && (
        <>
          <StatusIcon status={trial.status} />
          <code title={trial.name}>{trial.id}</code>
        </>
      )}
      {unit && (
        <>
          <PartIcon part={part?.part ?? 'untouched'} />
          <code className={`truncate ${styles.unitName}`}>{unitName(unit)}</code>
        </>
      )}
      {trial && attempt && trial.attempts.length > 1 && <Attempts trial={trial} number={attempt.number} />}
      <small className="truncate" title={about()}>
        {about()}
      </small>
      {ids.length > 1 && (
        <span className={styles.stepper}>
          <IconButton
            icon={ChevronLeft}
            size="small"
            label={`Previous ${noun} of this cause`}
            disabled={position < 1}
            onClick={() => step(-1)}
          />
          {position >= 0 && (
            <small>
              {formatCount(position + 1)} of {formatCount(ids.length)}
            </small>
          )}
          <IconButton
            icon={ChevronRight}
            size="small"
            label={`Next ${noun} of this cause`}
            disabled={position === ids.length - 1}
            onClick={() => step(1)}
          />
        </span>
      )}
    </div>
  )
}
