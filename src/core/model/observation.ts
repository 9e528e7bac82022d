// What readers saw. An observation states what one source says, and never what follows from it.
import type { ChainRoot } from '../traceback/root'
import type { WallTime } from './clock'
import type { Category, ChainNode } from './finding'
import type { Time } from './run'
import type { StallKind } from './stall'
import type { Evidence, LogText } from './text'
import type { Deployment } from './unit-names'
import type { Wait } from './waits'

export type SourceKind =
  | 'console'
  | 'trial-file'
  | 'worker-log'
  /** The logs of the GCS, a raylet, the autoscaler, a job's supervisor or a driver's core. */
  | 'ray-log'
  /** The logs of Ray Train and Ray Data. */
  | 'library-log'
  | 'dashboard'
  | 'recorder'
  /** A file of stacks, or of a rank's collectives. */
  | 'dump'

/** A pid means nothing without its node. An unknown node matches any. */
export interface ProcessName {
  pid: number
  node: string | null
}

/** `dead`: the text reports the death of this process. */
export type NamedProcess = ProcessName & { dead: boolean }

export interface Seen {
  source: SourceKind
  file: string
  /** Orders the observations of one file. */
  position: number
  time: WallTime | null
  /** The process that wrote it, or that it is about. Null for the driver. */
  process: ProcessName | null
  workerId?: string
  /** The submission id of its job, or else Ray's own id. */
  job?: string
  /** The name of its Train run. */
  group?: string
  taskId?: string
}

/** What the source says that an error happened in. */
export type Setting =
  /** What comes before or after the program's work: a shell's start, or Python's or Ray's shutdown. */
  | 'outside-work'
  /** The dashboard, an agent or one of Ray's threads in the driver. */
  | 'ray-helper'
  /** A task whose result nobody fetched. */
  | 'unfetched'
  /** A Serve request, or a replica's start or health check. */
  | 'request'
  /** A thread, an asyncio task or a child process. */
  | 'background'
  /** The process's own work, which ended with it. */
  | 'main'
  /** A trial's function or step, where nothing names the trial. */
  | 'trial'
  /** A task that the driver called. */
  | 'call'
  /** An actor's constructor, as the raylet logs it. */
  | 'constructor'
  /** The set-up of a runtime environment. */
  | 'environment'
  /** Work that Ray says it goes on without, such as a block that Data may leave out. */
  | 'skipped'
  /** Train's or Data's final error for work that it gave up. */
  | 'gave-up'
  /** The last line of a driver, or the last that says that a trial failed. */
  | 'last-line'

/** What a source states without printing an error. Rules match these, and never the sentences that show them. */
export type Statement =
  | 'node-lost'
  | 'error-file-missing'
  | 'driver-shut-down'
  | 'driver-vanished'
  | 'driver-raised'
  | 'job-failed'
  | 'exit-status'
  | 'stop-signal'
  | 'fatal-signal'
  | 'hard-exit'
  | 'killed'
  | 'non-finite'
  | StallKind
  | 'replica-unhealthy'

/** What Serve was doing when something failed. */
export interface Serving {
  task: 'request' | 'start' | 'health-check'
  /** That of the replica which logged it, or which the controller names. */
  deployment: Deployment | null
  requestId?: string
}

export interface ParsedChain extends ChainRoot {
  /** Its frames have their owners. Never changed. */
  chain: ChainNode[]
  text: LogText
  /** Where a part of the chain is printed, if not in `text`. */
  otherText?: LogText
}

/** A log line that a rule knows as a failure. */
export interface SignalLine {
  rule: string
  category: Category
  endsRun: boolean
  needsFailedEnd?: true
}

