import { decodeText, type Encoding, encodingOf } from '../../../core/text/decode'
import { reasonOf } from '../../sources/file-errors'
import { endsLinesWithReturns, returnsAsNewlines } from '../file-bytes'
import { countLines, NEWLINE } from '../../readers/files/bytes'
import { partitionPoint } from '../sorted'
import type { Target } from './batches'

const PIECE = 2 ** 20
const FILES_AHEAD = 16

/** Files that ripgrep cannot open or read as they are, as one stream of UTF-8 for ripgrep's input. */
export class PipedFiles {
  private readonly starts: { target: Target; linesBefore: number }[] = []

  constructor(
    private readonly targets: Target[],
    private readonly problems: string[],
  ) {}

  /** Which file's line a line of the stream is. */
  place(line: number): { target: Target; line: number } | null {
    const start = this.starts[partitionPoint(this.starts, ({ linesBefore }) => linesBefore < line) - 1]
    return start ? { target: start.target, line: line - start.linesBefore } : null
  }

  async *stream(): AsyncGenerator<Buffer> {
    let lines = 0
    for (const [at, target] of this.targets.entries()) {
      // A cluster's file is fetched by its first stat, and a bucket keeps what was read. A failure shows when its turn comes.
      const ahead = this.targets[at + FILES_AHEAD]
      if (ahead?.file.source.parallelReads) ahead.file.source.read(ahead.path, 0, PIECE).catch(() => null)
      else ahead?.file.source.stat(ahead.path).catch(() => null)
      this.starts.push({ target, linesBefore: lines })
      let endsInNewline = true
      try {
        for await (const piece of utf8Pieces(target)) {
          lines += countLines(piece)
          if (piece.length > 0) endsInNewline = piece.at(-1) === NEWLINE
          yield piece
        }
      } catch (error) {
        this.problems.push(`${target.path}: ${reasonOf(error)}`)
      }
      if (!endsInNewline) {
        lines++
        yield Buffer.of(NEWLINE)
      }
    }
  }
}

async function* utf8Pieces({ file: { source }, path }: Target): AsyncGenerator<Buffer> {
  const size = (await source.stat(path))?.size ?? 0
  let encoding: Encoding | undefined
  let hasReturns: boolean | undefined
  for (let at = 0; at < size; at += PIECE) {
    const bytes = await source.read(path, at, Math.min(size, at + PIECE))
    encoding ??= encodingOf(bytes)
    hasReturns ??= endsLinesWithReturns(bytes)
    if (hasReturns) yield returnsAsNewlines(bytes)
    else yield encoding === 'utf-8' && !bytes.includes(0) ? bytes : Buffer.from(decodeText(bytes, encoding))
  }
}
