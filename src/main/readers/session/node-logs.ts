import { SECOND } from '../../../core/model/clock'
import type { Entry } from '../../sources/source'
import { Listing } from '../files/listing'
import type { LogRecord } from '../files/log-record'
import type { Place } from '../files/place'
import { olderParts, RayLog, updateEach } from '../files/ray-log'
import type { Turn } from '../files/turn'
import { ACTOR_LOG } from './actor-log'
import { DATA_LOG } from './data-log'
import { GCS_LOG } from './gcs-log'
import { JobEnds } from './job-ends'
import { isJobConsole, parseWorkerLogName } from './log-names'
import { MONITOR_LOG } from './monitor-log'
import { TRAIN_LOG, TRAIN_LOG_NAME } from './train-log'
import { WorkerLog } from './worker-log'

const CONSTRUCTOR_FAILED = 'Formatted creation task'
const ENVIRONMENT_FAILED = 'Failed to create runtime env'
const HEAD = 32 * 1024
const RAYLET_START = /Raylet of id, ([0-9a-f]+) started.*?node_manager address: (\S+):\d+.*?hostname: (\S+)/
const ADDRESS_IN_PATH = /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)/g

export interface Raylet {
  id: string
  address: string
  hostname: string
}

/** One `logs` folder: a node's part of a session. Nodes that share a machine share the folder. */
export class NodeLogs {
  readonly listing: Listing
  readonly gcs: RayLog
  readonly monitor: RayLog
  readonly data: RayLog
  readonly train = new Map<string, RayLog>()
  raylets: Raylet[] = []
  jobConsoles: Place[] = []
  /** What the raylet says of workers that never came up. */
  readonly complaints: RayLog
  readonly jobEnds: JobEnds
  readonly actors: RayLog
  private readonly raylet: RayLog
  private readonly old: Listing
  private readonly trainFolder: Listing
  private names = new Set<string>()
  private rayletLogs: string[] = []
  private surveyed: Entry[] | null = null
  private listedAt = -Infinity
  private readonly indexed = new WeakSet<Entry[]>()
  private readonly workersById = new Map<string, WorkerLog>()
  private readonly workersByPid = new Map<number, WorkerLog[]>()

  constructor(readonly folder: Place) {
    this.listing = new Listing(folder)
    this.old = new Listing(folder.child('old'))
    this.trainFolder = new Listing(folder.child('train'))
    this.complaints = new RayLog(folder.child('raylet.err'), {
      kind: 'native',
      markers: ['have not registered within'],
    })
    this.jobEnds = new JobEnds(folder)
    this.gcs = new RayLog(folder.child('gcs_server.out'), GCS_LOG)
    this.actors = new RayLog(this.gcs.file, ACTOR_LOG)
    this.monitor = new RayLog(folder.child('monitor.log'), MONITOR_LOG)
    this.data = new RayLog(folder.child('ray-data').child('ray-data.log'), DATA_LOG)
    this.raylet = new RayLog(folder.child('raylet.out'), {
      kind: 'native',
      markers: [CONSTRUCTOR_FAILED, ENVIRONMENT_FAILED],
    })
  }

  /** From the raylet's log, or else from the path, as collected logs and the dashboard name their folders. */
  get addresses(): string[] {
    if (this.raylets.length > 0) return this.raylets.map(({ address }) => address)
    return this.folder.path.match(ADDRESS_IN_PATH)?.slice(-1) ?? []
  }

  private get onlyAddress(): string | null {
    return this.addresses.length === 1 ? (this.addresses[0] ?? null) : null
  }

  get isHead(): boolean {
    return this.names.has('gcs_server.out')
  }

  get serveFolder(): Place | null {
    return this.names.has('serve') ? this.folder.child('serve') : null
  }

  get revision(): number {
    const logs = [this.gcs, this.monitor, this.data, this.complaints, this.jobEnds, ...this.train.values()]
    return logs.reduce((sum, log) => sum + log.revision, this.raylets.length + this.workersById.size)
  }

