// When a line of a console, rather than an exception, is the cause of what the console shows.
import { frameworkOf } from '../../frameworks/frameworks'
import type { Incident } from '../../model/incident'
import type { Failure } from '../../model/observation'
import { strength } from '../../traceback/root'
import { isAbort, isInterruption, isUnexplained, reportsDeath } from '../questions'
import type { Starts } from './came-after'

interface Shown {
  causes: Incident[]
  symptoms: Failure[]
  logged: Incident[]
  starts: Starts
  /** The run has trials, and all of them finished. */
  ranWell: boolean
}

/** Only an abort or an interruption among the causes gives way to a signal: both are how something else ends. */
export function leadingSignal(
  signals: Failure[],
  { causes, symptoms, logged, starts, ranWell }: Shown,
): Failure | undefined {
  if (!causes.every(({ origin, isOnFile }) => !isOnFile && (isInterruption(origin) || isAbort(origin))))
    return undefined
  const deaths = symptoms.filter(reportsDeath)
  const isTold = deaths.some(({ originLost, root }) => !originLost && root.type?.startsWith('ray.'))
  const isUntold = symptoms.every(isUnexplained)
  // OpenBLAS interrupts its own process when it gets no threads.
  const raised = logged.filter(({ origin }) => origin.root.type !== null && !isInterruption(origin))
  const explains = (failure: Failure): boolean => {
    const { signal, position, root, process } = failure
    if (!signal) return false
    if (signal.category === 'interrupted') {
      const isFirst = !causes.some((cause) => (starts.get(cause) ?? 0) < position || isInterruption(cause.origin))
      const endedTrial = deaths.some((death) => death.trial !== undefined && death.position < position)
      return isFirst && !(endedTrial && /SIGINT/.test(root.message))
    }
    if (/unknown|storage/.test(signal.category) && symptoms.length > 0) return false
    // An engine that has lost a peer kills its own processes, and the shell then prints `Killed`.
    const isEngines = (death: Failure): boolean =>
      death.position < position && !death.originLost && death.root.frames.some(({ file }) => frameworkOf(file))
    const hadCrashed = (cause: Incident): boolean => isAbort(cause.origin) && (starts.get(cause) ?? Infinity) < position
    const isKill = signal.category === 'process-crash' && /\bKilled\b/.test(root.message)
    if (isKill && (deaths.some(isEngines) || causes.some(hadCrashed))) return false
    const isRaisedToo = ({ pids }: Incident): boolean => pids.size === 0 || pids.has(process?.pid ?? -1)
    if (raised.some((other) => !signal.endsRun || isRaisedToo(other))) return false
    if (!isUntold || (isTold && signal.category !== 'out-of-memory')) return false
    if (signal.endsRun) return true
    if (causes.some(({ origin }) => isAbort(origin))) return false
    if (deaths.length > 0) return /out-of-memory|cluster|process-crash/.test(signal.category)
    return !ranWell && symptoms.every((symptom) => strength(symptom) <= 1)
  }
  return signals.filter(explains).sort((a, b) => priority(b) - priority(a))[0]
}

/** People interrupt a run that hangs, and schedulers cancel one that is out of memory. */
function priority({ signal }: Failure): number {
  if (signal?.category === 'out-of-memory') return 4
  if (signal?.category === 'interrupted') return 2
  return signal?.endsRun || signal?.category === 'resources' ? 3 : 1
}
