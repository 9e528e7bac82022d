// What Ray, launchers, CI systems and people put in front of a program's lines.
import { escapeRegExp } from '../model/strings'
import type { Line } from '../model/text'

/** A line without its prefixes, and what they say of who printed it. */
export interface StrippedLine {
  text: string
  /** Equal for lines of one process; empty for lines with no such prefix. */
  speaker: string
  pid: number | null
  process?: string
  node?: string
  rank?: number
  /** Ray folded this line with like ones from other workers. */
  repeated: boolean
}

const WORKER = /^\s{0,8}`{0,3}\((?:(\S[^\n]{0,200}?) )??pid=(\d{1,10})(?:, (?:ip|host)=([^\s()]{0,60}))?\) ?/
/** The Windows console swallowed the start of the prefix together with its colour code. */
const HEADLESS_WORKER = /^\s{0,8}()pid=(\d{1,10})(?:, ip=([^\s()]{0,60}))?\) ?/
const COMPONENT = /^\s{0,8}\((raylet|autoscaler|scheduler|gcs_server|pid=[a-z_]{1,20})(?:,? [^()]{1,60})?\) ?/
const RANK = /^\s{0,8}\[(?:rank|default)(\d{1,6})\]: ?/
const STAMP =
  /^\s{0,8}(?:\[\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-][\d:]{4,5})?\]|\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-][\d:]{4,5})(?: std(?:out|err) [FP])?)(?:[ \t]|$)/
const PYTEST = /^E(?: {3}|$)/
const QUOTE = /^ {0,3}[>#](?: |$)/
const QUOTED_ERROR = /^ {0,3}[>#] (?:> )*(?:\(.{0,100}\) )?[\w.]{0,100}(?:Error|Exception|Traceback)/
const REPEATED = / ?\[repeated \d+x across cluster\](?: \(Ray deduplicates.*)?/
/** What only ever stands at the start of a line: a frame, the rule above IPython's traceback, or one of Ray's errors. */
const LINE_START = /File "[^"]{1,500}", line \d|(?<=\s)(?:-{75}$|-{2,4}> \d|ray\.exceptions\.\w{1,60}[:(])/
const MAY_BE_DECORATED = /File "|-{75}$|--> \d|ray\.exceptions\./
/** Text before a frame that belongs to the traceback itself, as when a paste has lost its line breaks. */
const NOT_DECORATION = /Traceback|(?:Error|Exception):|ray::|pid=\d|^[\s`'"]*$/
const MOST_STACKED = 8
const MOST_LEARNT = 12
const LONGEST_DECORATION = 200

export type PrefixReader = (line: string) => StrippedLine

/** Beside the known prefixes, it strips whatever this text keeps putting in front of its frames. */
export function prefixReader(lines: Line[]): PrefixReader {
  const decorations = [STAMP, PYTEST]
  if (lines.some(({ text }) => QUOTED_ERROR.test(text))) decorations.push(QUOTE)
  const tried = new Set<string>()
  for (let index = 0; index < lines.length && decorations.length < MOST_LEARNT; index++) {
    const raw = lines[index]?.text ?? ''
    if (!MAY_BE_DECORATED.test(raw) || raw.startsWith('  File "')) continue
    const { text } = readPrefixes(raw, decorations)
    const candidate = decorationOf(text)
    if (candidate === null || tried.has(candidate)) continue
    const pattern = new RegExp(candidate)
    const neighbours = [lines[index - 1], lines[index + 1]]
    if (neighbours.some((line) => line && pattern.test(readPrefixes(line.text, decorations).text))) {
      tried.add(candidate)
      decorations.push(pattern)
      index--
    }
  }
  return (line) => readPrefixes(line, decorations)
}

/** A pattern for what stands before the frame, or before the worker's prefix, with any numbers in it. */
function decorationOf(text: string): string | null {
  const head = text.slice(0, LONGEST_DECORATION + 520)
  const frameAt = head.search(LINE_START)
  if (frameAt <= 0 || frameAt > LONGEST_DECORATION) return null
  const workerAt = head.slice(0, frameAt).search(/\((?:\S+ )?pid=\d|\(raylet|\[rank\d/)
  const before = head.slice(0, workerAt > 0 ? workerAt : frameAt).trim()
  if (NOT_DECORATION.test(before)) return null
  const shape = escapeRegExp(before)
    .replace(/\d+/g, '0')
    .replace(/\s+/g, '\\s{1,40}')
    .replace(/(?<!,4)0/g, '\\d{1,20}(?!\\d)')
  return `^\\s{0,40}${shape}${/\w$/.test(before) ? '(?:\\s|$)' : ' ?'}`
}

function readPrefixes(line: string, decorations: RegExp[]): StrippedLine {
  const stripped: StrippedLine = { text: line, speaker: '', pid: null, repeated: false }
  for (let count = 0; count < MOST_STACKED && stripOne(stripped, decorations); count++);
  if (stripped.text.includes('x across cluster]')) {
    stripped.text = stripped.text.replace(REPEATED, '')
    stripped.repeated = true
  }
  stripped.text = stripped.text.trimEnd()
  return stripped
}

function stripOne(stripped: StrippedLine, decorations: RegExp[]): boolean {
  const { text } = stripped
  let match = WORKER.exec(text) ?? HEADLESS_WORKER.exec(text)
  if (match) {
    stripped.pid = Number(match[2])
    stripped.speaker = `${match[2]}@${match[3] ?? ''}`
    if (match[1]) stripped.process = match[1]
    if (match[3]) stripped.node = match[3]
  } else if ((match = COMPONENT.exec(text))) {
    stripped.process = match[1]?.replace('pid=', '')
    stripped.speaker = match[0].trim()
  } else if ((match = RANK.exec(text))) {
    stripped.rank = Number(match[1])
    stripped.speaker ||= `rank ${match[1]}`
  } else {
    for (const decoration of decorations) if ((match = decoration.exec(text))) break
  }
  if (match) stripped.text = text.slice(match[0].length)
  return match !== null
}
