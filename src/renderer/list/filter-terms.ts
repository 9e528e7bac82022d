// What the words typed into the list's filter mean.
import {
  flattenConfig,
  type Cause,
  type ChainNode,
  type ParameterValue,
  type Trial,
  type Unit,
} from '../../core/protocol'
import { valueText } from './config-text'

/** A row is shown if each term is met by its cause or by its trial or other unit. */
export interface Term {
  isMetByCause: (cause: Cause) => boolean
  isMetByTrial: (trial: Trial) => boolean
  isMetByUnit?: (unit: Unit) => boolean
}

const COMPARISON = /^([^<>=!]+)(<=|>=|!=|==?|<|>)(.*)$/
const SPACED_OPERATOR = /\s*([<>=!]=|[<>=])\s*/g
/** Quotes and the brackets of a list keep their spaces, also before they are closed. */
const WORD = /(?:[^\s<>=!"']+(?:[<>=!]=|[<>=]))?(?:"[^"]*"?|'[^']*'?)(?=\s|$)|\S+?=[[(].*?(?:[\])](?=\s|$)|$)|\S+/g
const QUOTED = /^(["'])(.*?)\1?$/
const JSON_WORDS = new Map(Object.entries({ '(': '[', ')': ']', none: 'null' }))
const CODE_LINE = /^(.+\.py|in\[\d+\]):(\d+)$/

const never = (): boolean => false
const searchTexts = new WeakMap<Trial, string>()

export function termsOf(text: string, trials: Trial[]): Term[] {
  const words = text.toLowerCase().replace(SPACED_OPERATOR, '$1').trim().match(WORD) ?? []
  return words.map((word) => comparison(word, trials) ?? codeLine(word) ?? plainWord(word.replace(QUOTED, '$2')))
}

/** Such as `lr>=0.01`. Where no trial has that key, it is text, as in a message. */
function comparison(word: string, trials: Trial[]): Term | null {
  const [, key, operator = '', typed = ''] = COMPARISON.exec(word) ?? []
  if (key === undefined || !trials.some((trial) => valuesOf(trial, key).length > 0)) return null
  return {
    isMetByCause: never,
    isMetByTrial: (trial) => valuesOf(trial, key).some((value) => compare(value, operator, typed)),
    isMetByUnit: (unit) => isMetByUnit(unit, word),
  }
}

/** A nested key may be named by its last parts. */
function valuesOf({ config, attempts }: Trial, key: string): ParameterValue[] {
  const values = [...flattenConfig(config)].filter(([name]) => `.${name.toLowerCase()}`.endsWith(`.${key}`))
  if (values.length > 0) return values.map(([, value]) => value)
  return key === 'pid' || key === 'node' ? attempts.flatMap((attempt) => attempt[key] ?? []) : []
}

function compare(value: ParameterValue, operator: string, typed: string): boolean {
  if (typed === '') return true
  const wanted = typed.replace(QUOTED, '$2')
  const [have, want] = [typeof value === 'number' ? value : NaN, wanted === '' ? NaN : Number(wanted)]
  // The list shows a float rounded, and either form finds it.
  const shown = searchable([valueText(value)])
  const isEqual = have === want || shown === wanted || (shown.startsWith('[') && listKey(shown) === listKey(wanted))
  const results: Record<string, boolean> = {
    '<': have < want,
    '<=': have <= want,
    '>': have > want,
    '>=': have >= want,
    '!=': !isEqual,
  }
  return results[operator] ?? isEqual
}

/** The same for a list as JSON writes it and as Python does. */
function listKey(text: string): string {
  const items = (text.match(/[[\]()]|[^[\](),]+/g) ?? []).map((item) => item.trim().replace(QUOTED, '$2'))
  return items
    .filter(Boolean)
    .map((item) => (Number.isNaN(Number(item)) ? (JSON_WORDS.get(item) ?? item) : Number(item)))
    .join()
}

/** Such as `loader.py:4`: any frame of the cause's chain. */
function codeLine(word: string): Term | null {
  const [, name, line] = CODE_LINE.exec(word) ?? []
  if (name === undefined) return null
  const isThere = (frame: { file: string; line: number } | null): boolean =>
    frame?.line === Number(line) && `/${frame.file.toLowerCase().replaceAll('\\', '/')}`.endsWith(`/${name}`)
  const holds = ({ frames, children }: ChainNode): boolean => frames.some(isThere) || children.some(holds)
  return { isMetByCause: ({ root, chain }) => isThere(root.userFrame) || chain.some(holds), isMetByTrial: never }
}

function plainWord(word: string): Term {
  return {
    isMetByCause: (cause) => causeText(cause).includes(word),
    isMetByTrial: (trial) => trialText(trial).includes(word),
    isMetByUnit: (unit) => isMetByUnit(unit, word),
  }
}

/** `rank>=8` and the like compare; any other word is looked for. */
function isMetByUnit({ kind, name, rank, pid, node, parts }: Unit, word: string): boolean {
  const [, key, operator = '', wanted = ''] = COMPARISON.exec(word) ?? []
  if (key === 'rank' || key === 'pid' || key === 'node') {
    const value = { rank, pid, node }[key]
    return value !== null && compare(value, operator, wanted)
  }
  return searchable([kind, rank, name, pid, node, ...parts.map(({ summary }) => summary)]).includes(word)
}

function searchable(parts: unknown[]): string {
  return parts.join(' ').toLowerCase().replace(SPACED_OPERATOR, '$1')
}

function causeText(cause: Cause): string {
  const { title, category, root } = cause
  return searchable([
    'summary' in cause ? cause.summary : '',
    title,
    category,
    root.type,
    root.message,
    root.userFrame?.file,
  ])
}

function trialText(trial: Trial): string {
  let text = searchTexts.get(trial)
  if (text === undefined) {
    const parameters = [...flattenConfig(trial.config)].map(([key, value]) => `${key}=${value} ${valueText(value)}`)
    const attempts = trial.attempts.flatMap(({ pid, node, failure }) => [pid, node, failure?.message])
    searchTexts.set(trial, (text = searchable([trial.id, trial.name, trial.status, ...parameters, ...attempts])))
  }
  return text
}
