// What came after decides: an error that is followed by progress, or by a good end, ended nothing.
import { groupBy } from '../../model/group-by'
import { type Incident, membersOf } from '../../model/incident'
import type { Ending, Failure, Headway, Seen } from '../../model/observation'
import { scriptOf } from '../../traceback/walk'
import { markWentOn } from '../incidents'
import type { Linking } from '../linking'
import { comesFirst, isInterruption } from '../questions'
import { endedWell } from '../trials'
import { isOnlyInBackground } from './caught'
import { waitedForPeer } from './peer-lost'
import { GROUP_RESTARTED, TASK_RETRIED, TRIAL_RETRIED } from './retried'

/** A worker's lines reach the console late, so one or two may be printed after an error that they came before. */
const STEPS_THAT_SHOW_PROGRESS = 3
const WORKER_DIED = 'A worker died or was killed'
/** With no shell operator in it, the command's exit status is the script's own. */
const PLAIN_PYTHON = /^(?:\w+=\S* )*\S*python[\d.]* [^|;&]*$/

const WENT_ON = 'The work went on after it.'
const ENDED_WELL = 'The run went on to a good end.'
const WORKER_LIVED = 'The worker that logged it did not die of it.'

/** Before the weaker links, so that an error which the work outlived explains nothing. */
export function markProgress({ incidents, progress, failures, facts }: Linking): void {
  const byFile = groupBy(progress, ({ file }) => file)
  if (byFile.size === 0) return
  const scriptEnds = failures.filter((failure) => driversScriptOf(failure) !== null)
  const driverStarts = facts.observations.filter(({ kind }) => kind === 'began')
  for (const incident of incidents.all) {
    const { origin, repeats, consequences, isFatal, isOnFile, trials } = incident
    const mayBeCaught = (): boolean => isSideWork(origin) || driverLivedOn(origin, scriptEnds, driverStarts)
    if (isFatal && (isOnFile || trials.size > 0 || !mayBeCaught())) continue
    if (origin.signal?.endsRun || incident.wentOn !== null) continue
    if (consequences.some(({ kind }) => kind !== 'printed-again') && isFatal) continue
    const isOutlived = [...groupBy([origin, ...repeats], ({ file }) => file)].some(([file, own]) => {
      const last = own.reduce((at, each) => Math.max(at, lastOf(each)), 0)
      // A script's buffered output is printed as it exits, after the traceback that ended it.
      const end = scriptEnds.find((each) => each.file === file && each.position > last)?.position ?? Infinity
      const counts = ({ position, process }: Headway): boolean =>
        position < end && (!isFatal || !origin.isDriver || !process || process.pid === origin.root.pid)
      return wasOutlived(own, byFile.get(file) ?? [], counts)
    })
    if (isOutlived && !repeats.some((each) => each.isLastOutput && each.kind === 'raised'))
      markWentOn(incident, WENT_ON)
  }
}

/** It ended a thread, or a task for which no one waited. */
function isSideWork({ setting }: Failure): boolean {
  return setting === 'background' || setting === 'unfetched'
}

/** The script whose top level a traceback of the driver's begins in. */
function driversScriptOf({ chain, isDriver, kind }: Failure): string | null {
  const last = isDriver && kind === 'raised' ? chain.at(-1) : undefined
  return last ? scriptOf(last) : null
}

/** One start of a script printed another traceback later, so it had caught this one. */
function driverLivedOn(failure: Failure, scriptEnds: Failure[], starts: Seen[]): boolean {
  const { file, position } = failure
  const next = scriptEnds.find((each) => each.file === file && each.position > position)
  const start = starts.findLast((each) => each.file === file && each.position < (next?.position ?? 0))
  return (
    next !== undefined && driversScriptOf(next) === driversScriptOf(failure) && (start?.position ?? Infinity) < position
  )
}

/** Datasets and workers start in runs that then fail, too. */
function showsWork(sign: Headway['sign']): boolean {
  return sign !== 'dataset' && sign !== 'workers-started'
}

function lastOf({ position, repeats }: Failure): number {
  return repeats?.lastPosition ?? position
}

