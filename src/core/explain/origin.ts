// The units in which an incident began.
import { isNodeLoss } from '../correlate/questions'
import type { TrialCourse } from '../correlate/trials'
import { Workers } from '../correlate/workers'
import type { ChainNode } from '../model/finding'
import type { Incident } from '../model/incident'
import type { Failure, ProcessName } from '../model/observation'
import type { Origin, RayNode, UnitKind } from '../model/run'
import type { WorkerUnit } from '../model/unit'
import { calledIn, deploymentNamed, isRaysOwnActor, operatorNamed } from '../model/unit-names'

const MOST_UNITS = 16_384
const ADDRESS = /\b(?:address|ip)(?: = |=|: )(\d+(?:\.\d+){3})/

/** The address of a run's only node, where all of its work must have run. */
export function onlyNodeOf(nodes: RayNode[]): string | null {
  const addresses = new Set(nodes.map(({ address }) => address))
  return addresses.size === 1 ? (nodes[0]?.address ?? null) : null
}

/** The node whose loss began an incident, if that is how it began and the node is known. */
export function lostNodeOf({ origin }: Incident, nodes: RayNode[]): string | null {
  if (!isNodeLoss(origin)) return null
  const dead = nodes.filter(({ state }) => state === 'dead')
  const stated = origin.statement === 'node-lost' ? origin.root.node : undefined
  return stated ?? (dead.length === 1 ? dead[0]?.address : ADDRESS.exec(origin.root.message)?.[1]) ?? null
}

export function originOf(
  incident: Incident,
  workers: Workers,
  trials: Map<number, TrialCourse[]>,
  nodes: RayNode[],
): Origin[] {
  const { origin, repeats, stalled } = incident
  if (stalled)
    return stalled.origin.slice(0, MOST_UNITS).map((unit) => ({ ...unit, node: unit.node ?? onlyNodeOf(nodes) }))
  if (isNodeLoss(origin))
    return [{ kind: 'node', name: null, rank: null, pid: null, node: lostNodeOf(incident, nodes) }]
  const onlyNode = onlyNodeOf(nodes)
  const units = new Map<string, Origin>()
  for (const failure of [origin, ...repeats]) {
    const unit = unitOf(failure, workers, trials)
    // A replica prints the errors of those that it calls, and Ray's folding drops the line that says whose they are.
    if (failure.isFolded && unit?.kind === 'replica' && [...units.values()].some(({ name }) => name !== unit.name))
      continue
    const id = `${unit?.pid ?? unit?.rank}`
    const key = onlyNode === null && areApart(units.get(id), unit) ? `${id} ${unit?.rank ?? unit?.node}` : id
    const known = units.get(key)
    if (unit && (!known || (known.node === null && unit.node !== null))) units.set(key, unit)
    if (units.size >= MOST_UNITS) break
  }
  const all = [...units.values()]
  for (const unit of all) unit.node ??= onlyNode
  // A printing that names no process is a copy of one that does.
  const named = all.filter(
    ({ pid, rank }) =>
      pid !== null || (rank !== null && !all.some((other) => other.pid !== null && other.rank === rank)),
  )
  const found = named.length > 0 ? named : all
  const users = found.filter(({ kind, name }) => kind === 'trial' || !isRaysOwnActor(name ?? undefined))
  return users.length > 0 ? users : found
}

/** Whether two units with one pid are known to be two processes. */
export function areApart(a: Origin | undefined, b: Pick<Origin, 'rank' | 'node'> | null): boolean {
  if (!a || !b) return false
  return a.rank !== null && b.rank !== null
    ? a.rank !== b.rank
    : a.node !== null && b.node !== null && a.node !== b.node
}

function unitOf(failure: Failure, workers: Workers, trials: Map<number, TrialCourse[]>): Origin | null {
  const { root, own, named, isDriver, time } = failure
  if (failure.symptom?.kind === 'summary') return null
  const printed = own
    ? (named.at(-1) ?? failure.process)
    : root.pid === null
      ? null
      : { pid: root.pid, node: root.node ?? null }
  const ofRank = (): WorkerUnit | undefined =>
    workers.all.findLast(({ rank }) => rank !== undefined && rank === root.rank)
  const process = printed ?? (failure.source === 'console' ? null : (ofRank()?.process ?? null))
  if (!process && root.rank === undefined)
    return isDriver && !failure.signal
      ? { kind: 'driver', name: null, rank: null, pid: null, node: root.node ?? null }
      : failure.serving?.deployment
        ? { kind: 'replica', name: failure.serving.deployment.name, rank: null, pid: null, node: null }
        : null
  const worker = process ? workers.find(process, time) : undefined
  // Train's controller prints the errors of its ranks as its own.
  if (root.rank !== undefined && isRaysOwnActor(worker?.name ?? root.process))
    return unitOfProcess(ofRank()?.process ?? null, ofRank(), { rank: root.rank })
  return unitOfProcess(process, worker, root, trials.get(process?.pid ?? -1)?.[0])
}

/** The unit that a process is, by what is known of its worker and by what a chain prints of it. */
export function unitOfProcess(
  process: ProcessName | null,
  worker: WorkerUnit | undefined,
  printed: Pick<ChainNode, 'process' | 'rank' | 'node'>,
  trial?: TrialCourse,
): Origin {
  const rank = worker?.rank ?? printed.rank ?? null
  const pid = process?.pid ?? null
  const node = process?.node ?? worker?.process.node ?? printed.node ?? null
  const unit = (kind: UnitKind, name: string | null = null): Origin => ({ kind, name, rank, pid, node })
  if (trial) return unit(rank === null ? 'trial' : 'rank', trial.name)
  const called = printed.process === undefined ? undefined : calledIn(printed.process)
  // A worker that runs tasks goes by the name of its latest.
  const name = worker?.kind === 'task' ? (called ?? worker.name) : (worker?.name ?? called)
  if (rank !== null) return unit('rank', name)
  const [deployment, operator] = [deploymentNamed(name), operatorNamed(name)]
  if (deployment) return unit('replica', deployment.name)
  return operator ? unit('operator', operator) : unit(kindOf(worker, printed.process), name)
}

function kindOf(worker: WorkerUnit | undefined, call = ''): UnitKind {
  if (worker && worker.kind !== 'worker') return worker.kind
  return call.endsWith('()') ? (call.includes('.') ? 'actor' : 'task') : 'worker'
}
