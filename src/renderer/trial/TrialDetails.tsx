import { FlaskConical } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import {
  errorLine,
  flattenConfig,
  PICKLED,
  plural,
  type RunInfo,
  type Trial,
  type TrialMetrics,
} from '../../core/protocol'
import { engine } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { selectUnit } from '../state/actions'
import { findTrial, useRun, useSelectedCause, useSelectedTrial, useStore } from '../state/store'
import { STATUS_LABELS, useTrialColour } from '../theme/colours'
import { CopyButton } from '../ui/CopyButton'
import { Segmented } from '../ui/fields'
import { formatDuration } from '../ui/format'
import { Prose, StatusIcon } from '../ui/marks'
import { EmptyState } from '../ui/states'
import { Metrics } from './Metrics'
import { pythonLiteral, restoreSnippet, type RerunMode } from './python'
import { Section } from './Section'
import styles from './trial.module.css'

const RERUN_MODES = [
  { value: 'resume_errored', label: 'From checkpoints' },
  { value: 'restart_errored', label: 'From scratch' },
] as const

export function TrialDetails(): ReactNode {
  const diagnosis = useRun()
  const selected = useSelectedTrial()
  const cause = useSelectedCause()
  const trialColour = useTrialColour()
  const trial = selected ?? findTrial(diagnosis, cause?.trials[0] ?? null)
  if (!trial) {
    return (
      <EmptyState
        icon={FlaskConical}
        title={diagnosis.trials.length > 0 ? 'No trial is selected' : 'This run has no trials'}
      >
        {diagnosis.trials.length > 0
          ? 'Choose one in the list to see its metrics, checkpoint and config.'
          : 'Metrics, checkpoints and configs are shown for the trials of a Tune experiment.'}
      </EmptyState>
    )
  }
  const facts = [
    STATUS_LABELS[trial.status],
    plural(trial.reports, 'result'),
    !selected &&
      cause &&
      cause.trials.length > 1 &&
      `the first of ${plural(cause.trials.length, 'trial')} with this cause`,
  ]
  return (
    <div className={styles.details} tabIndex={0} role="group" aria-label="Trial details">
      <div className={styles.title}>
        <h2>
          <StatusIcon status={trial.status} colour={trial.status === 'failed' ? trialColour(trial) : undefined} />
          <span className="truncate">{trial.name}</span>
          {trial.folder && <CopyButton what="trial’s folder path" text={trial.folder} />}
        </h2>
        <p>{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <Attempts trial={trial} />
      <FromFolder key={trial.id} trial={trial} />
      {trial.status === 'failed' && <Rerun run={diagnosis.run} />}
    </div>
  )
}

function Attempts({ trial }: { trial: Trial }): ReactNode {
  const current = useStore((state) => state.place.attempt)
  if (trial.attempts.length === 0) return null
  return (
    <ul className={styles.attempts} aria-label="Attempts">
      {trial.attempts.map(({ number, outcome, pid, node, startedAt, endedAt, failure }) => (
        <li key={number}>
          <button
            aria-current={trial.attempts.length > 1 && number === current}
            onClick={() => selectUnit(trial.id, number)}
          >
            <strong>Attempt {number}</strong>
            <span className="truncate">{failure ? errorLine(failure) : STATUS_LABELS[outcome]}</span>
            <small>
              {[
                startedAt !== null && endedAt !== null && formatDuration(Math.max(0, endedAt - startedAt)),
                pid !== null && `pid ${pid}`,
                node,
              ]
                .filter(Boolean)
                .join(' · ')}
            </small>
          </button>
        </li>
      ))}
    </ul>
  )
}

function FromFolder({ trial }: { trial: Trial }): ReactNode {
  const query = useQuery(
    `${trial.run} ${trial.id}`,
    () => engine.trialMetrics(trial.run, trial.id),
    `${trial.reports} ${trial.status}`,
  )
  return (
    <>
      <Metrics trial={trial} query={query} />
      <Config trial={trial} written={query.state === 'ready' ? query.value.writtenNumbers : {}} />
    </>
  )
}

function Config({ trial: { config }, written }: { trial: Trial; written: TrialMetrics['writtenNumbers'] }): ReactNode {
  const leaves = [...flattenConfig(config).values()]
  if (leaves.length === 0) {
    return (
      <Section title="Config">
        <p className={styles.none}>It is empty, or not in what was opened.</p>
      </Section>
    )
  }
  const dict = pythonLiteral(config, written)
  return (
    <Section
      title="Config"
      actions={
        <CopyButton what="config" text={dict}>
          Copy as Python dict
        </CopyButton>
      }
    >
      <pre className={styles.code} tabIndex={0}>
        {dict}
      </pre>
      {leaves.some((leaf) => String(leaf).includes(PICKLED)) && (
        <p className={styles.none}>
          <Prose text="`...` stands for an object that Ray saved as a pickle, which Raycause never opens." />
        </p>
      )}
    </Section>
  )
}

function Rerun({ run }: { run: RunInfo }): ReactNode {
  const [mode, setMode] = useState<RerunMode>('resume_errored')
  const snippet = restoreSnippet(run, mode)
  if (!snippet) return null
  const actions = (
    <>
      <Segmented label="Where failed trials start" value={mode} options={RERUN_MODES} onChange={setMode} />
      <CopyButton what="snippet" text={snippet}>
        Copy
      </CopyButton>
    </>
  )
  return (
    <Section title="Rerun the failed trials" actions={actions}>
      <pre className={styles.code} tabIndex={0}>
        {snippet}
      </pre>
      <p className={styles.none}>
        <Prose text="Mend the cause first: trials keep their configs, and finished ones do not run again. If your `param_space` holds Ray objects such as datasets, pass it again unchanged. An experiment from `tune.run` cannot be restored this way." />
      </p>
    </Section>
  )
}
