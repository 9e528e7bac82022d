import { REPORT_LIMITS } from '../../limits'
import { formatCount, plural } from '../../model/counts'
import type { Cause, RunDiagnosis } from '../../model/run'
import { runTitle } from '../../model/run-title'
import { renderToFit, type Trimmer } from '../detail'
import { NOTICED, noticedInFull } from '../noticed-outline'
import { noCauseText } from '../outcome-wording'
import type { Report } from '../report'
import { RETRIED } from '../runs-outline'
import { exampleTrial } from '../trial-causes'
import { trimCause } from '../trim-cause'
import { allWarnings, changeRemarks, clip, creditText, scopeText } from '../wording'
import { causeHtml, configHtml, sentence } from './html-cause'
import { noticedHtml } from './html-noticed'
import { alertsHtml, comparisonHtml, eventsHtml, LINE_LENGTH, overviewHtml, runHeadHtml } from './html-run'
import { runsHtml } from './html-runs'
import { STYLE } from './html-style'
import { causeBadge, statusBadge, trialStrip, trialTable } from './html-trials'
import { Markup, markup } from './markup'

/** One file with no script, which its own policy forbids to load anything. */
export function renderHtml(report: Report): string {
  return renderToFit(
    (trimmer) => page(report, trimmer).source,
    (content) => utf8Size(content) <= REPORT_LIMITS.htmlSize,
  )
}

function utf8Size(text: string): number {
  let size = text.length
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index)
    if (unit > 0x7f) size += unit > 0x7ff ? 2 : 1
  }
  return size
}

function page(report: Report, trimmer: Trimmer): Markup {
  const { listed } = trimmer.detail
  const [first, second] = report.runs
  const runs = second ? runsHtml(report, trimmer) : first && runHtml(first, report, trimmer)
  const warnings = trimmer
    .first(allWarnings(report), listed, 'further warnings')
    .map((text) => markup`<li>${sentence(trimmer.text(text))}</li>`)
  const name = report.runs.length === 1 ? report.runs[0]?.run.name : undefined
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${clip(name ?? plural(report.runs.length, 'run'), LINE_LENGTH)} · Raycause report</title>
<style>${new Markup(STYLE)}</style></head>
<body><main>
${runs ?? markup`<h1>No Ray run was found</h1>`}
${warnings.length > 0 && markup`<h2>Warnings about the logs</h2><ul class="warnings">${warnings}</ul>`}
</main><footer>${[scopeText(report), trimmer.omissions(), creditText(report)].filter(Boolean).join(' ')}</footer></body></html>
`
}

function runHtml(diagnosis: RunDiagnosis, report: Report, trimmer: Trimmer): Markup {
  const { run, trials, causes, recovered } = diagnosis
  const anchor = (index: number) => `cause-${index + 1}`
  const article = (cause: Cause, index: number, badge: Markup) => {
    const remarks = changeRemarks(cause, report.comparison)
    const example = exampleTrial(cause, trials)
    return causeHtml(trimCause(cause, trimmer), { anchor: anchor(index), badge, remarks, example }, trimmer)
  }
  const articles = trimmer.inFull(causes).map((cause, index) => article(cause, index, causeBadge(index)))
  const entries = causes.map((cause, index) => ({
    cause,
    count: cause.trials.length > 0 ? formatCount(cause.trials.length) : '',
    anchor: index < articles.length ? anchor(index) : null,
  }))
  const retried = trimmer
    .inFull(recovered)
    .map((cause, index) => article(cause, causes.length + index, statusBadge('recovered')))
  const noticed = trimmer
    .first(diagnosis.noticed, trimmer.detail.noticed, 'the rarer errors that ended nothing')
    .map((each, index) =>
      report.scope.kind === 'cause'
        ? article(noticedInFull(each), causes.length + recovered.length + index, markup``)
        : noticedHtml(each),
    )
  const [onlyTrial] = trials.length === 1 && causes.length + recovered.length === 0 ? trials : []
  return markup`<section>
<p class="kicker">Ray failure report</p><h1>${clip(runTitle(run), LINE_LENGTH)}</h1>
${runHeadHtml(run, trimmer)}
${trialStrip(diagnosis, trimmer)}
${alertsHtml(diagnosis, trimmer)}
${report.comparison && comparisonHtml(report.comparison, trimmer)}
<h2>${causes.length > 0 ? plural(causes.length, 'cause') : noCauseText(diagnosis)}</h2>
${causes.length > 1 && overviewHtml(entries, 'Trials', trimmer)}
${articles}${retried.length > 0 && markup`<h2>${RETRIED}</h2>${retried}`}
${noticed.length > 0 && markup`<h2>${NOTICED}</h2>${noticed}`}
${eventsHtml(diagnosis, trimmer)}${onlyTrial && configHtml(onlyTrial, trimmer)}${trialTable(diagnosis, trimmer)}
</section>`
}
