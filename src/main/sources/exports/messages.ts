// An export's records as the log that they came from.
import { firstLine } from '../../../core/model/strings'
import type { Line } from '../../../core/model/text'
import { backwardsVotes, disorderOf } from '../../../core/text/order'
import { withMargin } from '../../../core/text/margins'
import { asTerminalShows } from '../../../core/text/terminal'
import type { ExportRecord } from './records'

/** Oldest first. Each line has its record's time in front and, if there are several, its stream. */
export function messagesOf(listed: ExportRecord[]): string {
  const records = inOrder(oldestFirst(listed))
  const hasStreams = new Set(records.map(({ stream }) => stream).filter(Boolean)).size > 1
  const lines = records.flatMap(({ message, time, stream }) =>
    message
      .split(/\r*\n/)
      .map((line) =>
        withMargin(
          line.includes('\r') ? asTerminalShows(line) : line,
          time === null ? null : Number(time / 1_000_000n),
          hasStreams ? stream : '',
        ),
      ),
  )
  return lines.length > 0 ? `${lines.join('\n')}\n` : ''
}

function firstLines(records: ExportRecord[]): Line[] {
  return records.map(({ message }, number) => ({ number, text: asTerminalShows(firstLine(message.slice(0, 1000))) }))
}

function oldestFirst(records: ExportRecord[]): ExportRecord[] {
  const times = records.flatMap(({ time }) => time ?? [])
  const direction = times.reduce((sum, time, at) => sum + Math.sign(Number(time - (times[at - 1] ?? time))), 0)
  if (direction > 0 || (direction === 0 && backwardsVotes(firstLines(records)) <= 0)) return records
  // A traceback is printed within one tick of the clock, and services differ in how they order a tie.
  const ties: ExportRecord[][] = []
  for (const [at, record] of records.entries()) {
    if (record.time !== null && record.time === records[at - 1]?.time) ties.at(-1)?.push(record)
    else ties.push([record])
  }
  const reversed = records.toReversed()
  if (ties.length === records.length) return reversed
  const withTiesKept = ties.reverse().flat()
  return disorderOf(firstLines(withTiesKept)) < disorderOf(firstLines(reversed)) ? withTiesKept : reversed
}

/** A record with no time stays behind the one before it. */
function inOrder(records: ExportRecord[]): ExportRecord[] {
  let latest = records.find(({ time }) => time !== null)?.time ?? 0n
  const timed = records.map((record) => ({ record, time: (latest = record.time ?? latest) }))
  return timed.sort((a, b) => Number(a.time - b.time)).map(({ record }) => record)
}
