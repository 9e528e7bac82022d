// The run's units other than trials, and the part that each had in an incident.
import type { Workers } from '../correlate/workers'
import { toTime, type WallTime } from '../model/clock'
import type { RunFacts } from '../model/facts'
import type { ChainNode } from '../model/finding'
import { groupBy } from '../model/group-by'
import { type Incident, type LinkKind, membersOf } from '../model/incident'
import type { Failure, ProcessName } from '../model/observation'
import type { Origin, Unit, UnitPart } from '../model/run'
import { deploymentNamed, isRaysOwnActor } from '../model/unit-names'
import { exactly } from '../observe/failure'
import { inOrderRaised } from '../traceback/walk'
import { citeRoot } from './citations'
import { areApart, onlyNodeOf, unitOfProcess } from './origin'

/** These join two reports of one failure, which has then spread no further. */
const SAME_FAILURE: LinkKind[] = ['printed-again', 'same-process', 'recorded']
/** The distance of a process that printed another's error, and is not named in it. */
const PRINTS = Number.MAX_SAFE_INTEGER
const WAITED = /Timed out waiting (\d{1,15})ms|ran for (\d{1,15}) milliseconds before timing out/

export interface Touched {
  unit: Unit
  part: UnitPart['part']
  /** The one that is most its own: one that it raised, before one that it passed on or only printed. */
  failure: Failure | undefined
  /** How many calls lie between it and the process that raised that. */
  distance: number
  step: number
  time: WallTime | null
}

export class Units {
  private readonly byId = new Map<string, Unit>()
  private readonly worldSizes = new Map<string | null, number>()
  private readonly byRank = new Map<number, Unit>()
  private readonly onlyNode: string | null

  constructor(
    private readonly facts: RunFacts,
    private readonly workers: Workers,
  ) {
    this.onlyNode = onlyNodeOf(facts.nodes)
    for (const { process, rank, name, group } of workers.all)
      if ((rank !== undefined && !group?.isReplaced) || deploymentNamed(name)) this.ofProcess(process)
    const ranks = [...this.byId.values()].filter(({ rank, node }) => rank !== null && node !== null)
    for (const neighbours of groupBy(ranks, ({ group, node }) => `${group} ${node}`).values())
      neighbours.sort(inOrder).forEach((unit, index) => (unit.localRank = index))
  }

  get all(): Unit[] {
    const isListed = ({ kind, parts }: Unit): boolean => kind === 'rank' || kind === 'replica' || parts.length > 0
    return [...this.byId.values()].filter(isListed).sort(inOrder)
  }

  groupOf({ group }: Unit): Unit[] {
    return [...this.byId.values()].filter((unit) => unit.rank !== null && unit.group === group)
  }

  /** Zero where only some of its ranks are known, as in a console that folds their lines. */
  sizeOfGroup(unit: Unit): number {
    return (
      this.worldSizes.get(unit.group) ??
      (this.isListedWhole(unit) ? new Set(this.groupOf(unit).map(({ rank }) => rank)).size : 0)
    )
  }

  touchedBy(incident: Incident, origin: Origin[]): Touched[] {
    const touched = new Map<Unit, Touched>()
    for (const unit of origin.flatMap((each) => this.ofOrigin(each) ?? []))
      touched.set(unit, { unit, part: 'began', failure: undefined, distance: Infinity, step: 0, time: null })
    const stepOf = stepsIn(incident)
    const add = (unit: Unit | null, failure: Failure, distance: number): void => {
      if (!unit) return
      const known = touched.get(unit)
      // A traceback carries no time, but Ray's report of the worker's end does.
      const time = known?.time ?? failure.time
      if (known && known.distance <= distance) return void (known.time = time)
      const part = known?.part ?? 'followed'
      const step = part === 'began' ? 0 : Math.max(1, stepOf(failure) + (distance === PRINTS ? 1 : distance))
      touched.set(unit, { unit, part, failure, distance, step, time: failure.time ?? time })
    }
    for (const failure of membersOf(incident)) {
      const { root, named, process } = failure
      if (root.pid === null && root.rank !== undefined)
        add(this.ofOrigin({ kind: 'rank', name: null, rank: root.rank, pid: null, node: null }), failure, 0)
      for (const [at, each] of named.entries()) add(this.ofProcess(each, failure), failure, named.length - 1 - at)
      if (process) add(this.ofProcess(process, failure), failure, named.length > 0 ? PRINTS : 0)
    }
    // A rank that waits in a hang has no failure of its own.
    for (const rank of incident.stalled?.stall.groups.flatMap(({ role, ranks }) => (role === 'waiting' ? ranks : [])) ??
      []) {
      const unit = this.ofOrigin({ kind: 'rank', name: null, rank, pid: null, node: null })
      if (unit && !touched.has(unit))
        touched.set(unit, { unit, part: 'followed', failure: undefined, distance: Infinity, step: 1, time: null })
    }
    return [...touched.values()]
  }

