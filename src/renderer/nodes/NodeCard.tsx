import { CircleHelp, Server, ServerCrash } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount, plural } from '../../core/protocol'
import { selectCause, selectPart, selectUnit, showInLogs, showTab } from '../state/actions'
import { useStore } from '../state/store'
import { useCauseColour } from '../theme/colours'
import { formatTime } from '../ui/format'
import { Badge, Prose, Swatch } from '../ui/marks'
import { PartIcon } from '../units/PartIcon'
import { unitName } from '../units/parts'
import type { NodeFailure, NodeRow } from './node-rows'
import styles from './nodes.module.css'

const ATTEMPTS_SHOWN = 6
const UNITS_SHOWN = 8

function Failure({ cause, attempts, touches }: NodeFailure): ReactNode {
  const colour = useCauseColour()(cause.fingerprint)
  const isSelected = useStore((state) => state.place.fingerprint === cause.fingerprint)
  return (
    <li className={styles.failure} data-selected={isSelected}>
      <button
        type="button"
        className={styles.cause}
        aria-current={isSelected}
        onClick={() => selectCause(cause.fingerprint)}
      >
        <Swatch colour={colour} />
        {attempts.length > 0 && <b>{formatCount(attempts.length)}</b>}
        <span className="truncate">
          <Prose text={cause.title} />
        </span>
      </button>
      <span className={styles.trials}>
        {attempts.slice(0, ATTEMPTS_SHOWN).map(({ trial, number }) => (
          <button
            key={`${trial} ${number}`}
            type="button"
            title="Show this failure's chain"
            onClick={() => {
              selectUnit(trial, number)
              showTab('chain')
            }}
          >
            {number > 1 ? `${trial} #${number}` : trial}
          </button>
        ))}
        {attempts.length > ATTEMPTS_SHOWN && `and ${formatCount(attempts.length - ATTEMPTS_SHOWN)} more`}
        {touches.slice(0, UNITS_SHOWN).map(({ unit, part }) => (
          <button
            key={unit.id}
            type="button"
            title="Show its log"
            onClick={() => {
              selectPart(unit.id, cause.fingerprint)
              showTab('logs')
            }}
          >
            <PartIcon part={part.part} />
            {unitName(unit)}
          </button>
        ))}
        {touches.length > UNITS_SHOWN && `and ${formatCount(touches.length - UNITS_SHOWN)} more`}
      </span>
    </li>
  )
}

function Share({ row }: { row: NodeRow }): ReactNode {
  const colourOf = useCauseColour()
  if (row.attempts === 0) return row.failures.length === 0 && <span className={styles.share}>No failures recorded</span>
  return (
    <span className={styles.share}>
      {formatCount(row.failed)} of {plural(row.attempts, 'attempt')} failed
      <span aria-hidden className={styles.bar}>
        {row.failures.map(({ cause, attempts }) => (
          <span
            key={cause.fingerprint}
            style={{ width: `${(100 * attempts.length) / row.attempts}%`, background: colourOf(cause.fingerprint) }}
          />
        ))}
      </span>
    </span>
  )
}

export function NodeCard({ row }: { row: NodeRow }): ReactNode {
  const { address, hostname, state, hasLogs, death, failures } = row
  const name = address ?? 'Node not recorded'
  const Icon = address === null ? CircleHelp : state === 'dead' ? ServerCrash : Server
  const evidence = death?.evidence
  return (
    <li className={styles.node} data-state={state} aria-label={name}>
      <div className={styles.heading}>
        <Icon aria-hidden />
        <strong data-address={address !== null}>{name}</strong>
        {hostname && <span className={styles.hostname}>{hostname}</span>}
        {state === 'dead' && <Badge tone="danger">Dead</Badge>}
        {state === 'alive' && <Badge tone="success">Alive</Badge>}
        {address !== null && !hasLogs && <Badge tone="warning">Logs missing</Badge>}
        {row.began > 0 && <Badge tone="danger">Began here</Badge>}
        <Share row={row} />
      </div>
      {death && (
        <p className={styles.death}>
          Ray declared it dead on {formatTime(death.time)}.{' '}
          {evidence && (
            <button type="button" onClick={() => showInLogs(evidence)}>
              Show the log line
            </button>
          )}
        </p>
      )}
      {failures.length > 0 && (
        <ul>
          {failures.map((failure) => (
            <Failure key={failure.cause.fingerprint} {...failure} />
          ))}
        </ul>
      )}
    </li>
  )
}
