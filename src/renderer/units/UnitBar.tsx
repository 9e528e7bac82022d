import type { ReactNode } from 'react'
import type { Unit } from '../../core/protocol'
import { showInLogs } from '../state/actions'
import { useHasLogs, useStore } from '../state/store'
import { Button } from '../ui/Button'
import { withoutSourceFile } from '../ui/format'
import { PartIcon } from './PartIcon'
import { PART_LABELS, partIn, unitFacts, unitName } from './parts'
import styles from './units.module.css'

/** One unit and its error, which another process may have printed for it. */
export function UnitBar({ unit, children }: { unit: Unit; children?: ReactNode }): ReactNode {
  const part = useStore(({ place }) => partIn(unit, place.fingerprint))
  const hasLogs = useHasLogs()
  const name = part?.part ?? 'untouched'
  const evidence = hasLogs && part?.evidence
  return (
    <section className={styles.bar} aria-label={unitName(unit)}>
      <PartIcon part={name} />
      <div>
        <p className="truncate">
          <strong>{unitName(unit)}</strong> {PART_LABELS[name].toLowerCase()} · {unitFacts(unit)}
        </p>
        {part?.summary && (
          <code className="truncate" title={part.summary}>
            {withoutSourceFile(part.summary)}
          </code>
        )}
      </div>
      {evidence && (
        <Button size="small" onClick={() => showInLogs(evidence)}>
          Show where it is printed
        </Button>
      )}
      {children}
    </section>
  )
}
