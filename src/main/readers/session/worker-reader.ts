import { SECOND, type WallTime } from '../../../core/model/clock'
import type { Needs, RunFacts } from '../../../core/model/facts'
import type { ProcessName } from '../../../core/model/observation'
import type { WorkerUnit } from '../../../core/model/unit'
import type { ReadingContext } from '../../../core/observe/context'
import { readAhead } from '../files/read-ahead'
import { Turn } from '../files/turn'
import { Session } from './session'
import { WorkerLog } from './worker-log'

/** Better evidence, such as a segfault's stack after "worker died", mostly comes within moments or never. */
const FRESH_FOR = 5 * SECOND
const FRESH_PERIOD = SECOND / 10
const LONGEST_PERIOD = 300 * SECOND
/** For the logs that no failure points at. */
const LIVE_PERIOD = 2 * SECOND
const RESTING_PERIOD = 60 * SECOND

export interface WorkerScope {
  sessions: Session[]
  /** Where a session holds other runs too: the processes that are known to be this run's. */
  ownProcesses: () => ProcessName[] | null
  /** Where it holds other programs: Ray's own ids of this one's drivers. */
  jobIds: string[] | null
  /** A sweep of too many trials to search every log. One that grew to this keeps what was found before. */
  isLarge: boolean
  isLive: boolean
}

/** Reads the output of the workers that a run's diagnosis asks for. What it has read stays. */
export class WorkerReader {
  private readonly read = new Map<WorkerLog, { addresses: () => string[]; wantedAt: number | null }>()
  private readonly ends = new Map<WorkerLog, WallTime>()
  private listed: { needs: Needs | null; at: number } = { needs: null, at: -Infinity }

  constructor(private readonly context: ReadingContext) {}

  get revision(): string {
    return [this.ends.size, ...Array.from(this.read.keys(), ({ revision }) => revision)].join()
  }

  get facts(): Pick<RunFacts, 'observations' | 'workers'> {
    const logs = [...new Set([...this.read.keys(), ...this.ends.keys()])].sort((a, b) => a.process.pid - b.process.pid)
    return {
      observations: logs.flatMap((log) =>
        this.read.has(log) ? log.observed.flatMap(({ observations }) => observations) : [],
      ),
      workers: logs.map((log) => this.unitOf(log)),
    }
  }

  async update(scope: WorkerScope, turn: Turn): Promise<void> {
    const { needs, now } = turn
    const period = scope.isLive ? LIVE_PERIOD : RESTING_PERIOD
    const isFresh = [...this.read.values()].some(({ wantedAt }) => wantedAt !== null && now - wantedAt < FRESH_FOR)
    const awaitsLogs = needs.processes.length + needs.workerIds.length > 0 && (scope.isLive || isFresh)
    if (needs !== this.listed.needs || turn.isDue(this.listed.at, awaitsLogs ? SECOND : period)) {
      for (const session of scope.sessions) await this.list(session, scope, turn)
      this.listed = { needs, at: now }
    }
    let done = 0
    const sources = scope.sessions.flatMap(({ folders }) => folders.map(({ source }) => source))
    const updated = readAhead(this.read, sources, async ([log, { wantedAt }]) => {
      if (scope.isLarge && wantedAt === null) return
      const age = now - (wantedAt ?? -Infinity)
      const wanted = age < FRESH_FOR ? FRESH_PERIOD : Math.min(age / 2, LONGEST_PERIOD)
      if (turn.isDue(log.checkedAt, Math.min(wanted, period))) {
        await log.update(this.context, turn, wantedAt !== null)
        // The log monitor may have moved it to `old/`.
        if (log.isGone) for (const session of scope.sessions) await session.indexWorkers(turn)
        if (log.hasMoved) await log.update(this.context, turn, wantedAt !== null)
      }
    })
    for await (const _ of updated) {
      if (++done % 8 === 0) await turn.pause('Reading the logs of workers', done, this.read.size)
    }
  }

  private async list(session: Session, { ownProcesses, jobIds, isLarge }: WorkerScope, turn: Turn): Promise<void> {
    const { processes, workerIds, logs } = turn.needs
    const add = (log: WorkerLog, isWanted: boolean): void => {
      const addresses = (): string[] =>
        session.nodes.flatMap((node) => (node.workerWithId(log.workerId) ? session.addressesOf(node) : []))
      const entry = this.read.get(log) ?? { addresses, wantedAt: null }
      if (isWanted && entry.wantedAt === null) [entry.wantedAt, log.checkedAt] = [turn.now, -Infinity]
      this.read.set(log, entry)
    }
    for (const process of processes) for (const log of await session.workersAs(process, turn)) add(log, true)
    for (const workerId of workerIds) {
      const log = await session.workerWithId(workerId, turn)
      if (log) add(log, true)
    }
    for (const [workerId, time] of logs.includes('actors') ? await session.actorEnds(turn) : []) {
      const log = await session.workerWithId(workerId, turn)
      if (log) this.ends.set(log, time)
    }
    if (isLarge || !logs.includes('workers')) return
    // Through a dashboard, each log is a download.
    if (session.nodes.every(({ folder }) => folder.source.downloadsFiles)) return
    const own = ownProcesses()
    for (const process of own ?? []) for (const log of await session.workersAs(process, turn)) add(log, false)
    for (const log of own ? [] : await session.workers(turn))
      if (jobIds?.includes((await log.job()) ?? '') ?? true) add(log, false)
  }

  private unitOf(log: WorkerLog): WorkerUnit {
    const { workerId, process } = log
    const entry = this.read.get(log)
    const observed = entry ? log.observed : []
    const printed = observed.flatMap(({ workers }) => workers)
    const named = printed.findLast(({ name }) => name !== undefined)
    return {
      kind: named?.kind ?? 'worker',
      name: named?.name,
      rank: printed.findLast(({ rank }) => rank !== undefined)?.rank,
      worldSize: printed.find(({ worldSize }) => worldSize !== undefined)?.worldSize,
      workerId,
      process,
      addresses: entry?.addresses(),
      endedAt: this.ends.get(log),
      ...(entry &&
        log.isRead && { log: { lastLine: observed.findLast(({ lastLine }) => lastLine)?.lastLine ?? null } }),
    }
  }
}
