// A text taken apart into what each program printed: oldest line first, without margins or boxes.
import { groupBy } from '../model/group-by'
import type { Line } from '../model/text'
import { withoutBoxes } from './boxes'
import { type Margin, marginOf, MARGINS } from './margins'
import { backwardsVotes } from './order'

export interface Stream {
  lines: Line[]
  /** Where each line stands among those of all streams, if there may be several. */
  positions?: number[]
  /** The time in each line's margin, as it is written there. */
  times?: (string | undefined)[]
  /** Its launcher's number for it, if there are several. */
  rank?: number
}

interface Labelled extends Line {
  stream: string
  rank?: number
  time?: string
  /** It has no margin, and belongs to the record of the line before. */
  continues?: boolean
}

/** No program starts these with a time or a number of its own. */
const UNMISTAKABLE =
  /^\s*(?:File "[^"]+", line \d|Traceback \(most|\((?:\S+ )?pid=\d|\d{4}-\d\d-\d\d [\d:]{8},\d{3}\s+[A-Z]+ \w+\.py:)/
const MOST_STACKED = 4

export function streamsOf(printed: Line[]): Stream[] {
  let margin = marginIn(printed)
  if (!margin) return [{ lines: withoutBoxes(backwardsVotes(printed) > 0 ? reversed(printed) : printed) }]
  let lines = printed.map(({ number, text }): Labelled => ({ number, text, stream: '' }))
  for (let count = 0; margin && count < MOST_STACKED; count++) {
    lines = without(margin, lines)
    margin = marginIn(lines)
  }
  const ordered = runsBackwards(lines) ? reversed(lines) : lines
  const placed = ordered.map((line, position) => ({ line, position }))
  const streams = [...groupBy(placed, ({ line }) => line.stream).values()]
  const hasRanks = streams.filter(([first]) => first?.line.rank !== undefined).length > 1
  return streams.map((own) => {
    const unboxed = withoutBoxes(own.map(({ line: { number, text }, position }) => ({ number, text, position })))
    return {
      lines: unboxed.map(({ number, text }) => ({ number, text })),
      positions: unboxed.map(({ position }) => position),
      times: unboxed.map(({ position }) => ordered[position]?.time),
      ...(hasRanks && { rank: own[0]?.line.rank }),
    }
  })
}

function marginIn(lines: Line[]): Margin | undefined {
  const candidates = lines.filter(({ text }) => marginOf(text) !== '')
  if (candidates.length === 0) return undefined
  const filled = lines.filter(({ text }) => text !== '').length
  const found = MARGINS.map((margin) => ({
    margin,
    matches: candidates.flatMap(({ text }) => [margin.pattern.exec(text)].filter((match) => match !== null)),
  }))
  const most = Math.max(...found.map(({ matches }) => matches.length))
  // A particular margin must cover nearly as much as a general one, or it is only how some messages start.
  const isWide = (count: number): boolean => count >= 0.8 * most
  const isShown = ({ margin, matches }: (typeof found)[number]): boolean =>
    matches.length > 0 && (!margin.isAmbiguous || isMargin(matches, filled))
  return (found.find((each) => isWide(each.matches.length) && isShown(each)) ?? found.find(isShown))?.margin
}

function isMargin(matches: RegExpExecArray[], lines: number): boolean {
  const streams = groupBy(matches, ({ groups }) => groups?.stream ?? '')
  // Line numbers and the items of a list never repeat.
  const repeated = [...streams.values()].filter((own) => own.length > 1 || own[0]?.groups?.rank === undefined).flat()
  return (
    repeated.length >= 0.9 * lines || repeated.some((match) => UNMISTAKABLE.test(match.input.slice(match[0].length)))
  )
}

function without({ pattern, end }: Margin, lines: Labelled[]): Labelled[] {
  const kept: Labelled[] = []
  const isTimed = pattern.source.includes('<time>')
  let isPartial = false
  for (const line of lines) {
    const match = pattern.exec(line.text)
    const before = kept.at(-1)
    const { time = line.time, stream = '', rank, partial } = match?.groups ?? {}
    const rest = match ? line.text.slice(match[0].length) : line.text
    const text = end ? rest.replace(end, '').trimEnd() : rest
    if (before && isPartial) before.text += text
    else if (match)
      kept.push({ ...line, text, time, stream: line.stream + stream, rank: rank ? Number(rank) : line.rank })
    else if (before && (isTimed || line.continues || line.number === before.number))
      kept.push({ ...before, number: line.number, text, continues: true })
    else kept.push(line)
    isPartial = partial !== undefined
  }
  return kept
}

function runsBackwards(lines: Labelled[]): boolean {
  const times = lines.flatMap(({ time }) => time ?? [])
  const steps = times.reduce(
    (sum, time, at) => sum + Number(time < (times[at - 1] ?? time)) - Number(time > (times[at - 1] ?? time)),
    0,
  )
  if (steps !== 0) return steps > 0
  return [...groupBy(lines, ({ stream }) => stream).values()].reduce((sum, own) => sum + backwardsVotes(own), 0) > 0
}

/** The lines of one record keep their order. */
function reversed<Piece extends Line & Pick<Labelled, 'continues'>>(lines: Piece[]): Piece[] {
  const records: Piece[][] = []
  for (const [at, line] of lines.entries()) {
    if (line.continues || line.number === lines[at - 1]?.number) records.at(-1)?.push(line)
    else records.push([line])
  }
  return records.reverse().flat()
}
