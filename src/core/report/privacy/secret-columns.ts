// Secrets whose name stands on a line above them.
import { HAS_SECRET_WORD, isSecretKey, isSecretUnder, secrecyOf } from './secret-keys'
import type { Span } from './secret-patterns'

const ROW = /[│┃|].*[│┃|]\s*$/
const RULE = /[─━=-]{4}/
const CELL = /[^\s│┃|]+(?: [^\s│┃|]+)*/g
/** Loguru prints a variable's value under its name. */
const POINTER = /└ b?["'](.+?)(?:["']|\.\.\.)$/

const CSV_HEADING = /(?:^|\) )"?[\w./-]+"?([,;\t])[\w./",;\t-]+$/

export function findByColumn(text: string): Span[] {
  if (!text.includes('\n') || !HAS_SECRET_WORD.test(text)) return []
  const lines = text.split('\n')
  return [...(/[│┃|└]/.test(text) ? findInDrawings(lines) : []), ...findInCsv(lines)]
}

/** The rows below a heading, for as long as they have as many cells. */
function findInCsv(lines: string[]): Span[] {
  const spans: Span[] = []
  let heading: { separator: string; names: string[] } | null = null
  let offset = 0
  for (const line of lines) {
    const cells: string[] = heading ? line.split(heading.separator) : []
    if (cells.length === heading?.names.length) {
      let end = offset - 1
      for (const [index, cell] of cells.entries()) {
        end += 1 + cell.length
        const [, secret = '', quote = ''] = /(?:^|\) )"?([^\s"]+)("?)$/.exec(cell) ?? []
        if (isSecretUnder(secrecyOf(heading.names[index] ?? ''), secret))
          spans.push({ start: end - quote.length - secret.length, secret, isGuess: true })
      }
    } else {
      const [whole = '', separator = ''] = (HAS_SECRET_WORD.test(line) && CSV_HEADING.exec(line)) || []
      const names = whole.split(separator)
      // In a row such as `api_key,abc123`, the name is for its own value.
      heading = names.some(isSecretKey) && !/\d\D|\d{3}/.test(whole) ? { separator, names } : null
    }
    offset += line.length + 1
  }
  return spans
}

/** The cells under a table's heading, as in Tune's table of trials, and the values that Loguru points at. */
function findInDrawings(lines: string[]): Span[] {
  const spans: Span[] = []
  let headings: RegExpExecArray[] = []
  let source = ''
  let offset = 0
  for (const [index, line] of lines.entries()) {
    const pointer = POINTER.exec(line)
    if (pointer) {
      const name = /^[\w.]*/.exec(source.slice(pointer.index, pointer.index + 80))?.[0] ?? ''
      const secret = pointer[1] ?? ''
      if (isSecretUnder(secrecyOf(name), secret)) spans.push({ start: offset + line.lastIndexOf(secret), secret })
    } else if (!line.includes('└')) source = /│[ │]*$/.test(line) ? source : line

    if (!ROW.test(line.slice(-2000))) headings = RULE.test(line) ? headings : []
    else if (!RULE.test(line)) {
      const cells = [...line.matchAll(CELL)]
      for (const { 0: secret, index: start } of cells) {
        const heading = headings.find(
          ({ 0: name, index: from }) => start < from + name.length && from < start + secret.length,
        )
        if (heading && isSecretUnder(secrecyOf(heading[0]), secret)) spans.push({ start: offset + start, secret })
      }
      // The last row of a table of names and values has a rule below it too, but no row after that.
      if (headings.length === 0 && RULE.test(lines[index + 1] ?? '') && ROW.test((lines[index + 2] ?? '').slice(-2000)))
        headings = cells.filter(([name]) => isSecretKey(name))
    }
    offset += line.length + 1
  }
  return spans
}
