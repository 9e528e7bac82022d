import { TEXT_LIMITS } from '../limits'
import type { CodeLocation, Frame } from '../model/finding'
import { className, type ExceptionLine, raisedBy, readClosingLine, readExceptionLine } from './exception-line'
import { isFrameFiller, readClosingFrame, readFrame, readMarkedLine, readRepeats } from './frame-line'
import { isOtherOutput, type Raiser, readHeader, readLink, readMember, withoutCodeMarks } from './markers'
import { announcesTraceback, endsAtBlankLine, endsBefore, quotesVerbatim, runsIntoTraceback } from './messages'
import type { Relation, Section } from './section'

/** Lines of other output that may stand between two frames, or between a message and the link after it. */
const MOST_STRAY_LINES = 60
const MOST_BLANK_LINES = 3

/** Reads the lines of one process into the sections of its chains. */
export class SectionReader {
  private sections: Section[] = []
  private state: 'idle' | 'frames' | 'message' | 'ended' = 'idle'
  private next: Relation | null = null
  private afterGroup = false
  private inGroup = false
  private verbatim = false
  private markedFrame: Frame | null = null
  /** The line after the last frame, which is the exception unless a frame or a surer one follows. */
  private closing: { section: Section; number: number; exception: ExceptionLine } | null = null
  private frameIndent = 0
  private messageIndent = 0
  private strays = 0
  private blanks = 0

  constructor(
    private readonly onStart: () => void,
    private readonly onChain: (sections: Section[]) => void,
  ) {}

  get isIdle(): boolean {
    return this.state === 'idle'
  }

  get awaitsFrames(): boolean {
    return this.state === 'frames' || this.next !== null
  }

  /** `midLine`: the text is the rest of the line that came before it. */
  push(number: number, raw: string, midLine: boolean): void {
    if (/^\s*\+ Exception Group /.test(raw)) this.inGroup = true
    const line = this.inGroup ? raw.replace(/^\s*\|(?: |$)/, '') : raw
    const text = withoutCodeMarks(line.trim())
    if (text === '') return this.blank()
    if (!this.structure(number, line, text, midLine)) this.content(number, line, text)
    this.blanks = 0
  }

  finish(): void {
    this.settle()
    if (this.sections.length > 0) this.onChain(this.sections)
    this.sections = []
    this.state = 'idle'
    this.next = null
    this.afterGroup = this.verbatim = false
  }

  private get current(): Section | undefined {
    return this.sections.at(-1)
  }

  private settle(): void {
    if (!this.closing) return
    const { section, number, exception } = this.closing
    this.closing = null
    if (section.message !== null) return
    section.type = exception.type
    section.message = [exception.message]
    section.messageLine = section.endLine = number
  }

  private structure(number: number, line: string, text: string, midLine: boolean): boolean {
    const quoted = this.state === 'message' && this.verbatim
    if (quoted && /^\s/.test(line)) return false
    const link = readLink(text)
    if (link) return this.expect({ kind: 'linked', link, afterGroup: this.afterGroup })
    const member = this.current ? readMember(text) : null
    if (member === 'end') {
      this.afterGroup = true
      this.state = 'ended'
      return true
    }
    if (member) return this.expect({ kind: 'member', index: null, ...member })
    const header = readHeader(text)
    if (header) {
      this.header(number, header === 'plain' ? null : header, midLine)
      return true
    }
    const closing = readClosingFrame(text)
    const raised = closing && this.sections.find(({ type }) => className(type) === closing.raises)
    if (raised) raised.frames.push({ ...closing.location, owner: 'library', logLine: number })
    const frame = quoted ? null : readFrame(text)
    // Forums take `<module>` for a tag and drop it. Further down a stack it may as well have been `<lambda>`.
    if (frame && text.endsWith(', in') && (this.state !== 'frames' || this.current?.frames.length === 0))
      frame.function = '<module>'
    if (frame) this.frame(number, frame, line.length - line.trimStart().length)
    return frame !== null
  }

  private expect(relation: Relation): true {
    if (this.current) {
      this.next = relation
      this.state = 'ended'
      this.strays = 0
    }
    return true
  }

  private header(number: number, task: Raiser | null, midLine: boolean): void {
    const { current } = this
    if (current && this.state === 'frames' && current.frames.length === 0) current.task ??= task
    else this.open(number, midLine, task !== null && this.blanks === 0).task = task
  }

  private frame(number: number, location: CodeLocation, indent: number): void {
    const { current } = this
    // Visual Studio Code's debugger names the exception first, and then lists its frames innermost first.
    if (current?.innermostFirst && this.state === 'message') this.state = 'frames'
    const section = this.state === 'frames' && current ? current : this.open(number, false)
    this.closing = null
    if (section !== current) section.lacksHeader = true
    if (section.frames.length >= TEXT_LIMITS.frames)
      section.frames.splice(TEXT_LIMITS.frames / 2, TEXT_LIMITS.frames / 4)
    section.frames.push({ ...location, owner: 'library', logLine: number })
    section.endLine = number
    this.frameIndent = indent
    this.strays = 0
  }

  private open(number: number, midLine: boolean, mustNest = false): Section {
    this.settle()
    const carrier = this.state === 'message' ? this.current : undefined
    const nested = carrier && (announcesTraceback(carrier) || (midLine ? runsIntoTraceback(carrier) : mustNest))
    const relation = this.next ?? { kind: nested ? 'nested' : 'first' }
    if (relation.kind === 'first') {
      this.finish()
      this.onStart()
    }
    const section: Section = {
      relation,
      task: null,
      frames: [],
      type: null,
      message: null,
      line: number,
      endLine: number,
      messageLine: null,
    }
    this.sections.push(section)
    this.state = 'frames'
    this.next = null
    this.afterGroup = this.verbatim = false
    this.strays = 0
    return section
  }

