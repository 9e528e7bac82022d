// The parts of an HTML report that one run and several share.
import type { Comparison } from '../../model/export'
import type { Cause, RunDiagnosis, RunInfo, RunOutcome } from '../../model/run'
import { errorText } from '../../model/strings'
import type { Trimmer } from '../detail'
import { shortCitation } from '../evidence-context'
import { entrypointText, jobText } from '../job-wording'
import { OUTCOME_LABELS, OUTCOME_STEPS, trimOutcome } from '../outcome-wording'
import {
  CHANGE_NAMES,
  changeCounts,
  changeTitle,
  clip,
  firstTextLine,
  formatTime,
  NOTHING_TO_COMPARE,
  runFacts,
  shortPlace,
} from '../wording'
import { sentence } from './html-cause'
import { causeBadge } from './html-trials'
import { markup, type Content, type Markup } from './markup'

export const LINE_LENGTH = 200

/** Its job, facts and outcome. */
export function runHeadHtml(run: RunInfo, trimmer: Trimmer): Markup {
  const [job, entrypoint] = [jobText(run), entrypointText(run)]
  return markup`${(job || entrypoint) && markup`<p class="job">${job}${job && entrypoint && ': '}${entrypoint && markup`<code>${entrypoint}</code>`}</p>`}
<p class="facts">${trimmer.text(runFacts(run).join(' · '))}</p>
${outcomeHtml(trimOutcome(run, trimmer))}`
}

export function alertsHtml({ alerts }: RunDiagnosis, trimmer: Trimmer): Content {
  return trimmer
    .first(alerts, trimmer.detail.evidence, 'further alerts')
    .map(({ text }) => markup`<p class="notice">${sentence(trimmer.text(text))}</p>`)
}

/** `counted` heads the last column. */
export function overviewHtml(
  entries: { cause: Cause; count: string; anchor: string | null }[],
  counted: string,
  trimmer: Trimmer,
): Markup {
  const rows = trimmer
    .first(entries, trimmer.detail.listed, 'the smallest causes')
    .map(({ cause: { title, root }, count, anchor }, index) => {
      const name = sentence(clip(title, LINE_LENGTH))
      const place = root.userFrame && clip(shortPlace(root.userFrame), LINE_LENGTH)
      return markup`<tr><td><div class="named">${causeBadge(index)}<div>${anchor ? markup`<a href="#${anchor}">${name}</a>` : name}
<div class="error">${clip(firstTextLine(errorText(root)), LINE_LENGTH)}</div></div></div></td>
<td class="place">${place}</td><td class="count">${count}</td></tr>`
    })
  return markup`<table class="overview"><thead><tr><th>Cause</th><th>Where</th><th class="count">${counted}</th></tr></thead><tbody>${rows}</tbody></table>`
}

export function comparisonHtml({ baseline, causes }: Comparison, trimmer: Trimmer): Markup {
  const rows = trimmer
    .first(causes, trimmer.detail.listed, 'part of the comparison')
    .map(
      (cause) =>
        markup`<tr><td class="change ${cause.status}">${CHANGE_NAMES[cause.status]}</td><td>${sentence(clip(changeTitle(cause), LINE_LENGTH))}</td><td class="count">${changeCounts(cause)}</td></tr>`,
    )
  return markup`<h2>Compared with ${clip(baseline, LINE_LENGTH)}</h2>
${rows.length > 0 ? markup`<table><tbody>${rows}</tbody></table>` : markup`<p>${NOTHING_TO_COMPARE}</p>`}`
}

export function eventsHtml({ events }: RunDiagnosis, trimmer: Trimmer): Content {
  const notable = events.filter((event) => event.kind !== 'node-added')
  const rows = trimmer
    .first(notable, trimmer.detail.evidence, 'later events')
    .map(
      ({ time, text }) =>
        markup`<tr><td class="place">${formatTime(time)}</td><td>${sentence(clip(text, LINE_LENGTH * 2))}</td></tr>`,
    )
  return rows.length > 0 && markup`<h2>Events</h2><table><tbody>${rows}</tbody></table>`
}

/** The outcome is trimmed already. */
function outcomeHtml({ outcome, outcomeReason, outcomeEvidence, outcomeSteps }: RunOutcome): Markup {
  const evidence = outcomeEvidence.map(
    (each) => markup`<div class="frame">${shortCitation(each)}<pre>${each.text}</pre></div>`,
  )
  const steps = outcomeSteps.map((step) => markup`<li>${sentence(step)}</li>`)
  return markup`<div class="outcome ${outcome}"><p><b>${OUTCOME_LABELS[outcome]}.</b> ${sentence(outcomeReason)}</p>
${evidence}${steps.length > 0 && markup`<h4>${OUTCOME_STEPS}</h4><ol>${steps}</ol>`}</div>`
}
