import { TEXT_LIMITS } from '../../../core/limits'
import type { WallTime } from '../../../core/model/clock'
import type { CodePaths } from '../../../core/model/facts'
import type { Failure, Seen, SourceKind } from '../../../core/model/observation'
import { firstLine } from '../../../core/model/strings'
import type { Evidence, LogText } from '../../../core/model/text'
import { chainIn, type FailureFields, failureOf, inProcess, parsedChain } from '../../../core/observe/failure'
import { textFromString } from '../../../core/text/read-text'
import { eventNode } from '../../../core/traceback/event-node'
import { findRoot } from '../../../core/traceback/root'

/** One entry of a file as it stands there, not yet cleaned or parsed. */
export interface LogRecord {
  file: string
  line: number
  text: string
  /** The text is one JSON string, so all its lines stand on `line`. */
  isQuoted?: boolean
  time: WallTime | null
}

const LOG_PREFIX = /^(?:\[20[^\]]*\] (?:\(\w+\) )?\S+:\d+: |20\S+ \S+\s+[A-Z]+ \S+:\d+ -- )|:event_summary:/g

export function textOf({ file, line, text, isQuoted }: LogRecord): LogText {
  const { lines } = textFromString(text, file, line)
  return { file, lines: isQuoted ? lines.map((each) => ({ ...each, number: line })) : lines }
}

/** Its text less its time and source. */
export function messageOf({ text }: LogRecord): string {
  return text.replace(LOG_PREFIX, '').trim()
}

export function citationOf({ file, line, text }: LogRecord): Evidence {
  return { file, line, text: firstLine(text).trim().slice(0, TEXT_LIMITS.citationLength) }
}

export function seenIn({ file, line, time }: LogRecord, source: SourceKind = 'ray-log'): Seen {
  return { source, file, position: line, time, process: null }
}

/** A failure that is a record in one of Ray's logs and no exception. */
export function eventOfRecord(record: LogRecord, fields: FailureFields): Failure {
  const text = textOf(record)
  const chain = inProcess([{ ...eventNode(text), message: messageOf(record) }], fields.process ?? null)
  return failureOf({ chain, text, ...findRoot(chain) }, { time: record.time, ...fields })
}

/** A failure whose record holds its traceback. */
export function errorOfRecord(record: LogRecord, fields: FailureFields, codePaths: CodePaths): Failure {
  const text = textOf(record)
  const chain = inProcess(chainIn(text), fields.process ?? null)
  return failureOf(parsedChain(chain, text, codePaths), { time: record.time, ...fields })
}
