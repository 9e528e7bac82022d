// A text report on several runs: each bug once, then each run's outcome.
import type { CauseGroup } from '../../model/cause-groups'
import { plural } from '../../model/counts'
import type { RunDiagnosis } from '../../model/run'
import { oneLine } from '../plain-text'
import type { Report } from '../report'
import { causeReferences, examplesOf, occurrencesOf, outlineRuns, RUNS, type RunsOutline } from '../runs-outline'
import { breakAtSpaces, indent, paragraphs, wrap, type Terminal } from './terminal'
import { noticedLines } from './text-noticed'
import { numberedCause, overviewLines, recoveredLines, ruleLine, runHeadLines } from './text-run'

const CAUSES_IN_FULL = 20

export function runsLines(terminal: Terminal, { runs, comparison, scope }: Report): string[] {
  const { bold, dim } = terminal.colours
  const outline = outlineRuns(runs)
  const { causes, earlyEnds } = outline
  const entries = causes.map(({ occurrences }) => ({
    size: plural(occurrences.length, 'run'),
    title: occurrences[0].cause.title,
  }))
  const [recovered, noticed] = [examplesOf(outline.recovered), examplesOf(outline.noticed)]
  return paragraphs([
    [bold(outline.heading)],
    overviewLines(terminal, entries),
    earlyEnds ? wrap(terminal, earlyEnds) : [],
    ...causes
      .slice(0, CAUSES_IN_FULL)
      .map((group, index) =>
        numberedCause(terminal, group.occurrences[0].cause, index, comparison, groupLines(terminal, group)),
      ),
    causes.length > CAUSES_IN_FULL
      ? [dim(`The first ${CAUSES_IN_FULL} causes are shown in full. --format json has them all.`)]
      : [],
    recoveredLines(terminal, recovered.causes, recovered.whereOf),
    noticedLines(terminal, noticed.causes, scope, noticed.whereOf),
    outline.runs.length > 0 ? [ruleLine(terminal), bold(RUNS)] : [],
    ...outline.runs.map((run) => runLines(terminal, run, outline)),
  ])
}

function groupLines({ colours, width }: Terminal, group: CauseGroup): string[] {
  const { heading, rows, more } = occurrencesOf(group)
  const broken = (text: string | null, margin: string): string[] =>
    text ? indent(breakAtSpaces(oneLine(text), width - margin.length - 3), margin) : []
  return [
    ...broken(heading, ''),
    ...rows.flatMap(({ name, facts, error, requests }) => [
      `  ${oneLine(name)}  ${colours.dim(oneLine(facts))}`,
      ...broken(error, '    ').map(colours.red),
      ...broken(requests, '    '),
    ]),
    ...broken(more, '  '),
  ]
}

function runLines(terminal: Terminal, diagnosis: RunDiagnosis, outline: RunsOutline): string[] {
  const [name = '', ...facts] = runHeadLines(terminal, diagnosis).filter(Boolean)
  const causes = causeReferences(diagnosis, outline).map(({ label, error }) =>
    oneLine(error ? `${label}: ${error}` : label),
  )
  return [name, ...indent([...facts, ...causes])]
}
