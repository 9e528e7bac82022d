// An HTML report on several runs: each bug once, then each run's outcome.
import type { Cause } from '../../model/run'
import { runTitle } from '../../model/run-title'
import type { Trimmer } from '../detail'
import { NOTICED } from '../noticed-outline'
import { noCauseText } from '../outcome-wording'
import type { Report } from '../report'
import { type GroupSection, RETRIED, RUNS, type RunSection, trimRuns } from '../runs-outline'
import { clip } from '../wording'
import { causeHtml } from './html-cause'
import { noticedHtml } from './html-noticed'
import { alertsHtml, comparisonHtml, eventsHtml, LINE_LENGTH, overviewHtml, runHeadHtml } from './html-run'
import { causeBadge, statusBadge, trialStrip, trialTable } from './html-trials'
import { markup, type Markup } from './markup'

export function runsHtml(report: Report, trimmer: Trimmer): Markup {
  const { heading, overview, earlyEnds, causes, recovered, noticed, runs, indexes } = trimRuns(report, trimmer)
  const article = ({ cause, occurrences, ...setting }: GroupSection, anchor: string, badge: Markup): Markup =>
    causeHtml(cause, { ...setting, anchor, badge, runs: groupHtml(occurrences) }, trimmer)
  const articles = causes.map((group, index) => article(group, `cause-${index + 1}`, causeBadge(index)))
  const retried = recovered.map((group, index) => article(group, `retried-${index + 1}`, statusBadge('recovered')))
  const anchorOf = (index: number): string | null => (index < causes.length ? `cause-${index + 1}` : null)
  const entries = overview.map((entry, index) => ({ ...entry, anchor: anchorOf(index) }))
  const listed = runs.map((run) => runHtml(run, indexes, anchorOf, trimmer))
  return markup`<section>
<p class="kicker">Ray failure report</p><h1>${heading}</h1>
${report.comparison && comparisonHtml(report.comparison, trimmer)}
${entries.length > 0 && overviewHtml(entries, 'Runs', trimmer)}
${earlyEnds && markup`<p class="notice">${earlyEnds}</p>`}
${articles}${retried.length > 0 && markup`<h2>${RETRIED}</h2>${retried}`}
${noticed.causes.length > 0 && markup`<h2>${NOTICED}</h2>${noticed.causes.map((each) => noticedHtml(each, noticed.whereOf(each)))}`}
</section>${listed.length > 0 && markup`<section><h2>${RUNS}</h2>${listed}</section>`}`
}

function groupHtml({ heading, rows, more }: GroupSection['occurrences']): Markup {
  const items = rows.map(
    ({ name, facts, error, requests }) =>
      markup`<li><b>${name}</b> · ${facts}${error && markup`<div class="error">${error}</div>`}${requests && markup`<div>${requests}</div>`}</li>`,
  )
  return markup`<p>${heading}</p>${items.length > 0 && markup`<ul>${items}${more && markup`<li>${more}</li>`}</ul>`}`
}

function runHtml(
  { diagnosis, causes }: RunSection,
  indexes: Map<Cause, number>,
  anchorOf: (index: number) => string | null,
  trimmer: Trimmer,
): Markup {
  const items = causes.map(({ label, index, error }) => {
    const anchor = index !== undefined && anchorOf(index)
    return markup`<li>${anchor ? markup`<a href="#${anchor}">${label}</a>` : label}${error && markup`: <code>${error}</code>`}</li>`
  })
  return markup`<div class="run"><h3>${clip(runTitle(diagnosis.run), LINE_LENGTH)}</h3>
${runHeadHtml(diagnosis.run, trimmer)}${trialStrip(diagnosis, trimmer, indexes)}${alertsHtml(diagnosis, trimmer)}
${items.length > 0 ? markup`<ul>${items}</ul>` : markup`<p>${noCauseText(diagnosis)}</p>`}
${eventsHtml(diagnosis, trimmer)}${trialTable(diagnosis, trimmer, indexes)}</div>\n`
}
