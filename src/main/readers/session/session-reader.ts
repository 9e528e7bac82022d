import { MINUTE, timeApart, type WallTime } from '../../../core/model/clock'
import type { RunFacts } from '../../../core/model/facts'
import type { Failure, Observation } from '../../../core/model/observation'
import type { ReadingContext } from '../../../core/observe/context'
import { citationOf, errorOfRecord, eventOfRecord, type LogRecord, seenIn } from '../files/log-record'
import { parsedOnce } from '../files/parsed-once'
import { Turn } from '../files/turn'
import { isDuring } from '../vitals'
import { wasSkipped } from './data-log'
import type { Job, WorkerExit } from './gcs-log'
import { actorRestarts, taskRetries } from './retry-logs'
import { Session } from './session'
import { complaint, exitFailure, lastLineFailure, nodeLoss } from './session-failures'
import { trainObservation, trainRanks, type TrainRecord } from './train-log'
import { observeWaitLogs } from './wait-logs'

/** Ray declares a node dead a while after the run has noticed. */
const DECLARED_WITHIN = 2 * MINUTE
/** The GCS reports a killed driver as a worker, whose id is its job's. */
const DRIVER_ID = /^([\da-f]{8})f{48}$/
const FOR_JOB = /runtime env for job ([\da-f]{8})/
const SKIPPED = { kind: 'logged', setting: 'skipped' } as const
const GAVE_UP = { kind: 'raised', setting: 'gave-up' } as const

export interface SessionScope {
  session: Session
  /** The jobs that the run was part of. */
  jobs: Job[]
  /** Other programs ran in the session too, perhaps at the same time. */
  isShared: boolean
  otherDrivers: Job[]
  /** Its job's console is at hand, where Ray reports the deaths of that job's workers. */
  hasConsole: boolean
  /** Whether how its drivers ended bears on the run. */
  asksDrivers: boolean
  isLive: boolean
}

/** Where several programs share a session, time decides only for what names no job. */
function isOfJobs({ jobs, isShared }: SessionScope, jobId: string | null, time: WallTime | null): boolean {
  return isDuring(jobs, time) && (!isShared || jobId === null || jobs.some(({ id }) => id === jobId))
}

async function isOwnExit({ workerId, time }: WorkerExit, scope: SessionScope, turn: Turn): Promise<boolean> {
  const driversJob = DRIVER_ID.exec(workerId)?.[1]
  // A submitted job's console and exit status say more of its driver's end.
  if (driversJob) return !scope.hasConsole && isOfJobs(scope, driversJob, time)
  const jobId = await scope.session.jobOfWorker(workerId, turn)
  const mayBeAnothers = jobId === null && scope.otherDrivers.length > 0 && isDuring(scope.otherDrivers, time)
  return !(mayBeAnothers && scope.hasConsole) && isOfJobs(scope, jobId, time)
}

/** Leaves out the failures of other programs' workers. */
async function ownAmong(failures: Failure[], scope: SessionScope, turn: Turn): Promise<Failure[]> {
  if (!scope.isShared) return failures
  const own: Failure[] = []
  for (const failure of failures) {
    const [process] = failure.named
    if (isOfJobs(scope, process ? await scope.session.jobOfProcess(process, turn) : null, failure.time))
      own.push(failure)
  }
  return own
}

/** What Ray's own logs say of one run. */
export class SessionReader {
  private readonly exits = new WeakMap<WorkerExit, Failure>()
  private readonly losses = new WeakMap<LogRecord, Failure>()
  private readonly tracebacks = new WeakMap<LogRecord, Failure>()
  private readonly ofTrain = parsedOnce((record: TrainRecord) => trainObservation(record, this.context.codePaths))
  private readonly ofData = parsedOnce((record: LogRecord) =>
    errorOfRecord(
      record,
      { source: 'library-log', ...(wasSkipped(record) ? SKIPPED : GAVE_UP) },
      this.context.codePaths,
    ),
  )
  private readonly ofRequest = parsedOnce((record: LogRecord) =>
    eventOfRecord(record, { kind: 'waiting', source: 'ray-log' }),
  )
  private readonly ofComplaint = parsedOnce((record: LogRecord) => complaint(record, this.context))
  private readonly ofLastLine = parsedOnce((record: LogRecord) => lastLineFailure(record, this.context))

  constructor(private readonly context: ReadingContext) {}

