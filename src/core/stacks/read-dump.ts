// A file that holds nothing but stacks or a record of collectives, told by its content.
import type { CodePaths } from '../model/facts'
import type { Seen } from '../model/observation'
import { rankIn } from '../model/unit-names'
import type { CollectiveRecord, StackSample } from '../model/waits'
import { decodeText } from '../text/decode'
import { parseJson } from '../text/json'
import { readText } from '../text/read-text'
import { isFlightDump, readFlightDump } from './flight-recorder'
import { isRasReport, readRasReport, withCommas } from './nccl-ras'
import { isPickle, readPickle, UnreadableDump } from './pickle'
import { readRasText } from './ras-text'
import { readSpyJson } from './spy-json'
import { isThreadHeading, readStacks } from './stack-text'

export type Dumped = StackSample | CollectiveRecord
type DumpFormat = 'pickle' | 'json' | 'stacks' | 'ras'

/** The bytes that `formatOf` needs. */
export const DUMP_HEAD = 8192

const FLIGHT_FIELD = /pg_config|pg_status|profiling_name|collective_seq_id/
const JSON_FIELD = /"(?:pg_config|pg_status|collective_seq_id|communicators|owns_gil)"/
const HEADING_LINES = 8

export function formatOf(head: Uint8Array): DumpFormat | null {
  if (isPickle(head)) return FLIGHT_FIELD.test(decodeText(head)) ? 'pickle' : null
  const text = decodeText(head).trimStart()
  if (/^(?:\{|\[\s*\{)/.test(text)) return JSON_FIELD.test(text) ? 'json' : null
  const lines = text.split('\n', HEADING_LINES).map((line) => line.trim())
  if (/^(?:NCCL version|Job summary)/.test(text) && lines.includes('Job summary')) return 'ras'
  return lines.some(isThreadHeading) && !/^Fatal Python error|^Windows fatal|Traceback \(most/m.test(text)
    ? 'stacks'
    : null
}

/** Throws an UnreadableDump that says why a file cannot be read. */
export function readDump(bytes: Uint8Array, seen: Seen, codePaths: CodePaths): Dumped[] {
  const [name = '', folder = ''] = seen.file.split(/[\\/]/).reverse()
  const namedRank = rankIn(name) ?? rankIn(folder)
  const format = isPickle(bytes) ? 'pickle' : formatOf(bytes.subarray(0, DUMP_HEAD))
  const withNamedRank = (samples: StackSample[]): StackSample[] => {
    // `py-spy dump --subprocesses` prints the rank's own process, and then its children.
    const own = samples.filter(({ text }) => !text.lines.some((line) => line.text.startsWith('Parent Process ')))
    const isOneProcess = new Set(own.map(({ process }) => process?.pid)).size === 1
    if (isOneProcess) for (const sample of own) sample.rank = namedRank ?? sample.rank
    return samples
  }
  if (format === null)
    throw new UnreadableDump(bytes.length === 0 ? 'is empty' : 'holds neither stacks nor collectives')
  if (format === 'stacks' || format === 'ras') {
    const { lines } = readText(bytes, seen.file)
    const stripped = (position: number) => ({ text: lines[position]?.text ?? '', speaker: '' })
    const input = { lines, stripped, seenAt: (position: number) => ({ ...seen, position }) }
    return format === 'ras' ? readRasText(input) : withNamedRank(readStacks(input, codePaths).samples)
  }

  const value = format === 'pickle' ? readPickle(bytes) : jsonIn(decodeText(bytes))
  if (Array.isArray(value)) return withNamedRank(readSpyJson(value, seen, codePaths))
  if (isRasReport(value)) return readRasReport(value, seen)
  if (!isFlightDump(value)) throw new UnreadableDump('is no Flight Recorder dump')
  const rank = rankIn(name) ?? /(?<!\d)(\d{1,6})(?:\.[a-z]+)*$/i.exec(name)?.[1] ?? namedRank
  if (rank === null) throw new UnreadableDump('is a Flight Recorder dump whose name does not end in its rank')
  return [readFlightDump(value, Number(rank), seen, codePaths)]
}

function jsonIn(text: string): unknown {
  const value = parseJson(text) ?? parseJson(withCommas(text))
  if (value === undefined || value === null) throw new UnreadableDump('is JSON that is damaged or cut short')
  return value
}
