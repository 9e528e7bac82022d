import { decodeText, type Encoding, encodingOf } from '../../../core/text/decode'
import type { FileStat } from '../../sources/source'
import { CHUNK, countLines, NEWLINE } from './bytes'

/** A byte of a file, and the number of the line that holds it. */
export interface Position {
  line: number
  offset: number
}

/** Its position is that of its first unit. */
export interface Piece extends Position {
  /** One byte for each code unit, so that lines of UTF-16 are found just as those of UTF-8 are. */
  units: Buffer
  /** It reaches the end of the file, and its last line may be unfinished. */
  isLast: boolean
  /** The text of a range of `units`. */
  text: (start: number, end: number) => string
}

/** Up to the last line break. A line that fills a whole piece is cut there. */
export function wholeLines({ units, isLast }: Piece): number {
  return units.lastIndexOf(NEWLINE) + 1 || (isLast ? 0 : units.length)
}

/** A place in a file that may grow, and the way on from it. Every reader that follows a file uses one. */
export class FileCursor {
  offset = 0
  line = 1
  encoding: Encoding = 'utf-8'
  private stat: Pick<FileStat, 'identity' | 'size'> | null = null

  constructor(private readonly read: (start: number, end: number) => Promise<Buffer>) {}

  /** Takes the file's new state. If it was replaced or cut short, the cursor is back at its start. */
  isReplacedBy(stat: Pick<FileStat, 'identity' | 'size'>): boolean {
    const isReplaced = this.stat !== null && (stat.identity !== this.stat.identity || stat.size < this.stat.size)
    this.stat = stat
    if (isReplaced) this.rewind()
    return isReplaced
  }

  rewind(): void {
    this.moveTo({ line: 1, offset: 0 })
  }

  /** Goes on from a place that is known by other means. */
  moveTo({ line, offset }: Position): void {
    this.line = line
    this.offset = offset
  }

  /**
   * Hands over the file up to `size`, piece by piece. `take` returns how many units it is done with; the rest come
   * again. False if the file ended early, as when it is deleted or cut short meanwhile.
   */
  async advance(size: number, take: (piece: Piece) => number, between?: () => Promise<void>): Promise<boolean> {
    for (let length = CHUNK; this.offset < size;) {
      const end = Math.min(size, this.offset + length)
      const bytes = await this.read(this.offset, end)
      if (bytes.length < end - this.offset) return false
      const taken = this.step(bytes, end === size, take)
      if (end === size) break
      length = taken > 0 ? CHUNK : 4 * length
      await between?.()
    }
    return true
  }

  /** One step of `advance`, for a caller that has read the bytes at `offset` itself. Returns what `take` does. */
  step(bytes: Buffer, isLast: boolean, take: (piece: Piece) => number): number {
    if (this.offset === 0) this.encoding = encodingOf(bytes)
    const { encoding, line, offset } = this
    const width = encoding === 'utf-8' ? 1 : 2
    const units = narrowed(bytes, encoding)
    const text = (start: number, stop: number): string =>
      decodeText((width === 1 ? units : bytes).subarray(start * width, stop * width), encoding)
    const taken = take({ units, line, offset, isLast, text })
    this.line += countLines(units, 0, taken)
    this.offset += taken * width
    return taken
  }
}

export function narrowed(bytes: Buffer, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return bytes.includes(0) ? withNulsLast(bytes) : bytes
  const units = Buffer.allocUnsafe(bytes.length >> 1)
  const low = encoding === 'utf-16le' ? 0 : 1
  for (let at = 0; at < units.length; at++) units[at] = bytes[2 * at + 1 - low] === 0 ? bytes[2 * at + low]! : 0x3f
  return units
}

/** Decoding drops NULs, so they must not split a word that is searched for. Each line keeps its place and size. */
function withNulsLast(bytes: Buffer): Buffer {
  const units = Buffer.alloc(bytes.length)
  for (let [from, to] = [0, 0]; from < bytes.length; from++) {
    if (bytes[from] === NEWLINE) to = from
    if (bytes[from] !== 0) units[to++] = bytes[from]!
  }
  return units
}
