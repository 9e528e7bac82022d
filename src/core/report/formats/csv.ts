import { REPORT_LIMITS } from '../../limits'
import { flattenConfig } from '../../model/parameters'
import type { Cause, RunDiagnosis, RunInfo, Trial } from '../../model/run'
import { withoutBackticks } from '../../model/strings'
import { shortCitation } from '../evidence-context'
import { requestsLine } from '../job-wording'
import { originText } from '../origin-wording'
import { oneLine } from '../plain-text'
import type { Report } from '../report'
import { causeFinder, ownError, secondsRun } from '../trial-causes'
import { changeOf, clip, placeText } from '../wording'

type Cell = string | number | null | undefined

interface Row {
  run: RunInfo
  trial?: Trial
  cause?: Cause
}

/** What a spreadsheet's cell holds. */
const CELL_LENGTH = 32_000

/** A row for each trial, one for each cause that hit no trial, and one for a run that has neither. */
export function renderCsv({ runs, comparison }: Report): string {
  const rows = runs.flatMap(rowsOf)
  const origins = new Map(runs.flatMap(({ causes }) => causes.map((cause) => [cause, originText(cause)])))
  const error = ({ trial, cause }: Row) => cause && (trial ? ownError(trial, cause) : cause.root)
  const columns = new Map<string, (row: Row) => Cell>([
    ['run', ({ run }) => run.name],
    ['trial_id', ({ trial }) => trial?.id],
    ['trial_name', ({ trial }) => trial?.name],
    ['status', ({ run, trial, cause }) => trial?.status ?? (cause ? 'failed' : run.outcome)],
    ['attempts', ({ trial }) => trial?.attempts.length],
    ['seconds', ({ trial }) => trial && secondsRun(trial)],
    ['node', ({ trial }) => trial?.attempts.at(-1)?.node],
    ['cause', ({ cause }) => (cause ? withoutBackticks(cause.title) : undefined)],
    ['category', ({ cause }) => cause?.category],
    ['confidence', ({ cause }) => cause?.confidence],
    ['error_type', (row) => error(row)?.type],
    ['error_message', (row) => error(row)?.message],
    ['user_line', ({ cause }) => cause?.root.userFrame && placeText(cause.root.userFrame)],
    ['fingerprint', ({ cause }) => cause?.fingerprint],
    ['origin', ({ cause }) => cause && origins.get(cause)],
    ['run_outcome', ({ run }) => run.outcome],
    ['run_outcome_reason', ({ run }) => run.outcomeReason],
    ['run_outcome_evidence', ({ run }) => run.outcomeEvidence.map(shortCitation).join(' ')],
    ['run_outcome_steps', ({ run }) => run.outcomeSteps.join(' ')],
    ['job', ({ run }) => run.job],
    ['job_id', ({ run }) => run.jobId],
    ['entrypoint', ({ run }) => run.entrypoint],
    ['requests', ({ cause }) => cause && requestsLine(cause)],
  ])
  if (comparison) columns.set('baseline', ({ cause }) => cause && changeOf(cause, comparison))
  const keys = new Set(rows.flatMap(({ trial }) => (trial ? [...flattenConfig(trial.config).keys()] : [])))
  for (const key of [...keys].slice(0, REPORT_LIMITS.csvParameters)) {
    columns.set(`config.${key}`, ({ trial }) => trial && flattenConfig(trial.config).get(key))
  }
  const unlisted = keys.size - REPORT_LIMITS.csvParameters
  if (unlisted > 0)
    columns.set(
      'note',
      () => `Config keys past the limit of ${REPORT_LIMITS.csvParameters} have no column: ${unlisted}.`,
    )
  const readers = [...columns.values()]
  const table = [[...columns.keys()], ...rows.map((row) => readers.map((read) => read(row)))]
  return table.map((cells) => `${cells.map(toField).join(',')}\r\n`).join('')
}

function rowsOf(diagnosis: RunDiagnosis): Row[] {
  const causeOf = causeFinder(diagnosis)
  const { run } = diagnosis
  const rows = [
    ...diagnosis.trials.map((trial) => ({ run, trial, cause: causeOf(trial) })),
    ...diagnosis.causes.filter((cause) => cause.trials.length === 0).map((cause) => ({ run, cause })),
  ]
  return rows.length > 0 ? rows : [{ run }]
}

function toField(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '')
  // A spreadsheet runs a cell that starts like a formula, and in some countries starts a cell at a semicolon.
  const text = clip(oneLine(cell), CELL_LENGTH).replace(/(^|;)(?=[\s"]{0,100}[=+@＝＋－＠-])/g, "$1'")
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