  async update(turn: Turn): Promise<void> {
    await this.survey(turn)
    const logs = [
      this.isHead && this.gcs,
      this.names.has('monitor.log') && this.monitor,
      this.names.has('raylet.err') && !this.folder.source.downloadsFiles && this.complaints,
      this.names.has('ray-data') && this.data,
    ]
    await updateEach([...logs.filter((log) => log !== false), ...this.train.values()], turn)
    // A dashboard lists its jobs itself.
    const mayKeepEnds =
      this.jobConsoles.length > 0 || this.names.has('jobs') || (this.isHead && this.names.has('events'))
    if (mayKeepEnds && !this.folder.source.jobsOf) await this.jobEnds.update(turn)
  }

  /** The tracebacks that only the raylet logs whole: of constructors, and of runtime environments. */
  async tracebacks(turn: Turn): Promise<{ record: LogRecord; setting: 'constructor' | 'environment' }[]> {
    await this.raylet.update(turn)
    return this.raylet.records.map((record) => ({
      record,
      setting: record.text.includes(CONSTRUCTOR_FAILED) ? 'constructor' : 'environment',
    }))
  }

  /** Several, where the system has given the pid out again. */
  workersWithPid(pid: number): WorkerLog[] {
    return this.workersByPid.get(pid) ?? []
  }

  get workers(): WorkerLog[] {
    return [...this.workersById.values()]
  }

  workerWithId(workerId: string): WorkerLog | undefined {
    return this.workersById.get(workerId)
  }

  get driverLogs(): { file: Place; jobId: string; pid: number }[] {
    return [...this.names].flatMap((name) => {
      const { kind, jobId, pid = 0 } = parseWorkerLogName(name) ?? {}
      return kind === 'core-driver' && jobId ? { file: this.folder.child(name), jobId, pid } : []
    })
  }

  /** Most runs never need a worker's log, so they are indexed on demand. */
  async indexWorkers(turn: Turn): Promise<void> {
    for (const listing of this.names.has('old') ? [this.old, this.listing] : [this.listing]) {
      const entries = await listing.update(turn)
      if (this.indexed.has(entries)) continue
      this.indexed.add(entries)
      for (const { name } of entries) if (name.startsWith('worker-')) this.addWorker(listing.folder, name)
    }
  }

  private addWorker(folder: Place, name: string): void {
    const parsed = parseWorkerLogName(name)
    if (!parsed) return
    const known = this.workersById.get(parsed.workerId)
    if (known) return known.foundAt(folder.child(name))
    const worker = new WorkerLog(
      parsed.workerId,
      { pid: parsed.pid, node: this.onlyAddress },
      folder,
      name.slice(0, -4),
      parsed.jobId,
    )
    this.workersById.set(parsed.workerId, worker)
    this.workersByPid.set(parsed.pid, [...this.workersWithPid(parsed.pid), worker])
  }

  /** Notes which logs there are. */
  async survey(turn: Turn): Promise<void> {
    if (!turn.isDue(this.listedAt, SECOND)) return
    this.listedAt = turn.now
    const entries = await this.listing.update(turn)
    if (entries !== this.surveyed && entries.length > 0) {
      this.surveyed = entries
      const names = entries.map(({ name }) => name).filter((name) => !/^(?:worker-|python-core-worker-)/.test(name))
      this.names = new Set(names)
      this.jobConsoles = names.filter(isJobConsole).map((name) => this.folder.child(name))
      this.rayletLogs = names.filter((name) => /^raylet(?:\.\d+)?\.out$/.test(name))
    }
    if (this.raylets.length < this.rayletLogs.length) await this.readRaylets()
    if (!this.names.has('train')) return
    for (const { name } of await this.trainFolder.update(turn)) {
      if (!TRAIN_LOG_NAME.test(name) || this.train.has(name)) continue
      this.train.set(name, new RayLog(this.trainFolder.folder.child(name), TRAIN_LOG))
    }
  }

  private async readRaylets(): Promise<void> {
    const raylets: Raylet[] = []
    for (const file of this.rayletLogs.map((name) => this.folder.child(name))) {
      const [, id, address, hostname] = RAYLET_START.exec(await ((await olderParts(file))[0] ?? file).head(HEAD)) ?? []
      if (id && address && hostname) raylets.push({ id, address, hostname })
    }
    this.raylets = raylets
    // A worker's log may have been indexed before the raylet said where it runs.
    for (const { process } of this.workersById.values()) process.node ??= this.onlyAddress
  }
}
