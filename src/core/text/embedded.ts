// Logs that travel inside a string: JSON records, and reprs with `\n` for each line break.
import { isRecord, parseJson } from './json'
import { FIELDS, fieldsOf } from './record-fields'

const ESCAPED_TRACEBACK =
  /\\n {0,8}File \\{0,3}"|most recent call (?:last|first)\):?\\{1,4}[nr]|\\n(?:\\t)?(?:class_name|pid): |\\nray\.exceptions\.|\\n\([^\n]{0,100}?pid=\d/
/** Ray Train's `print` writes each piece of a logged traceback as a tuple, and all of them on one line. */
const PRINTED_TUPLES = /\('(?: {2}\+ Exception Group )?Traceback \(most recent call last\):\\n',\)/
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }
const JSON_DEPTH = 6
const ESCAPE_DEPTH = 3
const LONGEST_PREFIX = 300

/** The text that a line carries in escaped form, or null when it is an ordinary line. */
export function embeddedText(line: string): string | null {
  const unpacked = line.includes("',)") && !line.startsWith('{"') ? withoutTuples(line) : null
  if (unpacked !== null) return unpacked
  let text = line.startsWith('{"') ? recordText(parseJson(line.trimEnd().replace(/,$/, ''))) : stringText(line)
  for (let depth = 0; depth < ESCAPE_DEPTH; depth++) {
    const escaped = text ?? line
    if (!escaped.includes('\\n') || !ESCAPED_TRACEBACK.test(escaped)) break
    text = unescape(withoutClosingQuote(escaped))
  }
  return text
}

/** A record's message, and the tracebacks in its other fields. */
export function recordText(record: unknown): string | null {
  if (!isRecord(record)) return null
  const fields = fieldsOf(record)
  const message = FIELDS.message.map((name) => fields.get(name)).find((value) => typeof value === 'string')
  // A traceback beside the message was logged, which only the record's time and level show.
  const { asctime, levelname, exc_text } = record
  const isLogged = typeof asctime === 'string' && typeof levelname === 'string' && typeof exc_text === 'string'
  const heading = isLogged ? `${asctime} ${levelname} ${message ?? ''}` : message
  const texts = new Set([
    ...(heading === undefined ? [] : [heading]),
    ...tracebacksIn(record).map((text) => withoutTuples(text) ?? text),
  ])
  return texts.size === 0 ? null : [...texts].map((text) => text.replace(/\r?\n$/, '')).join('\n')
}

/** Each line gets the prefix that names the worker. */
function withoutTuples(line: string): string | null {
  const start = line.search(PRINTED_TUPLES)
  if (start < 0) return null
  // A chain's first exception may have no frames, and so no header.
  const from = Math.min(start, line.search(/\(['"]/))
  if (from > LONGEST_PREFIX) return null
  const text = unescape(line.slice(from + 2).replace(/(?<=\\n)['"],\)(?:\(['"])?/g, ''))
  return text.replace(/\n$/, '').replace(/^/gm, () => line.slice(0, from))
}

/** A line of a notebook's source, pasted as it is. */
function stringText(line: string): string | null {
  if (!/^ {2,20}"/.test(line) || !/\\n",?$|\\u001b|^ +"[\w.]{1,100}Error: /.test(line)) return null
  const value = parseJson(line.replace(/,$/, ''))
  return typeof value === 'string' ? value.replace(/\n$/, '') : null
}

export function tracebacksIn(value: unknown, depth = JSON_DEPTH): string[] {
  if (typeof value === 'string') return /File "|Traceback \(/.test(value) ? [value] : []
  return isRecord(value) && depth > 0 ? Object.values(value).flatMap((inner) => tracebacksIn(inner, depth - 1)) : []
}

function withoutClosingQuote(text: string): string {
  const tail = text.slice(-12)
  return text.slice(0, -12) + (text.includes('File \\"') ? tail.replace(/(?<!\\)"[,}\]\s]*$/, '') : tail)
}

function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([nrt"'\\/]))/g, (_, wide, narrow, letter: string) =>
    wide || narrow ? String.fromCharCode(parseInt(String(wide ?? narrow), 16)) : (ESCAPES[letter] ?? letter),
  )
}
