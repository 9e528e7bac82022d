import { unescaped } from './escapes'
import { KnownSecrets } from './known-secrets'
import type { Replacements } from './replacements'
import { findByColumn } from './secret-columns'
import { HAS_SECRET_WORD, isSecretUnder, secrecyOf } from './secret-keys'
import { findByName } from './secret-names'
import { findByPattern, findPrivateKeyLines, MASK, SIGNS_IN_A_NAME, type Span } from './secret-patterns'
import { findVendorTokens } from './vendor-tokens'
import { readTexts, rewriteTexts, type Place } from './walk'

const LONGEST_NAME = 1000
const SHORT_WORDS = /^(?:(?:[a-zA-Z\d]{0,9}|[a-z]{10,29})(?:[_/.,=-]|$))+$/
const SIGN_OF_SECRET = new RegExp(`${HAS_SECRET_WORD.source}|${SIGNS_IN_A_NAME}`, 'i')

/** Masks each secret where it is recognised, in `value` or in `context`, and wherever else the same value stands. */
export async function maskSecrets<Value>(value: Value, context: unknown, replacements: Replacements): Promise<Value> {
  const isSecretValue = secretValueTest()
  const known = new KnownSecrets()
  const distinct = new Set<string>()
  const spansOf = new Map<string, Span[]>()
  const note = (text: string, span: Span): void => {
    const spans = spansOf.get(text) ?? []
    spansOf.set(text, spans)
    spans.push(span)
    known.add(span.secret, span.isGuess)
    known.add(unescaped(span.secret)?.text ?? span.secret, span.isGuess)
  }

  const seenGroups = new Set<string>()
  readTexts(
    [value, context],
    (text, place) => {
      if (isSecretValue(text, place)) known.add(text, secrecyOf(place.path) === null)
      else distinct.add(text)
    },
    (group) => {
      const joined = join(group)
      if (!joined || seenGroups.has(joined.text)) return
      seenGroups.add(joined.text)
      for (const [text, span] of spansInParts(joined)) note(text, span)
    },
  )
  const texts = [...distinct]
  const toSearch = texts.filter((text) => !isPlainName(text))
  for (const text of toSearch) for (const span of findSpans(text)) note(text, span)
  for (const secret of [...findPrivateKeyLines(texts), ...(await findVendorTokens(toSearch))]) known.add(secret)
  if (known.isEmpty) return value

  const mask = (secret: string): string => replacements.note('secret', secret, MASK)
  const findKnown = (text: string): Span[] => known.findIn(text)
  for (const text of texts) {
    const spans = throughEscapes(text, findKnown)
    if (spans.length > 0) spansOf.set(text, [...(spansOf.get(text) ?? []), ...spans])
  }
  return rewriteTexts(value, (text, place) => {
    if (isSecretValue(text, place)) return mask(text)
    const spans = spansOf.get(text)
    return spans ? replaceSpans(text, spans, mask) : text
  })
}

/** Nearly all texts of a large report are ids and paths of short words, in which nothing is left to find. */
function isPlainName(text: string): boolean {
  return text.length < LONGEST_NAME && SHORT_WORDS.test(text) && !SIGN_OF_SECRET.test(text)
}

function findSpans(text: string): Span[] {
  return throughEscapes(text, findAsWritten)
}

function findAsWritten(text: string): Span[] {
  return findByPattern(text).concat(findByName(text), findByColumn(text))
}

/** What is found in a text as it stands, and with its escapes undone. */
function throughEscapes(text: string, find: (text: string) => Span[]): Span[] {
  const plain = unescaped(text)
  if (!plain) return find(text)
  const hidden = find(plain.text).map((span) => {
    const [start, secret] = plain.original(span.start, span.secret)
    return { ...span, start, secret }
  })
  return [...find(text), ...hidden]
}

/** Texts that are read together, written as one. */
interface Joined {
  text: string
  parts: string[]
  opening: string
  separator: string
}

function joinedAs(opening: string, parts: string[], separator: string, closing: string): Joined {
  return { text: opening + parts.join(separator) + closing, parts, opening, separator }
}

/** A name and its secret may be two lines of an excerpt, two arguments in a list, or the halves of a pair. */
function join(group: unknown[] | Record<string, unknown>): Joined | null {
  if (!Array.isArray(group)) {
    const value = group.value ?? group.Value
    const name = value === undefined ? null : (group.name ?? group.Name ?? group.key ?? group.Key)
    const isPair = typeof name === 'string' && (typeof value === 'string' || typeof value === 'number')
    return isPair ? joinedAs('name="', [name, String(value)], '", value="', '"') : null
  }
  if (group.length < 2) return null
  if (group.every((item) => typeof item === 'string' || typeof item === 'number'))
    return group.some((item) => typeof item === 'string') ? joinedAs('["', group.map(String), '", "', '"]') : null
  const lines = group.map((item) => (item as { text?: unknown } | null)?.text)
  return lines.every((line) => typeof line === 'string') ? joinedAs('', lines, '\n', '') : null
}

function* spansInParts({ text, parts, opening, separator }: Joined): Generator<[string, Span]> {
  let index = 0
  let from = opening.length
  for (const span of findSpans(text).sort((a, b) => a.start - b.start)) {
    while (index < parts.length - 1 && span.start >= from + (parts[index]?.length ?? 0) + separator.length)
      from += (parts[index++]?.length ?? 0) + separator.length
    const part = parts[index] ?? ''
    const start = span.start - from
    if (start >= 0 && part.startsWith(span.secret, start)) yield [part, { ...span, start }]
  }
}

/** Whether a value is a secret by its key, or by a key above it such as `credentials`. */
function secretValueTest(): (text: string, place: Place) => boolean {
  const byPlace = new Map<Place, ReturnType<typeof secrecyOf>>()
  return (text, place) => {
    let secrecy = byPlace.get(place)
    if (secrecy === undefined) {
      const { path, inConfig } = place
      const isBelowSecret = /(?:secrets?|credentials?|passwords|api_?keys)\.|\b(?:wandb|comet|login)\.key$/i.test(path)
      secrecy = isBelowSecret ? 'always' : (secrecyOf(path) ?? secrecyOf(path.slice(path.lastIndexOf('.') + 1)))
      // A field of ours that is called `key` holds an id.
      byPlace.set(place, (secrecy = secrecy === 'if-random' && !inConfig ? null : secrecy))
    }
    return secrecy !== null && isSecretUnder(secrecy, text)
  }
}

function replaceSpans(text: string, spans: Span[], mask: (secret: string) => string): string {
  let result = ''
  let done = 0
  for (const { start, secret } of spans.sort((a, b) => a.start - b.start || b.secret.length - a.secret.length)) {
    if (start >= done) result += text.slice(done, start) + mask(secret)
    done = Math.max(done, start + secret.length)
  }
  return result + text.slice(done)
}
