// In a console, whether one real error follows from an earlier one, though nothing in its words says so.
import type { Incident, Link } from '../../model/incident'
import type { Failure } from '../../model/observation'
import { className } from '../../traceback/exception-line'
import { isWorkersStack } from '../../observe/setting'
import { isPlaced } from '../../traceback/root'
import { GRAVE, quotes } from '../../traceback/follow-ups'
import { pidsOf, shares } from '../incidents'
import { hasSecondaryType, isBareAbort, isInterruption, isSecondaryError } from '../questions'
import { isHarmlessThread } from './caught'

const CHILD_FAILED = /^(?:CalledProcessError|ChildFailedError|ProcessExitedException)$/
/** An actor's method has its class's name before it. */
const PLAIN_TASK = /^\w+\(\)$/
const WAITED = /time[d ]*out|connect|NCCL|dead|died|Empty|EOF|pipe/i

export const CAME_AFTER: Link = { kind: 'came-after', confidence: 'high', reason: 'Came after the root cause.' }
/** That a logged exception was also the fatal one is an inference. */
export const AFTER_LOGGED: Link = { ...CAME_AFTER, confidence: 'medium' }

/** Where each incident first shows in one console. */
export type Starts = Map<Incident, number>

/** A worker's lines reach the console late, so the driver's error over a failed constructor may be printed first. */
export function inLikelyOrder(incidents: Incident[]): Incident[] {
  const isForwarded = ({ origin }: Incident): boolean =>
    !origin.isDriver && origin.chain.some(({ children }) => children.length > 0)
  const anyForwarded = incidents.some(isForwarded)
  // A watchdog's thread meets a kernel's fault, and aborts, before the thread that ran the kernel has printed it.
  const abortsOverAnother = ({ root }: Failure): boolean =>
    root.type === null && incidents.some(({ origin }) => origin.root.type !== null && quotes(root, origin.root))
  const lateness = ({ origin }: Incident): number =>
    Number(
      (anyForwarded && isSecondaryError(origin) && origin.isDriver) || isBareAbort(origin) || abortsOverAnother(origin),
    )
  return incidents.toSorted((a, b) => lateness(a) - lateness(b))
}

/** The one of `causes`, or of the merely `logged` failures, from which `incident` follows. */
export function earlierOrigin(
  incident: Incident,
  causes: Incident[],
  logged: Incident[],
  starts: Starts,
): Incident | undefined {
  const { origin, pids, trials } = incident
  const isBefore = (other: Incident): boolean => (starts.get(other) ?? 0) <= (starts.get(incident) ?? 0)
  const candidates = causes.filter(
    (cause) => trials.size === 0 || cause.trials.size === 0 || shares(cause.trials, trials),
  )
  const related = candidates.find((cause) => shares(cause.pids, pids) || shares(cause.trials, trials))
  // A dead thread explains a wait or a crash, and hardly an error that has a reason of its own.
  const hasOwnReason =
    origin.root.type !== null &&
    !isSecondaryError(origin) &&
    !isInterruption(origin) &&
    !WAITED.test(`${origin.root.type} ${origin.root.message}`)
  const isOwnBug = hasOwnReason && origin.root.frames.at(-1)?.owner === 'user'
  const isOwnWork =
    isPlaced(origin) && (origin.setting === 'request' || (hasOwnReason && isNextTask(incident, related)))
  if (related && !isOwnWork && !(isOwnBug && isRoutine(related))) return related
  const earlier = candidates.find((cause) => !(hasOwnReason && isHarmlessThread(cause)))
  if (earlier && !standsByItself(incident, earlier)) return earlier
  if (isEndOfProcess(origin)) {
    const own = logged.findLast((other) => isBefore(other) && endedProcess(other, incident))
    // With Ray's JSON logging a worker's lines have no prefix, and they may reach the console after its exit.
    const isUnprefixed = (other: Incident): boolean => other.pids.size === 0 && isWorkersStack(other.origin.chain)
    return own ?? (origin.root.type === 'SystemExit' ? logged.findLast(isUnprefixed) : undefined)
  }
  if (!hasSecondaryType(origin)) return undefined
  return logged.find((other) => {
    const { root } = other.origin
    if (!isBefore(other)) return false
    if (GRAVE.test(root.message)) return other.pids.size === 0 || pids.size === 0 || shares(other.pids, pids)
    return isSecondaryError(origin) && root.frames.length > 0 && other.pids.size > 0
  })
}

/** A worker runs one task after another, as a replica serves requests, and each may fail in its own way. */
function isNextTask({ origin, trials }: Incident, earlier?: Incident): boolean {
  const isOfTask = (failure?: Failure): boolean => PLAIN_TASK.test(failure?.root.process ?? '')
  return (
    trials.size === 0 &&
    isOfTask(origin) &&
    isOfTask(earlier?.origin) &&
    !GRAVE.test(earlier?.origin.root.message ?? '')
  )
}

/** One process has printed it more often than logging and raising it would, and so lives through it. */
function isRoutine({ origin, repeats }: Incident): boolean {
  const again = repeats.filter(({ process, file }) => file === origin.file && process?.pid === origin.process?.pid)
  return origin.process !== null && again.length >= 2 && !GRAVE.test(origin.root.message)
}

/** A crash, or an exit of which only the code is known. */
function isEndOfProcess({ root }: Failure): boolean {
  return root.type === null || (root.type === 'SystemExit' && root.frames.length === 0)
}

function endedProcess(logged: Incident, { origin, pids }: Incident): boolean {
  const [error, end] = [logged.origin.root, origin.root]
  if (end.type === null) return quotes(end, error)
  // RLlib's workers log an error and then exit, in order to be restarted.
  return shares(logged.pids, pids) || Boolean(error.frames[0]?.file.endsWith('actor_manager.py'))
}

function standsByItself({ origin, trials }: Incident, earlier: Incident): boolean {
  const { root } = origin
  if (isInterruption(origin) || isSecondaryError(origin) || origin.isAfterTune) return false
  if (hasSecondaryType(origin) && GRAVE.test(earlier.origin.root.message)) return false
  // A request that fails brings no process down.
  if (origin.kind === 'crashed' && earlier.origin.serving?.task === 'request') return true
  // Ranks crash when a peer fails; a trial's exception brings no other process down.
  const mayCrashOthers = earlier.origin.root.type !== null && earlier.trials.size === 0
  if (root.type === null && origin.isFolded) return false
  if (root.type === null) return pidsOf(origin).length > 0 && !mayCrashOthers && isPlaced(origin)
  if (trials.size > 0) return earlier.pids.size === 0 || isPlaced(origin)
  // A launcher's error over its child's exit follows the error that the child printed.
  if (CHILD_FAILED.test(className(root.type)) && earlier.trials.size === 0) return false
  if (endsScript(origin) && endsScript(earlier.origin)) return true
  return root.pid === null ? root.frames.at(-1)?.owner === 'user' : isPlaced(origin)
}

/** Once a driver has joined a process group, torch puts its rank before its traceback. */
function endsScript({ chain, isDriver, process }: Failure): boolean {
  const last = chain.at(-1)
  return (isDriver === true || (process === null && last?.rank === 0)) && last?.frames[0]?.function === '<module>'
}
