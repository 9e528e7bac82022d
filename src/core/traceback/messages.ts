// What an exception's message says about the lines that follow it.
import { className } from './exception-line'
import type { Line } from '../model/text'
import type { Section } from './section'

const TERSE = new Set([
  'AttributeError',
  'FileNotFoundError',
  'IndexError',
  'KeyError',
  'KeyboardInterrupt',
  'ModuleNotFoundError',
  'NameError',
  'SystemExit',
  'UnboundLocalError',
  'ZeroDivisionError',
])
const RAYS_TYPE = /^(?:_?ray|_?Tune|Actor|WorkerGroup|TrainingFailed|Unserializable)/i
const ANNOUNCEMENT =
  /(?::|creation task,|exit code \w+\.|^Original|Trial raised an exception\.|\(occurred at [\d_-]+\)|^\[Node \S+\])$/
/** TensorFlow quotes where an operation was defined, and Ray an installer's output. Neither is part of the chain. */
const VERBATIM =
  /defined at \(most recent call last\)|^Original stack trace for|^Caused by op |^Last \d+ lines of stdout|Traceback of TorchScript|^The object was created at/

/** What a person writes under a pasted error, and what the form of an issue puts there. */
const PROSE =
  /^(?:#{1,6} |<\/?(?:details|summary|img)\b|I(?:'\w+)? [a-z]|My |(?:Any|Some)(?:one|body| idea| help| suggest)|(?:Can|Could|Does|Has) (?:any|some|you)|Thanks?\b|How (?:do|can|to)\b|(?:When|If|But|So|And|Then|Also),? I\b|Here(?:'s| is| are) (?:my|the (?:code|full|script|log))|(?:EDIT|Edit|UPDATE|Update):|What (?:am|is|could|should)\b.*\?$)/
const FENCE = /^\s*(?:```|~~~)/

/** Whether the message is over before `line`, which follows it after `blanks` empty lines. */
export function endsBefore(section: Section, { number, text: line }: Line, blanks: number): boolean {
  const message = section.message ?? []
  const last = message.at(-1)?.trimEnd() ?? ''
  if (/^\s/.test(line) || announcesTraceback(section)) return false
  // A traceback that one JSON record holds ends with that record.
  if (section.frames.length > 0 && section.line === section.endLine && number !== section.endLine) return true
  const isInFence = message.filter((each) => FENCE.test(each)).length % 2 === 1
  // A block that the message itself opens comes after a colon or an empty line.
  if (FENCE.test(line)) return !isInFence && blanks === 0 && !last.endsWith(':')
  // Python words these itself, in one line. One that stops inside a name was wrapped.
  const isClosed = /['?]$/.test(last) && last.split("'").length % 2 === 1
  const isWhole = message.length === 1 && endsAtBlankLine(section) && isClosed && !/^[a-z.]/.test(line)
  return isWhole || PROSE.test(line)
}

/** Whether a traceback that starts on the next line is carried inside this message. */
export function announcesTraceback({ type, message }: Section): boolean {
  const last = message?.findLast((line, index) => index === 0 || !/^\s*(?:\.{3,}|…)?$/.test(line))?.trim() ?? ''
  if (className(type) === 'RayTaskError' && (message?.length === 1 || message?.[0]?.startsWith('ray::'))) return true
  if (className(type) === 'RuntimeEnvSetupError' && last.endsWith('failed to be created.')) return true
  // A child's warnings may come before its traceback.
  if (message?.[0]?.endsWith(' in subprocess:')) return true
  // A poster's own sentence between two tracebacks ends in a colon too.
  const isRays = RAYS_TYPE.test(type ?? 'ray')
  const mayCarry =
    isRays || message?.length === 1 || /traceback|in user code|original|stack trace|exception|error:/i.test(last)
  return mayCarry && ANNOUNCEMENT.test(last.slice(-80))
}

/** Whether a traceback that starts in the middle of this message's last line is a part of the message. */
export function runsIntoTraceback({ type, message }: Section): boolean {
  const last = message?.at(-1) ?? ''
  return /exit detail|(?:^|[:,]|Original)$/.test(last) || (message?.length === 1 && RAYS_TYPE.test(type ?? 'ray'))
}

export function endsAtBlankLine(section: Section): boolean {
  return (
    TERSE.has(className(section.type)) && !announcesTraceback(section) && !section.message?.[0]?.startsWith('Caught ')
  )
}

export function quotesVerbatim(line: string): boolean {
  return VERBATIM.test(line)
}

export function joinMessage(lines: string[]): string {
  const isOpenFence = lines.filter((line) => FENCE.test(line)).length % 2 === 1
  const end = isOpenFence ? lines.findLastIndex((line) => FENCE.test(line)) : lines.length
  const kept = lines.slice(0, Math.max(end, 1))
  while (
    kept.length > 1 &&
    /^(?:\.{3,}|…|traceback:|Original|"""|-{2,}|\[Node \S+\]|)$/.test(kept.at(-1)?.trim() ?? '')
  )
    kept.pop()
  return kept.join('\n').trim()
}