function showsProgress(progress: Headway[], after: number, counts: (each: Headway) => boolean): boolean {
  const steps = new Set<string>()
  for (let at = progress.length - 1; steps.size < STEPS_THAT_SHOW_PROGRESS; at--) {
    const each = progress[at]
    if (!each || each.position <= after) return false
    if (each.sign === 'step' && counts(each)) steps.add(each.mark)
  }
  return true
}

function wasOutlived(printings: Failure[], progress: Headway[], counts: (each: Headway) => boolean): boolean {
  const last = printings.reduce((at, each) => Math.max(at, lastOf(each)), 0)
  if (showsProgress(progress, last, counts)) return true

  // Ray holds back the copies that other workers print, so the first is the one that stands in its place.
  const [earliest] = printings.toSorted((a, b) => a.position - b.position)
  const isOwnReport = ({ sign, process, position }: Headway): boolean =>
    sign === 'train-report' && process?.pid === earliest?.process?.pid && position > (earliest?.position ?? Infinity)
  if (printings.every(({ kind }) => kind === 'logged') && progress.filter(isOwnReport).length >= 2) return true

  // A process that prints it again after some progress has lived through it.
  return [...groupBy(printings, ({ process }) => process?.pid ?? 0).values()].some((own) => {
    const first = own.reduce((at, { position }) => Math.min(at, position), Infinity)
    const again = own.reduce((at, each) => Math.max(at, lastOf(each)), 0)
    return (
      again > first && progress.some(({ sign, position }) => showsWork(sign) && position > first && position < again)
    )
  })
}

/** After all links: a good end outweighs what only workers printed, and what was taken for a cause for want of another. */
export function markGoodEnds(linking: Linking): void {
  for (const incident of linking.incidents.fatal) {
    if (incident.attempts.length > 0 || incident.trials.size > 0) continue
    const how = howItWentOn(incident, linking)
    if (how) markWentOn(incident, how)
  }
}

function howItWentOn(incident: Incident, linking: Linking): string | null {
  const { facts, trials, endings, progress } = linking
  const members = membersOf(incident)
  const { origin } = incident
  const isGuess = !members.some((each) => each.kind !== 'logged')
  const successes = endings.filter(
    (ending) => ending.how === 'succeeded' && members.every((each) => endedAfter(ending, each, linking)),
  )
  const hasSucceeded = successes.length > 0
  if (isGuess && (hasSucceeded || (facts.experiment && facts.run.state !== 'dead')))
    return hasSucceeded ? ENDED_WELL : WENT_ON
  const wasMissed = members.some(({ driverGaveUp }) => driverGaveUp)
  const workersLived =
    facts.session?.hasHeadLogs && facts.run.state !== 'dead' && members.every(({ process }) => process)
  if (isGuess && workersLived && !wasMissed) return WORKER_LIVED
  if (incident.isOnFile || members.some(({ setting }) => setting === 'request')) return null

  if (wasCaughtByDriver(incident, linking)) return ENDED_WELL
  const isOutlived = isOnlyInBackground(incident) && members.some(({ driverWentOn }) => driverWentOn)
  if (isOutlived && endings.some(({ how }) => how === 'shut-down')) return WENT_ON
  if (members.some(reachedDriver)) {
    // A script's pipe can hide its exit status, so success alone does not clear the driver's own traceback.
    const last = members.findLast(reachedDriver) as Failure
    const own = progress.filter(({ file }) => file === last.file)
    const wentOn =
      successes.some(({ entrypoint }) => PLAIN_PYTHON.test(entrypoint ?? facts.run.entrypoint ?? '')) ||
      showsProgress(own, last.position, ({ process }) => !process) ||
      own.some(({ sign, position }) => sign !== 'step' && showsWork(sign) && position > last.position)
    return hasSucceeded && wentOn && last.setting !== 'unfetched' && !last.signal ? ENDED_WELL : null
  }
  if (origin.root.type !== null && (hasSucceeded || (endedWell(trials) && isSideWork(origin)))) return ENDED_WELL
  return wasRunAgain(incident, linking)
}

