import { reasonOf } from '../file-errors'
import type { Dashboard } from './dashboard'
import type { Mirror } from './remote-file'
import { type RemoteFolder, RemoteNode } from './remote-node'
import {
  type ActorRow,
  DEAD_ACTORS,
  type DriverRow,
  DRIVERS,
  FAILED_TASKS,
  fetchJobs,
  type JobRow,
  type NodeRow,
  NODES,
  type TaskRow,
} from './state-api'
import { WatchedList } from './watched-list'

interface ClusterState {
  jobs: JobRow[]
  actors: Map<string, ActorRow>
  tasks: TaskRow[]
  drivers: DriverRow[]
}

/** Nodes listed in one round, so that a large cluster is not asked for all its files every few seconds. */
const LISTINGS_PER_ROUND = 12

/** What the dashboard has told of one Ray session. */
export class RemoteSession {
  /** Grows whenever a list changes. */
  revision = 0
  /** By node id. */
  readonly nodes = new Map<string, RemoteNode>()
  jobs: JobRow[] = []
  private readonly actors: WatchedList<ActorRow>
  private readonly tasks: WatchedList<TaskRow>
  private readonly drivers: WatchedList<DriverRow>
  private readonly nodeList: WatchedList<NodeRow>
  private jobsWarning: string | null = null
  private readonly listedAt = new Map<RemoteNode, number>()

  constructor(
    readonly name: string,
    readonly rayVersion: string,
    private readonly dashboard: Dashboard,
    private readonly mirror: Mirror,
    private readonly root: RemoteFolder,
  ) {
    this.nodeList = new WatchedList(dashboard, NODES, (row) => row.node_id)
    this.actors = new WatchedList(dashboard, DEAD_ACTORS, (row) => row.actor_id)
    this.tasks = new WatchedList(dashboard, FAILED_TASKS, (row) => `${row.task_id} ${row.attempt_number}`)
    this.drivers = new WatchedList(dashboard, DRIVERS, (row) => row.worker_id)
  }

  get state(): ClusterState {
    const { jobs, actors, tasks, drivers } = this
    return { jobs, actors: actors.rows, tasks: [...tasks.rows.values()], drivers: [...drivers.rows.values()] }
  }

  get nodesWithLogs(): number {
    return [...this.nodes.values()].filter(({ files }) => files.size > 0).length
  }

  get listWarnings(): string[] {
    const warnings = [
      this.nodeList.warning,
      this.jobsWarning,
      this.actors.warning,
      this.tasks.warning,
      this.drivers.warning,
    ]
    return warnings.filter((warning) => warning !== null)
  }

  /** Never rejects: what fails becomes a warning. */
  async update(): Promise<void> {
    const [nodes, actors, tasks, jobsChanged] = await Promise.all([
      this.nodeList.update(),
      this.actors.update(),
      this.tasks.update(),
      this.updateJobs(),
    ])
    const drivers = jobsChanged || this.drivers.hasFailed ? await this.drivers.update() : []
    // A living node gets the plain name of an address that a dead one had too.
    for (const row of nodes.sort((a, b) => a.state.localeCompare(b.state))) this.noteNode(row)
    const deaths = [...actors, ...tasks.map(({ node_id, worker_pid }) => ({ node_id, pid: worker_pid }))]
    await this.relist(new Set(deaths.map(({ node_id }) => node_id)))
    for (const { node_id, pid } of deaths) if (pid) this.nodes.get(node_id ?? '')?.expireProcess(pid)
    if (jobsChanged || nodes.length + deaths.length + drivers.length > 0) this.revision++
  }

  private async updateJobs(): Promise<boolean> {
    try {
      const jobs = await fetchJobs(this.dashboard)
      const changed = JSON.stringify(jobs) !== JSON.stringify(this.jobs)
      if (changed) this.jobs = jobs
      this.jobsWarning = null
      return changed
    } catch (error) {
      this.jobsWarning = `${this.dashboard.base}: the list of jobs cannot be read: ${reasonOf(error)}.`
      return false
    }
  }

  private noteNode(row: NodeRow): void {
    const known = this.nodes.get(row.node_id)
    if (known) {
      known.row = row
      return
    }
    const address = row.node_ip.replace(/[/\\]/g, '_')
    const isTaken = [...this.nodes.values()].some((node) => node.row.node_ip === row.node_ip)
    const folder = isTaken ? `${address}_${row.node_id.slice(0, 8)}` : address
    const node = new RemoteNode(this.mirror, row, folder, `${this.dashboard.base}/${folder}/${this.name}/logs`)
    this.nodes.set(row.node_id, node)
  }

  private async relist(urgent: Set<string | null | undefined>): Promise<void> {
    const listedAt = (node: RemoteNode): number => this.listedAt.get(node) ?? 0
    const living = [...this.nodes.values()].filter((node) => node.isAlive).sort((a, b) => listedAt(a) - listedAt(b))
    const isDue = (node: RemoteNode, place: number): boolean =>
      place < LISTINGS_PER_ROUND || listedAt(node) === 0 || urgent.has(node.row.node_id)
    await Promise.all(
      living.filter(isDue).map(async (node) => {
        await node.relist()
        this.listedAt.set(node, Date.now())
        // The head always shows, so that there is a run to report on even if no node gives its logs.
        if (node.files.size > 0 || node.row.is_head_node) this.mount(node)
      }),
    )
  }

  private mount(node: RemoteNode): void {
    const name = node.folderName
    const folder = this.root.get(name)
    const sessions: RemoteFolder = folder instanceof Map ? folder : new Map()
    this.root.set(name, sessions.set(this.name, new Map([['logs', node.logs]])))
  }
}
