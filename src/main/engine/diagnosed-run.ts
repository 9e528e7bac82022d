import type { Finding } from '../../core/model/finding'
import type { RunDiagnosis } from '../../core/model/run'
import type { RefreshOptions, RunReader } from '../readers/run-reader'

/** A run as the hosts see it, whether read from Ray's files or from a saved report. */
export interface DiagnosedRun extends Omit<RunReader, 'refresh' | 'logFolders'> {
  /** Of a saved report: the run as it was saved, which is what reports are made from. */
  saved?: RunDiagnosis
  /** It has no session, which other runs could share, and so can be read at the same time as they are. */
  readonly standsAlone?: boolean
  /** Returns the same object while nothing has changed. */
  refresh(options?: RefreshOptions): Promise<RunDiagnosis>
  attemptFinding(trialId: string, attempt: number): Promise<Finding | null>
  /** A saved report has none. */
  unitFinding?(unitId: string, fingerprint: string): Finding | null
  /** Takes the stacks of a live run, for the next refresh to read. Throws an error that says why it cannot. */
  takeStacks?(options?: RefreshOptions): Promise<void>
}

/** A report has an id of its own, so that it stands beside the run that it was made from and not in its place. */
function asReport(saved: RunDiagnosis): RunDiagnosis {
  const id = `${saved.run.id}-report`
  const moved = <Part>(parts: Part[]): Part[] => parts.map((part) => ({ ...part, run: id }))
  return {
    ...saved,
    run: { ...saved.run, id, kind: 'report' },
    trials: moved(saved.trials),
    units: moved(saved.units),
    causes: moved(saved.causes),
    recovered: moved(saved.recovered),
    noticed: moved(saved.noticed),
  }
}

export function diagnosedFromReport(saved: RunDiagnosis): DiagnosedRun {
  const diagnosis = asReport(saved)
  return {
    id: diagnosis.run.id,
    saved,
    startedAt: diagnosis.run.startedAt,
    jobNames: [saved.run.job, saved.run.jobId].filter((name) => typeof name === 'string'),
    refresh: async () => diagnosis,
    files: async () => [],
    metrics: async () => ({ series: [], lastCheckpoint: null }),
    activeFolders: () => [],

    // A report holds one chain per cause, which stands for all of its trials.
    async attemptFinding(trialId, attempt): Promise<Finding | null> {
      const trial = diagnosis.trials.find(({ id }) => id === trialId)
      const wanted = trial?.attempts.find(({ number }) => number === attempt)?.failure?.fingerprint
      return [...diagnosis.causes, ...diagnosis.recovered].find(({ fingerprint }) => fingerprint === wanted) ?? null
    },
  }
}
