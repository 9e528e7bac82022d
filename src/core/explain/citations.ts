// The lines that a finding cites, and the text that it carries along.
import { TEXT_LIMITS } from '../limits'
import type { ChainNode } from '../model/finding'
import { errorLine, firstLine } from '../model/strings'
import type { Evidence, Line, LogText } from '../model/text'
import { isCutShort } from '../traceback/symptoms'
import type { ChainRoot } from '../traceback/root'

const LINES_BEFORE = 20
const LINES_AFTER = 5
const MOST_CITED = 6
const SUMMARY_LENGTH = 200

/** The lines on which the exceptions are printed and those near them, one entry per file. */
export function excerptsOf(exceptions: ChainNode[], root: ChainNode, texts: LogText[]): LogText[] {
  const files = new Set([root, ...exceptions].map((node) => node.printedAt.file))
  return [...files].flatMap((file) => {
    const chosen = new Set<Line>()
    // The numbers of a log that listed its newest line first count down.
    let step = 1
    for (const { printedAt } of [root, ...exceptions].filter((node) => node.printedAt.file === file)) {
      for (const { lines } of texts.filter((text) => text.file === file)) {
        step = (lines[0]?.number ?? 0) > (lines.at(-1)?.number ?? 0) ? -1 : 1
        const [first, last] = step > 0 ? [printedAt.line, printedAt.endLine] : [printedAt.endLine, printedAt.line]
        const end = Math.min(lines.length, indexOfLine(lines, last + step, step) + LINES_AFTER)
        const start = Math.max(0, indexOfLine(lines, first, step) - LINES_BEFORE, end - TEXT_LIMITS.excerptLines)
        for (let at = start; at < end && chosen.size < TEXT_LIMITS.excerptLines; at++) chosen.add(lines[at] as Line)
      }
    }
    const lines = [...chosen].sort((a, b) => step * (a.number - b.number))
    return lines.length > 0 ? [{ file, lines }] : []
  })
}

/** The line that names a failure's root. */
export function citeRoot({ root: { type, message, printedAt } }: ChainRoot): Evidence {
  const text = errorLine({ type, message }).slice(0, SUMMARY_LENGTH)
  return { file: printedAt.file, line: printedAt.messageLine ?? printedAt.line, text }
}

export function evidenceOf(
  { root, userFrame, originLost }: ChainRoot,
  exceptions: ChainNode[],
  excerpts: LogText[],
): Evidence[] {
  const cite = (file: string, line: number, wanted: string, note: string, exact = wanted): Evidence => {
    const candidates = excerpts.find((text) => text.file === file)?.lines.filter(({ number }) => number === line) ?? []
    const holding = (part: string) => candidates.find(({ text }) => text.includes(part))
    const printed = candidates.length === 1 ? candidates[0] : (holding(exact) ?? holding(wanted))
    return { file, line, text: (printed?.text ?? wanted).trim().slice(0, TEXT_LIMITS.citationLength), note }
  }
  const citeFrame = (node: ChainNode, { file, line, logLine }: ChainNode['frames'][number], note: string): Evidence =>
    cite(node.printedAt.file, logLine, file, note, `${file}", line ${line},`)
  const citeNode = (node: ChainNode, note: string): Evidence[] => {
    const { file, line, endLine, messageLine } = node.printedAt
    if (isCutShort(node)) return [cite(file, endLine, node.frames.at(-1)?.file ?? '', 'The traceback stops here')]
    const near = excerpts.find((text) => text.file === file)?.lines ?? []
    const telling = node.message.split('\n', 200).filter((text, at) => at > 0 && isTelling(node, text))
    const more = telling.slice(0, MOST_CITED).flatMap((text) => {
      const found = near.find((each) => each.number >= line && each.text.includes(text.trim()))
      return found ? [cite(file, found.number, text.trim(), note)] : []
    })
    return [cite(file, messageLine ?? line, firstLine(node.message), note), ...more]
  }

  const evidence = citeNode(root, originLost ? 'The nearest sign of the cause' : 'The root cause')
  const holder = userFrame && exceptions.find((node) => node.frames.includes(userFrame))
  if (holder) evidence.push(citeFrame(holder, userFrame, 'Your code'))
  const innermost = root.frames.findLast((frame) => frame.owner !== 'native')
  if (!holder && innermost) evidence.push(citeFrame(root, innermost, 'Where it happened'))
  const others = exceptions.filter((node) => node !== root && !isCutShort(node) && isWorthCiting(node))
  for (const node of others.slice(0, MOST_CITED))
    evidence.push(...citeNode(node, node.role === 'mask' ? 'Hides the cause' : 'Reported with it'))
  return evidence
}

function isWorthCiting({ role, type, children, message }: ChainNode): boolean {
  return (
    role === 'mask' || (role === 'consequence' && (type === null || children.length === 0)) || /exit type/.test(message)
  )
}

/** All lines of an event count; of Ray's death reports, the one that says how. */
function isTelling(node: ChainNode, text: string): boolean {
  return text.trim() !== '' && (node.type === null || /^The actor (?:is dead|died) because/.test(text))
}

/** The index of the first line whose number has reached `number`. */
function indexOfLine(lines: Line[], number: number, step: number): number {
  let [low, high] = [0, lines.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (step * (lines[middle] as Line).number < step * number) low = middle + 1
    else high = middle
  }
  return low
}
