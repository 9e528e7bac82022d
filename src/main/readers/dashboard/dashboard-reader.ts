import { TEXT_LIMITS } from '../../../core/limits'
import { MINUTE, toWallTime } from '../../../core/model/clock'
import type { RunFacts } from '../../../core/model/facts'
import { type Ending, type Failure, isFailure } from '../../../core/model/observation'
import type { RunState, Time } from '../../../core/model/run'
import { sameItems } from '../../../core/model/same-items'
import { firstLine } from '../../../core/model/strings'
import type { LogText } from '../../../core/model/text'
import type { ReadingContext } from '../../../core/observe/context'
import { chainIn, chainOfType, failureOf, inProcess, parsedChain } from '../../../core/observe/failure'
import { observeOutput } from '../../../core/observe/observe-output'
import { firstProcessIn } from '../../../core/observe/processes'
import { textFromString } from '../../../core/text/read-text'
import { Cluster } from '../../sources/dashboard/cluster'
import { RemoteSession } from '../../sources/dashboard/remote-session'
import { withoutDownloads } from '../../sources/dashboard/source'
import type { ActorRow, JobRow, TaskRow } from '../../sources/dashboard/state-api'
import { memorySource } from '../../sources/memory'
import type { Addition, FurtherReader, LocatedFile, RefreshOptions } from '../run-reader'
import { nodeLoss } from '../session/session-failures'
import { gapsOf, mergedEvents, mergedNodes, wasLost } from './node-facts'
import {
  endOfJob,
  errorTextOf,
  idOf,
  isRunning,
  isTrialActor,
  rowText,
  type RowText,
  settingOfTask,
  wasAskedFor,
} from './observe-rows'

/** Ray declares a node dead a while after the run has noticed. */
const DETECTION_TIME = MINUTE

type Listed = Pick<RunFacts, 'observations' | 'workers' | 'consoles'>

function ranAt({ start_time, end_time }: JobRow, time: Time | null): boolean {
  return time !== null && time >= (start_time ?? 0) && time <= (end_time || Infinity)
}

function ownJobs({ session: own }: RunFacts, { jobs }: RemoteSession): JobRow[] {
  return jobs.filter((job) => own?.jobs?.includes(idOf(job)) ?? true)
}

/** What only the dashboard knows of a run. A run that took place elsewhere gets nothing from it. */
export class DashboardReader implements FurtherReader {
  private readonly texts = new Map<string, RowText>()
  private readonly tasks = new WeakMap<TaskRow, { inputs: unknown[]; failure: Failure }>()
  private last: { inputs: unknown[]; addition: Addition } | null = null

  constructor(
    private readonly cluster: Cluster,
    private readonly context: ReadingContext,
  ) {}

  async prepare({ thorough }: RefreshOptions): Promise<void> {
    if (thorough) await this.cluster.update()
    else this.cluster.keepUp()
  }

  async files(list: () => Promise<LocatedFile[]>): Promise<LocatedFile[]> {
    const texts = [...this.texts.values()]
    const source = memorySource(new Map(texts.map(({ path, text }) => [path, Buffer.from(text)])))
    const own = texts.map(({ path, label, text }): LocatedFile => ({
      source,
      path,
      label,
      kind: 'event',
      size: Buffer.byteLength(text),
      trials: [],
      olderParts: [],
    }))
    return [...(await withoutDownloads(list)), ...own]
  }

  async read(facts: RunFacts): Promise<Addition | null> {
    const { cluster } = this
    const session = facts.run.sessions.flatMap((name) => cluster.sessions.get(name) ?? []).at(-1)
    if (!session) return null
    const gaps = gapsOf(cluster, session)
    const inputs = [facts, session.revision, session.nodesWithLogs, ...gaps]
    if (this.last && sameItems(inputs, this.last.inputs)) return this.last.addition

    const { run, experiment } = facts
    const listed = this.listed(facts, session)
    const state = this.stateOf(facts, session)
    const end = experiment && state !== 'live' ? (run.updatedAt ?? Infinity) + DETECTION_TIME : Infinity
    const hasTrials = listed.observations.some(
      (each) =>
        isFailure(each) &&
        each.setting === 'trial' &&
        !session.jobs.some(({ submission_id }) => submission_id === each.job),
    )
    const noTrials = `${cluster.base} shows Tune's failures without trial names or parameters, and knows of a retry only where it restored a checkpoint. Open the results folder with it for all that.`
    const addition = {
      ...listed,
      run: { ray: session.rayVersion, state },
      events: mergedEvents(facts.events, session, run.startedAt ?? 0, end),
      nodes: mergedNodes(facts.nodes, session),
      warnings: hasTrials ? [...gaps, noTrials] : gaps,
    }
    this.last = { inputs, addition }
    return addition
  }

  private stateOf(facts: RunFacts, session: RemoteSession): RunState {
    const { run, experiment } = facts
    const { cluster } = this
    const running = session === cluster.current ? ownJobs(facts, session).filter(isRunning) : []
    // An idle cluster's logs grow too, so only its jobs show whether anything is going on.
    if (!experiment) return session.jobs.length === 0 ? run.state : running.length > 0 ? 'live' : 'finished'
    // Logs that stop because the connection did are no sign that the run has ended.
    const isOutOfSight = cluster.lostBecause !== null && running.some((job) => ranAt(job, run.startedAt))
    return isOutOfSight && run.state === 'dead' ? 'live' : run.state
  }

