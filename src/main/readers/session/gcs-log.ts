import type { WallTime } from '../../../core/model/clock'
import { firstLine } from '../../../core/model/strings'
import type { LogRecord } from '../files/log-record'
import type { LogFormat } from '../files/ray-log'

/** A worker's end that Ray did not ask for. */
export interface WorkerExit extends LogRecord {
  workerId: string
  node: string | null
  kind: 'constructor' | 'memory' | 'crash'
}

export interface NodeRecord {
  id: string
  address: string
  added: LogRecord | null
  /** Not set by an orderly shutdown. */
  death: LogRecord | null
  /** The first sign of its death, which can come well before Ray declares it. */
  lostAt: WallTime | null
}

export interface Job {
  id: string
  driverPid: number
  startedAt: WallTime | null
  endedAt: WallTime | null
}

export interface GcsFacts {
  nodes: NodeRecord[]
  jobs: Job[]
  exits: WorkerExit[]
}

export const GCS_LOG: LogFormat = {
  kind: 'native',
  markers: [
    'Registering n',
    'has been marked dead',
    'death reason = ',
    'driver pid = ',
    'driver_pid',
    'Marking job as finished',
    'Finished marking job state',
    'Reporting worker exit',
    'Health check failed for node',
  ],
}

const EXIT_KINDS: Record<string, WorkerExit['kind']> = {
  USER_ERROR: 'constructor',
  NODE_OUT_OF_MEMORY: 'memory',
  SYSTEM_ERROR: 'crash',
}

/** Exits that Ray calls errors, though they only follow from the end of a driver, an owner or a node. */
const FOLLOWS_ANOTHER_END =
  /receives a SIGTERM|owner .{0,80}(?:died|dead|exited)|job (?:has )?finished|driver .{0,40}exit|raylet (?:died|failed)/i

const NODE_ID = /(?:node[ _]id(?: = |=|: )|for node )([0-9a-f]+)/i
const ADDRESS = /address(?: = |=|: )([^\s,]+)/
const JOB_ID = /job[ _]id ?= ?([0-9a-f]+)/
const exits = new WeakMap<LogRecord, WorkerExit>()

function exitOf(record: LogRecord, heading: string): WorkerExit | null {
  const kind = EXIT_KINDS[/exit_type = (\w+)/.exec(heading)?.[1] ?? '']
  const workerId = /worker[ _]id ?= ?([0-9a-f]+)/.exec(record.text)?.[1]
  if (!kind || !workerId || (kind === 'crash' && FOLLOWS_ANOTHER_END.test(heading))) return null
  const exit = exits.get(record) ?? { ...record, kind, workerId, node: ADDRESS.exec(heading)?.[1] ?? null }
  exits.set(record, exit)
  return exit
}

function noteNode(nodes: Map<string, NodeRecord>, record: LogRecord, heading: string): void {
  const id = NODE_ID.exec(heading)?.[1]
  if (!id) return
  const address = ADDRESS.exec(heading)?.[1] ?? /node name = ([^\s,]+)/.exec(heading)?.[1] ?? id
  const node = nodes.get(id) ?? { id, address, added: null, death: null, lostAt: null }
  nodes.set(id, node)
  if (heading.includes('Registering n')) node.added ??= record
  else if (heading.includes('marked dead')) node.death = record
  // Ray waits for several failed checks, and the logs may end first. A refusal shows that the raylet is gone.
  else if (/UNEXPECTED_TERMINATION|PREEMPTED|Health check failed.*(?:refused|No route)/.test(heading))
    node.death ??= record
  node.lostAt ??= node.death?.time ?? null
}

export function gcsFacts(records: LogRecord[]): GcsFacts {
  const nodes = new Map<string, NodeRecord>()
  const jobs = new Map<string, Job>()
  const unintended: WorkerExit[] = []
  for (const record of records) {
    const heading = firstLine(record.text)
    const jobId = JOB_ID.exec(heading)?.[1] ?? ''
    const driverPid = /driver[ _]pid ?= ?(\d+)/.exec(heading)?.[1]
    const job = jobs.get(jobId)
    if (heading.includes('Reporting worker exit')) {
      const exit = exitOf(record, heading)
      if (exit) unintended.push(exit)
    } else if (driverPid) {
      jobs.set(jobId, job ?? { id: jobId, driverPid: Number(driverPid), startedAt: record.time, endedAt: null })
    } else if (job && /marking job/i.test(heading)) job.endedAt ??= record.time
    else noteNode(nodes, record, heading)
  }
  return { exits: unintended, nodes: [...nodes.values()], jobs: [...jobs.values()] }
}
