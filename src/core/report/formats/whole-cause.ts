// One cause with nothing left out, in the plain lines of a brief.
import type { ChainNode, Frame } from '../../model/finding'
import type { Cause } from '../../model/run'
import { errorText } from '../../model/strings'
import { flattenChain, groupFrames, processText } from '../chain-outline'
import { oneLine, printable } from '../plain-text'
import { LINK_PHRASES, MISLEADING, placeText, roleName } from '../wording'
import { briefCause, type BriefStyle, citation, listed, quoted, sentence } from './brief-cause'

const TRIALS_PER_LINE = 10
/** What a brief lists a few of. Trials and evidence follow whole. */
const WHOLE: BriefStyle = {
  hasExplanation: true,
  sentence: 4000,
  path: 1000,
  messageLines: Infinity,
  steps: Infinity,
  items: 10,
  base: '',
}

export function wholeCause(cause: Cause, label: string): string[] {
  const { misleading, snippet, links = [], evidence, trials } = cause
  const trialLines = Array.from({ length: Math.ceil(trials.length / TRIALS_PER_LINE) }, (_, at) =>
    sentence(trials.slice(at * TRIALS_PER_LINE, (at + 1) * TRIALS_PER_LINE).join(', '), WHOLE),
  )
  return [
    ...briefCause({ ...cause, evidence: [] }, label, [], WHOLE),
    ...listed(MISLEADING, misleading ? [sentence(misleading, WHOLE)] : []),
    ...(snippet
      ? [
          'Suggested code:',
          ...printable(snippet.code)
            .trimEnd()
            .split('\n')
            .map((line) => `    ${line}`),
        ]
      : []),
    ...listed(
      'Documentation',
      links.map(({ title, url }) => oneLine(`${title}: ${url}`)),
    ),
    '',
    'Evidence:',
    ...evidence.flatMap((each) => [
      `${citation(each, WHOLE)}${each.note ? ` (${sentence(each.note, WHOLE)})` : ''}`,
      quoted(each.text, WHOLE),
    ]),
    '',
    'Chain, each exception before those that it carries:',
    ...flattenChain(cause.chain).flatMap(({ node, depth }) => exceptionLines(node, depth, cause)),
    ...(trials.length > 0 ? ['', 'Trials:', ...trialLines] : []),
  ]
}

function exceptionLines(node: ChainNode, depth: number, cause: Cause): string[] {
  const facts = [`depth ${depth}`, roleName(node, cause), processText(node), node.reason].filter(Boolean)
  const frameLines = (frame: Frame): string[] => [
    quoted(`at ${placeText(frame)}`, WHOLE),
    ...(frame.code ? [`|     ${sentence(frame.code, WHOLE)}`] : []),
  ]
  const message = printable(errorText(node)).trimEnd().split('\n')
  return [
    `- ${node.link ? `${LINK_PHRASES[node.link]} ` : ''}${sentence(facts.join(' · '), WHOLE)}`,
    ...groupFrames(node.frames).flatMap(({ frames, foldedAs }) =>
      foldedAs ? [`(${sentence(foldedAs, WHOLE)})`] : frames.flatMap(frameLines),
    ),
    // The root's message stands whole above.
    ...(node.role === 'root' ? message.slice(0, 1) : message).map((line) => quoted(line, WHOLE)),
  ]
}
