import type { Finding } from './finding'
import type { Evidence } from './text'

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }
/** NaN and the infinities are the strings `NaN`, `Infinity` and `-Infinity`; a pickled value is `<pickled>`. */
export type Config = Record<string, Json>

/** Milliseconds since 1970. */
export type Time = number

export type RunState = 'live' | 'finished' | 'dead'
export type TrialStatus = 'pending' | 'running' | 'finished' | 'recovered' | 'failed' | 'unfinished'

export const OUTCOMES = ['succeeded', 'failed', 'stopped', 'running', 'unknown'] as const
export type Outcome = (typeof OUTCOMES)[number]

export const UNIT_KINDS = [
  'job',
  'driver',
  'trial',
  'rank',
  'actor',
  'task',
  'replica',
  'operator',
  'worker',
  'node',
] as const
export type UnitKind = (typeof UNIT_KINDS)[number]

/** A unit in which a cause began. Null stands for what is not known. */
export interface Origin {
  kind: UnitKind
  /** Of its trial, actor, task, deployment or operator. */
  name: string | null
  /** Global, never the number within a process group. */
  rank: number | null
  pid: number | null
  node: string | null
}

/** How one cause touched a unit. */
export interface UnitPart {
  fingerprint: string
  part: 'began' | 'followed'
  /** How far the failure had spread when it got here: 0 where it began, 1 for those that this failed, and so on. */
  step?: number
  /** Milliseconds, where its error is a timeout that says so. */
  waited?: number
  time: Time | null
  /** The error that it raised or printed, in a line. */
  summary: string
  evidence: Evidence | null
}

/** A rank, actor, task, replica or operator. Trials have a list of their own. */
export interface Unit extends Origin {
  /** Unique within its run, and stable while that is live. */
  id: string
  run: string
  /** Shared by the ranks that work together: the name of their Train run, or of their actor. */
  group: string | null
  /** Its place among the ranks of its group on its node. */
  localRank: number | null
  /** Empty for a unit that no cause touched. */
  parts: UnitPart[]
}

/** The Serve requests that one cause failed. */
export interface FailedRequests {
  deployment: string | null
  failed: number
  /** All that the deployment answered, where its own log is at hand. */
  total: number | null
  /** The first few, to search for. */
  ids: string[]
}

export interface RunOutcome {
  outcome: Outcome
  /** A sentence on what shows it, or for `unknown` on what is missing. */
  outcomeReason: string
  outcomeEvidence: Evidence[]
  /** For `unknown`: how to get what is missing, now or next time. */
  outcomeSteps: string[]
}

export type RunInfo = RunDescription & RunOutcome

export interface RunDescription {
  /** Stable across launches, and free of paths. */
  id: string
  name: string
  kind: 'tune' | 'train' | 'session' | 'text' | 'report'
  /** The submission id of its job. */
  job: string | null
  /** The id that Ray gave its driver, such as `02000000`. */
  jobId?: string
  /** The command that its job ran. */
  entrypoint?: string
  /** The file name of its script, for a run whose `name` is only its session's or its driver's. */
  script?: string
  state: RunState
  ray: string | null
  python: string | null
  os: string | null
  startedAt: Time | null
  /** The newest time written inside the run's files. */
  updatedAt: Time | null
  /** The folders and files that the run was read from. */
  paths: string[]
  /** Names of its Ray sessions, such as `session_2026-01-31_09-00-00_000000_4242`. */
  sessions: string[]
  /** What `Tuner.restore` takes, as the machine that ran the experiment knows it. */
  experimentPath?: string
  trainable?: string
  /** Those of `paths` that have vanished since they were read. */
  gone?: string[]
  /** In a report on one cause or trial: the counts of the whole run, of which it holds only a part. */
  whole?: { trials: number; failed: number; causes: number }
}

export interface AttemptInfo {
  /** From 1. */
  number: number
  outcome: 'running' | 'finished' | 'failed' | 'unfinished'
  pid: number | null
  /** The node's address. */
  node: string | null
  startedAt: Time | null
  endedAt: Time | null
}

export interface Attempt extends AttemptInfo {
  /** `fingerprint` names an entry of the run's `causes` or `recovered`. */
  failure: { fingerprint: string; type: string | null; message: string } | null
}

