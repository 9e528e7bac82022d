import pLimit from 'p-limit'
import { latest, SECOND, type WallTime, wallTimeIn } from '../../../core/model/clock'
import type { Ending, ProcessName } from '../../../core/model/observation'
import type { LogRecord } from '../files/log-record'
import type { Place } from '../files/place'
import { readEach } from '../files/read-ahead'
import type { Turn } from '../files/turn'
import { actorEnds, actorJobs } from './actor-log'
import { dataFailures } from './data-log'
import { Driver } from './driver'
import { gcsFacts, type GcsFacts, type Job } from './gcs-log'
import { monitorFacts, type MonitorFacts } from './monitor-log'
import { jobsNamedIn } from './named-jobs'
import { NodeLogs } from './node-logs'
import { trainRecord, type TrainRecord } from './train-log'
import type { WorkerLog } from './worker-log'

const REMOTE_PERIOD = SECOND
const NAMES_PERIOD = 2 * SECOND

const byTime = (a: LogRecord, b: LogRecord): number => (a.time ?? 0) - (b.time ?? 0)

/** One Ray session, on all the nodes whose logs are at hand. The runs that took place in it share it. */
export class Session {
  revision = 0
  readonly nodes: NodeLogs[] = []
  /** What the user would call the session: its folder on each node. */
  readonly folders: Place[] = []
  gcs: GcsFacts = gcsFacts([])
  monitor: MonitorFacts = monitorFacts([])
  train: TrainRecord[] = []
  data: LogRecord[] = []
  /** When its logs were last seen to grow. */
  grewAt: number | null = null
  private readonly drivers = new Map<string, Driver>()
  private ends = { revision: 0, byWorker: new Map<string, WallTime>(), jobs: new Map<string, string>() }
  private named = { at: -Infinity, jobs: [] as Job[] }
  private updatedAt = -Infinity
  private readonly inOrder = pLimit(1)
  private indexedIn: Turn | null = null

  constructor(readonly name: string) {}

  get startedAt(): WallTime | null {
    return wallTimeIn(this.name) ?? this.gcs.nodes[0]?.added?.time ?? null
  }

  get lastTime(): WallTime | null {
    return latest(this.nodes.flatMap((node) => [node.gcs.lastTime, node.monitor.lastTime]))
  }

  get hasHeadLogs(): boolean {
    return this.nodes.some((node) => node.isHead)
  }

  /** Whether its files tell how submitted jobs ended. Early releases keep that only in memory. */
  get hasJobEnds(): boolean {
    return this.nodes.some(({ jobEnds }) => jobEnds.areKept)
  }

  get hasHeartbeat(): boolean {
    return this.nodes.some((node) => node.monitor.lastTime !== null)
  }

  addNode(folder: Place, logs: Place): void {
    if (this.nodes.some((node) => node.folder.path === logs.path)) return
    this.folders.push(folder)
    this.nodes.push(new NodeLogs(logs))
    this.updatedAt = -Infinity
  }

  onEachNode<Result>(read: (node: NodeLogs) => Promise<Result>): Promise<Result[]> {
    return readEach(this.nodes, ({ folder }) => folder, read)
  }

  update(turn: Turn): Promise<void> {
    return this.inOrder(() => this.read(turn))
  }

  /** The job that was the newest when something began at `time`. */
  jobAt(time: WallTime | null): Job | undefined {
    if (time === null) return this.gcs.jobs.at(-1)
    return this.jobsAt(time).at(-1) ?? this.gcs.jobs.findLast((job) => (job.startedAt ?? 0) <= time + SECOND)
  }

  /** The jobs whose drivers were up when something began at `time`. */
  jobsAt(time: WallTime): Job[] {
    return this.gcs.jobs.filter((job) => (job.startedAt ?? 0) <= time + SECOND && (job.endedAt ?? Infinity) >= time)
  }

  /** The submission ids of the jobs whose end its files tell. */
  get endedJobs(): string[] {
    return [...new Set(this.nodes.flatMap(({ jobEnds }) => [...jobEnds.all.keys()].flatMap((id) => id ?? [])))]
  }

  jobEnd(submission: string): Ending | undefined {
    return this.nodes.map(({ jobEnds }) => jobEnds.all.get(submission)).find(Boolean)
  }

