import { NEWLINE } from './bytes'

const MOST_SHAPES = 500_000
const UNDERSCORE = 0x5f
const FNV_PRIME = 0x01000193
const [PID, RANK, LINE, CODE] = ['pid=', 'rank', 'ine ', 'ode '].map((word) => Buffer.from(word).readInt32BE())

const isDigit = (unit: number): boolean => (unit - 0x30) >>> 0 < 10
const isLetter = (unit: number): boolean => ((unit | 0x20) - 0x61) >>> 0 < 26

/** Whether any of four bytes is a digit, or below 0x10 as a line break is. */
function holdsDigitOrBreak(four: number): boolean {
  const low = four & 0x7f7f7f7f
  const digits = ((low ^ 0x30303030) + 0x76767676) | 0
  return (~((digits & (low + 0x70707070)) | four) & 0x80808080) !== 0
}

/** Whether the digit at `at` is part of a name. */
function continuesName(units: DataView, at: number): boolean {
  const before = at < 4 ? 0 : units.getInt32(at - 4)
  return before === PID || before === RANK || before === LINE || before === CODE || (before & 0xff) === UNDERSCORE
}

function withRange(hash: number, units: DataView, start: number, end: number): number {
  let at = start
  for (; at + 4 <= end; at += 4) {
    hash = Math.imul(hash ^ units.getInt32(at, true), 0x9e3779b1)
    hash ^= hash >>> 15
  }
  for (; at < end; at++) hash = Math.imul(hash ^ units.getUint8(at), FNV_PRIME)
  return hash
}

/**
 * Tells lines that say something new from those that only repeat others. A word with a digit in it is left out of a
 * line's shape, unless it is a pid, a rank, a line number, an exit code or a part of a name such as a trial's.
 */
export class LineShapes {
  private readonly seen = new Set<number>()

  /** Notes the shapes of whole lines, and says whether any was new. Every byte of a long log passes through here. */
  add(units: Buffer): boolean {
    const { length } = units
    const view = new DataView(units.buffer, units.byteOffset, length)
    let hasNew = false
    let hash = 0
    let hashedTo = 0
    for (let at = 0; at < length;) {
      while (at + 4 < length && !holdsDigitOrBreak(view.getInt32(at, true))) at += 4
      while (at < length && !isDigit(units[at]!) && units[at] !== NEWLINE) at++
      if (at === length) break
      if (units[at] === NEWLINE) {
        hasNew = this.isNew(withRange(hash, view, hashedTo, at)) || hasNew
        hash = 0
        hashedTo = ++at
        continue
      }
      let start = at
      while (start > hashedTo && isLetter(units[start - 1]!)) start--
      let isName = continuesName(view, at)
      while (at < length && (isDigit(units[at]!) || isLetter(units[at]!))) at++
      if (isName) continue
      hash = withRange(hash, view, hashedTo, start)
      hashedTo = at
    }
    return hasNew
  }

  private isNew(shape: number): boolean {
    if (this.seen.has(shape)) return false
    if (this.seen.size < MOST_SHAPES) this.seen.add(shape)
    return true
  }
}
