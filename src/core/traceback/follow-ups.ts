// How an exception relates to the one that was raised while it was being handled.
import type { ChainNode, Frame } from '../model/finding'
import { firstLine } from '../model/strings'
import { className } from './exception-line'
import { isWaitForPeer } from './peer-waits'
import { symptomOf } from './symptoms'

const CONTROL_FLOW =
  /^(?:StopIteration|StopAsyncIteration|ObjectRefStreamEndOfStreamError|_FallbackException|_SymbolicException|_NotOkStatusException|Empty|CancelledError|GeneratorExit|WouldBlock)$/
const OPTIONAL = /^(?:ImportError|ModuleNotFoundError|NotImplementedError|PackageNotFoundError|DistributionNotFound)$/
const LOOKUP = /^(?:KeyError|AttributeError|IndexError|LookupError|NameError)$/
const TRIED_BY_LIBRARIES = /^(?:TypeError|ValueError|FileNotFoundError|FileExistsError)$/
const CLEANUP =
  /(?:^|[\W_])(?:close|clean_?up|tear_?down|shut_?down|remove|rmtree|unlink|release|finali[sz]e|finish|flush|kill|terminate|stop|disconnect|destroy\w*|exit|on_exception|on_error|(?:log|report|print|format|handle)_(?:error|exc\w*|failure)|logg(?:er|ing)\.\w+)(?:[\W_]|$)/i
const FROM_AN_OPERATION = /^(?:FileNotFound|Permission|OS|Attribute|Index|Name|Type|ZeroDivision)Error$/
/** Asking for an event loop is how code finds out whether there is one. */
const ASKS_FOR_LOOP = /^(?:no running event loop|There is no current event loop)/
const IMPORT = /^(?:ImportError|ModuleNotFoundError)$/
/** Errors that a program may catch, but does not get over. */
export const GRAVE = /out of memory|OOM when|CUDA error|No space left|Too many open files/i
/** What a handler raises when it uses something that the failed work never made. */
const LEFT_UNDONE = /^(?:UnboundLocalError|NameError|AttributeError|TypeError|KeyError|IndexError|AssertionError)$/
/** A lookup is caught close to where it fails. */
const DEEPEST_PROBE = 3

const TRIED = 'The code caught this and went on to other work, which is where it failed.'

export type FollowUp = 'restates' | 'reports' | 'cleans-up' | 'other-work'

export function followUpOf(earlier: ChainNode, later: ChainNode): FollowUp {
  const symptom = symptomOf(later)
  if (symptom?.kind === 'death' && later.link === 'during-handling') return 'other-work'
  if (symptom && !symptom.informative) return 'reports'
  if (later.link === 'direct-cause' || quotes(later, earlier)) return 'restates'
  // A barrier in a `finally` fails because the other ranks are still at work.
  if (isWaitForPeer(later) && !OPTIONAL.test(className(earlier.type))) return 'cleans-up'
  const handler = handlerFrames(earlier, later)
  // Ray cuts the frame that caught the earlier one, and then nothing shows how far the handler went.
  const isCut = catcherIndex(earlier, later) < 0
  if (isCut && [earlier, later].every(({ type }) => IMPORT.test(className(type))) && isRaisedOutright(later))
    return 'restates'
  if (handler.length === 1 && className(earlier.type) !== 'NotImplementedError' && isRaisedOutright(later))
    return 'restates'
  const cleansUp = handler.slice(0, 2).some((frame, depth) => CLEANUP.test(depth ? frame.function : (frame.code ?? '')))
  return cleansUp ? 'cleans-up' : 'other-work'
}

/** Why the earlier exception was an expected one, or null when it was a real failure. */
export function whyHandled(earlier: ChainNode, later: ChainNode): string | null {
  const name = className(earlier.type)
  if (CONTROL_FLOW.test(name) && (isOutsideUsersCode(earlier) || followUpOf(earlier, later) !== 'reports'))
    return 'Control flow, not a fault.'
  if (saysLess(earlier, later)) return 'Says only that a wait or a check failed; the next one says what it was for.'
  if (name === 'CalledProcessError' && later.children.length > 0)
    return "Gives only the exit status; the next one carries the child's own error."
  if (later.link !== 'during-handling' || earlier.children.length > 0) return null
  // Had the user's code caught its own error, the next one would pass through that code too.
  const hasEscaped = !isOutsideUsersCode(earlier) && (earlier.frames[0]?.owner !== 'user' || isOutsideUsersCode(later))
  if (hasEscaped || isPicklingFailure(later)) return null
  const isShallow = earlier.frames.length <= DEEPEST_PROBE
  const inLibrary = earlier.frames.length > 0 && isOutsideUsersCode(earlier)
  const isProbe =
    OPTIONAL.test(name) || (isShallow && (LOOKUP.test(name) || (inLibrary && TRIED_BY_LIBRARIES.test(name))))
  const followUp = followUpOf(earlier, later)
  if (ASKS_FOR_LOOP.test(earlier.message) && !quotes(later, earlier)) return TRIED
  if (!isProbe) return followUp === 'other-work' && wentOnToOtherWork(earlier, later) ? TRIED : null
  const isRemoteWork = followUp === 'reports' && later.children.length > 0 && later.pid !== later.children[0]?.pid
  if (followUp !== 'other-work' && !isRemoteWork) return null
  return OPTIONAL.test(name)
    ? 'An optional feature was tried; the code caught this and took another way.'
    : 'A probe that the code caught; the failure came in the work that followed.'
}

