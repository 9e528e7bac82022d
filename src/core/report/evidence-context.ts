import type { Cause } from '../model/run'
import type { Evidence } from '../model/text'
import { clip } from './wording'

const LINE_LENGTH = 500

export interface Passage {
  file: string
  lines: { number: number; text: string; cited: boolean; note?: string }[]
}

/** A cause's evidence by file, with the lines around it where its excerpts have them. */
export function evidencePassages({ evidence, excerpts }: Cause, context: number): Passage[] {
  return [...new Set(evidence.map(({ file }) => file))].map((file) => {
    const cited = evidence.filter((item) => item.file === file)
    const distance = (number: number) => Math.min(...cited.map(({ line }) => Math.abs(line - number)))
    const excerpt = excerpts.find((candidate) => candidate.file === file)?.lines ?? []
    const indented = (line: number, text: string) =>
      excerpt.find((other) => other.number === line && other.text.trim() === text)?.text ?? text
    const around = excerpt
      .filter(({ number }) => distance(number) > 0 && distance(number) <= context)
      // Lines unpacked from one JSON string share a number, and could be thousands.
      .slice(0, cited.length * context * 2)
    const lines = [
      ...cited.map(({ line, text, note }) => ({ number: line, text: indented(line, text), cited: true, note })),
      ...around.map(({ number, text }) => ({ number, text: clip(text, LINE_LENGTH), cited: false })),
    ]
    return { file, lines: lines.sort((a, b) => a.number - b.number) }
  })
}

/** Such as "…/logs/raylet.out:31". */
export function shortCitation({ file, line }: Evidence): string {
  return `${shortPath(file)}:${line}`
}

/** The end of a long path, which is what tells a log from its neighbours. */
export function shortPath(path: string): string {
  const parts = path.split(/[/\\]/)
  return parts.length > 3
    ? `…/${parts
        .slice(-2)
        .map((part) => clip(part, 100))
        .join('/')}`
    : clip(path, 300)
}
