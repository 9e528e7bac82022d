import { plural } from '../../model/counts'
import { suspectWording } from '../../model/parameters'
import type { Cause, Suspect } from '../../model/run'
import { errorText } from '../../model/strings'
import { flattenChain } from '../chain-outline'
import { evidencePassages } from '../evidence-context'
import { REQUEST_IDS, requestIds, requestsText } from '../job-wording'
import { BEGAN_IN, originText } from '../origin-wording'
import { oneLine, printable } from '../plain-text'
import {
  causeFacts,
  clip,
  EVERY_TRIAL,
  explanationBelow,
  firstTextLine,
  listSome,
  MISLEADING,
  ORIGIN_LOST,
  placeText,
  roleName,
} from '../wording'
import { breakAtSpaces, indent, paragraphs, section, wrap, type Terminal } from './terminal'
import { stallLines } from './text-stall'

const SHOWN = { messageLines: 30, lineLength: 400, exceptions: 12, evidence: 5, evidenceLength: 250, trials: 6 }
const GUTTER = 6
const MARGIN = '   '

/** `label` stands before the title, such as "1."; `remarks` join the category and confidence; `runs` tell where it was seen. */
export function causeLines(
  terminal: Terminal,
  cause: Cause,
  label: string,
  remarks: string[] = [],
  runs: string[] = [],
): string[] {
  const { bold, dim } = terminal.colours
  const inner = { ...terminal, width: terminal.width - MARGIN.length }
  const nested = { ...inner, width: inner.width - 2 }
  const explanation = explanationBelow(cause)
  const body = paragraphs([
    rootLines(inner, cause),
    runs,
    requestLines(inner, cause),
    cause.originLost ? wrap(inner, ORIGIN_LOST).map(terminal.colours.yellow) : [],
    explanation ? wrap(inner, explanation) : [],
    cause.everyTrial ? wrap(inner, EVERY_TRIAL) : suspectLines(inner, cause.suspects),
    section(terminal, MISLEADING, cause.misleading ? wrap(nested, cause.misleading) : []),
    section(terminal, 'Next steps', stepLines(nested, cause)),
    cause.stall ? stallLines(inner, cause.stall) : [],
    section(terminal, 'Chain', chainLines(nested, cause)),
    section(terminal, 'Evidence', evidenceLines(nested, cause)),
    section(terminal, 'Trials', cause.trials.length > 0 ? wrap(nested, listSome(cause.trials, SHOWN.trials)) : []),
  ])
  return [
    ...wrap(terminal, cause.title, `${label} `.padEnd(MARGIN.length)).map(bold),
    ...indent(
      [dim(causeFacts(cause, remarks).join(' · ')), ...originLines(inner, originText(cause)), '', ...body],
      MARGIN,
    ),
  ]
}

function rootLines({ colours, width }: Terminal, { root }: Cause): string[] {
  const all = printable(errorText(root))
    .trimEnd()
    .split('\n')
    .flatMap((line) => breakAtSpaces(line.replaceAll('\t', '  '), width - 2))
  const lines = all.slice(0, SHOWN.messageLines).map((line) => colours.red(clip(line, SHOWN.lineLength)))
  if (all.length > lines.length) lines.push(colours.dim(`… ${plural(all.length - lines.length, 'more line')}`))
  if (root.userFrame) lines.push(`at ${colours.cyan(oneLine(placeText(root.userFrame)))}`)
  if (root.userFrame?.code) lines.push(`   ${clip(oneLine(root.userFrame.code), SHOWN.lineLength)}`)
  return lines.map((line) => `${colours.red('│')} ${line}`.trimEnd())
}

function requestLines({ colours, width }: Terminal, cause: Cause): string[] {
  const ids = requestIds(cause).map(oneLine)
  const text = requestsText(cause)
  if (!text) return []
  return [
    ...breakAtSpaces(`${oneLine(text)}.`, width),
    ...(ids.length > 0 ? [colours.bold(REQUEST_IDS)] : []),
    ...indent(ids),
  ]
}

export function originLines({ width }: Terminal, origin: string | null): string[] {
  return origin ? breakAtSpaces(`${BEGAN_IN} ${oneLine(origin)}`, width) : []
}

export function suspectLines(terminal: Terminal, suspects: Suspect[]): string[] {
  return suspects.flatMap((suspect) => {
    const { lead, counts } = suspectWording(suspect)
    return wrap(terminal, `${lead} \`${suspect.parameter} ${suspect.condition}\`: ${counts}.`)
  })
}

function stepLines(terminal: Terminal, { nextSteps, snippet, links = [] }: Cause): string[] {
  const { cyan, dim } = terminal.colours
  return paragraphs([
    nextSteps.flatMap((step, index) => wrap(terminal, step, `${index + 1}. `)),
    snippet ? indent(printable(snippet.code).trimEnd().split('\n').map(cyan), MARGIN) : [],
    links.map(({ title, url }) => `${oneLine(title)}: ${dim(oneLine(url))}`),
  ])
}

function chainLines({ colours, width }: Terminal, cause: Cause): string[] {
  const all = flattenChain(cause.chain)
  if (all.length < 2) return []
  const shown = all.filter(({ node }, index) => index < SHOWN.exceptions || node.role === 'root')
  const roleWidth = Math.max(...shown.map(({ node }) => roleName(node, cause).length)) + 2
  const lines = shown.map(({ node, depth }) => {
    const branch = depth > 0 ? `${'  '.repeat(Math.min(depth, 8) - 1)}└ ` : ''
    const text = clip(branch + oneLine(firstTextLine(errorText(node))), width - roleWidth)
    const role = roleName(node, cause).padEnd(roleWidth)
    return node.role === 'root' ? colours.red(role) + text : colours.dim(role + text)
  })
  return all.length > shown.length ? [...lines, colours.dim(`… ${all.length - shown.length} more`)] : lines
}

function evidenceLines({ colours, width }: Terminal, cause: Cause): string[] {
  const passages = evidencePassages({ ...cause, evidence: cause.evidence.slice(0, SHOWN.evidence) }, 0)
  return passages.flatMap(({ file, lines }) => [
    colours.dim(oneLine(file)),
    ...lines.flatMap(({ number, text }) => {
      const rows = breakAtSpaces(clip(oneLine(text).trim(), SHOWN.evidenceLength), width - GUTTER - 3)
      return rows.map(
        (row, index) => `${colours.dim(`${(index === 0 ? String(number) : '').padStart(GUTTER)} │`)} ${row}`,
      )
    }),
  ])
}
