// Which failures bear on this run, and which of them their own source says ended something.
import { latest, SECOND, toTime } from '../model/clock'
import type { RunFacts } from '../model/facts'
import { groupBy } from '../model/group-by'
import { type Incident, membersOf } from '../model/incident'
import { type Failure, isFailure, type Observation } from '../model/observation'
import type { PrintedTrial } from '../model/unit'
import type { Symptom } from '../traceback/symptom-patterns'
import { pidsOf } from './incidents'
import { hasSecondaryType } from './questions'
import { hasEnded, type TrialCourse } from './trials'

const SECONDARY_AFTER_TUNE: Symptom = {
  role: 'consequence',
  kind: 'summary',
  reason: 'The script went on to use results that the trials never produced.',
}
/** Trials' times are rounded down to a second. */
const SLACK = 2 * SECOND
/** The autoscaler looks at the cluster every five seconds. */
const DEMAND_DROPPED_WITHIN = 10 * SECOND

/** Before Ray 2.10 a session keeps no trial's files, and a function that raises says so in its worker's log. */
export function isEarlyRay({ run }: RunFacts): boolean {
  return !/^(?:2\.\d\d|[3-9])/.test(run.ray ?? '')
}

/** It counts only once a link picks it. */
export function isReserved({ setting, kind, source }: Failure): boolean {
  if (setting === 'last-line' || setting === 'constructor' || setting === 'environment') return true
  return source !== 'console' && (kind === 'node-lost' || kind === 'waiting')
}

export function withSecondaryErrors(failure: Failure): Failure {
  const isSecondary = failure.isAfterTune && hasSecondaryType(failure)
  return isSecondary ? { ...failure, symptom: SECONDARY_AFTER_TUNE, originLost: true } : failure
}

/** One driver can run several experiments. What it raised itself belongs to the last; other failures to their trials. */
export function withoutOtherExperiments(failures: Failure[], { experiment, consoles }: RunFacts): Failure[] {
  if (!experiment || consoles.length === 0 || !failures.some(({ source }) => source === 'console')) return failures
  const ids = new Map(
    experiment.trials.flatMap(({ id, name }) => [
      [id, id],
      [name, id],
    ]),
  )
  const isOwn = ({ id, name }: PrintedTrial): boolean => ids.has(id) || ids.has(name)
  const shared = new Map(consoles.filter(({ trials }) => !trials.every(isOwn)).map((each) => [each.file, each.trials]))
  const ownPids = new Set(failures.flatMap((failure) => (ids.has(failure.trial ?? '') ? pidsOf(failure) : [])))
  return failures.flatMap((failure) => {
    if (failure.source !== 'console') return failure
    if (failure.trial !== undefined) {
      const id = ids.get(failure.trial)
      return id === undefined ? [] : id === failure.trial ? failure : { ...failure, trial: id }
    }
    const last = shared.get(failure.file)?.at(-1)
    const pids = pidsOf(failure)
    return !last || (pids.length === 0 ? isOwn(last) : pids.some((pid) => ownPids.has(pid))) ? failure : []
  })
}

/** A request that cannot be met is not that of a driver which printed on, if another job ran for as long as it held. */
export function withoutOthersRequests(facts: RunFacts): RunFacts {
  const isComplaint = (seen: Observation): boolean => isFailure(seen) && Boolean(seen.signal && seen.driverWentOn)
  if (facts.experiment || !facts.observations.some(isComplaint)) return facts
  const isRequest = ({ kind, source }: Observation): boolean =>
    kind === 'pending-demand' || (kind === 'waiting' && source === 'ray-log')
  const times = facts.observations.flatMap((each) => (isRequest(each) ? (each.time ?? []) : []))
  const ownEnd = facts.session?.endedAt ?? Infinity
  const mayBeOthers = facts.session?.otherJobs?.some(({ startedAt, endedAt, hasSucceeded }) => {
    const dropped = (endedAt ?? Infinity) + DEMAND_DROPPED_WITHIN
    // A job that succeeded hardly waited in vain, unless the request is seen to end with it.
    return (!hasSucceeded || dropped < ownEnd) && times.every((time) => time >= (startedAt ?? 0) && time <= dropped)
  })
  if (!mayBeOthers || times.length === 0) return facts
  return { ...facts, observations: facts.observations.filter((each) => !isComplaint(each) && !isRequest(each)) }
}

/** A terminal may hold several `ray job submit`, and what one job printed follows from nothing in another. */
export function byJob(failures: Failure[], file: string): Failure[][] {
  const printed = failures.filter((failure) => failure.file === file)
  if (new Set(printed.flatMap(({ job }) => job ?? [])).size < 2) return [failures]
  const others = failures.filter((failure) => failure.file !== file)
  return [...groupBy(printed, ({ job }) => job ?? '').values()].map((own) => [...others, ...own])
}

/** Only a job's console is its own for certain, where its driver had to be guessed. */
export function doubtGuessedJob(incidents: Incident[], { session }: RunFacts): void {
  for (const incident of session?.isJobGuessed ? incidents : [])
    if (membersOf(incident).every(({ source, job }) => source !== 'console' && job === undefined))
      incident.doubt ??=
        'Several jobs ran at this time and logged nothing of their drivers, so it may be another job’s.'
}

/** Within an experiment, workers, Train and Data fail through their trial. */
export function endsSomethingIn(facts: RunFacts, trials: TrialCourse[]): (failure: Failure) => boolean {
  const { experiment, session, consoles, zoneOffset } = facts
  const trialsEnd = trials.every(hasEnded) ? latest(trials.map(({ attempts }) => attempts.at(-1)?.endedAt)) : null
  const isAfterTrials = ({ time }: Failure): boolean =>
    (toTime(time, zoneOffset) ?? 0) > (trialsEnd ?? Infinity) + SLACK
  // A console knows which trials were tried again.
  const hasConsole = ({ job }: Failure): boolean => consoles.some((each) => each.job !== undefined && each.job === job)

  return (failure) => {
    const { source, kind, setting, symptom, signal } = failure
    if (signal || kind === 'logged' || isReserved(failure)) return false
    switch (source) {
      case 'trial-file':
      case 'console':
        return true
      case 'worker-log':
        if (experiment || symptom) return false
        if (setting === 'unfetched' || setting === 'request') return true
        if (setting === 'trial') return isEarlyRay(facts) && consoles.length === 0
        // Without the head's logs nothing else lists the workers that died.
        return !session?.hasHeadLogs && (setting === 'main' || (kind === 'crashed' && !setting))
      case 'ray-log':
        return kind === 'exited' && !experiment
      case 'library-log':
        return setting === 'gave-up' && (!experiment || isAfterTrials(failure))
      case 'dashboard':
        return setting === 'trial' && !hasConsole(failure)
      case 'dump':
        return false
      case 'recorder':
        return setting === 'unfetched' || setting === 'main'
    }
  }
}
