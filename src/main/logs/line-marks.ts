import { setImmediate as nextTurn } from 'node:timers/promises'
import { NO_LINE, readLine, type LineKind } from '../../core/observe/line-kind'
import { SEVERE_HINT } from '../../core/text/error-hints'
import { asTerminalShows } from '../../core/text/terminal'
import { countLines, NEWLINE } from '../readers/files/bytes'
import { FileCursor, type Piece } from '../readers/files/cursor'
import { HintFinder } from '../readers/files/hint-finder'
import { SharedTask } from '../shared-task'
import type { LineIndex } from './line-index'

const STEP = 512 * 1024

/** Made on first use, so that it does not slow the engine's start. */
let severeHints: HintFinder | undefined

/** Rising line numbers. `severe` holds the errors, the other lines of tracebacks, and the warnings. */
export interface Marks {
  errors: number[]
  severe: number[]
}

export function addMark(marks: Marks, line: number, kind: LineKind | null): void {
  if (kind === 'error') marks.errors.push(line)
  if (kind === 'error' || kind === 'trace' || kind === 'warning') marks.severe.push(line)
}

/** Finds the errors and warnings of one file, a step at a time. */
export class LineMarks implements Marks {
  readonly errors: number[] = []
  readonly severe: number[] = []
  /** At the first line not yet seen whole. */
  private readonly cursor = new FileCursor((start, end) => this.index.read(start, end))
  /** The size of the file when the scan last reached its end. */
  private scannedSize = 0
  /** Of the last whole line that was read. */
  private reading = NO_LINE
  private readonly scanning = new SharedTask(() => this.scanStep())

  constructor(private readonly index: LineIndex) {}

  get isScanned(): boolean {
    return this.scannedSize >= this.index.size
  }

  scanMore(): Promise<void> {
    return this.scanning.run()
  }

  private async scanStep(): Promise<void> {
    await nextTurn()
    const { index, cursor } = this
    const { size } = index
    const { line, offset } = cursor
    const end = Math.min(size, offset + STEP)
    const wasRead = await cursor.advance(end, (piece) => this.take(piece, end === size))
    // A file that shrank meanwhile gets new marks once the index finds that out.
    if (!wasRead || end === size) this.scannedSize = size
    else if (cursor.line === line) {
      // A line longer than a step is judged by its start.
      const next = await index.offsetOf(line + 1)
      if (next < size) cursor.moveTo({ line: line + 1, offset: next })
      else this.scannedSize = size
    }
  }

  private take(piece: Piece, reachesEnd: boolean): number {
    const whole = piece.units.lastIndexOf(NEWLINE) + 1
    const units = whole > 0 && !reachesEnd ? piece.units.subarray(0, whole) : piece.units
    let [line, counted] = [piece.line, 0]
    // An unfinished last line was judged before, and is judged anew.
    for (const lines of [this.errors, this.severe]) if (lines.at(-1) === line) lines.pop()
    const hinted = (severeHints ??= new HintFinder(SEVERE_HINT)).linesIn(units)
    for (let [end, next] = [0, 0]; end < units.length;) {
      while ((hinted[next]?.start ?? Infinity) < end) next++
      // The exception after a traceback's frames may hold no hint.
      const start = this.reading.frameIndent === null ? hinted[next]?.start : end
      if (start === undefined) break
      end = units.indexOf(NEWLINE, start) + 1 || units.length
      line += countLines(units, counted, start)
      counted = start
      const reading = readLine(asTerminalShows(piece.text(start, end).trimEnd()), this.reading)
      addMark(this, line, reading.kind)
      if (end <= whole) this.reading = reading
    }
    return whole
  }
}
