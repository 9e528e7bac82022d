import { precompiled } from '../text/precompiled'

export interface ExceptionLine {
  type: string | null
  message: string
  /** `sure`: named like an exception. `likely`: a dotted or compound class name. `possible`: any capitalised word. */
  certainty: 'sure' | 'likely' | 'possible'
}

const LINE = precompiled(
  /^((?:[\p{L}_<][\p{L}\w<>]{0,100}\.){0,12}([\p{L}_][\p{L}\w]{0,100})(?:\([\p{L}\w.()]{1,200}\))?)(?: ?:(?!:) ?(.*))?$/su,
)
const LIST_OR_HEADING = /^(?:#{2,6}|[*•]) (?=[\w.]{1,100}Error\b)/
const BOLD = /^\*\*([\w.]{1,100}Error\b.*?)(?:\*\*)?$/
const EXCEPTION_NAME = precompiled(
  /^_?(?:[\p{Lu}\p{Lo}][\p{L}\w]*)?(?:Error|Exception|ExceptionGroup)$|^(?:SystemExit|KeyboardInterrupt|Stop(?:Async)?Iteration|GeneratorExit)$/u,
)
const FILE_NAME = /\.[a-z]{1,4}$/
const LOWER_CASE_CLASS = /^(?:error|timeout|gaierror|herror)$/

/** Ray writes `str(error)` to error.txt and to its logs, so its own errors often stand there without a class. */
const BARE_MESSAGES: [pattern: string, type: string | null][] = [
  ['The actor died because of an error raised in its creation task', 'ActorDiedError'],
  ['The actor died unexpectedly before finishing this task', 'ActorDiedError'],
  ['The worker died unexpectedly while executing this task', 'WorkerCrashedError'],
  ['Task was killed due to the node running low on memory', 'OutOfMemoryError'],
  ['Failed to set ?up runtime environment', 'RuntimeEnvSetupError'],
  ['System error: ', 'RaySystemError'],
  ['Failed to deserialize exception', 'UnserializableException'],
  ["The task's local raylet died", 'LocalRayletDiedError'],
  ['The actor is not schedulable', 'ActorUnschedulableError'],
  ['The actor [\\da-f]{8,40} is unavailable', 'ActorUnavailableError'],
  ['Task failed (?:due to|because) the node', 'NodeDiedError'],
  ['Failed to retrieve object [\\da-f]{8}', 'ObjectLostError'],
  ['A worker died or was killed while executing', null],
]

export const BARE_MESSAGE_STARTS = BARE_MESSAGES.map(([pattern]) => pattern).join('|')
const BARE_MESSAGE = new RegExp(`^(?:${BARE_MESSAGES.map(([pattern]) => `(${pattern})`).join('|')})`)

/** `text` is trimmed. */
export function readExceptionLine(text: string): ExceptionLine | null {
  const match = LINE.exec(text.replace(LIST_OR_HEADING, '').replace(BOLD, '$1'))
  if (!match) return readBareMessage(text)
  const [, type = '', name = '', message] = match
  const certainty = certaintyOf(type, name, message !== undefined)
  return certainty && { type, message: message ?? '', certainty }
}

function readBareMessage(text: string): ExceptionLine | null {
  const groups = BARE_MESSAGE.exec(text)
  const known = groups && BARE_MESSAGES.find((_, index) => groups[index + 1] !== undefined)
  return known ? { type: known[1] && `ray.exceptions.${known[1]}`, message: text, certainty: 'sure' } : null
}

function certaintyOf(type: string, name: string, hasMessage: boolean): ExceptionLine['certainty'] | null {
  if (type.endsWith(')')) return name === 'RayTaskError' ? 'sure' : null
  const dotted = type !== name
  if (EXCEPTION_NAME.test(name)) return type === 'Error' ? 'possible' : 'sure'
  if (dotted && hasMessage && LOWER_CASE_CLASS.test(name)) return 'likely'
  if (type.startsWith('self.')) return null
  // A class may be named `OOM` or `bad_input`, or in a script with no capitals.
  if (!/^_?\p{Lu}/u.test(name) || !/\p{Ll}/u.test(name))
    return dotted && hasMessage && !FILE_NAME.test(type) ? 'possible' : null
  return dotted || /\p{Ll}\p{Lu}/u.test(name) ? 'likely' : 'possible'
}

/** `ray.exceptions.RayTaskError(ValueError)` is `RayTaskError`. */
export function className(type: string | null): string {
  if (type === null) return ''
  const name = type.includes('(') ? type.slice(0, type.indexOf('(')) : type
  return name.slice(name.lastIndexOf('.') + 1)
}

/** What other programs print in the shape of an exception. */
const OTHER_WORD =
  /^(?:TRACE|DEBUG|INFO|NOTE|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL|OK|Done|Killed|Terminated|Aborted|Finished|Exiting|Output|Traceback|None|True|False)$/
const RAISED = /^raise (?:\w+\.)*(\w+)/

/** The name of the class that a line of source raises. */
export function raisedBy(code: string | undefined): string | undefined {
  return RAISED.exec(code ?? '')?.[1]
}

/**
 * The line right after a traceback's frames, where Python prints the exception: its place says what a name such as
 * `Timeout` or `OOM` does not. A name in lower case counts only if the last frame is seen to raise it.
 */
export function readClosingLine(text: string, raised: string | undefined): ExceptionLine | null {
  const [, type = '', name = '', message = ''] = LINE.exec(text) ?? []
  const isClass = name === raised || (/^_?[\p{Lu}\p{Lo}]./u.test(name) && !OTHER_WORD.test(name) && !type.endsWith(')'))
  return isClass ? { type, message, certainty: 'possible' } : null
}
