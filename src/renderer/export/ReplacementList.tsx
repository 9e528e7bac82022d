import type { ReactNode } from 'react'
import { formatCount, type ExportedReport } from '../../core/protocol'
import styles from './export.module.css'

const MOST_SHOWN = 200

export function ReplacementList({ replacements }: Pick<ExportedReport, 'replacements'>): ReactNode {
  if (replacements.length === 0) return <p className={styles.hint}>Nothing was found to replace.</p>
  return (
    <ul className={styles.replacements} aria-label="Replaced" tabIndex={0}>
      {replacements.slice(0, MOST_SHOWN).map(({ kind, original, replacement }, index) => (
        <li key={index}>
          <small>{kind}</small>
          <code>
            <del>{original}</del> → <ins>{replacement}</ins>
          </code>
        </li>
      ))}
      {replacements.length > MOST_SHOWN && <li>and {formatCount(replacements.length - MOST_SHOWN)} more</li>}
    </ul>
  )
}
