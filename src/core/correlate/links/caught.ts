// Which of the errors that a console only logged may have mattered.
import { type Incident, membersOf } from '../../model/incident'
import { GRAVE } from '../../traceback/follow-ups'
import { isOfProgram } from '../../traceback/symptoms'

/** It is known to be caught or one of Ray's helpers', or a worker logged it from the user's own code or from a library by itself. */
export function seemsHandled({ origin, isFatal }: Incident): boolean {
  const { root, chain, isDriver, kind, signal, setting, isCaught } = origin
  if (isFatal || kind !== 'logged' || signal) return false
  if (isCaught || setting === 'ray-helper') return true
  if (GRAVE.test(root.message)) return false
  // What a worker runs with `python -c` is generated code, whose errors it expects.
  if (!isDriver && root.frames.length > 0 && root.frames.every(({ file }) => file === '<string>')) return true
  if (setting === 'background') return !isOfProgram(root)
  if (isDriver) return false
  const [catcher] = chain.at(-1)?.frames ?? []
  const isInLibrary = !isOfProgram(root) && root.frames.every(({ owner }) => owner === 'library')
  return isInLibrary || (catcher?.owner === 'user' && catcher.function !== '<module>')
}

/** Its process printed next to nothing after it. */
export function fellSilent({ origin, repeats }: Incident): boolean {
  return [origin, ...repeats].some(({ isLastOutput }) => isLastOutput)
}

/** In a whole console, an error that ends a run reaches the driver, or at least is its worker's last word. */
export function mayHaveEndedWork(incident: Incident): boolean {
  const { isDriver, isFolded } = incident.origin
  return !seemsHandled(incident) && (isDriver === true || isFolded === true || fellSilent(incident))
}

/** It ended only a thread or a child process, and nothing is known to have followed from it. */
export function isOnlyInBackground(incident: Incident): boolean {
  return (
    !incident.isOnFile &&
    incident.trials.size === 0 &&
    membersOf(incident).every(({ setting }) => setting === 'background')
  )
}

/** It ended only a thread, and left its machine in order. */
export function isHarmlessThread(incident: Incident): boolean {
  return isOnlyInBackground(incident) && !GRAVE.test(incident.origin.root.message)
}

/** Of errors that were only logged, which is the likeliest to have mattered. */
export function likelihood(incident: Incident): number {
  const { setting, root, userFrame } = incident.origin
  const hasFrames = root.frames.length > 0
  const marks = [
    setting !== 'ray-helper',
    !seemsHandled(incident),
    hasFrames && fellSilent(incident),
    userFrame !== null,
    hasFrames,
  ]
  return marks.reduce((score, mark) => 2 * score + Number(mark), 0)
}
