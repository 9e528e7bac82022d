import { formatCount } from '../../model/counts'
import type { ReportScope } from '../../model/export'
import type { Noticed } from '../../model/run'
import { NOTICED, noticedInFull, outlineNoticed } from '../noticed-outline'
import { oneLine } from '../plain-text'
import { breakAtSpaces, indent, paragraphs, wrap, type Terminal } from './terminal'
import { causeLines, originLines, suspectLines } from './text-cause'

const MOST_ENTRIES = 10
const MARGIN = '    '

/** `runsOf` says in which of several runs each was seen. */
export function noticedLines(
  terminal: Terminal,
  noticed: Noticed[],
  scope: ReportScope,
  runsOf?: (noticed: Noticed) => string,
): string[] {
  if (noticed.length === 0) return []
  const { bold, dim } = terminal.colours
  const entries = noticed.slice(0, MOST_ENTRIES).map((each) => {
    const runs = runsOf ? breakAtSpaces(oneLine(runsOf(each)), terminal.width - MARGIN.length).map(dim) : []
    // Whoever took stacks wants to see them, also where they show no hang.
    return scope.kind === 'cause' || each.stall?.samples
      ? causeLines(terminal, noticedInFull(each), '-', [], runs)
      : [...entryLines(terminal, each), ...indent(runs, MARGIN)]
  })
  const rest = noticed.length - entries.length
  const more = rest > 0 ? [dim(`  … and ${formatCount(rest)} more. --format json has them all.`)] : []
  return [bold(NOTICED), ...paragraphs([...entries, more])]
}

function entryLines(terminal: Terminal, noticed: Noticed): string[] {
  const { cyan, dim, yellow } = terminal.colours
  const inner = { ...terminal, width: terminal.width - MARGIN.length }
  const { summary, message, place, code, origin, trials, suspects, evidence } = outlineNoticed(noticed)
  const quoted = [
    ...breakAtSpaces(oneLine(message), inner.width - 2),
    place && `at ${cyan(oneLine(place))}`,
    code && `   ${oneLine(code)}`,
  ]
  const details = [
    ...quoted.flatMap((line) => (line ? `${yellow('│')} ${line}` : [])),
    ...suspectLines(inner, suspects),
    ...originLines(inner, origin).map(dim),
    ...(trials ? breakAtSpaces(`Trials: ${oneLine(trials)}`, inner.width).map(dim) : []),
    ...(evidence ? [dim(`See ${oneLine(evidence.file)}:${evidence.line}`)] : []),
  ]
  return [...wrap(terminal, summary, '  - '), ...indent(details, MARGIN)]
}
