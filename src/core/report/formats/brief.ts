// A few kilobytes of plain text, for a chat or a coding agent.
import { REPORT_LIMITS } from '../../limits'
import { plural } from '../../model/counts'
import type { Comparison } from '../../model/export'
import type { Cause, RunDiagnosis } from '../../model/run'
import { runTitle } from '../../model/run-title'
import { jobLine } from '../job-wording'
import { NOTICED } from '../noticed-outline'
import { outcomeText } from '../outcome-wording'
import { oneLine } from '../plain-text'
import type { Report } from '../report'
import { RETRIED } from '../runs-outline'
import {
  allWarnings,
  CHANGE_NAMES,
  changeCounts,
  changeRemarks,
  changeTitle,
  NOTHING_TO_COMPARE,
  runFacts,
  scopeText,
  trialsText,
} from '../wording'
import { type Brevity, briefCause, type BriefStyle, citation, DATA_NOTE, listed, quoted, sentence } from './brief-cause'

const CAUSES_PER_SIZE = 3
const SHORTEST_BASE = 12
const MOST = { runs: 10, causes: 9, changes: 12 }

/** The first at which the brief fits its size is used. */
const LEVELS: Brevity[] = [
  { hasExplanation: true, sentence: 600, path: 400, messageLines: 8, steps: 5, items: 3 },
  { hasExplanation: true, sentence: 400, path: 400, messageLines: 4, steps: 4, items: 2 },
  { hasExplanation: false, sentence: 400, path: 400, messageLines: 3, steps: 4, items: 2 },
  { hasExplanation: false, sentence: 300, path: 300, messageLines: 2, steps: 3, items: 1 },
  { hasExplanation: false, sentence: 200, path: 250, messageLines: 1, steps: 2, items: 1 },
  { hasExplanation: false, sentence: 100, path: 100, messageLines: 1, steps: 1, items: 1 },
  { hasExplanation: false, sentence: 40, path: 40, messageLines: 1, steps: 1, items: 1 },
]

export function renderBrief(report: Report): string {
  // A run that went well gives way to one that did not.
  const byNeed = report.runs.toSorted((a, b) => Number(isClean(a)) - Number(isClean(b))).slice(0, MOST.runs)
  const runs = report.runs.filter((run) => byNeed.includes(run))
  const inFull = new Set(
    runs
      .flatMap((run) => subjectsOf(run, report).map((cause, rank) => ({ cause, rank })))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MOST.causes)
      .map(({ cause }) => cause),
  )
  const size = REPORT_LIMITS.briefSize * Math.max(1, (inFull.size + runs.length - 1) / CAUSES_PER_SIZE)
  let text = ''
  for (const level of LEVELS) {
    text = briefAt(level, report, runs, inFull)
    if (new TextEncoder().encode(text).length <= size) break
  }
  return text
}

function isClean({ run, causes }: RunDiagnosis): boolean {
  return run.outcome === 'succeeded' && causes.length === 0
}

/** A report on one error tells of it in full, even if it ended nothing. */
function subjectsOf({ causes, recovered, noticed }: RunDiagnosis, { scope }: Report): Cause[] {
  return scope.kind === 'cause' ? [...causes, ...recovered, ...noticed] : causes
}

function briefAt(level: Brevity, report: Report, runs: RunDiagnosis[], inFull: Set<Cause>): string {
  const otherRuns = report.runs.length - runs.length
  const scope = scopeText(report)
  const parts = [
    ...runs.flatMap((run) => runParts(run, report, inFull, level)),
    report.runs.length === 0 ? ['No Ray run was found.'] : [],
    otherRuns > 0 ? [`${plural(otherRuns, 'more run')} left out.`] : [],
    report.comparison ? comparisonLines(report.comparison, level) : [],
    counted('Warnings', allWarnings(report), level),
    [...(scope ? [scope] : []), DATA_NOTE],
  ]
  return `${parts.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`
}

function counted(label: string, texts: string[], level: Brevity, most = level.items): string[] {
  const shown = texts.slice(0, most).map((text) => sentence(text, level))
  return listed(label, texts.length > most ? [...shown, `and ${texts.length - most} more`] : shown)
}

function runParts(diagnosis: RunDiagnosis, report: Report, inFull: Set<Cause>, level: Brevity): string[][] {
  const { run, trials, causes, recovered, noticed, alerts } = diagnosis
  const shown = subjectsOf(diagnosis, report).filter((cause) => inFull.has(cause))
  // A cause cites the line that shows a failed outcome.
  const outcomeEvidence = run.outcome === 'failed' && shown.length > 0 ? [] : run.outcomeEvidence.slice(0, 1)
  const base = sharedFolder(
    [...shown.flatMap(({ evidence }) => evidence), ...outcomeEvidence].map(({ file }) => file),
    level,
  )
  const job = jobLine(run)
  const style: BriefStyle = { ...level, base }
  const rest = <Kind extends Cause>(all: Kind[], text: (cause: Kind) => string): string[] =>
    all.filter((cause) => !inFull.has(cause)).map((cause) => `id ${cause.fingerprint}: ${text(cause)}`)
  return [
    [
      `Run: ${sentence([runTitle(run), ...runFacts(run)].join(' · '), level)}`,
      ...(job ? [quoted(job, level)] : []),
      `Outcome: ${sentence(outcomeText(run), level)}`,
      ...outcomeEvidence.flatMap((evidence) => [
        `Evidence: ${citation(evidence, style)}`,
        quoted(evidence.text, level),
      ]),
      ...counted('To find out', run.outcomeSteps, level, level.steps),
      ...(trials.length > 0 ? [trialsText(trials)] : []),
      ...counted(
        'Alerts',
        alerts.map(({ text }) => text),
        level,
      ),
      ...(style.base ? [`Evidence paths are under ${oneLine(style.base)}`] : []),
    ],
    ...shown.map((cause, index) => {
      const label = causes.includes(cause) ? `Cause ${index + 1}` : recovered.includes(cause) ? RETRIED : NOTICED
      return briefCause(cause, label, changeRemarks(cause, report.comparison), style)
    }),
    [
      ...counted('Further causes', rest(causes, titleOf), level),
      ...counted(RETRIED, rest(recovered, titleOf), level),
      ...counted(
        NOTICED,
        rest(noticed, ({ summary }) => summary),
        level,
      ),
    ],
  ]
}

function titleOf({ title }: Cause): string {
  return title
}

/** Empty where naming it would save nothing. */
function sharedFolder(files: string[], { path }: Brevity): string {
  const [first = '', ...others] = files
  let length = others.length > 0 ? Math.min(first.length, path) : 0
  for (const file of others) while (!file.startsWith(first.slice(0, length))) length--
  const start = first.slice(0, length)
  const shared = start.slice(0, Math.max(start.lastIndexOf('/'), start.lastIndexOf('\\')) + 1)
  return shared.length >= SHORTEST_BASE ? shared : ''
}

function comparisonLines({ baseline, causes }: Comparison, level: Brevity): string[] {
  const changes = causes.map((cause) =>
    [`${CHANGE_NAMES[cause.status]}: ${changeTitle(cause)}`, changeCounts(cause)].filter(Boolean).join(', '),
  )
  const label = `Compared with ${sentence(baseline, level)}`
  return counted(label, changes.length > 0 ? changes : [NOTHING_TO_COMPARE], level, MOST.changes)
}
