// Secrets in text that are known by the name before them: assignments, flags, pairs, rows, lists and sentences.
import { REPORT_LIMITS } from '../../limits'
import { precompiled } from '../../text/precompiled'
import {
  HAS_SECRET_WORD,
  isRandom,
  isSecretKey,
  isSecretUnder,
  MAY_BE_RANDOM,
  SECRET_WORD,
  secrecyOf,
} from './secret-keys'
import { BETWEEN, NEXT_LINE, QUOTE, type Span } from './secret-patterns'

const LONGEST = REPORT_LIMITS.secretLength
const NAME_END = new RegExp(String.raw`(?:${SECRET_WORD})[\w-]{0,40}`, 'gi')
const NAME_START = /(?:\b(?:api|access|secret|private|auth|license|unexpected) )?[\w.-]*$/i

function sticky(source: string, flags = ''): RegExp {
  return new RegExp(source, `y${flags}`)
}

const [OPENING_QUOTES, CLOSING_QUOTES, BARS, WIDE_COLON] = ['“‘', '”’', '│┃', '：']

/** After a name: an item's number, and the end of its quotes or its emphasis. */
const CLOSED = String.raw`(?:\[\d{1,4}\])?(?:\\{0,3}["'${CLOSING_QUOTES}\x60]|\*\*)?`
const YAML_MARKS = String.raw`(?:(?:!!?\w{1,20}|&\w{1,80}) (?=\S)){0,2}`
const GAP = String.raw`,? {0,8}(?:${NEXT_LINE} {0,80})?`
const ASSIGNED = sticky(
  String.raw`${CLOSED}\]?(?:: ?(?:str|bytes|\w{1,12}\[str\]|str \| None)(?= ?=))?[ \t]{0,80}(?:=>|->|:=|:(?!:)|${WIDE_COLON}|=(?!=))[ \t]{0,80}${YAML_MARKS}`,
)
const NAMED_VALUE = sticky(
  String.raw`${CLOSED}${GAP}(?:[^\n,{}()]{1,60},${GAP}){0,2}?(?:${QUOTE})?\w{0,12}value${CLOSED} ?[:=] {0,8}`,
  'i',
)
const VALUE_FIRST = precompiled(
  /value\\?["']? ?[:=] ?\\?["']([^"'\n\\]{1,512})\\?["'],\s{0,80}\\?["']?(?:name|key)\\?["']? ?[:=] ?\\?["']([\w.-]{1,80})/gi,
)
const NEXT_ARGUMENT = sticky(String.raw`${BETWEEN}(?![\s"'\\,-])`)
const NEXT_ITEM = sticky(String.raw`${QUOTE},${GAP}(?=b?${QUOTE})`)
const NEXT_BARE_ITEM = sticky(String.raw`, ?(?=[^\s"',]{6,512}[\])])`)
const NEXT_CELL = sticky(String.raw`(?:[./]\d{1,4})?(?:[ \t]{0,200}[${BARS}|][ \t]{0,200}| \.{3,200} |[ \t]{1,200})`)
const REST_OF_ROW = sticky(String.raw`"?[,;]"?(?=([^\s"',;=()]{6,512}=*)"?(?:[,;]|\r?$))`, 'm')
const CELL = sticky(String.raw`[^\s${BARS}|](?:[^\s${BARS}]| (?![ ${BARS}|])){0,${LONGEST}}`)
const IN_SENTENCE = sticky(String.raw`${CLOSED}(?: (?:is|was|provided|given|used|set|to|of|value)){0,3}:? `)

const QUOTED = String.raw`(?:Secret\w{0,5}\()?[bfru]?(?<quote>\\{0,3}["'${OPENING_QUOTES}\x60])(?<quoted>[^\n]{0,${LONGEST}}?)(?:(?<!\\)\k<quote>|[${CLOSING_QUOTES}]|$)`
const SCHEME = '(?:(?:Basic|Bearer|Token|token|Api-?Key|Negotiate) +)?'
/** Punctuation belongs to the value unless the line, or another assignment, goes on from it. */
const BARE = String.raw`${SCHEME}(?<bare>(?:[^\s"'\x60,;&)\]}\\]|\\(?![n"'\\])|[,;&)\]}](?![\s"',:;)\]}]|[\w .-]{1,40}=|$|\.(?!\w))){1,${LONGEST}})`
const VALUE = sticky(`${QUOTED}|${BARE}`, 'dm')
const IN_BRACES = sticky(String.raw`\{([^\n}]{1,512})\}(?=;|["']|$)`, 'm')
const REST_OF_HEADER = sticky(String.raw`[\w.-]{1,80}=[^\n"']{1,${LONGEST}}`)
const LIST_START = sticky(String.raw`[[({]${GAP}`)
const LIST_KEY = sticky(String.raw`${QUOTE}[\w.-]{1,80}${QUOTE}: ?`)
const LIST_GOES_ON = sticky(`(?=,)${GAP}`)
const BLOCK_START = sticky(String.raw`(?:[|>]-?)?(?=\n)`)
const BLOCK_LINE = sticky(String.raw`[^\n]{0,200}${NEXT_LINE}( {0,80})(- )?(?:[\w.-]{1,80}: +)?`)

