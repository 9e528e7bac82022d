// What readers saw of processes that wait. Whether that is a hang is for correlate to say.
import type { WallTime } from './clock'
import type { Frame } from './finding'
import type { Seen } from './observation'
import type { Evidence, LogText } from './text'

export interface ThreadStack {
  /** As a text dump prints it. */
  id?: string
  name: string | null
  /** Whether it was on a processor. Null where the dump does not say. */
  isActive: boolean | null
  /** Outermost first. */
  frames: Frame[]
}

/** Where the threads of one process stood. With the source `recorder`, Raycause took it itself. */
export interface StackSample extends Seen {
  kind: 'stack'
  rank: number | null
  /** The process's title, such as `ray::Learner.step`. */
  title: string | null
  threads: ThreadStack[]
  text: LogText
}

/** A collective, or a send or receive between two ranks. */
export interface Operation {
  /** The name of its process group. */
  group: string
  /** Such as `all_reduce`. */
  name: string
  /** Counts within its group. Sends and receives have a count of their own. */
  number: number
  /** Of a send or a receive: the other side's index in the group. */
  peer?: number
  /** The sizes of its input, where all ranks must pass the same. */
  sizes?: string
  /** The GPU has come to it. Dumps say so only under `TORCH_NCCL_ENABLE_TIMING`. */
  hasStarted?: boolean
  /** Where it was called, outermost first. */
  frames?: Frame[]
}

/** The numbers of the last collectives that a rank launched and finished in one group. */
export interface Counts {
  enqueued: number
  completed: number
}

export interface ProcessGroup {
  name: string
  /** Such as `TENSOR_MODEL_PARALLEL_GROUP`. */
  description: string
  /** Global ranks, where the source lists them. */
  ranks?: number[]
  /** The rank's own number for the group. */
  id?: string
  counts?: Counts
}

/** How far one rank has got with its collectives. A `timeout` tells only of the group that it names. */
export interface CollectiveRecord extends Seen {
  kind: 'collectives'
  form: 'flight-recorder' | 'ras' | 'timeout'
  rank: number | null
  groups: ProcessGroup[]
  /** By the rank's own number for each group. A dump does not always say which group that is. */
  countsById?: Map<string, Counts>
  /** Launched and not finished, oldest first. */
  pending: Operation[]
  /** Of a timeout, in milliseconds. */
  waited?: number
  /** Ray folded its line with those of other ranks. */
  isFolded?: boolean
  /** Of a RAS report: the process did not answer. */
  isSilent?: boolean
  evidence: Evidence
}

/** Ray Train, or a monitored barrier, names the ranks that have not come to a call. */
export interface MissingRanks extends Seen {
  kind: 'missing-ranks'
  call: string
  ranks: number[]
  worldSize: number | null
  /** Milliseconds. */
  waited: number
  evidence: Evidence
}

/** A task that has not ended, as the dashboard lists it. */
export interface OpenTask extends Seen {
  kind: 'open-task'
  taskId: string
  name: string
  /** `queued`: its actor has it, and has not started it. */
  state: 'running' | 'queued'
  parentId: string | null
  actorId: string | null
  /** Milliseconds since it was submitted. */
  age: number
  evidence: Evidence
}

/** Requests that the autoscaler listed as pending, unchanged from `since` to `time`. */
export interface PendingDemand extends Seen {
  kind: 'pending-demand'
  since: WallTime
  requests: { kind: 'placement group' | 'actor' | 'task'; resources: string; count: number }[]
  /** Of the resources that they ask for. */
  usage: { resource: string; used: number; reserved: number; total: number }[]
  /** The names of the placement groups that wait, and of those that were placed. */
  waitingGroups: string[]
  placedGroups: string[]
  /** How many actors were alive. */
  actors: number
  evidence: Evidence[]
}

export type Wait = StackSample | CollectiveRecord | MissingRanks | OpenTask | PendingDemand
