// What ended a run or a job, where no failure has.
import { MINUTE, SECOND } from '../model/clock'
import { type Incident, type Link, membersOf } from '../model/incident'
import type { Ending, Failure } from '../model/observation'
import { statedFailure } from '../observe/failure'
import { groupKeyOf } from '../traceback/keys'
import { markWentOn } from './incidents'
import type { Linking } from './linking'
import { failPrintedTrials } from './owners'
import { isInterruption } from './questions'
import { endedWell, hasEnded } from './trials'

const STOPS_THE_DRIVER_TOO = /^(?:node-lost|disk-full)/
/** The autoscaler repeats its complaint about every 30 seconds for as long as it holds. */
const STILL_UNMET = 2 * MINUTE
/** How long a driver may take to exit after the error that ends it. */
const EXIT_TIME = 10 * SECOND
const HEALTH_CHECK_PERIOD = 4 * SECOND
const STOP_SIGNALS = /^SIG(?:KILL|TERM|INT|HUP)$/
/** The shell's exit statuses for a command that it may not run, or does not find. */
const COMMAND_NOT_STARTED = /^12[67]$/

const GAVE_UP_ON: Link = { kind: 'came-after', confidence: 'high', reason: 'The run was stopped after the root cause.' }
const RAISED_AFTER: Link = {
  kind: 'same-time',
  confidence: 'medium',
  reason: 'The driver raised an exception right after the task failed.',
  doubt:
    'The driver raised an exception right after this task failed. Only its console shows for certain that it was this one.',
}

export function explainEnd(linking: Linking): void {
  explainFailedTrials(linking)
  explainEarlyEnd(linking)
  explainJobs(linking)
}

function blame({ incidents }: Linking, failure: Failure): Incident {
  return Object.assign(incidents.of(failure), { isFatal: true, wentOn: null })
}

/** A console says that trials failed, and nothing of why. */
function explainFailedTrials(linking: Linking): void {
  const { incidents, trials, reserved, facts } = linking
  const line = reserved.find(
    ({ setting, kind, source }) => source === 'console' && setting === 'last-line' && kind === 'raised',
  )
  if (!line || facts.experiment || incidents.fatal.length > 0 || !trials.some(({ status }) => status === 'failed'))
    return
  blame(linking, line)
  failPrintedTrials(linking)
}

function explainEarlyEnd(linking: Linking): void {
  const { facts, incidents, trials, reserved, failures, endings } = linking
  const { run, experiment } = facts
  const ofRun = incidents.fatal.filter(({ attempts }) => attempts.length === 0)
  const stops = ofRun.filter(({ origin }) => isInterruption(origin))
  const isOver = run.state !== 'live' || !(experiment ?? facts.session)
  const tookDriverDown = trials.some(
    ({ status, attempts }) => status === 'failed' && attempts.at(-1)?.failure?.source !== 'trial-file',
  )
  const hasEndedWell =
    endings.some(({ how }) => how === 'succeeded') && endings.every(({ how }) => how !== 'failed' && how !== 'stopped')
  const isWhole = experiment ? run.state !== 'dead' : endedWell(trials) || hasEndedWell
  if (!isOver || isWhole || ofRun.length > stops.length || tookDriverDown) {
    if (experiment ?? facts.session)
      for (const stop of stops) markWentOn(stop, 'Something else explains how the run ended.')
    return
  }

  const finals = trials.flatMap(({ status, attempts }) => (status === 'failed' ? (attempts.at(-1)?.failure ?? []) : []))
  const end = (facts.session?.endedAt ?? Infinity) + HEALTH_CHECK_PERIOD
  const loss = reserved.findLast(
    ({ kind, time, source }) => kind === 'node-lost' && source === 'ray-log' && (time ?? 0) <= end,
  )
  const found = loss ?? failedEnvironment(linking) ?? unmetRequest(linking)
  if (found) {
    const cause = blame(linking, found)
    for (const stop of stops) incidents.link(cause, stop, GAVE_UP_ON)
    return
  }
  if (stops.length > 0) return

  const isPrintedStop = (failure: Failure): boolean => failure.source === 'console' && isInterruption(failure)
  const stop = [...(experiment ? failures : []), ...reserved].find(isPrintedStop)
  const endsDriverToo = finals.some(
    (failure) => experiment?.failsFast || STOPS_THE_DRIVER_TOO.test(groupKeyOf(incidents.of(failure).origin)),
  )
  if (endsDriverToo || (experiment && trials.every(hasEnded))) return
  if (stop) return void blame(linking, incidents.detach(stop).origin)
  const last = programEnd(linking) ?? driverEnd(linking)
  if (last) blame(linking, last)
}

/** Plain tasks, and trials in old releases, tell only the driver of a runtime environment that could not be set up. */
function failedEnvironment({ trials, reserved, workers, facts }: Linking): Failure | undefined {
  if (!facts.session || trials.some(({ reports, status }) => reports > 0 || status === 'failed')) return undefined
  workers.need('raylet')
  return reserved.find(({ setting }) => setting === 'environment')
}

