import type { LogLevel } from '../model/logs'
import { signalRuleOf } from '../rules/signals'
import { marginOf } from '../text/margins'
import { isCrashHeadline } from '../traceback/crash-reader'
import { raisedBy, readClosingLine, readExceptionLine } from '../traceback/exception-line'

const RANKS: Record<LogLevel, number> = { debug: 0, info: 1, warning: 2, error: 3 }
const HEAD = 400
const LETTERS: Record<string, LogLevel> = { D: 'debug', I: 'info', W: 'warning', E: 'error', F: 'error' }

const SPEAKER = /^(?:\([^()]{0,200}(?:pid=|raylet|autoscaler)[^()]{0,80}\) ?|\[rank\d+\]: ?)+/
const NATIVE = /^(?:\[\d{4}-\d\d-\d\d [\d:]{8},\d{3} ([DIWEFC]) |([DIWEF])\d{4} \d\d:)/
const JSON_LEVEL = /"(?:levelname|severity|level)": ?"([diwefc])/i
const NAMED = /^(?:.{0,80}?[\s[:|-])??(DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL|FATAL)(?=$|[\s\]:|])/
const FAILURE =
  /^(?:[\s|]*(?:\w+\.)*(?:\w*(?:Error|Exception|ExceptionGroup)|KeyboardInterrupt|SystemExit)(?:\([\w.]+\))?(?::|$)|Fatal Python error|Segmentation fault|The (?:actor|worker) died|\*\*\* SIG)/
const TRACE =
  /^[\s|+]*(?:(?:Exception Group )?Traceback \(|File ".*", line \d|ray::\S+ \(|During handling of the above|The above exception was|Failure # \d|(?:Stack|Current thread|Thread) .{0,120}recent call first\))/
/** A crash stack's frames lack the comma before `in`, and no exception follows them. */
const FRAME = /^File ".*", line \d+(?:,|$)/
/** An exception group draws a bar in front of its members. */
const INDENT = /^[\s|]*/
const PYTHON_WARNING = /^(?:\S+:\d+: )?\w*Warning: /
const TABLE_ROW = /^[|│]/

/** `trace` is a part of a traceback: as severe as its error, but no error of its own. */
export type LineKind = LogLevel | 'trace'

/** What a cleaned line says of itself. */
export function kindOf(line: string): LineKind | null {
  const text = bare(line)
  const native = NATIVE.exec(text)
  if (native) return levelNamed(native[1] ?? native[2])
  if (text.startsWith('{')) return levelNamed(JSON_LEVEL.exec(line)?.[1])
  if (TRACE.test(text)) return 'trace'
  if (FAILURE.test(text) || isCrashHeadline(text)) return 'error'
  if (PYTHON_WARNING.test(text)) return 'warning'
  if (TABLE_ROW.test(text)) return null
  const signal = signalRuleOf(line, [])?.signal
  return signal?.endsRun ? 'error' : (levelNamed(NAMED.exec(text)?.[1]) ?? (signal ? 'warning' : null))
}

function bare(line: string): string {
  const start = marginOf(line).length
  return line.slice(start, start + HEAD).replace(SPEAKER, '')
}

function levelNamed(name: string | undefined): LogLevel | null {
  return name ? (LETTERS[name.charAt(0).toUpperCase()] ?? 'error') : null
}

/** What a line is, given the lines before it. */
export interface LineReading {
  kind: LineKind | null
  level: LogLevel | null
  /** Among the frames of a traceback: how far those are indented. */
  frameIndent: number | null
  /** The class that the last of those frames raises. */
  raised?: string
}

export const NO_LINE: LineReading = { kind: null, level: null, frameIndent: null }

/** How many lines before one are enough to read it. */
export const LOOK_BEHIND = 10

/**
 * An indented line continues the one before it, and takes its level. The line that ends a traceback's frames is its
 * exception, whatever the class is called.
 */
export function readLine(line: string, before: LineReading): LineReading {
  const text = bare(line)
  const indent = INDENT.exec(text)?.[0].length ?? 0
  const rest = text.slice(indent)
  const { frameIndent } = before
  const isUnderFrame = frameIndent !== null && indent >= frameIndent && indent > 0
  const kind =
    frameIndent !== null && !isUnderFrame && isException(rest.trimEnd(), before.raised) ? 'error' : kindOf(line)
  return {
    kind,
    level: kind === 'trace' ? 'error' : (kind ?? (/^\s/.test(text) ? before.level : null)),
    frameIndent: FRAME.test(rest) ? indent : isUnderFrame ? frameIndent : null,
    raised: isUnderFrame && !FRAME.test(rest) ? (raisedBy(rest) ?? before.raised) : undefined,
  }
}

function isException(text: string, raised: string | undefined): boolean {
  const read = readExceptionLine(text)
  return (
    (read !== null && (read.certainty !== 'possible' || read.message !== '')) || readClosingLine(text, raised) !== null
  )
}

/** Plain output counts as information. */
export function reaches(level: LogLevel | null, least: LogLevel | null): boolean {
  return least === null || RANKS[level ?? 'info'] >= RANKS[least]
}
