import type { ReactNode } from 'react'
import { formatCount, type Cause } from '../../core/protocol'
import { selectUnit, showUnitLog } from '../state/actions'
import { isNoticed, useRun } from '../state/store'
import { Button } from '../ui/Button'
import { touchedBy, unitName } from '../units/parts'
import styles from './diagnosis.module.css'
import { originLines } from './origin-text'
import { Section } from './sections'

const TRIALS_SHOWN = 8

/** The units in which it began. What was noticed also names its trials, which the list does not show under it. */
export function Whereabouts({ cause }: { cause: Cause }): ReactNode {
  const { run, units } = useRun()
  const first = touchedBy(units, cause.fingerprint).find(({ part }) => part.part === 'began')?.unit
  const lines = originLines(cause)
  const trials = isNoticed(cause) ? cause.trials : []
  if (lines.length + trials.length === 0) return null
  const openLog = first && run.kind !== 'report' && (
    <Button size="small" variant="ghost" onClick={() => showUnitLog(first.id)}>
      {first.rank === null ? 'Open its log' : `Log of ${unitName(first).toLowerCase()}`}
    </Button>
  )
  return (
    <Section title={isNoticed(cause) ? 'Seen in' : 'Where it began'} action={openLog}>
      {lines.map((line, index) => (
        <code key={index}>{line}</code>
      ))}
      {trials.length > 0 && (
        <p className={styles.trials}>
          {trials.slice(0, TRIALS_SHOWN).map((id) => (
            <Button key={id} size="small" onClick={() => selectUnit(id)}>
              {id}
            </Button>
          ))}
          {trials.length > TRIALS_SHOWN && `and ${formatCount(trials.length - TRIALS_SHOWN)} more`}
        </p>
      )}
    </Section>
  )
}
