import { setImmediate as nextTurn } from 'node:timers/promises'
import { VIEWER_LIMITS } from '../../core/limits'
import { decodeText, type Encoding, encodingOf } from '../../core/text/decode'
import { countLines, NEWLINE } from '../readers/files/bytes'
import { FileCursor, narrowed, type Piece, type Position } from '../readers/files/cursor'
import { SharedTask } from '../shared-task'
import type { Location } from '../sources/source'
import { endsLinesWithReturns, piecesOf, returnsAsNewlines } from './file-bytes'
import { partitionPoint } from './sorted'

const BLOCK = 64 * 1024
const PIECE = 32 * BLOCK
const STRETCH = 8 * PIECE
const SAMPLE = 4096
const UNCOUNTED_END = 4 * BLOCK

export interface RawLine {
  text: string
  /** Bytes of the whole line. */
  size: number
}

/** Finds any line of one file. It keeps one position for each block, and counts only as far as it is asked to. */
export class LineIndex {
  size = 0
  encoding: Encoding = 'utf-8'
  private hasReturns = false
  private readonly cursor = new FileCursor((start, end) => this.read(start, end))
  private endsInNewline = true
  /** Where the cursor has been, a block or more apart. */
  private readonly positions: Position[] = [{ line: 1, offset: 0 }]
  private readonly counting = new SharedTask(() => this.countStretch())
  private head: Buffer = Buffer.alloc(0)
  private tail: Buffer = Buffer.alloc(0)

  constructor(public file: Location) {}

  get unit(): number {
    return this.encoding === 'utf-8' ? 1 : 2
  }

  get isCounted(): boolean {
    return this.cursor.offset >= this.size
  }

  /** Exact once `isCounted`, and estimated before. */
  get lines(): number {
    const newlines = this.cursor.line - 1
    if (this.isCounted) return newlines + (this.endsInNewline ? 0 : 1)
    return Math.max(1, Math.round((newlines * this.size) / Math.max(1, this.cursor.offset)))
  }

  /** Takes the file's new size. False if what was read before is no longer there. */
  async grow(size: number): Promise<boolean> {
    if (size < this.size) return false
    const { source, path } = this.file
    const head = await source.read(path, 0, Math.min(size, SAMPLE))
    const oldTail = await source.read(path, this.size - this.tail.length, this.size)
    if (!head.subarray(0, this.head.length).equals(this.head) || !oldTail.equals(this.tail)) return false
    const encoding = encodingOf(head)
    const end = encoding === 'utf-8' ? size : size - (size % 2)
    const tail = await source.read(path, Math.max(0, end - SAMPLE), end)
    const hasReturns = endsLinesWithReturns(head, tail)
    if (this.size > 0 && (encoding !== this.encoding || hasReturns !== this.hasReturns)) return false
    this.encoding = encoding
    this.hasReturns = hasReturns
    this.head = head
    this.tail = tail
    this.size = end
    return true
  }

  /** Counts until the end of `line` is known. */
  async countTo(line: number): Promise<void> {
    while (!this.isCounted && this.cursor.line <= line) await this.countMore()
  }

  countMore(): Promise<void> {
    return this.counting.run()
  }

  /** Where a line starts; the file's size for lines past its end. */
  async offsetOf(line: number): Promise<number> {
    if (line <= 1) return 0
    await this.countTo(line - 1)
    if (this.cursor.line < line) return this.size
    const next = partitionPoint(this.positions, (position) => position.line < line)
    const from = this.positions[next - 1]!
    const { offset: end } = this.positions[next] ?? this.cursor
    const units = narrowed(await this.read(from.offset, end), this.encoding)
    let at = 0
    for (let seen = from.line; seen < line; seen++) at = units.indexOf(NEWLINE, at) + 1
    return from.offset + at * this.unit
  }

