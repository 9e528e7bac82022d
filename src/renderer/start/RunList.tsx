import { Info, Search, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { formatCount, plural, withoutBackticks, type Library, type RunSummary, runTitle } from '../../core/protocol'
import { engine } from '../engine/client'
import { JobLabel } from '../header/JobLabel'
import { RunState } from '../header/RunState'
import { useLive } from '../live/live-store'
import { OUTCOME_LOOKS, OutcomeBadge } from '../outcome/OutcomeBadge'
import { OutcomePopover } from '../outcome/OutcomePopover'
import { openRun } from '../state/watch'
import { Button, IconButton } from '../ui/Button'
import { TextField } from '../ui/fields'
import { formatTime } from '../ui/format'
import { Badge, Prose } from '../ui/marks'
import { toastError } from '../ui/toast'
import { closeOpenings } from './close-opening'
import { runDetails } from './run-names'
import styles from './start.module.css'

const RUNS_AT_FIRST = 6

function RunRow({
  summary: { run, trials, failed, causes },
  detail,
}: {
  summary: RunSummary
  detail?: string
}): ReactNode {
  const time = run.updatedAt ?? run.startedAt
  const [largest] = causes
  const hasUnseen = useLive((live) => live.unseenCauses.some(({ runId }) => runId === run.id))
  return (
    <button type="button" className={styles.run} title={run.paths.join('\n')} onClick={() => openRun(run.id)}>
      <span className={styles.runName}>
        <strong className="truncate">{runTitle(run)}</strong>
        {detail && <small className="truncate">{detail}</small>}
        <OutcomeBadge run={run} />
        <RunState run={run} />
        {hasUnseen && <Badge tone="accent">New cause</Badge>}
        <JobLabel run={run} />
      </span>
      <span className={styles.runCounts}>
        {failed > 0 && (
          <>
            <b>{formatCount(failed)} failed</b> of{' '}
          </>
        )}
        {failed === 0 && causes.length > 0 && (
          <>
            <b>{plural(causes.length, 'cause')}</b>
            {trials > 0 && ' · '}
          </>
        )}
        {trials > 0 && plural(trials, 'trial')}
      </span>
      <small className={styles.runName}>
        {largest ? (
          <>
            <span className="truncate">
              <Prose text={largest.title} />
            </span>
            {causes.length > 1 && <span>· {plural(causes.length - 1, 'more cause')}</span>}
          </>
        ) : (
          <span className="truncate">
            <Prose text={run.outcomeReason} />
          </span>
        )}
      </small>
      <small className={styles.runCounts}>{time !== null && formatTime(time)}</small>
    </button>
  )
}

function fits({ run, causes }: RunSummary, words: string[]): boolean {
  const facts = [
    run.name,
    run.id,
    run.job,
    run.jobId,
    run.script,
    run.entrypoint,
    run.state,
    OUTCOME_LOOKS[run.outcome].label,
    ...run.paths,
    ...causes.map(({ title }) => title),
  ]
  const text = withoutBackticks(facts.join('\n')).toLowerCase()
  return words.every((word) => text.includes(word))
}

export function RunList({ library, whenEmpty }: { library: Library; whenEmpty: ReactNode }): ReactNode {
  const { runs, openings, olderRuns } = library
  const [showAll, setShowAll] = useState(false)
  const [filter, setFilter] = useState('')
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  const fitting = runs.filter((summary) => fits(summary, words))
  const shown = showAll ? fitting : fitting.slice(0, RUNS_AT_FIRST)
  const details = runDetails(runs)

  function readOlder(): void {
    setShowAll(true)
    engine.readOlderRuns().catch(toastError)
  }

  return (
    <section aria-labelledby="recent-runs">
      <div className={styles.heading}>
        <h2 id="recent-runs">Recent runs</h2>
        {(runs.length > 1 || filter) && (
          <TextField
            label="Filter runs"
            icon={Search}
            placeholder="Name, folder, outcome or cause"
            value={filter}
            onChange={setFilter}
          />
        )}
      </div>
      {runs.length === 0 && whenEmpty}
      {runs.length > 0 && shown.length === 0 && (
        <p role="status" className={`${styles.card} ${styles.noMatch}`}>
          No run matches “{filter}”.
        </p>
      )}
      {shown.length > 0 && (
        <ul className={styles.card}>
          {shown.map((summary) => {
            const { id } = summary.run
            // A folder of many runs is closed as a whole, among the places.
            const own = openings.filter(
              ({ paths, runIds }) => runIds.includes(id) && (runIds.length === 1 || paths.length === 0),
            )
            const others = Math.max(0, ...own.map(({ runIds }) => runIds.length - 1))
            return (
              <li key={id} className={styles.runItem}>
                <RunRow summary={summary} detail={details.get(id)} />
                <span className={styles.runActions}>
                  <OutcomePopover run={summary.run}>
                    <IconButton icon={Info} size="small" label="Why this outcome" />
                  </OutcomePopover>
                  {own.length > 0 && (
                    <IconButton
                      icon={X}
                      size="small"
                      label={
                        others > 0 ? `Close this and the ${plural(others, 'run')} opened with it` : 'Close this run'
                      }
                      aria-description={runTitle(summary.run)}
                      onClick={() => closeOpenings(own)}
                    />
                  )}
                </span>
              </li>
            )
          })}
        </ul>
      )}
      {(fitting.length > RUNS_AT_FIRST || olderRuns > 0) && (
        <div className={styles.more}>
          {fitting.length > RUNS_AT_FIRST && (
            <Button variant="ghost" onClick={() => setShowAll(!showAll)}>
              {showAll ? 'Show fewer' : `Show ${olderRuns > 0 ? 'the newest' : 'all'} ${plural(fitting.length, 'run')}`}
            </Button>
          )}
          {olderRuns > 0 && (
            <Button variant="ghost" onClick={readOlder}>
              Read {plural(olderRuns, 'older run')}
            </Button>
          )}
        </div>
      )}
    </section>
  )
}
