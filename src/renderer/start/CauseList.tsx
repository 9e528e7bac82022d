import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { plural, type CauseEntry, type RunSummary, runTitle } from '../../core/protocol'
import { openRun } from '../state/watch'
import { Button } from '../ui/Button'
import { formatTime } from '../ui/format'
import { Prose } from '../ui/marks'
import { OutcomeBadge } from '../outcome/OutcomeBadge'
import styles from './start.module.css'

const ENTRIES_AT_FIRST = 4

function seenText({ firstSeenAt, lastSeenAt }: CauseEntry): string | null {
  if (firstSeenAt === null || lastSeenAt === null) return null
  const [first, last] = [formatTime(firstSeenAt), formatTime(lastSeenAt)]
  return first === last ? `Seen ${first}` : `First seen ${first} · last seen ${last}`
}

function Entry({ entry, runs }: { entry: CauseEntry; runs: RunSummary[] }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const occurrences = isOpen ? entry.occurrences : []
  return (
    <details className={styles.entry} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden />
        <strong className="truncate">
          {entry.isEarlyEnd ? 'Ended early, and Ray’s files do not say why' : <Prose text={entry.title} />}
        </strong>
        <span className={styles.runCounts}>{plural(entry.occurrences.length, 'run')}</span>
        <small className="truncate">{seenText(entry)}</small>
      </summary>
      {occurrences.map(({ runId, fingerprint, error, seenAt }) => {
        const run = runs.find((each) => each.run.id === runId)?.run
        return (
          run && (
            <button key={runId} type="button" onClick={() => openRun(runId, fingerprint)}>
              <span className="truncate">{runTitle(run)}</span>
              {run.job && run.job !== run.name && <small className="truncate">job {run.job}</small>}
              <OutcomeBadge run={run} />
              <code className="truncate">{error}</code>
              <small>{seenAt !== null && formatTime(seenAt)}</small>
            </button>
          )
        )
      })}
    </details>
  )
}

/** Each bug once, with its runs. Where none came twice, the list of runs says it all. */
export function CauseList({ causes, runs }: { causes: CauseEntry[]; runs: RunSummary[] }): ReactNode {
  const [showAll, setShowAll] = useState(false)
  if (causes.every(({ occurrences }) => occurrences.length < 2)) return null
  const byRuns = causes.toSorted(
    (a, b) => Number(a.isEarlyEnd) - Number(b.isEarlyEnd) || b.occurrences.length - a.occurrences.length,
  )
  const shown = byRuns.filter(({ isEarlyEnd }, index) => showAll || isEarlyEnd || index < ENTRIES_AT_FIRST)
  return (
    <section aria-labelledby="causes-of-runs">
      <h2 id="causes-of-runs">Causes across runs</h2>
      <ul className={styles.card}>
        {shown.map((entry) => (
          <li key={entry.occurrences.at(-1)?.fingerprint}>
            <Entry entry={entry} runs={runs} />
          </li>
        ))}
      </ul>
      {(showAll || shown.length < causes.length) && (
        <div className={styles.more}>
          <Button variant="ghost" onClick={() => setShowAll(!showAll)}>
            {showAll ? 'Show fewer causes' : `Show all ${plural(causes.length, 'cause')}`}
          </Button>
        </div>
      )}
    </section>
  )
}
