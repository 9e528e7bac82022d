import { RUN_LIMITS } from '../../../core/limits'
import { type WallTime, wallTimeIn } from '../../../core/model/clock'
import { mebibytes } from '../../../core/model/counts'
import type { NamedProcess } from '../../../core/model/observation'
import { processesIn } from '../../../core/observe/processes'
import { decodeText } from '../../../core/text/decode'
import { looksBinary, readText } from '../../../core/text/read-text'
import { lineAt, NEWLINE } from '../files/bytes'
import type { LogRecord } from '../files/log-record'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'

/** The oldest releases put the date in the name. */
export const ERROR_FILE = /^error(?:_[\d_-]+)?\.txt$/

const VARYING = /(^Failure # .*|\(pid=\d+, ip=.*)/
const SHARED_WORDINGS = 500
const wordings = new Map<string, string>()

/** One attempt's block in error.txt. A sweep fails in the same words again and again, so those are kept once. */
export class ErrorBlock implements LogRecord {
  /** Its text with a NUL in the place of its heading and of each process. */
  readonly wording: string
  readonly named: NamedProcess[]
  private readonly varying: string

  constructor(
    readonly file: string,
    readonly line: number,
    text: string,
    readonly time: WallTime | null,
  ) {
    const parts = text.split(VARYING)
    const wording = parts.filter((_, at) => at % 2 === 0).join('\0')
    if (wordings.size >= SHARED_WORDINGS) wordings.clear()
    if (!wordings.has(wording)) wordings.set(wording, wording)
    this.wording = wordings.get(wording) ?? wording
    this.varying = parts.filter((_, at) => at % 2 === 1).join('\n')
    this.named = processesIn(text).slice()
  }

  get text(): string {
    const varying = this.varying.split('\n')
    return this.wording.replaceAll('\0', () => varying.shift() ?? '')
  }
}

const HEADING = 'Failure # '
const NEXT_HEADING = /\n(?=Failure # \d+ \(occurred at )/

function decode(bytes: Buffer): string {
  if (!bytes.includes(0) && bytes.includes(NEWLINE)) return decodeText(bytes)
  return readText(bytes, '')
    .lines.map(({ text }) => text)
    .join('\n')
}

function splitBlocks(content: string, file: string, firstLine: number): ErrorBlock[] {
  const blocks: ErrorBlock[] = []
  const texts = content.includes(HEADING, 1) ? content.split(NEXT_HEADING) : [content]
  let line = firstLine
  for (const [index, text] of texts.entries()) {
    const hasHeading = text.startsWith(HEADING)
    if (hasHeading || (texts.length === 1 && text.trim() !== '')) {
      const time = hasHeading ? wallTimeIn(text.slice(0, 64)) : null
      blocks.push(new ErrorBlock(file, line, text, time))
    }
    if (index < texts.length - 1) line += text.split('\n').length
  }
  return blocks
}

/** One block for each failed attempt. */
export async function readErrorFile(file: Place, turn: Turn): Promise<{ blocks: ErrorBlock[]; size: number }> {
  let bytes = await file.read(0, RUN_LIMITS.errorFileSize)
  const size = bytes.length < RUN_LIMITS.errorFileSize ? bytes.length : ((await file.statFile())?.size ?? 0)
  const start = Math.max(0, size - RUN_LIMITS.errorFileSize)
  if (start > 0) bytes = await file.read(start, size)
  if (bytes.includes(0) && looksBinary(bytes)) {
    file.complain('is not text')
    return { blocks: [], size }
  }
  file.complain(start > 0 ? `is longer than ${mebibytes(RUN_LIMITS.errorFileSize)}: only its end was read` : null)
  return { blocks: splitBlocks(decode(bytes), file.path, start > 0 ? await lineAt(file, start, turn) : 1), size }
}
