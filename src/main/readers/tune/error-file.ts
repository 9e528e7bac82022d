import { RUN_LIMITS } from '../../../core/limits'
import { wallTimeIn } from '../../../core/model/clock'
import { mebibytes } from '../../../core/model/counts'
import type { ProcessName } from '../../../core/model/observation'
import { firstProcessIn } from '../../../core/observe/processes'
import { decodeText } from '../../../core/text/decode'
import { looksBinary, readText } from '../../../core/text/read-text'
import { lineAt, NEWLINE } from '../files/bytes'
import type { LogRecord } from '../files/log-record'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'

/** The oldest releases put the date in the name. */
export const ERROR_FILE = /^error(?:_[\d_-]+)?\.txt$/

/** One attempt's block in error.txt. */
export interface ErrorBlock extends LogRecord {
  /** The trial's own process. */
  process: ProcessName | null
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
      blocks.push({ file, line, text, time, process: firstProcessIn(text) })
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
