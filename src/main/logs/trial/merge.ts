import { SECOND, wallTimeIn, zoneOffset, type WallTime } from '../../../core/model/clock'
import { asTerminalShows } from '../../../core/text/terminal'
import { jsonRecord } from '../json-lines'
import { kindOf } from '../../../core/observe/line-kind'
import type { Row } from '../log'
import type { Excerpt } from './gather'

const TIME_REACH = 64
const END_OF_SECOND = SECOND - 1

/** Rows of several files in time order. Those of one file keep their order, and a line with no time stays with its neighbour. */
export function mergeByTime(excerpts: Excerpt[]): Row[] {
  const offset = clockOffset(excerpts)
  const printed = excerpts.map(({ rows }) => rows.map(({ text }) => timeOf(text, offset)))
  const timed = excerpts.flatMap((excerpt, at) => {
    const ofProcess = printed.filter((_, other) => excerpts[other]?.file.pid === excerpt.file.pid)
    const known = ofProcess.flat().filter((time) => time !== null)
    const times = fillTimes(
      excerpt,
      printed[at] ?? [],
      known.sort((a, b) => a - b),
    )
    return excerpt.rows.map((row, index) => ({ row, time: times[index] ?? 0 }))
  })
  return timed.sort((a, b) => a.time - b.time).map(({ row }) => row)
}

/** Output before any time goes at its process's start, and a last traceback with no time at its end. */
function fillTimes({ file, rows }: Excerpt, printed: (WallTime | null)[], ofProcess: WallTime[]): WallTime[] {
  const lastTimed = printed.findLastIndex((time) => time !== null)
  const kinds = rows.map(({ text }, at) => (at > lastTimed ? kindOf(asTerminalShows(text)) : null))
  const followsError = lastTimed >= 0 && kindOf(asTerminalShows(rows[lastTimed]?.text ?? '')) === 'error'
  const failure =
    file.pid === undefined || followsError ? -1 : kinds.findIndex((kind) => kind === 'trace' || kind === 'error')
  const first = printed.find((time) => time !== null)
  let now = (file.pid === undefined ? first : ofProcess[0]) ?? 0
  return printed.map((time, at) => (now = Math.max(now, time ?? (at === failure ? (ofProcess.at(-1) ?? 0) : 0))))
}

function timeOf(text: string, offset: number): WallTime | null {
  const record = jsonRecord(text)
  if (record)
    return (
      printedTime(record) ?? (epochTime(record) === null ? null : (epochTime(record) ?? 0) + offset + END_OF_SECOND)
    )
  const signal = /^\*\*\* SIG\w+ received at time=(\d+)/.exec(text)
  if (signal) return Number(signal[1]) * SECOND + offset
  // error.txt has whole seconds, and is written after all that led to it.
  const time = /^\s/.test(text) ? null : wallTimeIn(text.slice(0, TIME_REACH))
  return time !== null && text.startsWith('Failure #') ? time + END_OF_SECOND : time
}

function printedTime({ asctime, date }: Record<string, unknown>): WallTime | null {
  const time = asctime ?? date
  return typeof time === 'string' ? wallTimeIn(time) : null
}

function epochTime({ timestamp }: Record<string, unknown>): number | null {
  return Number(timestamp) > 0 ? Math.floor(Number(timestamp)) * SECOND : null
}

/** Events tell UTC and all else the run's own zone. A result tells both; else an event is near the raylet's last word. */
function clockOffset(excerpts: Excerpt[]): number {
  const lastLines = excerpts.map(({ rows }) => rows.at(-1)?.text ?? '')
  const records = lastLines.map(jsonRecord).filter((record) => record !== null)
  const both = records
    .map((record) => zoneOffset(printedTime(record), epochTime(record)))
    .find((offset) => offset !== null)
  if (both !== undefined) return both
  const shared = excerpts.filter(({ isShared }) => isShared).flatMap(({ rows }) => rows)
  const lastNativeLine = shared.findLast(({ text }) => text.startsWith('[20'))?.text ?? ''
  return zoneOffset(wallTimeIn(lastNativeLine), records.map(epochTime).find((time) => time !== null) ?? null) ?? 0
}
