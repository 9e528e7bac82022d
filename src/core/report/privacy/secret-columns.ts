// Secrets whose name stands on a line above them.
import { HAS_SECRET_WORD, isSecretKey, isSecretUnder, secrecyOf } from './secret-keys'
import type { Span } from './secret-patterns'

const ROW = /[│┃|].*[│┃|]\s*$/
const RULE = /[─━=-]{4}/
const CELL = /[^\s│┃|]+(?: [^\s│┃|]+)*/g
/** Loguru prints a variable's value under its name. */
const POINTER = /└ b?["'](.+?)(?:["']|\.\.\.)$/

/** The cells under a table's heading, as in Tune's table of trials, and the values that Loguru points at. */
export function findByColumn(text: string): Span[] {
  if (!text.includes('\n') || !/[│┃|└]/.test(text) || !HAS_SECRET_WORD.test(text)) return []
  const lines = text.split('\n')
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
