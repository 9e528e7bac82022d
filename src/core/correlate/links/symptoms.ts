// In a console, gives each summary, wrapper and report of a death to the failure behind it.
import type { Incident } from '../../model/incident'
import type { Failure } from '../../model/observation'
import { firstLine } from '../../model/strings'
import { strength } from '../../traceback/root'
import { GRAVE, quotes } from '../../traceback/follow-ups'
import { shares } from '../incidents'
import type { Linking } from '../linking'
import { isFragment, reportsDeath } from '../questions'
import { AFTER_LOGGED, CAME_AFTER, type Starts } from './came-after'
import { isHarmlessThread, seemsHandled } from './caught'

const KILLED_ON_PURPOSE = /killed by `ray\.kill`|receives a SIGTERM/

/** Adds to `causes` the logged failures that explain a symptom, and returns the symptoms that nothing explains. */
export function linkSymptoms(
  { incidents, workers }: Linking,
  symptoms: Incident[],
  causes: Incident[],
  logged: Incident[],
  starts: Starts,
  isWhole: boolean,
): Incident[] {
  const stays = (symptom: Incident, origin: Incident | undefined): boolean => {
    if (!origin) return true
    const link = wasRaised(origin) ? CAME_AFTER : AFTER_LOGGED
    // A trial's own report belongs with its cause.
    incidents.link(origin, symptom, symptom.isOnFile ? { ...link, kind: 'same-process' } : link)
    origin.isFatal = true
    if (!causes.includes(origin)) causes.push(origin)
    return false
  }
  const unlinked = symptoms.filter((symptom) => {
    const { origin, pids, trials } = symptom
    const isLinked = (other: Incident): boolean => shares(other.trials, trials) || shares(other.pids, pids)
    // The worker's own log, where it has been read, knows better whether a logged error was its last word.
    const isUnread = ({ origin: { process } }: Incident): boolean => !process || !workers.find(process)?.log
    const loggedOrigin =
      logged.find((other) => repeats(origin, other.origin)) ??
      (origin.originLost ? logged.findLast((other) => isLinked(other) && isUnread(other)) : undefined)
    const linked = causes.find(
      (cause) => isLinked(cause) && !(symptom.attempts.length > 0 && cause.attempts.length > 0),
    )
    return stays(symptom, linked ?? loggedOrigin)
  })

  const unclaimed = causes.find(({ trials, origin }) => trials.size === 0 || origin.signal || origin.isFolded)
  const reserve = causes.length === 0 ? logged.find((each) => !isWhole || !seemsHandled(each)) : undefined
  const surplus = unclaimed ? surplusMasks(unlinked, unclaimed) : new Set()
  return unlinked.filter((symptom) => {
    const { origin, pids, trials } = symptom
    if (surplus.has(symptom) || !starts.has(symptom)) return true
    const isOfAnother = reportsDeath(origin) && pids.size > 0 && reserve?.pids.size
    const cause =
      (trials.size === 0 ? causes[0] : unclaimed) ?? (origin.originLost && !isOfAnother ? reserve : undefined)
    // A kill on purpose is not the effect of a crash in some other process.
    const isOnPurpose = trials.size > 0 && !unclaimed?.origin.signal && KILLED_ON_PURPOSE.test(origin.root.message)
    // A console mixes all processes, so where Ray's files name one, only its own error or the machine's can stand for it.
    const namesIt = reportsDeath(origin) ? origin.named.some(({ dead }) => dead) : pids.size > 0
    const isOfOthers = symptom.isOnFile && namesIt && (cause?.origin.root.pid ?? null) !== null
    const isOthersThread = cause && reportsDeath(origin) && namesIt && cause.pids.size > 0 && isHarmlessThread(cause)
    // A request that fails brings no process down.
    const isDeath = reportsDeath(origin) || origin.statement === 'replica-unhealthy'
    const isOfRequest = isDeath && cause?.origin.serving?.task === 'request' && !GRAVE.test(cause.origin.root.message)
    return isOnPurpose || isOfOthers || isOthersThread || isOfRequest || stays(symptom, cause)
  })
}

export function wasRaised({ origin, repeats }: Incident): boolean {
  return [origin, ...repeats].some(({ kind }) => kind !== 'logged')
}

/**
 * One worker's exception lies behind one trial's mask; what the other trials raised is not known to be the same.
 * A mask that names no process comes first, since one that does names another than the worker.
 */
function surplusMasks(symptoms: Incident[], { origin, pids }: Incident): Set<Incident> {
  if (origin.signal || origin.isFolded || pids.size === 0) return new Set()
  const masks = symptoms
    .filter((each) => each.trials.size > 0 && each.origin.originLost && each.origin.symptom?.role === 'mask')
    .sort((a, b) => Math.sign(a.pids.size) - Math.sign(b.pids.size))
  const trials = new Set([...new Set(masks.flatMap((mask) => [...mask.trials]))].slice(pids.size))
  const theirPids = new Set(masks.filter((mask) => shares(mask.trials, trials)).flatMap((mask) => [...mask.pids]))
  return new Set(symptoms.filter((each) => shares(each.trials, trials) || shares(each.pids, theirPids)))
}

/** Whether the symptom quotes an error that was logged in full, or is itself a later part of that error's chain. */
function repeats({ root, symptom }: Failure, logged: Failure): boolean {
  const said = firstLine(root.message)
  if (symptom?.kind || said === '') return false
  return (
    quotes(root, logged.root) ||
    logged.chain.some(({ type, message }) => type === root.type && firstLine(message) === said)
  )
}

/** Of symptoms that nothing explains, each trial's stands; of the rest, only the one that says most. */
export function standAlone({ incidents }: Linking, symptoms: Incident[]): Incident[] {
  const [strongest, ...rest] = symptoms.toSorted(
    (a, b) => Number(b.isOnFile) - Number(a.isOnFile) || strength(b.origin) - strength(a.origin),
  )
  if (!strongest) return []
  const isApart = ({ trials, origin, isOnFile }: Incident): boolean =>
    isOnFile ||
    (strongest.trials.size > 0 && trials.size > 0 && !shares(trials, strongest.trials) && !isFragment(origin))
  const standing = [strongest, ...rest.filter(isApart)]
  for (const symptom of rest.filter((each) => !standing.includes(each))) incidents.link(strongest, symptom, CAME_AFTER)
  for (const incident of standing) incident.isFatal = true
  return standing
}
