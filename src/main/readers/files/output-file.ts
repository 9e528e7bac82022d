import { RUN_LIMITS } from '../../../core/limits'
import { type WallTime, wallTimeIn } from '../../../core/model/clock'
import { mebibytes } from '../../../core/model/counts'
import { isFailure } from '../../../core/model/observation'
import type { Line, LongText } from '../../../core/model/text'
import type { ReadingContext } from '../../../core/observe/context'
import { type ObservedOutput, observeOutput } from '../../../core/observe/observe-output'
import { Output } from '../../../core/observe/output'
import { readText } from '../../../core/text/read-text'
import { stampOf, type FileStat } from '../../sources/source'
import { FileCursor } from './cursor'
import { Excerpts } from './excerpts'
import { Place } from './place'
import { Turn } from './turn'

const SIZES = {
  console: { whole: 2 * 1024 * 1024, edge: 256 * 1024 },
  /** A session may have thousands. */
  'worker-log': { whole: 0, edge: 8 * 1024 },
}
/** A growing text is read anew, so it rests this many times as long as that took. */
const REST_FACTOR = 10
const EDGE_LINES = 200

export type Writer = Output['writer'] & { source: keyof typeof SIZES }

function whatWasLeftOut({ hasDropped, hasSkippedRepeats }: Excerpts): string | null {
  if (hasDropped) return `holds over ${mebibytes(RUN_LIMITS.textSize)} of errors: those in its middle were left out`
  if (!hasSkippedRepeats) return null
  return `holds over ${mebibytes(RUN_LIMITS.repeatedSize)} of errors: those that only repeat earlier ones were not all counted`
}

/** One file of a program's output. It keeps what it has seen when the file vanishes. */
export class OutputFile {
  revision = 0
  observed: ObservedOutput | null = null
  startedAt: WallTime | null = null
  lastTime: WallTime | null = null
  /** When it was last seen to grow. */
  grewAt: number | null = null
  isGone = false
  private readonly cursor = new FileCursor((start, end) => this.file.read(start, end))
  private excerpts: Excerpts | null = null
  private stat: FileStat | null = null
  private observedAt = { time: -Infinity, rest: 0, signs: -1, size: 0 }

  constructor(
    readonly file: Place,
    private readonly writer: Writer,
    private readonly context: ReadingContext,
  ) {}

  /** True if the file was replaced, or has changed while it was read. Unless `isWanted`, plain output is not parsed. */
  async update(turn: Turn, isWanted = true): Promise<boolean> {
    if (!turn.isDue(this.observedAt.time, this.observedAt.rest)) return false
    const stat = await this.file.statFile()
    this.isGone = stat === null
    const isBehind = isWanted && this.observedAt.size !== stat?.size
    if (!stat || (stampOf(stat) === stampOf(this.stat) && !isBehind)) return false
    const isReplaced = this.cursor.isReplacedBy(stat)
    if (isReplaced) this.excerpts = null
    if (this.stat && stat.size > this.stat.size) this.grewAt = turn.now

    const began = performance.now()
    const { text, isWhole } = await this.read(stat.size, turn)
    if (isWhole) this.stat = stat
    else if (!this.file.isUnreadable) this.file.complain('was cut short, replaced or deleted while it was read')
    const signs = this.excerpts?.signs ?? Infinity
    const isPlain = signs === this.observedAt.signs && !isReplaced && !this.observed?.observations.some(isFailure)
    // A worker names itself in its first lines.
    if (isWanted || !isPlain || this.observedAt.size < SIZES[this.writer.source].edge) {
      this.observe(text(), isReplaced)
      const rest = (performance.now() - began) * REST_FACTOR
      this.observedAt = { time: turn.now, rest, signs, size: stat.size }
    }
    return isReplaced || !isWhole
  }

  private observe(text: LongText, isReplaced: boolean): void {
    const { lines } = text
    if (lines.length === 0 && !isReplaced) return
    const timeIn = (some: Line[]): WallTime | null =>
      some.map((line) => wallTimeIn(line.text.slice(0, 80))).find((time) => time !== null) ?? null
    this.observed = observeOutput(text, this.writer, this.context)
    if (this.writer.source === 'console') {
      this.startedAt = timeIn(lines.slice(0, EDGE_LINES))
      this.lastTime = timeIn(lines.slice(-EDGE_LINES).reverse())
    }
    this.revision++
  }

  private async read(size: number, turn: Turn): Promise<{ text: () => LongText; isWhole: boolean }> {
    const { file, cursor } = this
    const { whole, edge } = SIZES[this.writer.source]
    const isNotebook = file.name.endsWith('.ipynb')
    if (isNotebook && size > RUN_LIMITS.wholeFileSize) {
      file.complain(`is a notebook of over ${mebibytes(RUN_LIMITS.wholeFileSize)}, and was not read`)
      return { text: () => ({ file: file.path, lines: [] }), isWhole: true }
    }
    if (size <= whole || isNotebook) {
      const bytes = await file.read(0, size)
      file.complain(null)
      return { text: () => readText(bytes, file.path), isWhole: bytes.length === size }
    }
    const excerpts = (this.excerpts ??= new Excerpts(file.path, edge, this.context.rules))
    const pause = (): Promise<void> => turn.pause(`Reading ${file.name}`, cursor.offset, size)
    const isWhole = await cursor.advance(size, (piece) => excerpts.take(piece), pause)
    file.complain(whatWasLeftOut(excerpts))
    return { text: () => excerpts.text, isWhole }
  }
}
