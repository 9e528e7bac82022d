import { Search, SearchX } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { formatCount, plural, type FileHits, SEARCH_LIMITS } from '../../core/protocol'
import { engine } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { NoLogsInReport } from '../logs/NoLogsInReport'
import { useRun } from '../state/store'
import { Button } from '../ui/Button'
import { EmptyState, ErrorState, LoadingState, Notice, Spinner } from '../ui/states'
import { countHits } from './result-rows'
import { Results } from './Results'
import { cancelSearch, startSearch, useSearch, type SearchProgress } from './search-store'
import styles from './search.module.css'
import { SearchForm } from './SearchForm'

const TYPING_PAUSE_MS = 250
const ENDINGS: Partial<Record<SearchProgress['state'], string>> = {
  limited: `. There are more than the limit of ${formatCount(SEARCH_LIMITS.fileHits)} a file or ${formatCount(SEARCH_LIMITS.hits)} in all: narrow the search, or press F3 in a log.`,
  cancelled: '. Stopped before the end.',
}

export function SearchPane(): ReactNode {
  const { id, kind } = useRun().run
  return kind === 'report' ? <NoLogsInReport /> : <RunSearch runId={id} />
}

function RunSearch({ runId }: { runId: string }): ReactNode {
  const { query, found, progress } = useSearch()
  // Has the engine list the run's files while the user types.
  useQuery(runId, () => engine.locateFile(runId, null))
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  useEffect(() => {
    timer.current = setTimeout(() => void startSearch(runId), TYPING_PAUSE_MS)
    return () => clearTimeout(timer.current)
  }, [runId, query])

  function searchNow(): void {
    clearTimeout(timer.current)
    void startSearch(runId)
  }

  const [problem, ...moreProblems] = 'problems' in progress ? progress.problems : []
  return (
    <>
      <SearchForm onSubmit={searchNow} />
      {problem && (
        <Notice tone="warning" banner>
          Not searched: {problem}
          {moreProblems.length > 0 && ', and other files'}
        </Notice>
      )}
      {found.size > 0 ? <Results found={found} /> : <NoResults progress={progress} />}
      <div className={styles.status}>
        {progress.state === 'searching' && found.size > 0 && <Spinner />}
        <span role="status" className="truncate">
          {found.size > 0 && summary(found) + (ENDINGS[progress.state] ?? '')}
        </span>
        {progress.state === 'searching' && (
          <Button size="small" onClick={cancelSearch}>
            Stop
          </Button>
        )}
      </div>
    </>
  )
}

function summary(found: Map<string, FileHits>): string {
  const hits = countHits(found.values())
  return `${formatCount(hits)} ${hits === 1 ? 'match' : 'matches'} in ${plural(found.size, 'file')}`
}

function NoResults({ progress }: { progress: SearchProgress }): ReactNode {
  switch (progress.state) {
    case 'idle':
      return (
        <EmptyState icon={Search} title="Search the whole run">
          Every worker's output, every error.txt and Ray's own logs. Select a trial, rank or replica to be able to
          search only its files.
        </EmptyState>
      )
    case 'searching':
      return <LoadingState label="Searching" />
    case 'failed':
      return <ErrorState title="The search could not run">{progress.reason}</ErrorState>
    case 'cancelled':
      return <EmptyState icon={SearchX} title="Stopped before any match" />
    default:
      return (
        <EmptyState icon={SearchX} title="No matches">
          {plural(progress.files, 'file')} searched.
        </EmptyState>
      )
  }
}
