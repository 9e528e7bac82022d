// The parts of a text report that one run and several share.
import { plural } from '../../model/counts'
import type { Comparison } from '../../model/export'
import type { Cause, RunDiagnosis } from '../../model/run'
import { runTitle } from '../../model/run-title'
import { errorText, withoutBackticks } from '../../model/strings'
import { jobLine } from '../job-wording'
import { noCauseText } from '../outcome-wording'
import { oneLine } from '../plain-text'
import { RETRIED } from '../runs-outline'
import { changeRemarks, clip, firstTextLine, listSome, runFacts, trialsText } from '../wording'
import { indent, paragraphs, wrap, type Terminal } from './terminal'
import { causeLines } from './text-cause'
import { outcomeLines } from './text-outcome'

const TRIALS_SHOWN = 6

/** Its name, job, counts, outcome and alerts. */
export function runHeadLines(terminal: Terminal, diagnosis: RunDiagnosis): string[] {
  const { bold, dim, yellow } = terminal.colours
  const { run, trials, causes, alerts } = diagnosis
  const counts = [trialsText(trials), causes.length > 0 && plural(causes.length, 'cause')].filter(Boolean).join(' · ')
  const facts = dim(oneLine(runFacts(run).join(' · ')))
  return paragraphs([
    [bold(oneLine(runTitle(run))), oneLine(jobLine(run) ?? ''), facts, counts].filter(Boolean),
    causes.length === 0 ? [bold(noCauseText(diagnosis))] : [],
    outcomeLines(terminal, run),
    alerts.flatMap((alert) => wrap(terminal, alert.text, '! ').map(yellow)),
  ])
}

export function ruleLine({ colours, width }: Terminal): string {
  return colours.dim('─'.repeat(width))
}

export function numberedCause(
  terminal: Terminal,
  cause: Cause,
  index: number,
  comparison: Comparison | null,
  runs: string[] = [],
): string[] {
  return [ruleLine(terminal), ...causeLines(terminal, cause, `${index + 1}.`, changeRemarks(cause, comparison), runs)]
}

export function overviewLines({ colours, width }: Terminal, entries: { size: string; title: string }[]): string[] {
  const sizeWidth = entries.reduce((widest, { size }) => Math.max(widest, size.length), 0)
  return entries.map(({ size, title }, index) => {
    const number = `${String(index + 1).padStart(String(entries.length).length + 2)}. `
    const text = clip(withoutBackticks(oneLine(title)), width - number.length - sizeWidth - 2)
    return `${number}${colours.red(size.padEnd(sizeWidth))}  ${text}`
  })
}

/** `whereOf` says where each was seen; without it, its trials do. */
export function recoveredLines(
  terminal: Terminal,
  recovered: Cause[],
  whereOf = (cause: Cause): string => listSome(cause.trials, TRIALS_SHOWN),
): string[] {
  if (recovered.length === 0) return []
  const { bold, dim } = terminal.colours
  const lines = recovered.flatMap((cause) => [
    ...wrap(terminal, cause.title, '  - '),
    ...indent(
      [clip(oneLine(firstTextLine(errorText(cause.root))), terminal.width - 4), dim(oneLine(whereOf(cause)))],
      '    ',
    ),
  ])
  return [bold(RETRIED), ...lines]
}
