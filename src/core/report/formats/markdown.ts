import { REPORT_LIMITS } from '../../limits'
import { formatCount, plural } from '../../model/counts'
import type { Comparison } from '../../model/export'
import type { Cause, RunDiagnosis } from '../../model/run'
import { renderToFit, type Trimmer } from '../detail'
import { NOTICED, noticedInFull } from '../noticed-outline'
import { noCauseText } from '../outcome-wording'
import type { Report } from '../report'
import { RETRIED } from '../runs-outline'
import { exampleTrial } from '../trial-causes'
import { trimCause } from '../trim-cause'
import {
  allWarnings,
  CHANGE_NAMES,
  changeCounts,
  changeRemarks,
  changeTitle,
  clip,
  creditText,
  NOTHING_TO_COMPARE,
  scopeText,
} from '../wording'
import { causeMarkdown, configMarkdown } from './markdown-cause'
import { noticedMarkdown } from './markdown-noticed'
import { alertsMarkdown, CELL_LENGTH, environmentMarkdown, overviewMarkdown } from './markdown-run'
import { runsMarkdown } from './markdown-runs'
import { blocks, code, folded, plain, sentence, table } from './markdown-syntax'

export function renderMarkdown(report: Report): string {
  // A form sends each line break as two characters.
  const fits = (content: string) => content.length + content.split('\n').length <= REPORT_LIMITS.markdownLength
  return renderToFit((trimmer) => reportMarkdown(report, trimmer), fits)
}

function reportMarkdown(report: Report, trimmer: Trimmer): string {
  const { listed } = trimmer.detail
  const [first, second] = report.runs
  const runs = second ? runsMarkdown(report, trimmer) : first && runMarkdown(first, report, trimmer)
  const warnings = trimmer
    .first(allWarnings(report), listed, 'further warnings')
    .map((text) => `- ${sentence(trimmer.text(text))}`)
  const body = blocks([
    runs ?? 'No Ray run was found.',
    report.comparison && comparisonMarkdown(report.comparison, trimmer),
    warnings.length > 0 && folded(`${plural(warnings.length, 'warning')} about the logs`, warnings.join('\n')),
  ])
  const omissions = trimmer.omissions()
  const credit = [scopeText(report), plain(creditText(report))].filter(Boolean).join(' ')
  return `${blocks([body, omissions && `> ${omissions}`, `<sub>${credit}</sub>`])}\n`
}

function runMarkdown(diagnosis: RunDiagnosis, report: Report, trimmer: Trimmer): string {
  const { trials, causes, recovered } = diagnosis
  const environment = environmentMarkdown(diagnosis, trimmer)
  const entries = causes.map((cause) => ({
    cause,
    count: cause.trials.length > 0 ? formatCount(cause.trials.length) : '',
  }))
  const inFull = trimmer.inFull(causes)
  const alone = causes.length === 1 && inFull.length === 1
  const section = (cause: Cause, heading: string) => {
    const setting = {
      heading,
      remarks: changeRemarks(cause, report.comparison),
      environment: alone && cause === causes[0] ? environment : null,
      example: exampleTrial(cause, trials),
    }
    return causeMarkdown(trimCause(cause, trimmer), setting, trimmer)
  }
  const summary =
    causes.length === 0
      ? [`## ${noCauseText(diagnosis)}`, environment]
      : [
          `## ${plural(causes.length, 'cause')} of failure in a Ray run`,
          overviewMarkdown(entries, 'Trials', trimmer),
          environment,
        ]
  const noticed = trimmer.first(diagnosis.noticed, trimmer.detail.noticed, 'the rarer errors that ended nothing')
  const [onlyTrial] = trials.length === 1 && causes.length + recovered.length === 0 ? trials : []
  return blocks([
    ...(alone ? [] : summary),
    onlyTrial && configMarkdown(onlyTrial, trimmer),
    ...inFull.map((cause, index) => section(cause, alone ? '##' : `### ${index + 1}.`)),
    ...alertsMarkdown(diagnosis, trimmer),
    ...trimmer.inFull(recovered).map((cause) => section(cause, `### ${RETRIED}:`)),
    noticed.length > 0 && `### ${NOTICED}`,
    report.scope.kind === 'cause'
      ? blocks(noticed.map((each) => section(noticedInFull(each), '####')))
      : noticed.map((each) => noticedMarkdown(each)).join('\n'),
  ])
}

function comparisonMarkdown({ baseline, causes }: Comparison, trimmer: Trimmer): string {
  const rows = trimmer
    .first(causes, trimmer.detail.listed, 'part of the comparison')
    .map((cause) => [CHANGE_NAMES[cause.status], sentence(clip(changeTitle(cause), CELL_LENGTH)), changeCounts(cause)])
  return blocks([
    `### Compared with ${code(clip(baseline, CELL_LENGTH))}`,
    rows.length > 0 ? table(['Change', 'Cause', 'Trials'], rows) : NOTHING_TO_COMPARE,
  ])
}
