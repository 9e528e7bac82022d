// Each trial's status and attempts, by its own files or else by a console.
import { SECOND, toTime } from '../model/clock'
import type { RunFacts } from '../model/facts'
import type { Failure, ProcessName } from '../model/observation'
import type { AttemptInfo, Time, TrialInfo, TrialStatus } from '../model/run'
import type { PrintedTrial, TrialUnit } from '../model/unit'
import { statedFailure } from '../observe/failure'

export interface AttemptCourse extends AttemptInfo {
  /** What reported its end. */
  failure: Failure | null
}

export interface TrialCourse extends TrialInfo {
  attempts: AttemptCourse[]
  /** Null for a trial that only a console shows. */
  unit: TrialUnit | null
}

interface RunSetting {
  live: boolean
  hasState: boolean
  zoneOffset: number | null
}

export function hasEnded({ status }: Pick<TrialInfo, 'status'>): boolean {
  return status === 'finished' || status === 'recovered' || status === 'failed'
}

export function endedWell(trials: Pick<TrialInfo, 'status'>[]): boolean {
  return trials.length > 0 && trials.every(({ status }) => status === 'finished' || status === 'recovered')
}

/** `mend` gives the fullest form of a failure. */
export function trialsOf(
  { experiment, consoles, run, zoneOffset }: RunFacts,
  mend: (failure: Failure) => Failure,
): TrialCourse[] {
  const live = run.state === 'live'
  if (experiment) {
    const setting = { live, hasState: experiment.hasState, zoneOffset }
    return experiment.trials.map((unit) => fromFiles(unit, errorsOf(unit, live).map(mend), setting))
  }
  const printed = new Map(consoles.flatMap(({ trials }) => trials.map((trial) => [trial.id, trial])))
  return [...printed.values()].map((trial) => fromConsole(trial, live)).sort((a, b) => (a.id < b.id ? -1 : 1))
}

function errorsOf({ errors, saved, lostErrorFile }: TrialUnit, live: boolean): Failure[] {
  if (!lostErrorFile || saved?.status === 'TERMINATED' || (live && saved?.status !== 'ERROR')) return errors
  const sentence = 'The trial failed, but its error.txt is missing, empty or unreadable.'
  const cited = { file: lostErrorFile, line: 1, text: sentence }
  return [
    statedFailure(sentence, cited, {
      kind: 'raised',
      source: 'trial-file',
      statement: 'error-file-missing',
      isLost: true,
    }),
  ]
}

/** Whether there is any sign of an attempt after the last error. error.txt counts whole seconds. */
function triedAgain({ saved, result }: TrialUnit, last: Failure, zoneOffset: number | null): boolean {
  if (last.time === null) return false
  if (result?.wallTime && result.wallTime > last.time) return true
  if (result?.wallTime === last.time && last.process && result.process && result.process.pid !== last.process.pid) {
    return true
  }
  return zoneOffset !== null && (saved?.startedAt ?? 0) >= toTime(last.time, zoneOffset) + SECOND
}

/** The saved status is one sign among others: Ray leaves failed trials as RUNNING or PENDING. */
function statusOf(trial: TrialUnit, errors: Failure[], run: RunSetting): TrialStatus {
  const { saved, result } = trial
  const last = errors.at(-1)
  const well = last ? 'recovered' : 'finished'
  if (saved?.status === 'TERMINATED') return well
  if (last && (saved?.status === 'ERROR' || !triedAgain(trial, last, run.zoneOffset))) {
    const retryIsDue =
      saved && saved.status !== 'ERROR' && (saved.maxFailures < 0 || errors.length <= saved.maxFailures)
    return run.live && retryIsDue ? 'pending' : 'failed'
  }
  if (result?.done) return well
  if (!run.live) return !run.hasState && !saved && result ? well : 'unfinished'
  return saved?.status === 'RUNNING' || (result && saved?.status !== 'PAUSED') ? 'running' : 'pending'
}

