// Finds what is known of a process, and notes the logs that would tell more.
import type { WallTime } from '../model/clock'
import type { Needs } from '../model/facts'
import { groupBy } from '../model/group-by'
import { type Failure, type ProcessName, sameProcess } from '../model/observation'
import type { WorkerUnit } from '../model/unit'

export class Workers {
  private readonly byPid: Map<number, WorkerUnit[]>
  private readonly byId: Map<string, WorkerUnit[]>
  private output = new Map<number, Failure[]>()
  private readonly processes = new Map<string, ProcessName>()
  private readonly workerIds = new Set<string>()
  private readonly logs = new Set<Needs['logs'][number]>()

  constructor(readonly all: WorkerUnit[]) {
    this.byPid = groupBy(all, ({ process }) => process.pid)
    this.byId = groupBy(all, ({ workerId }) => workerId)
  }

  addOutput(failures: Failure[]): void {
    this.output = groupBy(failures, (failure) => (isOwnOutput(failure) ? failure.process?.pid : null))
  }

  get needs(): Needs {
    return { processes: [...this.processes.values()], workerIds: [...this.workerIds], logs: [...this.logs] }
  }

  need(log: Needs['logs'][number]): void {
    this.logs.add(log)
  }

  needWorker(workerId: string): void {
    this.workerIds.add(workerId)
  }

  needProcess({ pid, node }: ProcessName): void {
    this.processes.set(`${pid} ${node}`, { pid, node })
  }

  /** All that is known of a process that was alive at about `time`. The system may give a pid out again. */
  find(process: ProcessName, time: WallTime | null = null): WorkerUnit | undefined {
    const namesakes = this.byPid.get(process.pid)
    if (!namesakes) return undefined
    const fits = ({ addresses, process: own }: WorkerUnit): boolean =>
      addresses
        ? !process.node || addresses.length === 0 || addresses.includes(process.node)
        : sameProcess(process, own)
    const units = onOneNode(namesakes.filter(fits), process.node)
    if (new Set(units.flatMap(({ workerId }) => workerId ?? [])).size < 2) return merged(units)
    this.need('actors')
    const [nearest] = units.toSorted(
      (a, b) => Math.abs((a.endedAt ?? 0) - (time ?? 0)) - Math.abs((b.endedAt ?? 0) - (time ?? 0)),
    )
    return merged(units.filter(({ workerId }) => workerId === undefined || workerId === nearest?.workerId))
  }

  withId(workerId: string): WorkerUnit | undefined {
    return merged(this.byId.get(workerId) ?? [])
  }

  /** The failures that a process printed, from its own log if that has any, else as a console forwarded them. */
  outputOf(process: ProcessName, time: WallTime | null): Failure[] {
    const printed = this.output.get(process.pid) ?? []
    if (printed.length === 0) return printed
    const worker = this.find(process, time)
    const own = printed.filter(({ source, workerId }) => source === 'worker-log' && workerId === worker?.workerId)
    if (own.length > 0) return own
    return printed.filter((failure) => failure.source === 'console' && sameProcess(process, failure.process ?? process))
  }
}

/** A console leaves out the address of its driver's own node. Two ranks with one pid are on two nodes. */
function onOneNode(units: WorkerUnit[], node: string | null): WorkerUnit[] {
  const rank = units.find((unit) => unit.process.node === node && unit.rank !== undefined)?.rank
  if (rank === undefined) return units
  return units.filter((unit) => unit.process.node === node || (unit.rank ?? rank) === rank)
}

/** What a process prints of other tasks and of requests says nothing of its own end. */
function isOwnOutput({ source, setting }: Failure): boolean {
  const isOfOthers = setting === 'unfetched' || setting === 'request' || setting === 'ray-helper'
  return (source === 'worker-log' || source === 'console') && !isOfOthers
}

function merged(units: WorkerUnit[]): WorkerUnit | undefined {
  if (units.length < 2) return units[0]
  const known = units.toReversed().flatMap((unit) => Object.entries(unit).filter(([, value]) => value !== undefined))
  const kind = units.find((unit) => unit.kind === 'rank')?.kind ?? units.find((unit) => unit.kind !== 'worker')?.kind
  return { ...(Object.fromEntries(known) as unknown as WorkerUnit), kind: kind ?? 'worker' }
}
