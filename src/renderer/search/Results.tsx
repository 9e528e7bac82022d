import { useMemo, useState, type ReactNode } from 'react'
import { formatCount, type FileHits, type SearchLine } from '../../core/protocol'
import { useRun } from '../state/store'
import { VirtualTree } from '../ui/VirtualTree'
import { nameOfId } from '../units/parts'
import { resultRows, type ResultRow } from './result-rows'
import { showMatch } from './search-store'
import styles from './search.module.css'

/** Characters kept before a match that lies far along its line, and so past the row's end. */
const LEAD_IN = 24

export function Results({ found }: { found: Map<string, FileHits> }): ReactNode {
  const [folded, setFolded] = useState(new Set<string>())
  const [selected, setSelected] = useState<string | null>(null)
  const { units } = useRun()
  const rows = useMemo(() => resultRows(found.values(), folded, (id) => nameOfId(units, id)), [found, folded, units])

  function fold({ key }: ResultRow, open: boolean): void {
    setFolded(new Set(open ? [...folded].filter((other) => other !== key) : [...folded, key]))
  }

  function choose(row: ResultRow): void {
    setSelected(row.key)
    if (row.kind === 'line' || row.kind === 'more') showMatch(row)
  }

  return (
    <VirtualTree label="Matches" rows={rows} selected={selected} onFold={fold} onChoose={choose}>
      {(row) =>
        row.kind === 'line' ? (
          <>
            {row.followsGap && <span className={styles.gap} />}
            <span className={styles.number}>{row.line}</span>
            <span className={row.matches ? styles.hit : styles.context}>{highlighted(row)}</span>
          </>
        ) : row.kind === 'more' ? (
          <span className={`truncate ${styles.more}`}>Go on in the log, from line {formatCount(row.line)}</span>
        ) : (
          <>
            <span className={`truncate ${row.kind === 'group' ? styles.group : ''}`} title={row.file}>
              {row.label}
            </span>
            <span className={styles.count}>{formatCount(row.hits)}</span>
          </>
        )
      }
    </VirtualTree>
  )
}

function highlighted({ text, matches }: SearchLine): ReactNode[] {
  const first = matches?.[0]?.[0] ?? 0
  const skipped = first > LEAD_IN * 2 ? first - LEAD_IN : 0
  let shown = skipped
  const parts = (matches ?? []).flatMap(([start, end]) => {
    const before = text.slice(shown, start)
    shown = end
    return [before, <mark key={start}>{text.slice(start, end)}</mark>]
  })
  return [skipped > 0 && '…', ...parts, text.slice(shown)]
}
