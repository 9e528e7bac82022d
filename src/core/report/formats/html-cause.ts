import type { ChainNode, Frame } from '../../model/finding'
import { suspectWording } from '../../model/parameters'
import type { Cause, Suspect, Trial } from '../../model/run'
import type { Stall } from '../../model/stall'
import { errorText } from '../../model/strings'
import { flattenChain, groupFrames, processText } from '../chain-outline'
import type { Trimmer } from '../detail'
import { evidencePassages, shortPath } from '../evidence-context'
import { REQUEST_IDS, requestIds, requestsText } from '../job-wording'
import { BEGAN_IN, originText } from '../origin-wording'
import { COLLECTIVE_COLUMNS, outlineStall, STALL_HEADINGS } from '../stall-outline'
import {
  causeFacts,
  clip,
  EVERY_TRIAL,
  explanationBelow,
  firstTextLine,
  LINK_PHRASES,
  listSome,
  MISLEADING,
  ORIGIN_LOST,
  placeText,
  roleName,
  sentenceParts,
} from '../wording'
import { markup, type Content, type Markup } from './markup'

const SHOWN = { trials: 24, headline: 160 }

export function sentence(text: string): Content {
  return sentenceParts(text).map((part) => (part.code ? markup`<code>${part.text}</code>` : part.text))
}

interface CauseSetting {
  anchor: string
  badge: Markup
  remarks: string[]
  example: Trial | undefined
  /** In a report on several runs: those that it ended. */
  runs?: Markup
}

/** `cause` is trimmed already. */
export function causeHtml(cause: Cause, setting: CauseSetting, trimmer: Trimmer): Markup {
  const { root } = cause
  const origin = originText(cause)
  const explanation = explanationBelow(cause)
  const titled = (title: string, body: Content) => markup`<h4>${title}</h4>${body}`
  return markup`<article id="${setting.anchor}">
<header><h3>${setting.badge}<span>${sentence(cause.title)}</span></h3>
<p class="facts">${causeFacts(cause, setting.remarks).join(' · ')}</p></header>
<div class="root-error"><pre>${root.type && markup`<b>${root.type}</b>${root.message && ': '}`}${root.message || (!root.type && 'The logs hold no error message.')}</pre>
${root.userFrame && frameHtml({ ...root.userFrame, owner: 'user' })}</div>
${origin && markup`<p><b>${BEGAN_IN}</b> ${origin}</p>`}
${requestsHtml(cause)}${setting.runs}
${cause.originLost && markup`<p class="notice">${ORIGIN_LOST}</p>`}
${explanation && markup`<p>${sentence(explanation)}</p>`}
${cause.everyTrial ? markup`<p class="suspect">${EVERY_TRIAL}</p>` : suspectsHtml(cause.suspects)}
${cause.misleading && titled(MISLEADING, markup`<p>${sentence(cause.misleading)}</p>`)}
${cause.nextSteps.length > 0 && titled('Next steps', stepsHtml(cause))}
${cause.stall && stallHtml(cause.stall)}
${cause.chain.length > 0 && titled('Chain', markup`<div class="chain">${chainHtml(cause.chain, cause)}</div>`)}
${cause.evidence.length > 0 && titled('Evidence', evidenceHtml(cause, trimmer))}
${cause.trials.length > 0 && titled('Trials', markup`<p class="ids">${trimmer.text(listSome(cause.trials, SHOWN.trials))}</p>`)}
${setting.example && configHtml(setting.example, trimmer)}
</article>\n`
}

function requestsHtml(cause: Cause): Content {
  const [text, ids] = [requestsText(cause), requestIds(cause)]
  return (
    text &&
    markup`<p>${text}.</p>${ids.length > 0 && markup`<h4>${REQUEST_IDS}</h4><pre class="box">${ids.join('\n')}</pre>`}`
  )
}

export function suspectsHtml(suspects: Suspect[]): Content {
  return suspects.map((suspect) => {
    const { lead, counts } = suspectWording(suspect)
    return markup`<p class="suspect"><b>${lead}</b> <code>${suspect.parameter} ${suspect.condition}</code>: ${counts}.</p>`
  })
}