const WORD = /^[A-Za-z][a-z_]{0,15}[.:]?$/
const AFTER_A_FLAG =
  /^(?:and|or|is|was|to|in|if|for|with|when|must|not|flag|option|argument|parameter|instead|requires?d?)\b/

interface Value extends Span {
  end: number
  isQuoted: boolean
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

function after(pattern: RegExp, text: string, index: number): number | null {
  return matchAt(pattern, text, index) ? pattern.lastIndex : null
}

export function findByName(text: string): Span[] {
  const spans: Span[] = []
  if (!HAS_SECRET_WORD.test(text)) return spans
  const mayBeRandom = MAY_BE_RANDOM.test(text)
  NAME_END.lastIndex = 0
  for (let match; (match = NAME_END.exec(text));) {
    const end = NAME_END.lastIndex
    const lead = text.slice(Math.max(0, match.index - 160), match.index)
    const name = NAME_START.exec(lead.slice(-60) + match[0])?.[0] ?? ''
    const secrecy = secrecyOf(name)
    if (!secrecy || (secrecy === 'if-random' && !mayBeRandom)) continue
    const before = (lead + match[0]).slice(0, -name.length).replace(/^[^]*\n/, '')
    for (const { start, secret, isGuess } of valuesOf(text, name, before, end)) {
      if (!isSecretUnder(secrecy, secret)) continue
      spans.push({ start, secret, isGuess })
      NAME_END.lastIndex = Math.max(NAME_END.lastIndex, start + secret.length)
    }
  }
  for (const { 0: whole, 1: secret = '', 2: name = '', index } of text.matchAll(VALUE_FIRST)) {
    if (isSecretUnder(secrecyOf(name), secret)) spans.push({ start: index + whole.indexOf(secret, 6), secret })
  }
  return spans
}

/** What stands as the value of the name that ends at `end`. `before` is what precedes the name on its line. */
function valuesOf(text: string, name: string, before: string, end: number): Span[] {
  const named = after(NAMED_VALUE, text, end)
  if (named !== null && /(?:name|key)\W{1,8}$/i.test(before)) return valueAt(text, named)
  if (text[end] === '>' && before.endsWith('<')) return spanOf(sticky(`[^<\\n]{1,${LONGEST}}(?=</)`), text, end + 1)

  const assigned = after(ASSIGNED, text, end)
  if (assigned !== null) return assignedValues(text, name, before, text.slice(end, assigned), assigned)

  const argument = name.startsWith('-') || /\bset\W{1,4}$/.test(before) ? after(NEXT_ARGUMENT, text, end) : null
  if (argument !== null) {
    const opening = /\\{0,3}["']$/.exec(text.slice(end + 1, argument))?.[0].length ?? 0
    return valueAt(text, argument - opening).filter(
      ({ secret, isQuoted }) => !isNameOfSecret(secret) && (isQuoted || !AFTER_A_FLAG.test(secret)),
    )
  }

  const row = /(?:^ *|[,;]|[):] )"?[\w./-]*$/.test(before) ? matchAt(REST_OF_ROW, text, end) : null
  // A heading's next name is a word.
  if (row?.[1] && isCellOfData(row[1])) return [{ start: REST_OF_ROW.lastIndex, secret: row[1] }]

  const item = after(NEXT_ITEM, text, end)
  if (item !== null) {
    // A list of column names can hold `password` too.
    const isPair = (value: Value): boolean =>
      /[[(]b?\\*["']$/.test(before) &&
      /[\])]/.test(text[value.end] ?? '') &&
      !/^[a-z_]+ [a-z_]+$/.test(`${name} ${value.secret}`)
    return valueAt(text, item).filter(
      (value) => isRandom(value.secret) || (isPair(value) && !isNameOfSecret(value.secret)),
    )
  }

  const bareItem = /[[(]$/.test(before) ? after(NEXT_BARE_ITEM, text, end) : null
  if (bareItem !== null) return valueAt(text, bareItem).filter(({ secret }) => isLikePassword(secret))

  const cell = after(NEXT_CELL, text, end)
  if (cell !== null && /^[^│┃|]*[│┃|] {0,40}[\w./-]*$/.test(before)) {
    const cells = spanOf(CELL, text, cell)
    // A source line in a box, as Rich prints them, has no second cell that ends the row.
    const endsRow = ({ start, secret }: Span): boolean =>
      /^\s*(?:[│┃|]|$)/.test(text.slice(start + secret.length, start + secret.length + 200))
    if (cells.some(endsRow) && (cell - end > 1 || !/\s/.test(cells[0]?.secret ?? ''))) return cells
  }
  if (cell !== null && (cell - end > 1 || text[end] === '\t' || /\b(?:ENV|setenv|setx) $/.test(before)))
    return valueAt(text, cell).filter(({ secret }) => !WORD.test(secret) && !isCode(secret))

  const said = after(IN_SENTENCE, text, end)
  const isPassword = /pass(?:word|phrase)$/i.test(name) && text[end] === ' '
  return said === null
    ? []
    : valueAt(text, said)
        .map((value) => (value.isQuoted ? value : { ...value, secret: value.secret.replace(/[.:!?]+$/, '') }))
        .filter(
          ({ secret, isQuoted }) =>
            (isRandom(secret) && !isCode(secret)) ||
            (isPassword && isQuoted) ||
            (secrecyOf(name) === 'always' && isLikePassword(secret)),
        )
        // Ray's ids and a dictionary's keys are spoken of in the same way.
        .filter(() => !/^(?:keys?|session.*)$/i.test(name) || /\b(?:invalid|incorrect|bad|wrong|using) $/i.test(before))
}

function assignedValues(text: string, name: string, before: string, separator: string, from: number): Span[] {
  const braced = /;\s*$/.test(before) ? matchAt(IN_BRACES, text, from) : null
  if (braced) return [{ start: from + 1, secret: braced[1] ?? '' }]
  if (/cookie$/i.test(name) && matchAt(REST_OF_HEADER, text, from)) return spanOf(REST_OF_HEADER, text, from)
  const list = after(LIST_START, text, from)
  if (list !== null) return listedValues(text, list)
  const indent = /^(?:\(.*\) )?( *)["']?$/.exec(before)?.[1]
  if (matchAt(BLOCK_START, text, from)) return indent === undefined ? [] : blockValues(text, from, indent.length)

  return valueAt(text, from).flatMap((value) => {
    const { secret, isQuoted, end } = value
    if (isQuoted) return value
    if (isCode(secret) || isNameOfSecret(secret)) return []
    if (!WORD.test(secret)) return value
    const isProse = separator.includes(':')
      ? /^ [^\s│|]/.test(text.slice(end, end + 2)) || /^(?:str|bytes|int|bool|Any)$|[.:]$/.test(secret)
      : separator.includes('->') || (separator === ' = ' && (before.trim() !== '' || /^token$/i.test(name)))
    return isProse ? [] : { ...value, isGuess: separator !== '=' || /[,)]/.test(text[end] ?? '') }
  })
}

/** The items of a printed list, or the values of a printed dictionary. */
function listedValues(text: string, from: number): Span[] {
  const spans: Span[] = []
  for (let at: number | null = from; at !== null;) {
    const keyed = after(LIST_KEY, text, at)
    const [value] = valueAt(text, keyed ?? at)
    if (!value) break
    if (
      value.isQuoted ||
      (!(/^[A-Za-z_.]+$|^\d{1,7}$/.test(value.secret) && !isRandom(value.secret)) && !isCode(value.secret))
    )
      spans.push({ ...value, isGuess: true })
    at = after(LIST_GOES_ON, text, value.end)
  }
  return spans
}

/** What YAML sets below a key. */
function blockValues(text: string, from: number, indent: number): Span[] {
  const spans: Span[] = []
  for (let at = from, line; (line = matchAt(BLOCK_LINE, text, at));) {
    const depth = (line[1]?.length ?? 0) + (line[2] ? 1 : 0)
    if (depth <= indent) break
    at = BLOCK_LINE.lastIndex
    for (const value of valueAt(text, at)) {
      at = value.end
      if ((text[at] ?? '\n') === '\n' && !isCode(value.secret)) spans.push({ ...value, isGuess: true })
    }
  }
  return spans
}

function valueAt(text: string, index: number): Value[] {
  const match = matchAt(VALUE, text, index)
  const { quoted, bare } = match?.indices?.groups ?? {}
  const range = quoted ?? bare
  return range ? [{ start: range[0], secret: text.slice(...range), end: VALUE.lastIndex, isQuoted: !!quoted }] : []
}

function spanOf(pattern: RegExp, text: string, start: number): Span[] {
  const secret = matchAt(pattern, text, start)?.[0]
  return secret === undefined ? [] : [{ start, secret }]
}

/** Letters with digits among them, which neither a word nor a version is. */
function isLikePassword(value: string): boolean {
  return (
    !isCode(value) &&
    (isRandom(value) || (value.length >= 7 && /[a-z]\d+[a-z]|^[a-z]{5,}\d+$/i.test(value) && !/[_/.]/.test(value)))
  )
}

function isCellOfData(value: string): boolean {
  return isLikePassword(value) || !(/^[A-Za-z_.]+\d{0,2}$|^[a-z\d]+(?:_[a-z\d]+)+$/.test(value) || isCode(value))
}

function isCode(value: string): boolean {
  return /^[[{(<]|^\$[({]|^[A-Za-z_][a-z_.]*(?:[A-Z][a-z_.]+)*[([]|^(?:self|args|cfg|config|os|settings)\./.test(value)
}

/** As in `token=hf_token`, or a usage line's `--token TOKEN`. */
function isNameOfSecret(value: string): boolean {
  return /^(?:[a-z_.]+|[A-Z_]+|[a-z]+[A-Z][a-z]+)$/.test(value) && isSecretKey(value)
}
