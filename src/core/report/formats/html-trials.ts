import { REPORT_LIMITS } from '../../limits'
import { formatCount, plural } from '../../model/counts'
import { varyingParameters } from '../../model/parameters'
import type { Cause, RunDiagnosis, Trial, TrialStatus } from '../../model/run'
import type { Trimmer } from '../detail'
import { causeFinder } from '../trial-causes'
import { clip, statusCounts } from '../wording'
import { markup, type Content, type Markup } from './markup'

const COLOURS = 8
const SHOWN = { parameters: 6, cell: 40, labelledTiles: 200, openRows: 40 }
const STATUS_MARKS: Record<TrialStatus, string> = {
  failed: '×',
  recovered: '↻',
  unfinished: '–',
  running: '…',
  pending: '·',
  finished: '✓',
}

/** A cause's number on its colour. */
export function causeBadge(index: number): Markup {
  return markup`<span class="tile c${index % COLOURS}">${index + 1}</span>`
}

export function statusBadge(status: TrialStatus): Markup {
  return markup`<span class="tile ${status}">${STATUS_MARKS[status]}</span>`
}

/** Each cause's place in a report on several runs. Without it, causes are numbered within their run. */
type Indexes = Map<Cause, number>

function causeIndexer(diagnosis: RunDiagnosis, given?: Indexes): (trial: Trial) => number | undefined {
  const causeOf = causeFinder(diagnosis)
  const indexes = given ?? new Map(diagnosis.causes.map((cause, index) => [cause, index]))
  return (trial) => {
    const cause = causeOf(trial)
    return cause && indexes.get(cause)
  }
}

export function trialStrip(diagnosis: RunDiagnosis, trimmer: Trimmer, indexes?: Indexes): Content {
  const { trials } = diagnosis
  if (trials.length === 0) return null
  const indexOf = causeIndexer(diagnosis, indexes)
  const dense = trials.length > SHOWN.labelledTiles
  const tiles = trimmer.first(trials, trimmer.detail.trials, 'some of the trials').map((trial) => {
    const index = indexOf(trial)
    const [look, mark, outcome] =
      index === undefined
        ? [trial.status, STATUS_MARKS[trial.status], trial.status]
        : [`c${index % COLOURS}`, index + 1, `cause ${index + 1}`]
    return markup`<span class="tile ${look}" title="${clip(trial.id, SHOWN.cell)}: ${outcome}">${!dense && mark}</span>`
  })
  const counts = statusCounts(trials)
  const label = counts.map(({ status, count }) => `${formatCount(count)} ${status}`).join(', ')
  const legend = counts.map(
    ({ status, count }) =>
      markup`<span>${status !== 'failed' && statusBadge(status)}<b>${formatCount(count)}</b> ${status}</span>`,
  )
  return markup`<div class="strip${dense && ' dense'}" role="img" aria-label="Trials: ${label}">${tiles}</div>
<p class="legend"><span>${plural(trials.length, 'trial')}:</span>${legend}</p>`
}

export function trialTable(diagnosis: RunDiagnosis, trimmer: Trimmer, indexes?: Indexes): Content {
  if (diagnosis.trials.length < 2) return null
  const indexOf = causeIndexer(diagnosis, indexes)
  const byCause = diagnosis.trials.toSorted(
    (a, b) => (indexOf(a) ?? Number.MAX_SAFE_INTEGER) - (indexOf(b) ?? Number.MAX_SAFE_INTEGER),
  )
  const trials = trimmer.first(byCause, trimmer.detail.trials, 'some of the trials')
  const suspected = new Set(diagnosis.causes.flatMap((cause) => cause.suspects.map((suspect) => suspect.parameter)))
  const varying = varyingParameters(trials, REPORT_LIMITS.suspectParameters).sort(
    (a, b) => Number(suspected.has(b.name)) - Number(suspected.has(a.name)),
  )
  const parameters = trimmer.first(varying, SHOWN.parameters, 'further parameters in the table of trials')
  const rows = trials.map((trial, row) => {
    const index = indexOf(trial)
    const outcome =
      index === undefined
        ? markup`${statusBadge(trial.status)} ${trial.status}`
        : markup`${causeBadge(index)} ${trial.status}`
    const cells = parameters.map(({ values }) => markup`<td>${cellText(values[row])}</td>`)
    return markup`<tr><td>${clip(trial.name, SHOWN.cell * 2)}</td><td>${outcome}</td>${cells}</tr>\n`
  })
  const header = parameters.map(({ name }) => markup`<th>${clip(name, SHOWN.cell * 2)}</th>`)
  return markup`<details class="trials"${!indexes && trials.length <= SHOWN.openRows && markup` open`}><summary>Trials and their parameters</summary>
<table><thead><tr><th>Trial</th><th>Outcome</th>${header}</tr></thead><tbody>\n${rows}</tbody></table></details>`
}

function cellText(value: number | string | undefined): string {
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(5)))
  return clip(String(value ?? ''), SHOWN.cell)
}
