import { plural } from '../../model/counts'
import type { Comparison } from '../../model/export'
import type { RunDiagnosis } from '../../model/run'
import { oneLine } from '../plain-text'
import type { Report } from '../report'
import { allWarnings, CHANGE_NAMES, changeCounts, changeTitle, NOTHING_TO_COMPARE, scopeText } from '../wording'
import { indent, paragraphs, wrap, type Terminal } from './terminal'
import { noticedLines } from './text-noticed'
import { numberedCause, overviewLines, recoveredLines, runHeadLines } from './text-run'
import { runsLines } from './text-runs'

const SHOWN = { causesInFull: 10, warnings: 20 }

export function renderText(report: Report, terminal: Terminal): string {
  const scope = scopeText(report)
  const [first, second] = report.runs
  const lines = paragraphs([
    second ? runsLines(terminal, report) : first ? runLines(terminal, first, report) : ['No Ray run was found.'],
    report.comparison ? comparisonLines(terminal, report.comparison) : [],
    warningLines(terminal, allWarnings(report)),
    scope ? [terminal.colours.dim(scope)] : [],
  ])
  return `${lines.join('\n')}\n`
}

function runLines(terminal: Terminal, diagnosis: RunDiagnosis, { comparison, scope }: Report): string[] {
  const { causes, recovered, noticed } = diagnosis
  const inFull = causes.slice(0, SHOWN.causesInFull)
  const entries = causes.map(({ title, trials }) => ({
    size: trials.length > 0 ? plural(trials.length, 'trial') : 'the run',
    title,
  }))
  return paragraphs([
    runHeadLines(terminal, diagnosis),
    causes.length > 1 ? overviewLines(terminal, entries) : [],
    ...inFull.map((cause, index) => numberedCause(terminal, cause, index, comparison)),
    causes.length > inFull.length
      ? [terminal.colours.dim(`The first ${inFull.length} causes are shown in full. --format json has them all.`)]
      : [],
    recoveredLines(terminal, recovered),
    noticedLines(terminal, noticed, scope),
  ])
}

function comparisonLines({ colours }: Terminal, { baseline, causes }: Comparison): string[] {
  const paint = { new: colours.red, 'still-there': colours.yellow, unknown: colours.yellow, gone: colours.green }
  const lines = causes.map((cause) =>
    `${paint[cause.status](CHANGE_NAMES[cause.status].padEnd(12))} ${oneLine(changeTitle(cause))}  ${colours.dim(changeCounts(cause))}`.trimEnd(),
  )
  return [
    colours.bold(`Compared with ${oneLine(baseline)}`),
    ...indent(lines.length > 0 ? lines : [NOTHING_TO_COMPARE]),
  ]
}

function warningLines(terminal: Terminal, warnings: string[]): string[] {
  if (warnings.length === 0) return []
  const rest = warnings.length - SHOWN.warnings
  return [
    terminal.colours.yellow(terminal.colours.bold('Warnings')),
    ...warnings.slice(0, SHOWN.warnings).flatMap((warning) => wrap(terminal, warning, '  - ')),
    ...(rest > 0 ? [`  … and ${plural(rest, 'more warning')}`] : []),
  ]
}
