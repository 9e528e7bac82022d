// Finds the next match in one log, in its lines as the viewer shows them.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { FindRequest, FoundMatch, LogLine, TextQuery } from '../../../core/model/logs'
import { reaches } from '../../../core/observe/line-kind'
import type { LocatedFile } from '../../readers/run-reader'
import type { Log } from '../log'
import { readBatch } from '../pages'
import { matcherOf } from './matcher'
import { grep, patternOptions } from './ripgrep'

const BATCH = 500
/** Rows of a file that are read one by one. Further on, ripgrep says where reading is worth it. */
const NEAR_ROWS = 5000

type FileLine = Pick<LogLine, 'file' | 'line'>

/** The nearest match, going round at the log's end. `file` is null for a log that is held in memory. */
export async function findMatch(
  log: Log,
  file: LocatedFile | null,
  request: FindRequest,
  signal: AbortSignal,
): Promise<FoundMatch | null> {
  const { direction, level, query } = request
  const matcher = await matcherOf(query)
  const isMatch = (line: LogLine): boolean => reaches(line.level, level) && matcher(line.text).length > 0

  async function walk(from: number): Promise<LogLine | null> {
    for (let [next, read] = [from, 0]; next >= 1 && !signal.aborted;) {
      const first = direction === 1 ? next : Math.max(1, next - BATCH + 1)
      const batch = await readBatch(log, first, direction === 1 ? BATCH : next - first + 1, request.readable)
      if (direction === -1) batch.reverse()
      const last = batch.at(-1)
      const found = batch.find(isMatch)
      if (found || !last) return found ?? null
      next = last.row + direction
      if (file && (read += BATCH) >= NEAR_ROWS) {
        const candidate = await nearestRawMatch(file, query, last, direction, signal)
        if (!candidate) return null
        next = direction * Math.max(direction * next, direction * (await log.rowOf(candidate)))
        read = 0
      }
      await nextTurn()
    }
    return null
  }

  const start = (await log.rowOf(request.from)) + (request.includesFrom ? 0 : direction)
  const ahead = await walk(start)
  const found = ahead ?? (await walk(direction === 1 ? 1 : await log.rowOf('end')))
  return found && { row: found.row, file: found.file, line: found.line, fileId: found.fileId, hasWrapped: !ahead }
}

async function nearestRawMatch(
  file: LocatedFile,
  query: TextQuery,
  from: FileLine,
  direction: 1 | -1,
  cancelled: AbortSignal,
): Promise<FileLine | null> {
  const parts = [...file.olderParts, file.path]
  if (direction === -1) parts.reverse()
  for (const path of parts.slice(Math.max(0, parts.indexOf(from.file)))) {
    const bound = path === from.file ? from.line : direction === 1 ? 0 : Infinity
    const passed = new AbortController()
    let nearest = 0
    await grep([{ ...file, path, olderParts: [] }], {
      options: ['--max-columns=1', ...patternOptions(query)],
      signal: AbortSignal.any([cancelled, passed.signal]),
      onLine({ line }) {
        if ((line - bound) * direction > 0) nearest = line
        if (line > bound) passed.abort()
      },
    })
    if (nearest > 0) return { file: path, line: nearest }
  }
  return null
}
