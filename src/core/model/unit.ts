// What does work in a run, as readers find it.
import type { WallTime } from './clock'
import type { Failure, ProcessName } from './observation'
import type { Config, Time, TrialStatus, UnitKind } from './run'
import type { Evidence } from './text'

/** A trial's latest report. */
export interface TrialResult {
  trialId: string | null
  process: ProcessName | null
  iteration: number
  time: Time | null
  wallTime: WallTime | null
  /** Milliseconds since the report before. */
  interval: number
  done: boolean
  config: Config | null
  /** The metrics that are NaN or infinite, with that value. */
  nonFinite: [metric: string, value: string][]
}

export interface SavedTrial {
  id: string
  name: string
  trainable: string
  folderName: string | null
  status: string
  config: Config
  /** The names that `log_to_file` gives its output. */
  outputFiles: string[]
  /** Negative for no limit. */
  maxFailures: number
  /** A retry leaves it as it is. */
  startedAt: Time | null
  /** The names of the checkpoints that Tune keeps. */
  checkpoints?: string[]
  /** Tune has counted no failure of it, and written no error file. */
  neverFailed?: boolean
  result: TrialResult | null
}

/** A trial as its files show it. Never changed in place: the same object means that nothing has changed. */
export interface TrialUnit {
  id: string
  name: string
  folder: string | null
  config: Config
  saved: SavedTrial | null
  result: TrialResult | null
  /** By its first report, for when no state file tells. */
  firstStartedAt: Time | null
  /** For a trial that was retried: the results of all attempts, and each moment at which it was seen to start, in order. */
  retries?: { results: number; starts: Time[] }
  /** One for each attempt that failed. */
  errors: Failure[]
  /** Set where its error.txt should say why it failed, and does not. A full disk leaves that file empty. */
  lostErrorFile?: string
  /** The metrics that were NaN or infinite when it finished. */
  nonFinite: Failure[]
}

/** A trial as a console shows it. */
export interface PrintedTrial {
  id: string
  name: string
  status: TrialStatus
  /** From the tables of the older layout. */
  pids: number[]
}

/** What one source knows of a worker process. Several may describe the same one. */
export interface WorkerUnit {
  kind: UnitKind
  process: ProcessName
  workerId?: string
  name?: string
  /** The global rank. */
  rank?: number
  /** How many ranks its group has. */
  worldSize?: number
  /** Its Train run, and whether Train has since started other workers for it. */
  group?: { name: string; isReplaced: boolean }
  /** Every address of the machine whose logs folder holds its log; empty where that is not known. */
  addresses?: string[]
  /** When its actor was done with it, for whatever reason. */
  endedAt?: WallTime
  /** Set once its own log has been read. */
  log?: { lastLine: Evidence | null }
  /** Where the recorder noted its start. */
  recordedStart?: Evidence
}
