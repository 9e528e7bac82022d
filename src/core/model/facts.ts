// All that readers have seen of one run.
import type { WallTime } from './clock'
import type { Observation, ProcessName } from './observation'
import type { RayNode, RunDescription, RunEvent } from './run'
import type { Setup } from './setup'
import type { Evidence } from './text'
import type { PrintedTrial, TrialUnit, WorkerUnit } from './unit'

export interface ExperimentFacts {
  /** In the order of their ids. */
  trials: TrialUnit[]
  /** Whether it has a whole state file. Without one, nothing records that a trial ended well. */
  hasState: boolean
  /** It was told to stop at its first failure. */
  failsFast: boolean
  /** The newest state file, where it must be cited. */
  stateFile: Evidence | null
}

export interface SessionFacts {
  /** The head's logs list every worker that died. */
  hasHeadLogs: boolean
  /** The submission id and Ray's own ids of the job whose end is the run's. Null where all the session's jobs are. */
  jobs: string[] | null
  /** The job was matched to the run by a guess, so its driver and workers may be another run's. */
  isJobGuessed?: boolean
  /** When the session's other submitted jobs ran. */
  otherJobs?: { startedAt: WallTime | null; endedAt: WallTime | null; hasSucceeded: boolean }[]
  /** When the run's jobs ended, or else when the logs do. */
  endedAt: WallTime | null
}

export interface ConsoleFacts {
  file: string
  job?: string
  trials: PrintedTrial[]
  setup?: Setup
  lastLine?: Evidence | null
}

export interface RunFacts {
  run: RunDescription
  /** How far the run's clock is ahead of UTC, if that is known. */
  zoneOffset: number | null
  /** Whether a trial or a driver has not ended in good order. */
  hasUnfinishedWork: boolean
  /** Files and folders in a bucket that could not be read. Any of them may hold a failure. */
  unread?: string[]
  experiment: ExperimentFacts | null
  session: SessionFacts | null
  consoles: ConsoleFacts[]
  workers: WorkerUnit[]
  /** Those of a trial's own files are in its unit. */
  observations: Observation[]
  events: RunEvent[]
  nodes: RayNode[]
  warnings: string[]
}

/** The facts of a run of which nothing has been seen yet. */
export function factsOf(run: RunDescription): RunFacts {
  const lists = { consoles: [], workers: [], observations: [], events: [], nodes: [], warnings: [] }
  return { run, zoneOffset: null, hasUnfinishedWork: false, experiment: null, session: null, ...lists }
}

/** Logs that are read only when a diagnosis asks for them. */
export interface Needs {
  /** The output of these processes. */
  processes: ProcessName[]
  workerIds: string[]
  /**
   * `workers`: the output of all. `actors`: where each lived. `raylet`: tracebacks. `tasks`: the driver's retries.
   * `waits`: pending requests, and Train's last reports.
   */
  logs: ('workers' | 'actors' | 'raylet' | 'tasks' | 'waits')[]
}

export const NO_NEEDS: Needs = { processes: [], workerIds: [], logs: [] }

/** Path prefixes that the user has marked, where the built-in guess is wrong. The longest match wins. */
export interface CodePaths {
  own: string[]
  library: string[]
}