  /** Ray's own id of the job that a worker belongs to. Null where that is not known, or the pid was given out twice. */
  async jobOfProcess(process: ProcessName, turn: Turn): Promise<string | null> {
    const [only, other] = await this.workersAs(process, turn)
    return only && !other ? only.job() : null
  }

  /** The head's logs tell an actor's job, also where its own node's logs are not at hand. */
  async jobOfWorker(workerId: string, turn: Turn): Promise<string | null> {
    const logged = await (await this.workerWithId(workerId, turn))?.job()
    if (logged) return logged
    await this.actorEnds(turn)
    return this.ends.jobs.get(workerId) ?? null
  }

  async jobConsoles(turn: Turn): Promise<Place[]> {
    await this.onEachNode((node) => node.survey(turn))
    return this.nodes.flatMap((node) => node.jobConsoles)
  }

  async driver(job: Job, turn: Turn): Promise<Driver> {
    const driver = this.drivers.get(job.id) ?? new Driver()
    this.drivers.set(job.id, driver)
    await driver.update(job, this.nodes, turn)
    return driver
  }

  /** The logs of every worker that had the pid. The same pid on another node is another process. */
  async workersAs({ pid, node }: ProcessName, turn: Turn): Promise<WorkerLog[]> {
    await this.indexWorkers(turn)
    const fits = (logs: NodeLogs): boolean => {
      const addresses = this.addressesOf(logs)
      return node === null || addresses.length === 0 || addresses.includes(node)
    }
    return this.nodes.filter(fits).flatMap((logs) => logs.workersWithPid(pid))
  }

  /** Empty where any address will do: a lone machine goes by several. */
  addressesOf(logs: NodeLogs): string[] {
    return this.nodes.length === 1 && this.gcs.nodes.length <= 1 ? [] : logs.addresses
  }

  async actorEnds(turn: Turn): Promise<Map<string, WallTime>> {
    const log = this.nodes.find((node) => node.gcs.revision > 0)?.actors
    await log?.update(turn)
    if (log && log.revision !== this.ends.revision)
      this.ends = { revision: log.revision, byWorker: actorEnds(log.records), jobs: actorJobs(log.records) }
    return this.ends.byWorker
  }

  async workers(turn: Turn): Promise<WorkerLog[]> {
    await this.indexWorkers(turn)
    return this.nodes.flatMap((node) => node.workers)
  }

  async workerWithId(workerId: string, turn: Turn): Promise<WorkerLog | undefined> {
    await this.indexWorkers(turn)
    return this.nodes.map((node) => node.workerWithId(workerId)).find(Boolean)
  }

  async indexWorkers(turn: Turn): Promise<void> {
    if (this.indexedIn === turn) return
    await this.onEachNode((node) => node.indexWorkers(turn))
    this.indexedIn = turn
  }

  private async read(turn: Turn): Promise<void> {
    const isLocal = this.nodes.every(({ folder }) => folder.isLocal)
    if (!turn.isDue(this.updatedAt, isLocal ? 0 : REMOTE_PERIOD)) return
    const before = this.lastTime
    await this.onEachNode((node) => node.update(turn))
    if (before !== null && this.lastTime !== before) this.grewAt = turn.now
    this.updatedAt = turn.now
    if (!this.hasHeadLogs && turn.isDue(this.named.at, NAMES_PERIOD))
      this.named = { at: turn.now, jobs: await jobsNamedIn(this.nodes, turn) }
    const revision = this.nodes.reduce((sum, node) => sum + node.revision, this.nodes.length + this.named.jobs.length)
    if (revision === this.revision) return
    this.revision = revision
    // A second copy of the head's logs adds nothing.
    const head = this.nodes.find((node) => node.gcs.revision > 0)
    this.gcs = gcsFacts(head?.gcs.records ?? [])
    // One job is the whole session.
    if (!this.hasHeadLogs && this.named.jobs.length > 1) this.gcs.jobs = this.named.jobs
    this.monitor = monitorFacts(this.nodes.find((node) => node.monitor.revision > 0)?.monitor.records ?? [])
    this.data = this.nodes.flatMap((node) => dataFailures(node.data.records))
    const trainLogs = this.nodes.flatMap((node) => [...node.train.values()])
    this.train = trainLogs.flatMap((log) => log.records.flatMap((record) => trainRecord(record) ?? [])).sort(byTime)
  }
}