/** A console may hold several jobs, each up to the line that tells of its end. */
function endedAfter(ending: Ending, failure: Failure, { endings }: Linking): boolean {
  if (ending.job && failure.job) {
    // A job's id is free again on the next cluster.
    const isOwnEnd = ({ unit, job, file, position }: Ending): boolean =>
      unit === 'job' && job === failure.job && file === failure.file && position > failure.position
    return ending.job === failure.job && endings.find(isOwnEnd)?.how !== 'failed'
  }
  const finals = endings.filter(({ unit }) => unit === 'job' || unit === 'program' || unit === 'training')
  if (ending.file !== failure.file) return finals.every(({ how }) => how === 'succeeded') && ending.unit !== 'training'
  const next = finals.find(({ file, position }) => file === failure.file && position > failure.position)
  return next ? next === ending : ending.unit === 'job' && finals.every(({ how }) => how === 'succeeded')
}

function reachedDriver({ isDriver, kind, signal, root }: Failure): boolean {
  if (signal) return signal.endsRun
  return isDriver === true && kind !== 'logged' && !root.message.startsWith(WORKER_DIED)
}

/** The recorder knows which of a console's tracebacks got out of the driver. */
function wasCaughtByDriver(incident: Incident, { endings, failures, workers }: Linking): boolean {
  const end = endings.findLast(({ source, unit }) => source === 'recorder' && unit === 'program')
  const isWatched = workers.all.some(({ kind, recordedStart }) => kind === 'driver' && recordedStart)
  const isPrintedOnly = membersOf(incident).every(({ source }) => source === 'console' || source === 'worker-log')
  if (!end || !isWatched || !isPrintedOnly || incident.origin.root.type === null) return false
  if (end.how === 'succeeded') return true
  // Unless the end has a fault of its own, an earlier traceback may be why the program hung or gave up.
  const escaped = failures.findLast(({ source, setting }) => source === 'recorder' && setting === 'main')
  return escaped !== undefined && !escaped.symptom && !isInterruption(escaped) && !waitedForPeer(escaped)
}

/** What a console shows of a retry counts where the text goes on to a good end. */
function wasRunAgain(incident: Incident, { retries, progress, endings, trials, failures }: Linking): string | null {
  const printed = membersOf(incident).filter(({ source }) => source === 'console')
  const file = printed[0]?.file
  const last = printed.reduce((at, { position }) => Math.max(at, position), -1)
  const isLater = (seen: Seen): boolean => seen.file === file && seen.position > last
  const finished = progress.some((each) => each.sign === 'trial-finished' && isLater(each))
  if (finished && endedWell(trials) && trials.some(({ status }) => status === 'recovered')) return TRIAL_RETRIED

  const isGood = ({ how }: Ending): boolean => how === 'succeeded' || how === 'shut-down'
  if (!finished && !endings.some((each) => isGood(each) && isLater(each))) return null
  const tasks = retries.filter((each) => each.unit === 'task' && each.file === file)
  const { root, isFolded, kind } = incident.origin
  // An error that the worker had logged may have been taken for the reason of its death.
  const hasDied = printed.some((each) => each.root.message.startsWith(WORKER_DIED))
  if (root.message.startsWith(WORKER_DIED) || (kind === 'logged' && hasDied)) {
    const deaths = failures.filter((each) => each.file === file && each.root.message.includes(WORKER_DIED))
    return tasks.length >= Math.max(1, deaths.length) ? TASK_RETRIED : null
  }
  const task = root.process?.replace(/^ray::|\(\)$/g, '')
  const count = tasks.filter(({ name }) => name === task || name?.endsWith(`.${task}`)).length
  return !isFolded && count >= (kind === 'logged' ? 1 : Math.max(1, incident.pids.size)) ? TASK_RETRIED : null
}

/** What Train's workers printed before it started them again ended nothing, once the new ones report. */
export function markTrainedOn({ incidents, retries, progress, endings }: Linking): void {
  const restart = retries.findLast(({ unit, source }) => unit === 'group' && source === 'console')
  if (!restart || endings.some(({ unit, how }) => unit === 'training' && how === 'failed')) return
  const signs = [
    ...progress.filter(({ sign }) => sign === 'train-report'),
    ...endings.filter(({ how }) => how === 'succeeded'),
  ]
  if (!signs.some(({ file, position }) => file === restart.file && position > restart.position)) return
  for (const incident of incidents.all) {
    const isBefore = membersOf(incident).every((each) => comesFirst(each, restart) !== false && !each.isDriver)
    if (!incident.isFatal && isBefore && incident.origin.source === 'console') markWentOn(incident, GROUP_RESTARTED)
  }
}