  async read(scope: SessionScope, turn: Turn): Promise<Pick<RunFacts, 'observations' | 'workers'>> {
    const { session, jobs, isShared } = scope
    if (isShared && jobs.length === 0) return { observations: [], workers: [] }
    const isOwn = ({ time }: LogRecord): boolean => isDuring(jobs, time)
    // The complaint is repeated for as long as it holds: its first and latest time say all.
    const unmet = session.monitor.unmetRequests.filter(isOwn)
    const train = session.train.filter((record) => isOfJobs(scope, record.jobId, record.time))
    const observations = [
      ...train.map(this.ofTrain),
      ...(await ownAmong(session.data.filter(isOwn).map(this.ofData), scope, turn)),
      ...(await this.workerExits(scope, turn)),
      ...[...new Set([...unmet.slice(0, 1), ...unmet.slice(-1)])].map(this.ofRequest),
      ...session.nodes.flatMap(({ complaints }) => complaints.records.filter(isOwn).map(this.ofComplaint)),
      ...(await this.driverEnds(scope, turn)),
      ...this.nodeLosses(scope),
      ...(await this.asked(scope, turn)),
    ]
    return { observations, workers: trainRanks(train) }
  }

  private async workerExits(scope: SessionScope, turn: Turn): Promise<Failure[]> {
    const { session, jobs, isShared } = scope
    const exits = session.gcs.exits.filter(({ time }) => isDuring(jobs, time))
    const failures: Failure[] = []
    for (const exit of exits) {
      const log = await session.workerWithId(exit.workerId, turn)
      if ((isShared || DRIVER_ID.test(exit.workerId)) && !(await isOwnExit(exit, scope, turn))) continue
      const process = log?.process
      let failure = this.exits.get(exit)
      if (!failure || (process && failure.process?.pid !== process.pid))
        this.exits.set(exit, (failure = exitFailure(exit, process, this.context.codePaths)))
      if (failures.push(failure) % 32 === 0)
        await turn.pause('Reading the exits of workers', failures.length, exits.length)
    }
    return failures
  }

  private nodeLosses({ session, jobs }: SessionScope): Failure[] {
    return session.gcs.nodes.flatMap((node) => {
      const { death, lostAt } = node
      const wasJustAfter = jobs.some(({ endedAt }) => timeApart(endedAt, lostAt) < DECLARED_WITHIN)
      if (!death || !(isDuring(jobs, lostAt) || wasJustAfter)) return []
      const loss = this.losses.get(death) ?? nodeLoss(death, node)
      this.losses.set(death, loss)
      return loss
    })
  }

  private async driverEnds({ session, jobs, asksDrivers, isLive }: SessionScope, turn: Turn): Promise<Observation[]> {
    const found: Observation[] = []
    for (const job of asksDrivers ? jobs : []) {
      const driver = await session.driver(job, turn)
      const isOver = driver.hasShutDown || driver.hasQuit || job.endedAt !== null || !isLive
      const line = isOver && !driver.isRaysOwn ? await driver.lastLine(turn) : null
      if (!line) continue
      const failure = this.ofLastLine(line)
      const how =
        failure?.kind === 'stopped'
          ? 'stopped'
          : driver.hasQuit
            ? 'quit'
            : driver.hasShutDown
              ? 'shut-down'
              : 'vanished'
      const evidence = { ...citationOf(line), note: 'The last that the driver wrote' }
      found.push({ ...seenIn(line), kind: 'ended', unit: 'driver', how, time: job.endedAt ?? line.time, evidence })
      if (failure) found.push(failure)
    }
    return found
  }

  /** The logs that are read only when the diagnosis needs them. */
  private async asked(scope: SessionScope, turn: Turn): Promise<Observation[]> {
    const { session, jobs } = scope
    const { logs } = turn.needs
    const found: Observation[][] = []
    for (const logged of logs.includes('raylet') ? await session.onEachNode((node) => node.tracebacks(turn)) : []) {
      const own = logged.filter(({ record }) => isOfJobs(scope, FOR_JOB.exec(record.text)?.[1] ?? null, record.time))
      found.push(
        own.map(({ record, setting }) => {
          const failure =
            this.tracebacks.get(record) ??
            errorOfRecord(record, { kind: 'raised', source: 'ray-log', setting }, this.context.codePaths)
          this.tracebacks.set(record, failure)
          return failure
        }),
      )
    }
    for (const job of logs.includes('tasks') ? jobs : [])
      found.push(taskRetries(await (await session.driver(job, turn)).taskRecords(turn)))
    if (logs.includes('actors')) {
      await session.actorEnds(turn)
      found.push(actorRestarts(session.nodes.flatMap(({ actors }) => actors.records)))
    }
    if (logs.includes('waits')) found.push(await observeWaitLogs(session.nodes, jobs, turn))
    return found.flat()
  }
}