export interface TrialInfo {
  id: string
  name: string
  status: TrialStatus
  config: Config
  folder: string | null
  /** How many results it has reported, and when the last came. */
  reports: number
  lastReportAt: Time | null
}

export interface Trial extends TrialInfo {
  run: string
  attempts: Attempt[]
}

export interface Suspect {
  /** A dotted config key, `node`, `time`, or for the kind `unit` an attribute such as `local rank`. */
  parameter: string
  condition: string
  kind: 'parameter' | 'node' | 'time' | 'unit'
  /** What was compared, where that is not trials. */
  among?: 'ranks'
  /** Units of this cause that meet the condition, and other ended ones that do. */
  affected: { matching: number; total: number }
  others: { matching: number; total: number }
  /** The condition as data: inclusive bounds of a number or time, or the values that meet it. */
  min?: number
  max?: number
  values?: string[]
}

export interface Cause extends Finding {
  run: string
  trials: string[]
  /** The units where it began, never those that only suffered. */
  origin: Origin[]
  suspects: Suspect[]
  /** Several trials ended, and all of them this way. */
  everyTrial: boolean
  requests?: FailedRequests
  firstSeenAt: Time | null
  lastSeenAt: Time | null
}

/** An incident that ended nothing. Its `trials` are those in which it was seen. */
export interface Noticed extends Cause {
  count: number
  /** Such as "IndexError, caught 30 times in RewardWorker". */
  summary: string
}

export interface RunEvent {
  kind: 'node-added' | 'node-died' | 'memory' | 'unschedulable' | 'interrupted'
  time: Time
  node: string | null
  text: string
  evidence?: Evidence
}

export interface RayNode {
  address: string
  id: string | null
  hostname: string | null
  state: 'alive' | 'dead' | 'unknown'
  /** Whether this node's own logs are among the inputs. */
  hasLogs: boolean
}

/** An early warning about a live run. */
export interface Alert {
  kind: 'all-failing' | 'unschedulable' | 'silent' | 'stalled'
  text: string
  trials: string[]
}

/** All that is known of one run: what the window shows and what reports are made from. */
export interface RunDiagnosis {
  run: RunInfo
  /** In the order of their ids. */
  trials: Trial[]
  /** Every rank and replica, and the other units that a cause touched. By group and rank. */
  units: Unit[]
  /** What finally stopped a trial or the run, largest first. */
  causes: Cause[]
  /** Failures seen only in attempts that were tried again. */
  recovered: Cause[]
  /** Most frequent first. */
  noticed: Noticed[]
  events: RunEvent[]
  nodes: RayNode[]
  alerts: Alert[]
  /** Sentences that name a file and what is wrong with it. */
  warnings: string[]
}

export interface TrialMetrics {
  /** Per numeric metric, `[iteration, value]`. Long series are thinned, but keep their ends and first non-finite value. */
  series: { name: string; points: [number, number | 'NaN' | 'Infinity' | '-Infinity'][] }[]
  /** The path of the newest checkpoint that Ray reported and that is there. */
  lastCheckpoint: string | null
  /** The names of later ones: one that Ray reported but is not there, and one that is there but was not reported. */
  missingCheckpoint?: string
  unreportedCheckpoint?: string
  /** Set where the trial reported more metrics than this, and the rest were left out. */
  seriesLimit?: number
  /** Config numbers as Python wrote them, where JSON loses that (`3.0`). A key is a path of keys, as a JSON list. */
  writtenNumbers?: Record<string, string>
}

export interface RunFile {
  /** The same string as in evidence. The engine serves a file only if its run lists it. */
  path: string
  kind: 'error' | 'result' | 'worker-out' | 'worker-err' | 'core-worker' | 'console' | 'system' | 'event' | 'other'
  /** For people, such as `train_model · pid 4689 · stderr`. */
  label: string
  size: number
  pid?: number
  node?: string
  /** The trials whose own file this is, nested actors and ranks included. */
  trials: string[]
  /** The id of the unit, other than a trial, whose process wrote it. */
  unit?: string
  /** Rotated parts that come before `path`, oldest first. */
  olderParts: string[]
}
