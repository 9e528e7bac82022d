// What a terminal does to a line: it hides escape sequences and overwrites after a carriage return.
import { marginOf } from './margins'

/** The escape byte, and what copying turns it into. */
const ESCAPE = String.raw`(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|\\e|\^\[|#033|ESC|[\u2190\u241b\ufffd])`
const SEQUENCE = new RegExp(
  String.raw`\x1b\[[0-9;?]{0,40}[@-~]|${ESCAPE}\[[0-9;]{0,40}[mKAJ]|\x1b\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|\x1b\(B`,
  'g',
)
/** `[36m` is a colour; `[5m]`, `[10min` and `[3ms` are not. Discourse shows a lost escape byte as `e`. */
const BARE_COLOUR = /e?\[(?:[0-4]|0[01]|22|[349]\d)(?:;\d{1,3}){0,10}m(?!\]|s\b|in\b| \d+s)/g
const BARE_COLOUR_SIGN = /\[(?:0|00|3\d|0;3\d|1;3\d)m(?!\]|s\b|in\b| \d+s)/
const INVISIBLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]/g
const PROGRESS_BAR = /\d%\||it\/s|s\/it|\[[=>. ]{10}/
const WORKER_PREFIX = /^\([^\r]{0,200}?pid=\d+[^()]{0,60}\) /
const NEEDS_CLEANING = /[\0-\x08\x0b-\x1f\x7f\xa0\u200b\ufeff]|\[[\d;]{1,20}[mKA]/

function stripEscapes(text: string): string {
  const stripped = text.replace(SEQUENCE, '')
  if (!BARE_COLOUR_SIGN.test(stripped)) return stripped
  const lostAsLetter = /(?:^|[^a-z])e\[\d/.test(stripped)
  return stripped.replace(BARE_COLOUR, (code) => (code.startsWith('e') && !lostAsLetter ? 'e' : ''))
}

export function asTerminalShows(line: string): string {
  if (!NEEDS_CLEANING.test(line)) return line
  const text = stripEscapes(line).replace(INVISIBLE, '').replaceAll('\xa0', ' ')
  if (!text.includes('\r')) return text
  const margin = marginOf(text)
  return margin + lastWritten(text.slice(margin.length))
}

/** A bar that redraws itself over a line of text does not count as having replaced it. */
function lastWritten(text: string): string {
  const prefix = WORKER_PREFIX.exec(text)?.[0] ?? ''
  const parts = text
    .slice(prefix.length)
    .split('\r')
    .filter((part) => part.trim() !== '')
  const last = parts.findLast((part) => !PROGRESS_BAR.test(part) || /Error|Traceback/.test(part))
  const kept = last !== undefined && (last === parts.at(-1) || /Error|Traceback|File "/.test(last))
  const shown = (kept ? last : parts.at(-1)) ?? ''
  return WORKER_PREFIX.test(shown) ? shown : prefix + shown
}
