import { FileJson, FileOutput, GitCompareArrows } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { formatCount, plural, runTitle, type ComparedCause, type Comparison, type RunInfo } from '../../core/protocol'
import { engine } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { closeDialog, openDialog, selectCause, showTab } from '../state/actions'
import { useRun, useStore } from '../state/store'
import { Button } from '../ui/Button'
import { Dialog } from '../ui/Dialog'
import { Select } from '../ui/fields'
import { formatTime } from '../ui/format'
import { Badge, Prose, type Tone } from '../ui/marks'
import { EmptyState, ErrorState, LoadingState } from '../ui/states'
import { readBaseline, useExportedComparison, type BaselineChoice } from './baseline'
import styles from './export.module.css'

const REPORT = 'saved report'

const CHANGES: Record<ComparedCause['status'], { label: string; tone: Tone }> = {
  new: { label: 'New', tone: 'danger' },
  'still-there': { label: 'Still there', tone: 'warning' },
  unknown: { label: 'Not known', tone: 'neutral' },
  gone: { label: 'Gone', tone: 'success' },
}

/** The last run before this one, of the same trainable if there is one. `others` are newest first. */
function likelyBaseline(run: RunInfo, others: RunInfo[]): RunInfo | undefined {
  const earlier = others.filter(({ startedAt }) => (startedAt ?? 0) <= (run.startedAt ?? Infinity))
  return earlier.find(({ trainable }) => trainable === run.trainable) ?? earlier[0] ?? others[0]
}

export function CompareDialog(): ReactNode {
  const { run } = useRun()
  const library = useStore((state) => state.library)
  const others = (library?.runs ?? []).map((summary) => summary.run).filter(({ id }) => id !== run.id)
  const [choice, setChoice] = useState(likelyBaseline(run, others)?.id)
  const [file, setFile] = useState<File>()
  const picker = useRef<HTMLInputElement>(null)
  const options = [
    ...(choice === undefined ? [{ value: '', label: 'Choose a run' }] : []),
    ...(file ? [{ value: REPORT, label: file.name }] : []),
    ...others.map((other) => ({
      value: other.id,
      label: other.startedAt === null ? runTitle(other) : `${runTitle(other)} (${formatTime(other.startedAt)})`,
    })),
  ]
  return (
    <Dialog
      title="Compare with an earlier run"
      description="Causes are matched by fingerprint, which survives edits and other machines."
      width={680}
    >
      <div className={styles.baseline}>
        {(file || others.length > 0) && (
          <Select label="Baseline" value={choice ?? ''} options={options} onChange={setChoice} />
        )}
        <Button icon={FileJson} onClick={() => picker.current?.click()}>
          Open a JSON report…
        </Button>
        <input
          ref={picker}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={({ target }) => {
            if (!target.files?.[0]) return
            setFile(target.files[0])
            setChoice(REPORT)
            target.value = ''
          }}
        />
      </div>
      <div className={styles.outcome}>
        {choice === undefined ? (
          <EmptyState icon={GitCompareArrows} title="Nothing to compare with yet">
            Open the earlier run as well, or choose a JSON report that was exported from it.
          </EmptyState>
        ) : (
          <Result baseline={choice === REPORT && file ? file : choice} />
        )}
      </div>
    </Dialog>
  )
}

function Result({ baseline }: { baseline: BaselineChoice }): ReactNode {
  const { run, causes } = useRun()
  const query = useQuery(
    typeof baseline === 'string' ? baseline : `${baseline.name} ${baseline.lastModified}`,
    async () => engine.compare(run.id, await readBaseline(baseline)),
    [run.outcome, ...causes.map(({ fingerprint }) => fingerprint)].join(),
  )
  if (query.state === 'loading') return <LoadingState label="Comparing" />
  if (query.state === 'failed') return <ErrorState title="These cannot be compared">{query.reason}</ErrorState>
  if (query.value.causes.length === 0)
    return <EmptyState icon={GitCompareArrows} title="No cause was found in either run" />
  const name = query.value.baseline
  function exportIt(): void {
    useExportedComparison.setState({ runId: run.id, choice: baseline, name })
    openDialog('export')
  }
  return (
    <>
      <Changes comparison={query.value} isLive={run.state === 'live'} />
      <div className={styles.onward}>
        <Button icon={FileOutput} onClick={exportIt}>
          Export with this comparison…
        </Button>
      </div>
    </>
  )
}

function Changes({ comparison: { causes }, isLive }: { comparison: Comparison; isLive: boolean }): ReactNode {
  const hasUnknown = causes.some(({ status }) => status === 'unknown')
  const counts = Object.entries(CHANGES)
    .filter(([status]) => hasUnknown || status !== 'unknown')
    .map(
      ([status, { label }]) =>
        `${formatCount(causes.filter((cause) => cause.status === status).length)} ${label.toLowerCase()}`,
    )
  function show(fingerprint: string): void {
    selectCause(fingerprint)
    showTab('chain')
    closeDialog()
  }
  return (
    <>
      <p role="status">
        <strong>{counts.join(', ')}.</strong> {isLive && 'This run is still going, so a cause may yet come back.'}
        {!isLive &&
          hasUnknown &&
          'A cause that was not found again counts as gone only where the runs show that it is.'}
      </p>
      <ul className={styles.changes} aria-label="Causes">
        {causes.map(({ fingerprint, title, place, status, trialsBefore, trialsNow }) => (
          <li key={fingerprint}>
            <span>
              <Badge tone={CHANGES[status].tone}>{CHANGES[status].label}</Badge>
            </span>
            <span>
              {status === 'gone' || status === 'unknown' ? (
                <Prose text={title} />
              ) : (
                <button onClick={() => show(fingerprint)}>
                  <Prose text={title} />
                </button>
              )}
              {place && <small> · {place}</small>}
            </span>
            <small>
              {status !== 'unknown' &&
                trialsBefore + trialsNow > 0 &&
                `${formatCount(trialsBefore)} → ${plural(trialsNow, 'trial')}`}
            </small>
          </li>
        ))}
      </ul>
    </>
  )
}
