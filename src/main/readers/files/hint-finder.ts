import { HINT_CHARACTER } from '../../../core/text/error-hints'

/** So many characters fit in one 32-bit number. No hint may be shorter. */
const START_LENGTH = 4
const HASH_BITS = 18
const ASCII = String.fromCharCode(...Array(128).keys())

const hashOf = (characters: number): number => Math.imul(characters, 0x9e3779b1) >>> (32 - HASH_BITS)

/**
 * Finds hints in long texts. V8 tries each alternative of a pattern at each position, which is slow for a list this
 * long, so a hint is tried only where the next four characters could begin it.
 */
export class HintFinder {
  /** For each hash of four characters: 0, or which of `sources` to try there. */
  private readonly starts = new Uint16Array(2 ** HASH_BITS)
  private readonly sources: string[]
  private readonly patterns: RegExp[] = []

  /** `hints` are alternatives made of ASCII characters, classes and `{n}`, as in `error-hints.ts`. */
  constructor(hints: string) {
    const sources = ['']
    for (const hint of hints.split('|')) {
      const alone = sources.push(hint) - 1
      const shared: number[] = []
      for (const start of startsOf(hint)) {
        const hash = hashOf(start)
        const other = this.starts[hash]!
        this.starts[hash] = other === 0 ? alone : (shared[other] ??= sources.push(`${sources[other]}|${hint}`) - 1)
      }
    }
    this.sources = sources
  }

  /** The lines that hold a hint, each with its line break. `units` has one byte for each character. */
  linesIn(units: Buffer, most = Infinity): { start: number; end: number }[] {
    const text = units.toString('latin1')
    const view = new DataView(units.buffer, units.byteOffset, units.length)
    const lines: { start: number; end: number }[] = []
    for (let at = nextStart(view, 0, this.starts); at >= 0;) {
      const index = this.starts[hashOf(view.getInt32(at, true))]!
      const pattern = (this.patterns[index] ??= new RegExp(this.sources[index]!, 'y'))
      pattern.lastIndex = at
      let next = at + 1
      if (pattern.test(text)) {
        next = text.indexOf('\n', at) + 1 || text.length
        if (lines.push({ start: text.lastIndexOf('\n', at) + 1, end: next }) === most) break
      }
      at = nextStart(view, next, this.starts)
    }
    return lines
  }

  isIn(units: Buffer): boolean {
    return this.linesIn(units, 1).length > 0
  }
}

function nextStart(units: DataView, from: number, starts: Uint16Array): number {
  for (let at = from, last = units.byteLength - START_LENGTH; at <= last; at++) {
    if (starts[hashOf(units.getInt32(at, true))] !== 0) return at
  }
  return -1
}

function codesOf(character: string): number[] {
  if (character.length === 1 && character !== '.') return [character.charCodeAt(0)]
  return Array.from(ASCII.matchAll(new RegExp(character, 'g')), ({ index }) => index)
}

/** Each way in which a hint can begin, as one little-endian number. */
function startsOf(hint: string): number[] {
  let [starts, length] = [[0], 0]
  for (const [, character = '', times = '{1}'] of hint.matchAll(HINT_CHARACTER)) {
    const codes = codesOf(character)
    for (let left = Number(times.slice(1, -1)); left > 0; left--) {
      starts = starts.flatMap((start) => codes.map((code) => (start >>> 8) | (code << 24)))
      if (++length === START_LENGTH) return starts
    }
  }
  throw new Error(`The hint "${hint}" is too short.`)
}
