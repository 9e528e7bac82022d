import { setImmediate as nextTurn } from 'node:timers/promises'
import { VIEWER_LIMITS } from '../../core/limits'
import type { CodePaths } from '../../core/model/facts'
import type { LogLine, LogPage, PageRequest, StackPart } from '../../core/model/logs'
import { LOOK_BEHIND, NO_LINE, reaches, readLine } from '../../core/observe/line-kind'
import { marginOf } from '../../core/text/margins'
import { prefixReader } from '../../core/text/prefixes'
import { asTerminalShows } from '../../core/text/terminal'
import { readFrame } from '../../core/traceback/frame-line'
import { ownerOf } from '../../core/traceback/frame-owner'
import { ansiStyles } from './ansi'
import { readableRecord } from './json-lines'
import type { Log, Row } from './log'
import { matcherOf } from './search/matcher'

/** In a trial's log the margin names the process, and the day is known. The time and the level stay. */
const NATIVE_HEAD = /^\[\d{4}-\d\d-\d\d ([\d:,]{12} [DIWEF]) \d+ \d+\] (?:\(\w+\) )?[\w.]+:\d+: /
const BATCH = 200
/** An exception group draws a bar in front of its members' frames. */
const MARGIN = /^[\s|]+/

const withoutPrefixes = prefixReader([])

export async function readPage(log: Log, request: PageRequest, codePaths: CodePaths): Promise<LogPage> {
  const page = (await readUncountedEnd(log, request)) ?? (await readAround(log, request))
  // A bad expression is reported when a match is asked for, and marks nothing here.
  const matcher = request.find && (await matcherOf(request.find).catch(() => null))
  for (const line of page.lines) {
    const matches = matcher?.(line.text)
    if (matches?.length) line.matches = matches
    const parts = line.text.split('\n').map((text) => stackPartOf(text, codePaths))
    if (parts.some(Boolean)) line.stackParts = parts
  }
  return page
}

async function readAround(log: Log, request: PageRequest): Promise<LogPage> {
  const anchor = await log.rowOf(request.at)
  const { generation } = log
  const before = await collect(log, request, anchor - 1, -1)
  const after = await collect(log, request, anchor, 1)
  const lines = [...before.lines.reverse(), ...after.lines]
  return { generation, anchor, lines, atStart: before.isAll, atEnd: after.isAll }
}

/** The page is of no generation, so the window asks again, and gets the numbers once they are known. */
async function readUncountedEnd(log: Log, request: PageRequest): Promise<LogPage | null> {
  const { at, before, level, readable, takesUncounted } = request
  const rows = at === 'end' && level === null && takesUncounted && (await log.uncountedEnd?.(before + 1 + LOOK_BEHIND))
  if (!rows) return null
  const lines = linesOf(rows, readable).slice(-before - 1)
  return { generation: '', anchor: rows.at(-1)?.row ?? 1, lines, atStart: false, atEnd: true }
}

function stackPartOf(printed: string, codePaths: CodePaths): StackPart | null {
  const { text } = withoutPrefixes(printed.slice(marginOf(printed).length))
  const frame = readFrame(text.replace(MARGIN, ''))
  if (frame) return ownerOf(frame.file, codePaths)
  if (text.includes('(most recent call first)')) return 'innermost-first'
  return /^\s/.test(text) ? 'indented' : null
}

/** Walks away from `from`. A filter for warnings or errors skips the stretches that have none. */
async function collect(
  log: Log,
  request: PageRequest,
  from: number,
  direction: 1 | -1,
): Promise<{ lines: LogLine[]; isAll: boolean }> {
  const wanted = direction === 1 ? request.after : request.before
  const maySkip = !reaches('info', request.level)
  const lines: LogLine[] = []
  let length = 0
  for (let next = from; next >= 1;) {
    const first = direction === 1 ? next : Math.max(1, next - BATCH + 1)
    const count = direction === 1 ? BATCH : next - first + 1
    const batch = await readBatch(log, first, count, request.readable)
    if (direction === -1) batch.reverse()
    for (const line of batch.filter(({ level }) => reaches(level, request.level))) {
      if (lines.length >= wanted || length > VIEWER_LIMITS.pageLength) return { lines, isAll: false }
      lines.push(line)
      length += line.text.length
    }
    if (batch.length < count) break
    next += count * direction
    if (maySkip && !reaches(batch.at(-1)?.level ?? null, request.level)) {
      const mark = await log.findMark('severe', next - direction, direction)
      if (mark === null) break
      next = direction === 1 ? mark : Math.min(next, mark + BATCH / 2)
    }
    await nextTurn()
  }
  return { lines, isAll: true }
}

/** Rows as the viewer shows them. */
export async function readBatch(log: Log, first: number, count: number, readable: boolean): Promise<LogLine[]> {
  const start = Math.max(1, first - LOOK_BEHIND)
  return linesOf(await log.rows(start, count + first - start), readable).slice(first - start)
}

function linesOf(rows: Row[], readable: boolean): LogLine[] {
  let reading = NO_LINE
  return rows.map((row) => {
    const clean = asTerminalShows(row.text)
    reading = readLine(clean, reading)
    return present(row, clean, reading.level, readable)
  })
}

function present(
  { text: raw, size, ...place }: Row,
  clean: string,
  level: LogLine['level'],
  readable: boolean,
): LogLine {
  const brief = readable && place.origin !== undefined ? clean.replace(NATIVE_HEAD, '$1 ') : clean
  const record = readable ? readableRecord(clean) : null
  const whole = record === null ? brief : record.split(/\r?\n/).map(asTerminalShows).join('\n')
  const line: LogLine = { ...place, text: whole.slice(0, VIEWER_LIMITS.lineLength), level }
  if (whole.length > line.text.length) line.fullSize = size
  if (raw.includes('\x1b[')) line.styles = ansiStyles(raw.slice(raw.lastIndexOf('\r') + 1), line.text)
  return line
}