  addParts(touched: Touched[], fingerprint: string): void {
    for (const { unit, part, step, failure, time: wallTime } of touched) {
      const own = failure && exactly(failure)
      const evidence = own ? citeRoot(own) : null
      const time = failure?.collectedAt ?? toTime(wallTime, this.facts.zoneOffset)
      const waited = own?.root.pid === unit.pid || own?.root.pid === null ? waitedIn(own.root.message) : undefined
      unit.parts.push({
        fingerprint,
        part,
        step,
        ...(waited && { waited }),
        time,
        summary: evidence?.text ?? '',
        evidence,
      })
    }
  }

  private isListedWhole({ pid, node }: Unit): boolean {
    return (
      pid !== null &&
      this.workers.all.some(({ kind, process }) => kind === 'rank' && process.pid === pid && process.node === node)
    )
  }

  private ofOrigin(origin: Origin): Unit | null {
    const { kind, rank, pid, node } = origin
    if (kind === 'trial' || kind === 'driver' || kind === 'node') return null
    if (pid !== null) return this.ofProcess({ pid, node }, undefined, origin)
    return rank === null ? null : (this.byRank.get(rank) ?? this.add(`rank-${rank}`, origin, null))
  }

  private ofProcess(process: ProcessName, failure?: Failure, origin?: Origin): Unit | null {
    const worker = this.workers.find(process, failure?.time)
    const node = process.node ?? worker?.process.node ?? this.onlyNode
    const id = `pid-${process.pid}`
    const namesake = this.byId.get(id)
    const rank = worker?.rank ?? null
    const ownId = areApart(namesake, { rank, node }) ? `${id}-${rank ?? node}` : id
    const known = this.byId.get(ownId)
    if (known) return known
    const printed: Partial<ChainNode> = inOrderRaised(failure?.chain ?? []).find(({ pid }) => pid === process.pid) ?? {}
    // Within a sweep, a worker that is no rank stands for its trial.
    if (this.facts.experiment && (origin ? origin.rank : (rank ?? printed.rank ?? null)) === null) return null
    const found = origin ?? unitOfProcess(process, worker, printed)
    if (isRaysOwnActor(found.name ?? undefined)) return null
    const unit = this.add(ownId, { ...found, node }, worker?.group?.name ?? null)
    if (worker?.worldSize)
      this.worldSizes.set(unit.group, Math.max(worker.worldSize, this.worldSizes.get(unit.group) ?? 0))
    return unit
  }

  private add(id: string, origin: Origin, trainRun: string | null): Unit {
    const group = origin.rank === null ? null : (trainRun ?? origin.name)
    const unit: Unit = { ...origin, id, run: this.facts.run.id, group, localRank: null, parts: [] }
    this.byId.set(id, unit)
    if (unit.rank !== null) this.byRank.set(unit.rank, unit)
    return unit
  }
}

/** For each failure, how many other failures lie between it and where the incident began. */
function stepsIn({ consequences }: Incident): (failure: Failure) => number {
  const links = new Map(consequences.map((link) => [link.failure, link]))
  const steps = new Map<Failure, number>()
  return (failure) => {
    const way = []
    let at = failure
    for (let link; !steps.has(at) && (link = links.get(at)); at = link.follows) way.push(link)
    let step = steps.get(at) ?? 0
    for (const link of way.reverse()) steps.set(link.failure, (step += Number(!SAME_FAILURE.includes(link.kind))))
    return step
  }
}

function waitedIn(message: string): number | undefined {
  const [, gloo, nccl] = WAITED.exec(message.slice(0, 4000)) ?? []
  return Number(gloo ?? nccl) || undefined
}

function inOrder(a: Unit, b: Unit): number {
  const byText = (x: string | null, y: string | null): number => (x === y ? 0 : (x ?? '') < (y ?? '') ? -1 : 1)
  return (
    byText(a.group, b.group) || (a.rank ?? 0) - (b.rank ?? 0) || byText(a.name, b.name) || (a.pid ?? 0) - (b.pid ?? 0)
  )
}