function fromFiles(unit: TrialUnit, errors: Failure[], run: RunSetting): TrialCourse {
  const { id, name, config, folder, saved, result, retries } = unit
  const status = statusOf(unit, errors, run)
  const attempts: AttemptCourse[] = []
  const isOnlyAttempt = errors.length === 0 || (errors.length === 1 && status === 'failed')
  const firstStart = (isOnlyAttempt ? saved?.startedAt : null) ?? unit.firstStartedAt ?? saved?.startedAt ?? null
  // A retry waits for a new actor, and perhaps for resources, so it does not start when the attempt before it ends.
  const startOfNext = (end: Time | null): Time | null => {
    const before = attempts.at(-1)
    if (!before) return firstStart
    const seen = retries?.starts.find((start) => start > (before.endedAt ?? Infinity) && start <= (end || Infinity))
    return seen ?? (end ? null : before.endedAt)
  }
  const add = (
    outcome: AttemptInfo['outcome'],
    process: ProcessName | null | undefined,
    end: Time | null,
    failure: Failure | null,
  ): void => {
    const startedAt = startOfNext(end)
    const endedAt = end === null ? null : Math.max(end, startedAt ?? 0) || null
    const number = attempts.length + 1
    attempts.push({
      number,
      outcome,
      pid: process?.pid ?? null,
      node: process?.node ?? null,
      startedAt,
      endedAt,
      failure,
    })
  }

  for (const failure of errors) {
    const process = failure.process ?? (isOnlyAttempt ? result?.process : null)
    add('failed', process, toTime(failure.time, run.zoneOffset), failure)
  }
  const neverStarted = status === 'pending' || (status === 'unfinished' && !result && !saved?.startedAt)
  if (status !== 'failed' && !neverStarted) {
    const process = result?.process?.pid === attempts.at(-1)?.pid ? null : result?.process
    add(status === 'recovered' ? 'finished' : status, process, status === 'running' ? null : (result?.time ?? 0), null)
  }
  return {
    id,
    name,
    status,
    config,
    folder,
    reports: Math.max(result?.iteration ?? 0, retries?.results ?? 0),
    lastReportAt: result?.time ?? null,
    // A list that was pushed to keeps room for sixteen more.
    attempts: attempts.slice(),
    unit,
  }
}

function fromConsole({ id, name, status: printed, pids }: PrintedTrial, live: boolean): TrialCourse {
  const whileLive = printed === 'pending' ? 'pending' : 'running'
  const status = hasEnded({ status: printed }) ? printed : live ? whileLive : 'unfinished'
  const attempt = { number: 1, pid: pids.at(-1) ?? null, node: null, startedAt: null, endedAt: null, failure: null }
  const attempts =
    status === 'pending' ? [] : [{ ...attempt, outcome: status === 'recovered' ? 'finished' : status } as const]
  return { id, name, status, config: {}, folder: null, reports: 0, lastReportAt: null, attempts, unit: null }
}

/** The trial that a process with no trial must be: trials start in order, so the first that has neither ended nor a pid. */
export function byElimination(trials: TrialCourse[]): TrialCourse | undefined {
  const unplaced = trials.filter((trial) => !hasEnded(trial) && (trial.attempts.at(-1)?.pid ?? null) === null)
  return unplaced.find(({ attempts }) => attempts.length > 0) ?? unplaced[0]
}

/** Ends the trial's last attempt with a failure that its own folder does not show. */
export function failTrial(trial: TrialCourse, failure: Failure, pid: number | null, endedAt: Time | null): void {
  const last = trial.attempts.pop()
  trial.status = 'failed'
  trial.attempts.push({
    number: last?.number ?? 1,
    outcome: 'failed',
    pid: last?.pid ?? pid,
    node: last?.node ?? null,
    startedAt: last?.startedAt ?? null,
    endedAt: endedAt ?? last?.endedAt ?? null,
    failure,
  })
}
