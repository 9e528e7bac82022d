// A request or an answer is often logged inside HTML, a URL, CSV or further JSON, whose escapes hide what it says.
import { decodeHTMLStrict } from 'entities/decode'
import { precompiled } from '../../text/precompiled'

function characterOf(hex: string): string {
  return String.fromCharCode(parseInt(hex, 16))
}

/** Each escape, and what it stands for. */
const ESCAPES: [string, (escape: string) => string][] = [
  [
    String.raw`&(?:amp;){0,3}(?:quot|apos|amp|[lg]t|nbsp|#\d{2,3}|#[xX][\da-fA-F]{2});`,
    (escape) => decodeHTMLStrict(escape.replace(/^&(?:amp;)+(?=.)/, '&')).replace('\u00a0', ' '),
  ],
  [String.raw`(?:\x1b|\\(?:x1b|u001b|033))\[[\d;]{0,40}m`, () => ''],
  [String.raw`%(?:25){0,2}[2-7][\dA-Fa-f]|\\{1,8}u00[2-7][\dA-Fa-f]`, (escape) => characterOf(escape.slice(-2))],
  [String.raw`\\{1,31}["']|\\{1,3}/`, (escape) => escape.slice(-1)],
  [String.raw`\\(?<!\\\\)n`, () => '\n'],
  [String.raw`\u00a0|\+(?=%2[27])`, () => ' '],
  // Around a key and before its value only: elsewhere, two quotes are an empty text.
  [String.raw`""(?:(?=[\w-]{1,80}"":)|(?=:)(?<=""[\w-]{1,80}"")|(?<=\w"": ?""))`, () => '"'],
]
const ESCAPE = precompiled(new RegExp(ESCAPES.map(([source]) => `(${source})`).join('|'), 'g'))

interface Unescaped {
  text: string
  /** Where a part of this text starts in the original, and how it is spelt there. */
  original: (start: number, part: string) => [start: number, part: string]
}

/** Null for a text without escapes. */
export function unescaped(original: string): Unescaped | null {
  if (original.search(ESCAPE) < 0) return null
  const starts: number[] = []
  const ends: number[] = []
  let text = ''
  let done = 0
  const copyUpTo = (end: number): void => {
    text += original.slice(done, end)
    while (done < end) ends[starts.push(done++) - 1] = done
  }
  for (const { 0: escape, index, ...groups } of original.matchAll(ESCAPE)) {
    copyUpTo(index)
    done += escape.length
    const character = ESCAPES.find((_, group) => groups[group + 1] !== undefined)?.[1](escape)
    if (!character) continue
    text += character
    starts.push(index)
    ends.push(done)
  }
  copyUpTo(original.length)
  return {
    text,
    original: (start, part) => [starts[start] ?? 0, original.slice(starts[start], ends[start + part.length - 1] ?? 0)],
  }
}
