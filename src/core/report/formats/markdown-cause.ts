import { plural } from '../../model/counts'
import type { ChainNode } from '../../model/finding'
import { suspectWording } from '../../model/parameters'
import type { Cause, Suspect, Trial } from '../../model/run'
import { errorText } from '../../model/strings'
import { flattenChain, processText } from '../chain-outline'
import type { Trimmer } from '../detail'
import { evidencePassages, shortPath } from '../evidence-context'
import { REQUEST_IDS, requestIds, requestsText } from '../job-wording'
import { BEGAN_IN, originText } from '../origin-wording'
import {
  causeFacts,
  clip,
  EVERY_TRIAL,
  explanationBelow,
  LINK_PHRASES,
  listSome,
  MISLEADING,
  ORIGIN_LOST,
  placeText,
  roleName,
} from '../wording'
import { stallMarkdown } from './markdown-stall'
import { block, blocks, code, folded, link, plain, sentence } from './markdown-syntax'

const SHOWN = { trials: 8, openConfigLines: 16, idLength: 80 }

interface CauseSetting {
  heading: string
  remarks: string[]
  /** Stands after the explanation, where the report has no summary to hold it, or has several runs. */
  environment: string | null
  example: Trial | undefined
}

/** `cause` is trimmed already. */
export function causeMarkdown(cause: Cause, setting: CauseSetting, trimmer: Trimmer): string {
  const root = rootText(cause)
  const origin = originText(cause)
  const requests = requestsText(cause)
  const requestList = requestIds(cause).map(code).join(', ')
  const ids = cause.trials.map((id) => code(clip(id, SHOWN.idLength)))
  return blocks([
    `${setting.heading} ${sentence(cause.title)}`,
    root && block(root),
    causeFacts(cause, setting.remarks).join(' · ') + (ids.length > 0 ? `: ${listSome(ids, SHOWN.trials)}` : ''),
    origin && `**${BEGAN_IN}** ${plain(origin)}`,
    requests && `${plain(requests)}.${requestList && ` **${REQUEST_IDS}** ${requestList}`}`,
    cause.originLost && `**${ORIGIN_LOST}**`,
    sentence(explanationBelow(cause)),
    cause.misleading && `**${MISLEADING}.** ${sentence(cause.misleading)}`,
    cause.everyTrial && EVERY_TRIAL,
    ...cause.suspects.map(suspectMarkdown),
    setting.environment,
    setting.example && configMarkdown(setting.example, trimmer),
    cause.nextSteps.length > 0 && '**Next steps**',
    cause.nextSteps.map((step, index) => `${index + 1}. ${sentence(step)}`).join('\n'),
    cause.snippet && block(cause.snippet.code, cause.snippet.language),
    cause.links?.length ? `See ${cause.links.map(({ title, url }) => link(title, url)).join(', ')}.` : null,
    cause.stall && stallMarkdown(cause.stall),
    chainMarkdown(cause),
    evidenceMarkdown(cause, trimmer),
  ])
}

export function suspectMarkdown(suspect: Suspect): string {
  const { lead, counts } = suspectWording(suspect)
  return `**${lead}** ${code(`${suspect.parameter} ${suspect.condition}`)}: ${counts}.`
}

function rootText({ root }: Cause): string {
  const { userFrame } = root
  return [
    errorText(root).trimEnd(),
    userFrame && `  at ${placeText(userFrame)}`,
    userFrame?.code && `    ${userFrame.code}`,
  ]
    .filter(Boolean)
    .join('\n')
}

export function configMarkdown({ id, config }: Trial, trimmer: Trimmer): string | null {
  if (Object.keys(config).length === 0) return null
  const json = trimmer.text(JSON.stringify(config, null, 2))
  const body = blocks([`**Config** of trial ${code(clip(id, SHOWN.idLength))}`, block(json, 'json')])
  return json.split('\n').length > SHOWN.openConfigLines ? folded('Config', body) : body
}

function chainMarkdown(cause: Cause): string | null {
  const nodes = flattenChain(cause.chain)
  if (nodes.length === 0) return null
  const numbers = new Map(nodes.map(({ node }, index) => [node, index + 1]))
  const carriers = new Map(nodes.flatMap(({ node }) => node.children.map((child) => [child, numbers.get(node)])))
  const parts = nodes.map(({ node }, index) => {
    const where = [carriers.has(node) && `inside error ${carriers.get(node)}`, plain(processText(node))]
      .filter(Boolean)
      .join(', ')
    const name = node.type ? `${code(node.type)}, ` : ''
    return blocks([
      node.link && `_${LINK_PHRASES[node.link]}_`,
      `**${index + 1}. ${name}${roleName(node, cause)}**${where && ` (${where})`}. ${sentence(node.reason)}`,
      (node.frames.length > 0 || node.message !== '') && block(tracebackText(node), 'pytb'),
    ])
  })
  return folded(nodes.length > 1 ? `Full chain (${plural(nodes.length, 'error')})` : 'Full traceback', blocks(parts))
}

function tracebackText(node: ChainNode): string {
  const frames = node.frames.flatMap((frame) => [
    frame.owner === 'native'
      ? `  ${placeText(frame)}`
      : `  File "${frame.file}", line ${frame.line}${frame.function && `, in ${frame.function}`}`,
    ...(frame.code ? [`    ${frame.code}`] : []),
    ...(frame.repeats ? [`  [Previous line repeated ${plural(frame.repeats, 'more time')}]`] : []),
  ])
  return [...(frames.length > 0 ? ['Traceback (most recent call last):'] : []), ...frames, errorText(node)].join('\n')
}

function evidenceMarkdown(cause: Cause, trimmer: Trimmer): string | null {
  const passages = evidencePassages(cause, Math.min(2, trimmer.detail.context)).map(({ file, lines }) => {
    const width = String(lines.at(-1)?.number).length
    const text = lines.map(
      ({ number, text, cited }) => `${cited ? '>' : ' '} ${String(number).padStart(width)} | ${text}`,
    )
    return blocks([`In ${code(shortPath(file))}:`, block(text.join('\n'))])
  })
  return passages.length > 0 ? folded('Evidence', blocks(passages)) : null
}