  private content(number: number, line: string, text: string): void {
    const { current } = this
    const exception = readExceptionLine(text)
    const caught = /^Exception has occurred: ([\w.()]{1,200})/.exec(text)?.[1]
    if (caught) {
      this.finish()
      const section = this.open(number, false)
      this.raise(section, number, { type: caught, message: '', certainty: 'sure' })
      section.innermostFirst = true
    } else if (current?.task && this.state === 'frames' && /\bERROR\b/.test(text) && isOtherOutput(text)) {
      // A task's error is written in one piece, so Ray has dropped the rest as repeated, and the next error follows.
      this.finish()
    } else if (current && this.state === 'frames') {
      if (!exception || !this.endsFrames(current, exception, line)) {
        const closing = this.closes(current, line) && readClosingLine(text, raisedBy(current.frames.at(-1)?.code))
        if (!closing) return this.source(current, number, text)
        this.closing = { section: current, number, exception: closing }
        this.strays++
        return
      }
      this.raise(current, number, exception)
      this.messageIndent = line.search(/\S/)
      // Python prints no colon after the class of an exception that has no message.
      if (text === exception.type && !text.startsWith('ray.')) this.state = 'ended'
    } else if (current && this.state === 'message' && !this.interrupts(current, exception, line)) {
      // A traceback that is quoted in YAML, as by `serve status`, ends where its indentation does.
      const isOutdented = /^ {2}/.test(line) && line.search(/\S/) < this.messageIndent
      const isOver =
        isOutdented ||
        isOtherOutput(text) ||
        (!this.verbatim && endsBefore(current, { number, text: line }, this.blanks))
      if (isOver && !(this.verbatim && /^\s/.test(line))) this.state = 'ended'
      else this.extend(current, number, line)
    } else if (exception && this.standsAlone(exception)) {
      this.raise(this.open(number, false), number, exception)
    } else if (current && ++this.strays > MOST_STRAY_LINES) this.finish()
  }

  /** Where indentation is lost, only its name and place tell an exception from a line of source. */
  private endsFrames(section: Section, { certainty, message }: ExceptionLine, line: string): boolean {
    const indent = line.length - line.trimStart().length
    const last = section.frames.at(-1)
    if (certainty === 'sure') return message !== '' || !last || indent <= this.frameIndent
    if (last && indent > this.frameIndent) return false
    if (indent < this.frameIndent && this.strays <= 1) return certainty === 'likely' || message !== ''
    if (!last) return this.strays === 0 && certainty === 'likely'
    return certainty === 'likely' && (message !== '' || last.code !== undefined)
  }

  /** Whether a line stands where Python prints the exception. A stack with no header has none. */
  private closes({ frames, lacksHeader }: Section, line: string): boolean {
    const isOutdented = line.search(/\S/) < this.frameIndent
    return frames.length > 0 && !lacksHeader && isOutdented && this.strays === 0 && this.blanks === 0
  }

  private standsAlone({ type, certainty, message }: ExceptionLine): boolean {
    return this.next && this.strays <= 1
      ? certainty !== 'possible'
      : certainty === 'sure' && (message !== '' || /^ray\.|^RayTaskError\(/.test(type ?? ''))
  }

  /** Whether a line that names an exception starts another one, rather than continuing the message. */
  private interrupts(section: Section, exception: ExceptionLine | null, line: string): boolean {
    if (!exception || !this.standsAlone(exception) || this.verbatim) return false
    if (announcesTraceback(section)) return true
    if (/^\s/.test(line)) return false
    const elided = /^(?:\.{3,}|…)$/.test(section.message?.at(-1) ?? '')
    return (
      this.blanks > 0 || elided || [exception.type ?? 'ray.', section.type].some((type) => type?.startsWith('ray.'))
    )
  }

  private raise(section: Section, number: number, { type, message }: ExceptionLine): void {
    this.messageIndent = 0
    section.type = type
    section.message = [message]
    section.messageLine = section.endLine = number
    this.state = 'message'
    this.verbatim = quotesVerbatim(message)
    this.strays = 0
  }

  private source(section: Section, number: number, text: string): void {
    const frame = section.frames.at(-1)
    const marked = readMarkedLine(text)
    const repeats = readRepeats(text)
    if (frame && marked) {
      // A second mark belongs to a frame whose own line is lost.
      if (this.markedFrame !== frame) Object.assign(frame, marked)
      this.markedFrame = frame
    } else if (frame && repeats) frame.repeats = repeats
    else if (isFrameFiller(text)) return
    else if (frame && frame.code === undefined && this.strays === 0 && !isOtherOutput(text)) frame.code = text
    else {
      if (++this.strays > MOST_STRAY_LINES) this.finish()
      return
    }
    section.endLine = number
  }

  private extend(section: Section, number: number, line: string): void {
    const { message } = section
    if (!message) return
    if (message.length >= TEXT_LIMITS.messageLines) {
      this.state = 'ended'
      return
    }
    message.push(...Array<string>(this.blanks).fill(''), line)
    section.endLine = number
    this.verbatim ||= quotesVerbatim(line)
  }

  private blank(): void {
    this.blanks++
    if (this.state !== 'message' || !this.current) return
    if (this.blanks > MOST_BLANK_LINES || endsAtBlankLine(this.current)) this.state = 'ended'
  }
}
