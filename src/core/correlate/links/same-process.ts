// A report of a death, an exit or a wait is explained by what that process printed.
import { MINUTE, SECOND, timeApart } from '../../model/clock'
import type { Link } from '../../model/incident'
import type { Failure, ProcessName } from '../../model/observation'
import { className } from '../../traceback/exception-line'
import { groupKeyOf } from '../../traceback/keys'
import type { Linking } from '../linking'
import { isBareAbort, isUnexplained } from '../questions'

const GAVE_UP = /^(?:Empty|Full|BrokenBarrierError|GetTimeoutError)$/
const EXIT_STATUS = /\b(?:exit(?:ed)?|return)[ _]?(?:with )?(?:code|status)\W{1,3}[1-9]/i
const HELPER_GONE = /\bthread (?:has )?(?:died|exited)|^DataLoader worker \(pid/i
/** Ray's words for a worker that ended without telling it. */
const NO_WORD = /exits with a connection error/
/** Between a logged error and the exit in its handler. */
const SAME_MOMENT = 3 * SECOND

const LAST_WORDS: Link = {
  kind: 'same-process',
  confidence: 'high',
  reason: 'Reports the end of the process that failed.',
}
const WAITED: Link = {
  kind: 'same-process',
  confidence: 'medium',
  reason: 'Waited for the thread, task or child process that failed.',
  doubt: 'It ended a thread, a task or a child process, for which the code then waited in vain.',
}
const CHILD: Link = {
  kind: 'same-process',
  confidence: 'medium',
  reason: 'Gives only the exit status of the program that failed.',
  doubt: 'It ended a child program, whose exit status then failed its caller.',
}
const EXITED: Link = {
  kind: 'same-process',
  confidence: 'medium',
  reason: 'The process exited after it had logged the error.',
  doubt: 'The process logged this error and then exited.',
}
const VANISHED: Link = {
  ...EXITED,
  reason: 'The process vanished after it had logged the error.',
  doubt:
    'The process logged this error last and then vanished, as it does when a handler calls `os._exit`. A kill from outside would look the same.',
}
const ABORTED: Link = { kind: 'same-process', confidence: 'high', reason: 'The process aborted after the error.' }
const FULLER: Link = { kind: 'printed-again', confidence: 'high', reason: 'The same error, with fewer frames.' }

export function linkSameProcess({ failures, incidents, workers, trials, facts }: Linking): void {
  const attemptProcess = new Map<Failure, ProcessName>()
  for (const { attempts } of trials)
    for (const { failure, pid, node } of attempts)
      if (failure && !failure.process && pid !== null) attemptProcess.set(failure, { pid, node })

  for (const report of failures) {
    if (report.kind === 'logged' || report.signal || !pointsAtOwnOutput(report)) continue
    const own = attemptProcess.get(report) ?? report.process
    const dead = report.named.filter((each) => each.dead)
    const suspects = dead.length > 0 ? dead.toReversed() : [...report.named.toReversed(), ...(own ? [own] : [])]
    if (report.workerId && report.kind === 'exited') workers.needWorker(report.workerId)
    for (const suspect of suspects) {
      if (incidents.of(report).isFatal || report.kind === 'exited') workers.needProcess(suspect)
      const output = workers.outputOf(suspect, report.time).filter((failure) => failure !== report)
      const [origin, link] = originIn(output, report) ?? (facts.experiment ? null : loggedLast(output, report)) ?? []
      if (!origin || !link) continue
      if (incidents.of(report).origin === report) incidents.link(incidents.of(origin), incidents.of(report), link)
      break
    }
  }
}

function pointsAtOwnOutput(report: Failure): boolean {
  if (isUnexplained(report) || report.kind === 'exited') return true
  if (report.kind === 'crashed') return isBareAbort(report)
  return isExit(report) || waitedForHelper(report) || givesChildsStatus(report)
}

/** As `subprocess` words it, or the user's own code. */
function givesChildsStatus({ root }: Failure): boolean {
  const isUsers = root.frames.at(-1)?.owner === 'user'
  return className(root.type) === 'CalledProcessError' || (isUsers && EXIT_STATUS.test(root.message.slice(0, 200)))
}

function isExit({ root }: Failure): boolean {
  return root.type === 'SystemExit'
}

/** The root says only that something which the code waited for never came. */
export function waitedForHelper({ root: { type, message } }: Failure): boolean {
  const name = className(type)
  const isBare = message === '' && /^(?:TimeoutError|EOFError)$/.test(name)
  return isBare || GAVE_UP.test(name) || (name === 'RuntimeError' && HELPER_GONE.test(message.slice(0, 200)))
}

function originIn(output: Failure[], report: Failure): [Failure, Link] | null {
  const paired = (origin: Failure | undefined, link: Link): [Failure, Link] | null => (origin ? [origin, link] : null)
  const exceptions = output.filter(({ root, symptom }) => root.type !== null && !symptom)
  const background = output.filter((each) => each.setting === 'background' && groupKeyOf(each) !== groupKeyOf(report))
  if (report.kind === 'crashed') {
    const before = output.findLast(({ file, position }) => file === report.file && position < report.position)
    const explains = before && exceptions.includes(before) && (before.kind === 'raised' || before.isLastOutput)
    return paired(explains ? before : undefined, ABORTED)
  }

  const last = lastWordsIn(output)
  if (isUnexplained(report) && last && !isUnexplained(last)) return [last, LAST_WORDS]
  if (isExit(report)) {
    const logged = exceptions.findLast((each) => each.kind === 'logged' && !isExit(each))
    const apart = timeApart(logged?.time, report.time)
    if (logged && (apart < SAME_MOMENT || (logged.isLastOutput && (apart === Infinity || apart < MINUTE))))
      return [logged, EXITED]
  }
  if (!report.userFrame && last?.userFrame && last.root.type === report.root.type) return [last, FULLER]
  if (waitedForHelper(report)) return paired(background.at(-1), WAITED)
  if (givesChildsStatus(report)) return paired(background.findLast(isOfChild), CHILD)
  return null
}

/** Not one that the process logged before and lived through, nor one whose time is known to be earlier. */
function loggedLast(output: Failure[], report: Failure): [Failure, Link] | null {
  const last = output.at(-1)
  if (!last?.userFrame || last.source !== 'worker-log' || !NO_WORD.test(report.root.message)) return null
  if (last.kind !== 'logged' || last.setting || last.isCaught || !last.isLastOutput || last.repeats) return null
  const isRoutine = output.some((each) => each !== last && groupKeyOf(each) === groupKeyOf(last))
  const apart = timeApart(last.time, report.time)
  return !isRoutine && (apart < SAME_MOMENT || apart === Infinity) ? [last, VANISHED] : null
}

function isOfChild({ chain }: Failure): boolean {
  const { file = '', function: name = '' } = chain.at(-1)?.frames[0] ?? {}
  return /^(?:<module>|_run_module_as_main)$/.test(name) || /multiprocessing[\\/]process\.py$/.test(file)
}

/** What a process went down with. Ray often prints that twice, the second time with what went wrong next. */
export function lastWordsIn(output: Failure[]): Failure | undefined {
  const fatal = output.filter(({ kind, setting, signal, source }) => {
    if (signal || kind === 'logged' || setting === 'background') return false
    return source === 'console' || kind === 'crashed' || setting === 'main' || setting === 'trial'
  })
  const [first] = fatal
  const retells = ({ chain, position }: Failure): boolean =>
    position > (first?.position ?? Infinity) &&
    chain.length > (first?.chain.length ?? 0) &&
    chain[0]?.type === first?.chain[0]?.type &&
    chain[0]?.message === first?.chain[0]?.message
  const lastSignal = output.findLast(
    ({ signal, kind, source }) => source === 'worker-log' && signal && kind === 'crashed',
  )
  return output.find(retells) ?? first ?? lastSignal
}