/** Something that went wrong. One that was `logged` may have been caught; one that was `raised` got out. */
export interface Failure extends Seen, ParsedChain {
  kind: 'raised' | 'logged' | 'crashed' | 'exited' | 'node-lost' | 'waiting' | 'stopped'
  /** The processes that its text names, outermost first. */
  named: NamedProcess[]
  setting?: Setting
  statement?: Statement
  /** What a statement is about: a signal, an exit status, a metric, a node's id or an actor's class. */
  subject?: string
  signal?: SignalLine
  serving?: Serving
  /** The id of the trial that it is announced for. */
  trial?: string
  /** The N of the `Failure # N` above it, or a task's attempt. */
  attempt?: number
  /** When a log service took in its first line. It is only shown, since a container must not change a verdict. */
  collectedAt?: Time
  /** The driver printed it. */
  isDriver?: boolean
  /** The driver printed it once Tune had given up on its trials. */
  isAfterTune?: boolean
  /** Ray folded its lines with those of other workers, so some may be missing. */
  isFolded?: boolean
  /** Its level or its place shows that the program caught it and meant to go on. */
  isCaught?: boolean
  /** The actor or task in Ray's prefix, also where a child process of that worker raised it. */
  printedBy?: string
  /** Its process printed next to nothing after it. */
  isLastOutput?: boolean
  /** For the autoscaler's complaint or a worker's dead thread: the driver printed lines of its own after it. */
  driverWentOn?: boolean
  /** For a worker's dead thread: the driver's last line says that it timed out or gave up. */
  driverGaveUp?: boolean
  /** For a command that a shell script could not start: more lines follow, if only those of an exit trap. */
  scriptPrintedOn?: boolean
  /** For an exit with no error: what the program printed last. */
  lastLine?: Evidence | null
  /** For a line that stands for others in the same words: how many there are, and where the last one is. */
  repeats?: { count: number; lastPosition: number }
  /** Set where `chain` and `text` are borrowed from another failure in the same words. Parses this failure itself. */
  own?: () => ParsedChain
}

export interface Retry extends Seen {
  kind: 'retried'
  unit: 'task' | 'actor' | 'group' | 'trial'
  /** The task's function. */
  name?: string
  /** When the task's worker died, if that is why. */
  diedAt?: WallTime
}

export interface Headway extends Seen {
  kind: 'progress'
  /** `step` is the program's own count; the others are printed by Ray. */
  sign: 'step' | 'trial-report' | 'trial-finished' | 'train-report' | 'workers-started' | 'dataset' | 'requests'
  /** Such as `step 12`; for `requests` the id of a deployment; for `dataset`, `began`, `finished` or `failed`. */
  mark: string
  /** How many requests a replica answered, well or not. */
  count?: number
  /** How many of them it logged an exception for. */
  failed?: number
  evidence?: Evidence
}

export interface Ending extends Seen {
  kind: 'ended'
  /** A `program` ran under `raycause run` or an editor. A `call` is one to an actor. */
  unit: 'job' | 'program' | 'driver' | 'training' | 'worker' | 'call'
  /** `shut-down` is orderly, and says nothing of success. `quit`: it could not go on without Ray. */
  how: 'succeeded' | 'failed' | 'stopped' | 'raised' | 'shut-down' | 'quit' | 'vanished'
  /** The exit status or the signal. */
  status?: string
  /** A job's command, where its console shows that. */
  entrypoint?: string
  /** What a job printed last, where its console shows that. */
  lastLine?: Evidence | null
  startedAt?: WallTime | null
  evidence: Evidence
}

/** A console says that a job was submitted, or that a driver or a training started. */
export interface Beginning extends Seen {
  kind: 'began'
  unit: 'job' | 'driver' | 'training'
  evidence: Evidence
}

export type Observation = Failure | Retry | Headway | Beginning | Ending | Wait

export function isFailure(observation: Observation): observation is Failure {
  return 'chain' in observation
}

export function sameProcess(a: ProcessName, b: { pid: number | null; node?: string | null }): boolean {
  return a.pid === b.pid && (!a.node || !b.node || a.node === b.node)
}