  private listed(facts: RunFacts, session: RemoteSession): Listed {
    const { jobs, actors, tasks } = session.state
    const jobOf = new Map(jobs.map((job) => [job.job_id, job]))
    // An experiment's own files say more of its trials.
    const isOwn = ({ job_id }: TaskRow | ActorRow): boolean =>
      !facts.experiment && (facts.session?.jobs?.includes(job_id ?? '') ?? true)
    const failed = tasks
      .filter((task) => isOwn(task) && !wasAskedFor(task))
      .sort((a, b) => (a.end_time_ms ?? 0) - (b.end_time_ms ?? 0))
    const failures = failed.map((task) =>
      this.taskFailure(task, actors.get(task.actor_id ?? ''), jobOf.get(task.job_id), session),
    )
    // An actor's first failure is the reason for its later ones.
    const firstOfActor = new Map(
      failed
        .map(({ actor_id }, index) => [actor_id, index] as const)
        .filter(([, index]) => failures[index]?.setting === 'trial')
        .reverse(),
    )
    const ofTasks = failures.filter(
      ({ setting }, index) => setting !== 'trial' || firstOfActor.get(failed[index]?.actor_id) === index,
    )
    const ofJobs = ownJobs(facts, session).map((job) => this.ofJob(job, facts, session))
    const trials = [...actors.values()].filter((actor) => isOwn(actor) && isTrialActor(actor) && actor.pid)
    return {
      observations: [
        ...ofTasks,
        ...this.nodeLosses(facts, session),
        ...ofJobs.flatMap(({ observations }) => observations),
      ],
      consoles: ofJobs.flatMap(({ consoles }) => consoles),
      workers: trials.map(({ pid, node_id, repr_name, class_name }) => ({
        kind: 'trial',
        name: repr_name || (class_name ?? undefined),
        process: { pid: pid ?? 0, node: session.nodes.get(node_id ?? '')?.row.node_ip ?? null },
      })),
    }
  }

  private taskFailure(
    task: TaskRow,
    actor: ActorRow | undefined,
    job: JobRow | undefined,
    session: RemoteSession,
  ): Failure {
    const node = session.nodes.get(task.node_id ?? actor?.node_id ?? '')
    const pid =
      actor?.pid || task.worker_pid || node?.pidOf(task.worker_id) || firstProcessIn(task.error_message ?? '')?.pid
    const inputs = [actor, pid, node, job && idOf(job)]
    const known = this.tasks.get(task)
    if (known && sameItems(known.inputs, inputs)) return known.failure

    const { text: error, type } = errorTextOf(task, actor)
    const attempt = task.attempt_number ?? 0
    const text = this.show('task', `${task.task_id}-${attempt}`, `${task.name ?? 'task'} · failed task`, error)
    const process = pid ? { pid, node: node?.row.node_ip ?? null } : null
    const chain = inProcess(type ? chainOfType(type, text) : chainIn(text), process)
    const failure = failureOf(parsedChain(chain, text, this.context.codePaths), {
      kind: 'raised',
      source: 'dashboard',
      setting: settingOfTask(task, actor),
      time: toWallTime(task.end_time_ms, null),
      job: job && idOf(job),
      taskId: task.task_id,
      attempt,
      process,
    })
    this.tasks.set(task, { inputs, failure })
    return failure
  }

  /** Where a job has left no log, its message stands for its console. */
  private ofJob(row: JobRow, facts: RunFacts, session: RemoteSession): Pick<Listed, 'observations' | 'consoles'> {
    const job = idOf(row)
    const how = endOfJob(row, session.state.drivers)
    if (!how) return { observations: [], consoles: [] }
    const said =
      how === 'raised'
        ? `The driver "${row.entrypoint}" ended with an exception, which Ray does not keep.`
        : row.message || row.status
    const text = this.show('job', job, `${job} · job`, said)
    const evidence = { file: text.file, line: 1, text: firstLine(said).slice(0, TEXT_LIMITS.citationLength) }
    const [startedAt, time] = [toWallTime(row.start_time, null), toWallTime(row.end_time, null)]
    const status = /exit code (-?\d+)/.exec(evidence.text)?.[1]
    const seen = { source: 'dashboard', file: text.file, position: 0, time, process: null, job } as const
    const ending: Ending = { ...seen, kind: 'ended', unit: 'job', how, status, startedAt, evidence }
    if (how !== 'failed' || facts.consoles.some((each) => each.job === job))
      return { observations: [ending], consoles: [] }
    const { observations, trials } = observeOutput(text, { source: 'console', process: null, job }, this.context)
    return { observations: [...observations, ending], consoles: [{ file: text.file, trials }] }
  }

  private nodeLosses(facts: RunFacts, session: RemoteSession): Failure[] {
    return [...session.nodes.values()]
      .filter((node) => !facts.experiment && wasLost(node))
      .map(({ row: { node_id: id, node_ip: address, state_message, end_time_ms } }) => {
        const reason = state_message?.replace(/\s+/g, ' ') || 'DEAD'
        const { file } = this.show('node', id, `${address} · dead node`, reason)
        const time = toWallTime(end_time_ms, null)
        return nodeLoss({ file, line: 1, text: reason, time }, { id, address, lostAt: time }, 'dashboard')
      })
  }

  private show(kind: string, id: string, label: string, text: string): LogText {
    const shown = rowText(`${this.cluster.base}/dashboard`, kind, id, label, text)
    this.texts.set(shown.path, shown)
    return textFromString(shown.text, shown.path)
  }
}
