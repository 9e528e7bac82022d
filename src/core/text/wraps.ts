import type { Line } from '../model/text'
import { marginOf } from './margins'

const NARROWEST = 60
const WIDEST = 320
const ENDS_BY_ITSELF = /(?:[│|+╮╯┤=─-]|  )$/
const REST_OF_NAME = /^[a-z_][a-z_\d]*>?$/
const STARTS_AFRESH = /^(?:$|\s*File "|ray::|Traceback |\(.{0,80}pid=\d|[\w.]{1,80}Error: |\d{4}-\d\d-\d\d |[│|+╭╰├])/

/** Rejoins lines that a terminal broke at its right edge: no line is longer, and several fill it exactly. */
export function joinHardWraps(lines: Line[]): Line[] {
  const width = wrapWidth(lines)
  if (width === null) return lines
  const joined: Line[] = []
  let open: Line | null = null
  for (const line of lines) {
    if (open && !startsAfresh(line.text)) open.text += line.text
    else joined.push((open = { ...line }))
    if (line.text.length !== width) open = null
  }
  return joined
}

function startsAfresh(text: string): boolean {
  return STARTS_AFRESH.test(text) || marginOf(text) !== ''
}

function wrapWidth(lines: Line[]): number | null {
  let width = 0
  for (const { text } of lines) {
    width = Math.max(width, text.length)
    if (width > WIDEST) return null
  }
  if (width < NARROWEST) return null
  const filled = lines.flatMap(({ text }, index) => {
    const rest = lines[index + 1]?.text ?? ''
    return text.length === width && !ENDS_BY_ITSELF.test(text) ? [{ text, rest }] : []
  })
  // The margins' pattern is slow to compile, and most texts need not ask it.
  return showsWraps(filled) && showsWraps(filled.filter(({ rest }) => !startsAfresh(rest))) ? width : null
}

function showsWraps(broken: { text: string; rest: string }[]): boolean {
  const hasCutFrame = broken.some(
    ({ text, rest }) =>
      text.includes('File "') && (!/ in \S/.test(text) || (/^\s/.test(text) && REST_OF_NAME.test(rest))),
  )
  const wordings = new Set(
    broken.filter(({ text }) => !text.includes('File "')).map(({ text }) => text.replace(/\d/g, '')),
  )
  return hasCutFrame || wordings.size > 2
}