/** The first complaint about a request, if the run was still waiting on it at its end. */
function unmetRequest({ reserved, trials, facts }: Linking): Failure | undefined {
  const complaints = reserved.filter(({ kind }) => kind === 'waiting')
  const noneStarted = trials.length > 0 && trials.every(({ attempts }) => attempts.length === 0)
  const wasWaiting = (facts.session?.endedAt ?? 0) - (complaints.at(-1)?.time ?? 0) < STILL_UNMET
  return noneStarted || wasWaiting ? complaints[0] : undefined
}

/** How the program under `raycause run` ended, where that was not by an exception. */
function programEnd({ endings, failures, trials, workers }: Linking): Failure | undefined {
  const end = endings.findLast(({ unit, source }) => unit === 'program' && source === 'recorder')
  if (!end || end.how === 'succeeded') return undefined
  const { status = '', evidence, time, source } = end
  const isSignal = !/^-?\d+$/.test(status)
  if (!isSignal && trials.some((trial) => trial.status === 'failed')) return undefined
  const isDrivers = ({ process }: Failure): boolean => process !== null && workers.find(process)?.kind === 'driver'
  const exit = failures.find((failure) => failure.statement === 'hard-exit' && isDrivers(failure))
  if (exit) return exit
  const statement = !isSignal ? 'exit-status' : STOP_SIGNALS.test(status) ? 'stop-signal' : 'fatal-signal'
  return statedFailure(evidence.text, evidence, {
    kind: statement === 'stop-signal' ? 'stopped' : 'exited',
    source,
    statement,
    subject: status,
    time,
  })
}

/** What the driver's own log shows last, or else the state file that lists the unfinished trials. */
function driverEnd({ endings, reserved, facts }: Linking): Failure | undefined {
  const end = endings.findLast(({ unit, source }) => unit === 'driver' && source === 'ray-log')
  if (!facts.experiment && end?.how !== 'quit' && end?.how !== 'stopped') return undefined
  const lastLine = reserved.find(({ setting, source }) => setting === 'last-line' && source === 'ray-log')
  const cited = end?.evidence ?? facts.experiment?.stateFile
  if (lastLine || !cited) return lastLine
  const [statement, sentence] =
    end?.how === 'shut-down'
      ? (['driver-shut-down', 'The driver exited while trials were unfinished.'] as const)
      : (['driver-vanished', 'The driver stopped without shutting Ray down.'] as const)
  return statedFailure(sentence, cited, { kind: 'stopped', source: 'ray-log', statement })
}

/** A job that Ray reports as failed always has a cause, if only one whose origin is lost. */
function explainJobs(linking: Linking): void {
  const { endings, incidents, failures, reserved, facts } = linking
  const failed = endings.filter(
    ({ unit, how, source }) =>
      (how === 'failed' || how === 'raised') && (unit === 'job' || (unit === 'program' && source === 'console')),
  )
  // Ray gives the exit status in a line of its own.
  const missedCommand = new Set(
    failed.filter(({ status = '' }) => COMMAND_NOT_STARTED.test(status)).map(({ job }) => job),
  )
  for (const end of failed) {
    if (incidents.fatal.some((incident) => membersOf(incident).some((member) => isOfJob(member, end, endings))))
      continue
    const endedIt = ({ signal, isLastOutput, scriptPrintedOn }: Failure): boolean =>
      Boolean(signal && isLastOutput) && (!scriptPrintedOn || missedCommand.has(end.job))
    const lastWords = reserved.findLast((each) => endedIt(each) && isOfJob(each, end, endings))
    if (lastWords) {
      blame(linking, lastWords)
      continue
    }
    const { job, evidence, source, time, how, status } = end
    const statement = how === 'raised' ? 'driver-raised' : 'job-failed'
    const report = statedFailure(evidence.text, evidence, {
      kind: 'exited',
      source,
      statement,
      subject: status,
      job,
      time,
      position: end.position,
      isLost: true,
      lastLine: end.lastLine ?? facts.consoles.findLast((each) => job !== undefined && each.job === job)?.lastLine,
    })
    const call = failures.findLast((each) => each.setting === 'call' && each.job === job && !wasRunAgain(each, linking))
    const incident = blame(linking, report)
    if (call && (time ?? 0) - (call.time ?? 0) <= EXIT_TIME) incidents.link(incidents.of(call), incident, RAISED_AFTER)
  }
}

function wasRunAgain({ taskId, attempt = 0 }: Failure, { retries, workers }: Linking): boolean {
  workers.need('tasks')
  return retries.filter((retry) => retry.taskId !== undefined && retry.taskId === taskId).length > attempt
}

function isOfJob(failure: Failure, end: Ending, endings: Ending[]): boolean {
  if (failure.job !== undefined && end.job !== undefined) return failure.job === end.job
  const others = endings.some(
    ({ unit, job }) => unit === 'job' && job !== undefined && end.job !== undefined && job !== end.job,
  )
  if (!others || end.source === 'console' || failure.time === null) return true
  return failure.time >= (end.startedAt ?? 0) && failure.time <= (end.time ?? Infinity) + EXIT_TIME
}
