import { SEARCH_LIMITS } from '../../../core/limits'
import type { FileHits, SearchLine, SearchOutcome, SearchQuery } from '../../../core/model/logs'
import { LOOK_BEHIND, NO_LINE, reaches, readLine, type LineReading } from '../../../core/observe/line-kind'
import { HINT_CHARACTER, SEVERE_HINT } from '../../../core/text/error-hints'
import { asTerminalShows } from '../../../core/text/terminal'
import type { LocatedFile } from '../../readers/run-reader'
import { labelInTrial } from '../file-tree'
import { isOf } from '../run-files'
import { grep, patternOptions, type GrepLine } from './ripgrep'

// ripgrep puts these noncharacters around each match, and they survive the cleaning of a line.
const [OPEN, CLOSE] = ['\ufdd0', '\ufdd1']
const PRINTED_LENGTH = 32_000
const SHOWN_LENGTH = 400
const LEAD = 40
const SEND_EVERY_MS = 40
const MOST_PROBLEMS = 20

/** The state of one file while its lines come in. */
interface Reading {
  hits: number
  lastHit: number
  /** Lines that become context if a hit follows. */
  waiting: SearchLine[]
  last: LineReading
}

/** `rounds` gives the files to search: first those already listed, then any that a new listing adds. */
export async function searchRun(
  rounds: AsyncIterable<LocatedFile[]>,
  query: SearchQuery,
  cancelled: AbortSignal,
  send: (hits: FileHits[]) => void,
): Promise<SearchOutcome> {
  const full = new AbortController()
  const signal = AbortSignal.any([cancelled, full.signal])
  const readings = new Map<string, Reading>()
  const unsent = new Map<string, FileHits>()
  let [hits, files, isLimited] = [0, 0, false]
  let timer: NodeJS.Timeout | undefined

  const flush = (): void => {
    clearTimeout(timer)
    timer = undefined
    if (unsent.size > 0 && !cancelled.aborted) send([...unsent.values()])
    unsent.clear()
  }
  const keep = ({ target: { file, path } }: GrepLine, lines: SearchLine[], moreAt?: number): void => {
    const trialId = query.trialId ?? file.unit ?? (file.trials.length === 1 ? (file.trials[0] ?? null) : null)
    const label = (trialId === null ? file.label : labelInTrial(file)) + path.slice(file.path.length)
    const entry = unsent.get(path) ?? { file: path, label, trialId, lines: [] }
    entry.lines.push(...lines)
    if (moreAt !== undefined) entry.moreAt = moreAt
    unsent.set(path, entry)
    timer ??= setTimeout(flush, hits === 1 ? 0 : SEND_EVERY_MS)
  }
  const onLine = (found: GrepLine): void => {
    const reading = readings.get(found.target.path) ?? { hits: 0, lastHit: -Infinity, waiting: [], last: NO_LINE }
    readings.set(found.target.path, reading)
    if (reading.hits > SEARCH_LIMITS.fileHits) return
    const marked = asTerminalShows(found.text.split('\r').findLast((part) => part.includes(OPEN)) ?? found.text)
    if (query.level) reading.last = readLine(unmarked(marked), reading.last)
    if (!found.isMatch || !reaches(reading.last.level, query.level)) {
      const context = { line: found.line, text: unmarked(marked).slice(0, SHOWN_LENGTH), matches: null }
      if (found.line - reading.lastHit <= query.context) keep(found, [context])
      else reading.waiting = [...reading.waiting, context].slice(-query.context - 1)
    } else if (hits >= SEARCH_LIMITS.hits || ++reading.hits > SEARCH_LIMITS.fileHits) {
      isLimited = true
      if (hits >= SEARCH_LIMITS.hits) full.abort()
      else keep(found, [], found.line)
    } else {
      hits++
      const before = reading.waiting.splice(0).filter(({ line }) => found.line - line <= query.context)
      keep(found, [...before, { line: found.line, ...excerpt(marked) }])
      reading.lastHit = found.line
    }
  }

  const problems: string[] = []
  try {
    for await (const listed of rounds) {
      const wanted = listed.filter((file) => isWanted(file, query))
      files += wanted.length
      problems.push(...(await grep(wanted, { ...ripgrepOptions(query), signal, onLine })).slice(0, MOST_PROBLEMS))
      flush()
      if (signal.aborted) break
    }
  } finally {
    full.abort()
    flush()
  }
  return { state: cancelled.aborted ? 'cancelled' : isLimited ? 'limited' : 'complete', files, problems }
}

function isWanted(file: LocatedFile, { trialId, kinds, path }: SearchQuery): boolean {
  if (path !== null && file.path !== path && !file.olderParts.includes(path)) return false
  return (trialId === null || isOf(file, trialId)) && (kinds.length === 0 || kinds.includes(file.kind))
}

function ripgrepOptions(query: SearchQuery): { options: string[]; perFile?: number; filter?: string[] } {
  // A line's level follows from the lines before it.
  const context = [
    `--after-context=${query.context}`,
    `--before-context=${query.level ? Math.max(LOOK_BEHIND, query.context) : query.context}`,
  ]
  const options = [
    ...context,
    `--max-columns=${PRINTED_LENGTH}`,
    '--max-columns-preview',
    `--replace=${OPEN}\${0}${CLOSE}`,
    ...patternOptions(query),
  ]
  if (query.level === null) return { options, perFile: SEARCH_LIMITS.fileHits + 1 }
  if (reaches('info', query.level)) return { options }
  // The marks around a match may stand between any two characters of a hint.
  const hint = SEVERE_HINT.replace(HINT_CHARACTER, `(?:$1[${OPEN}${CLOSE}]*)$2`)
  // An exception's line may hold no hint, but it begins with the name of a class.
  const exception = String.raw`(?:[(\[].*?[)\]]:? ?)?[\w.${OPEN}${CLOSE}]+(?::|$)`
  return { options, filter: [...context, '--regexp', String.raw`\x00\d+:(?:\s|${exception}|.*(?:${hint}))`] }
}

function unmarked(text: string): string {
  return text.replaceAll(OPEN, '').replaceAll(CLOSE, '')
}

/** The part of a line around its first match. */
function excerpt(marked: string): Omit<SearchLine, 'line'> {
  const first = marked.indexOf(OPEN)
  const from = first > 2 * LEAD ? first - LEAD : 0
  const matches: [number, number][] = []
  let text = from > 0 ? '…' : ''
  for (const [at, part] of marked
    .slice(from, from + SHOWN_LENGTH)
    .split(/[\ufdd0\ufdd1]/)
    .entries()) {
    if (at % 2 === 1 && part !== '') matches.push([text.length, text.length + part.length])
    text += part
  }
  return { text, matches }
}
