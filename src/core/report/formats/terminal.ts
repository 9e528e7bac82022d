import picocolors from 'picocolors'
import { oneLine } from '../plain-text'
import { sentenceParts } from '../wording'

const DEFAULT_WIDTH = 100
const NARROWEST = 40

export type Colours = ReturnType<typeof picocolors.createColors>

export interface Terminal {
  colours: Colours
  width: number
}

export function createTerminal({
  colour = false,
  width = DEFAULT_WIDTH,
}: {
  colour?: boolean
  width?: number
}): Terminal {
  return { colours: picocolors.createColors(colour), width: Math.max(NARROWEST, Math.min(width, DEFAULT_WIDTH)) }
}

/** Wraps a sentence, but never its `code`, so that code can be copied. Later lines hang under the first. */
export function wrap({ colours, width }: Terminal, sentence: string, lead = ''): string[] {
  const words: { plain: string; shown: string }[] = [{ plain: '', shown: '' }]
  for (const { code, text } of sentenceParts(oneLine(sentence))) {
    const pieces = code ? [colours.isColorSupported ? text : `\`${text}\``] : text.split(' ')
    pieces.forEach((piece, index) => {
      if (index > 0) words.push({ plain: '', shown: '' })
      const word = words.at(-1)!
      word.plain += piece
      word.shown += code ? colours.cyan(piece) : piece
    })
  }
  const lines: string[][] = []
  let room = 0
  for (const { plain, shown } of words) {
    if (plain.length > room || lines.length === 0) {
      lines.push([])
      room = width - lead.length
    }
    lines.at(-1)!.push(shown)
    room -= plain.length + 1
  }
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line.join(' '))
}

/** Breaks a line of log text. A word that is too long, such as a path, stays whole. */
export function breakAtSpaces(line: string, width: number): string[] {
  const rows: string[] = []
  let rest = line
  while (rest.length > width) {
    const before = rest.lastIndexOf(' ', width)
    const space = before > width / 3 ? before : rest.indexOf(' ', width)
    if (space < 0) break
    rows.push(rest.slice(0, space))
    rest = rest.slice(space + 1)
  }
  return [...rows, rest]
}

export function indent(lines: string[], by = '  '): string[] {
  return lines.map((line) => line && by + line)
}

export function section({ colours }: Terminal, title: string, lines: string[]): string[] {
  return lines.length > 0 ? [colours.bold(title), ...indent(lines)] : []
}

/** Joins the blocks that are not empty, with a blank line between them. */
export function paragraphs(blocks: string[][]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block))
}