/** Whatever its class: a library tried one way, caught the error, and failed well into another. */
function wentOnToOtherWork(earlier: ChainNode, later: ChainNode): boolean {
  if (earlier.frames.length === 0 || !isOutsideUsersCode(earlier) || GRAVE.test(earlier.message)) return false
  const at = catcherIndex(earlier, later)
  const handler = later.frames.slice(at + 1)
  if (at < 0 || later.frames[at]?.owner === 'ray' || handler.some((frame) => CLEANUP.test(frame.function))) return false
  return handler.length >= (LEFT_UNDONE.test(className(later.type)) ? DEEPEST_PROBE : 1)
}

/** A library's error with no message, or its bare timeout, under an exception that explains it. */
function saysLess(earlier: ChainNode, later: ChainNode): boolean {
  const name = className(earlier.type)
  if (earlier.children.length > 0 || !isOutsideUsersCode(earlier) || /Interrupt|Exit|Memory/.test(name)) return false
  if (later.message === '' || symptomOf(earlier) || symptomOf(later)) return false
  const isBare =
    earlier.message === '' ||
    (name === 'TimeoutError' && /time(?:d ?)?out/i.test(later.message) && !quotes(later, earlier))
  return isBare && (later.link === 'direct-cause' || isRaisedOutright(later))
}

/** Pickling an exception, rather than anything that the user's code asked for. */
export function isPicklingFailure(node: ChainNode): boolean {
  const isPickling = node.frames.some(({ file }) => file.includes('pickl')) && isOutsideUsersCode(node)
  return isPickling && /^(?:RecursionError|PicklingError)$/.test(className(node.type))
}

/** Expected whatever follows it. */
export function isLibrarysProbe(node: ChainNode): boolean {
  const name = className(node.type)
  const isShallow = node.frames.length > 0 && node.frames.length <= DEEPEST_PROBE && isOutsideUsersCode(node)
  return isShallow && (CONTROL_FLOW.test(name) || name === 'KeyError' || name === 'NotImplementedError')
}

/** The frames that led to the function which caught `earlier`, that function included. */
export function framesToHandler(earlier: ChainNode, later: ChainNode): Frame[] {
  const at = catcherIndex(earlier, later)
  return at < 0 ? later.frames : later.frames.slice(0, at + 1)
}

/** By a `raise` statement. Where no source is printed, all but Python's own errors of lookup and I/O are taken to be. */
function isRaisedOutright({ type, frames }: ChainNode): boolean {
  const code = frames.at(-1)?.code
  return code === undefined ? !FROM_AN_OPERATION.test(type ?? '') : /^(?:raise\b|six\.raise_from)/.test(code)
}

function handlerFrames(earlier: ChainNode, later: ChainNode): Frame[] {
  const at = catcherIndex(earlier, later)
  const lastOwn = later.frames.findLastIndex((frame) => frame.owner === 'user')
  return later.frames.slice(at >= 0 ? at : lastOwn >= 0 && earlier.frames.length === 0 ? lastOwn : -2)
}

/** Where in `later` the function stands that caught `earlier`. Negative where Ray has cut that frame. */
export function catcherIndex(earlier: ChainNode, later: ChainNode): number {
  const catcher = earlier.frames[0]
  return later.frames.findLastIndex((frame) => frame.file === catcher?.file && frame.function === catcher.function)
}

export function quotes(later: ChainNode, earlier: ChainNode): boolean {
  const said = firstLine(earlier.message)
  if (later.type === earlier.type && later.message === earlier.message) return true
  return said.length > 12 && later.message.includes(said.slice(0, 200))
}

function isOutsideUsersCode(node: ChainNode): boolean {
  return node.frames.every((frame) => frame.owner !== 'user')
}
