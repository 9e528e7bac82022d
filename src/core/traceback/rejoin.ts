// Frames and messages that span lines: wrapped by a mail client or a narrow window, or drawn in one of rich's boxes.
import type { Line } from '../model/text'
import { gapAtWords } from '../text/boxes'
import { readFrame } from './frame-line'

const BOX_LINE = /^│(.*?)│?$/
const BOXED_FRAME = /^(\S.{0,1000}?):(\d{1,9}) ?in ?(\S+)$/
const BOX_BOTTOM = /^╰─+╯$/
const LONGEST_FRAME = 1000

/** Takes one process's lines in order, and passes them on with each frame on one line. */
export class FrameJoiner {
  private held: Line[] = []
  private boxed: Line | null = null
  /** Below its box, rich wraps the exception's message to the same width. */
  private width: number | null = null
  private message: (Line & { lastRow: string }) | null = null

  constructor(private readonly emit: (piece: Line) => void) {}

  get isHolding(): boolean {
    return this.held.length > 0 || this.boxed !== null || this.message !== null
  }

  push(piece: Line): void {
    const text = piece.text.trim()
    if (this.holdsMessage(piece, text)) return
    if (text.startsWith('│')) return this.pushBoxed(piece.number, BOX_LINE.exec(text)?.[1] ?? '')
    this.boxed = null
    this.width = BOX_BOTTOM.test(text) ? text.length : null
    if (this.held.length > 0 && this.continues(text)) return
    if (isFrameStart(text)) this.held.push(piece)
    else this.emit(piece)
  }

  flush(): void {
    if (this.message) this.emit({ number: this.message.number, text: this.message.text })
    this.message = null
    for (const piece of this.held.splice(0)) this.emit(piece)
  }

  private holdsMessage(piece: Line, text: string): boolean {
    const { message, width } = this
    if (width === null) return false
    const gap = message && text.length <= width ? gapAtWords(message.lastRow, piece.text, width, '') : null
    if (message && gap !== null) Object.assign(message, { text: message.text + gap + text, lastRow: text })
    else if (!message && /^[\w.]+(?:\([\w.]+\))?:/.test(text) && text.length <= width)
      this.message = { ...piece, lastRow: text }
    else if (message) this.flush()
    return this.message !== null
  }

  private continues(text: string): boolean {
    const [first] = this.held
    if (!first || text.startsWith('File ') || first.text.length > LONGEST_FRAME) {
      this.flush()
      return false
    }
    const start = first.text.trimEnd()
    if (/, line \d+,? in$/.test(start) && !/^[\w<>.]+$/.test(text)) {
      this.flush()
      return false
    }
    const joined = (start + text).replace(/File(?=")/, 'File ').replace(/", ?line ?(\d+)(,?) ?(in ?)?/, normalise)
    this.held = []
    if (isFrameStart(joined.trim())) this.held.push({ number: first.number, text: joined })
    else this.emit({ number: first.number, text: joined })
    return true
  }

  private pushBoxed(number: number, row: string): void {
    const content = row.trim()
    if (content === '' || /^(?:❱|\d+ |\d+$|[╭│╰])/.test(content)) {
      this.boxed = null
      if (content.startsWith('❱')) this.emit({ number, text: `    ${content}` })
      return
    }
    const piece = { number: this.boxed?.number ?? number, text: (this.boxed?.text ?? '') + content }
    const frame = /:\d+ ?in/.test(piece.text) ? BOXED_FRAME.exec(piece.text) : null
    // A row that ends early was wrapped at a space.
    const text = row.endsWith('  ') ? `${piece.text} ` : piece.text
    this.boxed = frame || text.length > LONGEST_FRAME ? null : { ...piece, text }
    if (frame) this.emit({ number: piece.number, text: `  File "${frame[1]}", line ${frame[2]}, in ${frame[3]}` })
  }
}

function normalise(_match: string, line: string, comma: string, inWord?: string): string {
  return `", line ${line}${comma}${inWord ? ' in ' : ''}`
}

function isFrameStart(text: string): boolean {
  if (text === 'File') return true
  // Ray Train cuts the middle out of a long traceback, wherever that falls.
  if (!text.startsWith('File "') || /\w\.{3}$/.test(text)) return false
  if (/, line \d+,(?: in?)?$/.test(text)) return true
  return /^File "[^"]*(?:",?(?: l(?:i(?:ne?)?)?)?)?$/.test(text) && readFrame(text) === null
}
