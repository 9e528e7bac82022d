import { latest, MINUTE, toTime, type WallTime } from '../../core/model/clock'
import type { Time } from '../../core/model/run'
import type { Vitals } from '../../core/model/run-state'
import type { RunPlan } from '../engine/discovery/plans'
import type { Turn } from './files/turn'
import type { Driver } from './session/driver'
import type { Job } from './session/gcs-log'
import type { Experiment } from './tune/experiment'

const OUTLIVES_AFTER = 2 * MINUTE

export interface RunVitals extends Vitals {
  /** The jobs that the run was part of, in its latest session. */
  jobs: Job[]
  /** The driver that was the last to go, or that still runs. */
  lastDriver: Driver | null
  /** The newest time inside its files. */
  updatedAt: Time | null
}

function jobsOf({ sessions, experiment, experimentStarts, job }: RunPlan): Job[] {
  const session = sessions.at(-1)
  const all = session?.gcs.jobs ?? []
  const own =
    job && (job.others.length > 0 || experiment) ? all.filter(({ id }) => job.program.jobIds.includes(id)) : all
  if (!experiment || (job && own.length === 1)) return own
  const start = experimentStarts.at(-1) ?? null
  const running = start === null ? undefined : session?.jobsAt(start).findLast((each) => own.includes(each))
  const driver = running ?? session?.jobAt(start)
  return driver ? [driver] : []
}

/** Whether a record of the session's falls within the run's jobs. */
export function isDuring(jobs: Job[], time: WallTime | null): boolean {
  if (jobs.length === 0 || time === null) return true
  return jobs.some(({ startedAt, endedAt }) => time >= (startedAt ?? 0) && time <= (endedAt ?? Infinity))
}

export async function readVitals(
  plan: RunPlan,
  experiment: Experiment | null,
  zoneOffset: number | null,
  turn: Turn,
): Promise<RunVitals> {
  const session = plan.sessions.at(-1)
  const jobs = jobsOf(plan)
  const open: Driver[] = []
  let lastDriver: Driver | null = null
  for (const job of session ? jobs : []) {
    lastDriver = (await session?.driver(job, turn)) ?? null
    const isOpen = job.endedAt === null && job.driverPid > 0
    if (isOpen && lastDriver && !lastDriver.hasShutDown && !lastDriver.hasQuit && !lastDriver.isRaysOwn)
      open.push(lastDriver)
  }
  const unfinished = experiment?.unfinishedTrials ?? []
  const endedAt = latest(jobs.map((job) => job.endedAt))
  // An experiment that writes on after its job's end was restored in a session that is not at hand.
  const outlivesJob = (experiment?.lastTime ?? 0) > (toTime(endedAt, zoneOffset) ?? Infinity) + OUTLIVES_AFTER
  // A submitted command may take its time before it starts a driver, and go on after that has ended.
  const submission = !experiment && session?.hasJobEnds ? plan.job?.program.submission : null
  const jobEnd = submission ? session?.jobEnd(submission) : undefined
  const hasEnded = submission ? jobEnd !== undefined : jobs.length > 0 && open.length === 0 && !outlivesJob
  const ownEnd = jobEnd ? (jobEnd.time ?? endedAt ?? plan.job?.program.startedAt) : endedAt
  const sessionTime = hasEnded && ownEnd ? ownEnd : (session?.lastTime ?? null)
  const isSessionsTime = !experiment || unfinished.length > 0
  const updatedAt = latest([isSessionsTime ? toTime(sessionTime, zoneOffset) : null, experiment?.lastTime])
  return {
    now: turn.now,
    activeAt: latest([updatedAt, experiment?.grewAt, isSessionsTime ? session?.grewAt : null]),
    driver: hasEnded ? 'ended' : open.some(({ isRunning }) => isRunning) ? 'running' : 'unknown',
    hasHeartbeat: (session?.hasHeartbeat ?? false) && !outlivesJob,
    reportInterval: latest(unfinished.map(({ result }) => result?.interval)) ?? 0,
    hasUnfinishedWork: experiment
      ? unfinished.some(({ saved }) => saved !== null || experiment.states.areWhole)
      : submission
        ? !hasEnded
        : open.length > 0 || (lastDriver !== null && lastDriver.hasQuit),
    jobs,
    lastDriver: open.at(-1) ?? lastDriver,
    updatedAt,
  }
}