  /** The line that holds a byte. */
  async lineAt(offset: number): Promise<number> {
    while (!this.isCounted && this.cursor.offset <= offset) await this.countMore()
    const from = this.positions[partitionPoint(this.positions, (position) => position.offset <= offset) - 1]!
    return from.line + countLines(narrowed(await this.read(from.offset, Math.min(offset, this.size)), this.encoding))
  }

  /** The whole lines in the last few blocks, if much is still to be counted before them. */
  async readUncountedEnd(): Promise<(RawLine & { offset: number })[]> {
    if (this.size - this.cursor.offset <= STRETCH) return []
    const offset = this.size - UNCOUNTED_END
    const bytes = await this.read(offset, this.size)
    const units = narrowed(bytes, this.encoding)
    const lines = []
    for (let start = units.indexOf(NEWLINE) + 1; start > 0 && start < units.length;) {
      const next = units.indexOf(NEWLINE, start) + 1
      const line = bytes.subarray(start * this.unit, next > 0 ? (next - 1) * this.unit : undefined)
      lines.push({ text: this.decode(line), size: line.length, offset: offset + start * this.unit })
      start = next
    }
    return lines
  }

  async readLines(first: number, count: number): Promise<RawLine[]> {
    const lines: RawLine[] = []
    let offset = await this.offsetOf(first)
    while (lines.length < count && offset < this.size) {
      const bytes = await this.read(offset, Math.min(this.size, offset + BLOCK))
      if (bytes.length === 0) break
      const units = narrowed(bytes, this.encoding)
      let start = 0
      for (let end; lines.length < count && (end = units.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
        const line = bytes.subarray(start * this.unit, end * this.unit)
        lines.push({ text: this.decode(line), size: line.length })
      }
      if (start > 0) offset += start * this.unit
      else {
        const end = Math.max(offset + bytes.length, await this.offsetOf(first + lines.length + 1))
        lines.push(await this.readLongLine(offset, end))
        offset = end
      }
    }
    return lines
  }

  async read(start: number, end: number): Promise<Buffer> {
    const bytes = await this.file.source.read(this.file.path, start, end)
    return this.hasReturns ? returnsAsNewlines(bytes) : bytes
  }

  decode(bytes: Buffer): string {
    return decodeText(bytes, this.encoding).replace(/\r?\n?$/, '')
  }

  private async readLongLine(start: number, end: number): Promise<RawLine> {
    const size = end - start
    const head = this.decode(await this.read(start, Math.min(end, start + VIEWER_LIMITS.lineSize)))
    if (size <= VIEWER_LIMITS.lineSize) return { text: head, size }
    // A progress bar's last state is at the end.
    const tail = this.decode(await this.read(end - BLOCK, end))
    return { text: tail.includes('\r') ? tail.slice(tail.indexOf('\r')) : head, size }
  }

  private async countStretch(): Promise<void> {
    await nextTurn()
    const { cursor } = this
    // The first stretch is short, so that the first screen does not wait.
    const end = Math.min(this.size, cursor.offset + (cursor.offset === 0 ? PIECE : STRETCH))
    // Counting is quicker than reading, so the pieces are read ahead and not by the cursor.
    for await (const piece of piecesOf(this.file, cursor.offset, end, PIECE)) {
      for (let at = 0; at < piece.length; at += BLOCK) {
        const bytes = piece.subarray(at, at + BLOCK)
        const isLast = cursor.offset + bytes.length === this.size
        cursor.step(this.hasReturns ? returnsAsNewlines(bytes) : bytes, isLast, (block) => this.take(block))
      }
      if (piece.length < PIECE) break
    }
    // The file shrank meanwhile. The next `grow` finds that out.
    if (cursor.offset < end) this.size = cursor.offset
  }

  private take({ units, line, offset }: Piece): number {
    if (offset - this.positions.at(-1)!.offset >= BLOCK) this.positions.push({ line, offset })
    this.endsInNewline = units.at(-1) === NEWLINE
    return units.length
  }
}