function stallHtml(stall: Stall): Content {
  const { waits, stacks, collectives } = outlineStall(stall)
  const rows = collectives.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)
  const columns = COLLECTIVE_COLUMNS.map((name) => markup`<th>${name}</th>`)
  return [
    waits.length > 0 &&
      markup`<h4>${STALL_HEADINGS.waits}</h4><ul>${waits.map((wait) => markup`<li>${sentence(wait)}</li>`)}</ul>`,
    stacks.length > 0 && markup`<h4>${STALL_HEADINGS.stacks}</h4><pre class="box">${stacks.join('\n')}</pre>`,
    rows.length > 0 && markup`<h4>${STALL_HEADINGS.collectives}</h4><table><tr>${columns}</tr>${rows}</table>`,
  ]
}

function stepsHtml({ nextSteps, snippet, links = [] }: Cause): Markup {
  const anchors = links.map(
    ({ title, url }, index) => markup`${index > 0 && ', '}<a href="${url}" rel="noreferrer">${title}</a>`,
  )
  return markup`<ol>${nextSteps.map((step) => markup`<li>${sentence(step)}</li>`)}</ol>
${snippet && markup`<pre class="box">${snippet.code}</pre>`}${anchors.length > 0 && markup`<p>See ${anchors}.</p>`}`
}

function chainHtml(chain: ChainNode[], cause: Cause): Content {
  return chain.map((node) => {
    const leadsToRoot = flattenChain([node]).some((inner) => inner.node.role === 'root')
    const headline = clip(firstTextLine(node.message), SHOWN.headline)
    const process = processText(node)
    const frames = groupFrames(node.frames).map((group) => {
      const list = group.frames.map(frameHtml)
      return group.foldedAs
        ? markup`<details class="frames"><summary>${group.foldedAs}</summary>${list}</details>`
        : list
    })
    return markup`${node.link && markup`<p class="link">${LINK_PHRASES[node.link]}</p>`}
<details class="exception ${node.role}"${leadsToRoot && markup` open`}><summary><span class="role">${roleName(node, cause)}</span>
<span class="headline">${errorText({ type: node.type, message: headline })}</span></summary>
<p class="reason">${sentence(node.reason)}${process && markup` <span>(${process})</span>`}</p>
${frames}${headline !== node.message.trim() && markup`<pre class="message">${node.message}</pre>`}${chainHtml(node.children, cause)}</details>`
  })
}

function frameHtml(frame: Omit<Frame, 'logLine'>): Markup {
  const repeats = frame.repeats ? ` (${frame.repeats} more times)` : ''
  return markup`<div class="frame ${frame.owner}">${placeText(frame)}${repeats}${frame.code && markup`<pre>${frame.code}</pre>`}</div>`
}

function evidenceHtml(cause: Cause, trimmer: Trimmer): Content {
  return evidencePassages(cause, trimmer.detail.context).map(({ file, lines }) => {
    const rows = lines.map(({ number, text, cited, note }, index) => {
      const gap = number - (lines[index - 1]?.number ?? number) > 1
      const classes = [cited && 'cited', gap && 'gap'].filter(Boolean).join(' ')
      const body = cited ? markup`<mark>${text}</mark>${note && markup` <em>${sentence(note)}</em>`}` : text
      return markup`<div class="${classes}"><span>${number}</span><pre>${body}</pre></div>`
    })
    return markup`<figure><figcaption title="${trimmer.text(file)}">${shortPath(file)}</figcaption>${rows}</figure>`
  })
}

export function configHtml({ id, config }: Trial, trimmer: Trimmer): Content {
  if (Object.keys(config).length === 0) return null
  const json = trimmer.text(JSON.stringify(config, null, 2))
  return markup`<details class="config"><summary>Config of trial ${clip(id, SHOWN.headline)}</summary><pre class="box">${json}</pre></details>`
}
