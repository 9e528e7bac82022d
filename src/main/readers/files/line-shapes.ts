import { NEWLINE } from './bytes'

const MOST_SHAPES = 500_000
const UNDERSCORE = 0x5f
const FNV_PRIME = 0x01000193
const [PID, RANK, LINE, CODE] = ['pid=', 'rank', 'ine ', 'ode '].map((word) => Buffer.from(word).readInt32BE())

/**
 * Tells lines that say something new from those that only repeat others. A word with a digit in it is left out of a
 * line's shape, unless it is a pid, a rank, a line number, an exit code or a part of a name such as a trial's.
 */
export class LineShapes {
  private readonly seen = new Set<number>()

  /** Notes the shapes of whole lines, and says whether any was new. */
  add(units: Buffer): boolean {
    let hasNew = false
    let [hash, beforeWord, lastFour] = [0, 0, 0]
    let [isName, hasNumber] = [false, false]
    for (let at = 0; at < units.length; at++) {
      const unit = units[at]!
      if (unit >= 0x30 && unit <= 0x39) {
        isName ||= lastFour === PID || lastFour === RANK || lastFour === LINE || lastFour === CODE
        isName ||= (lastFour & 0xff) === UNDERSCORE
        hasNumber = true
        hash = Math.imul(hash ^ unit, FNV_PRIME)
      } else if ((unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x7a) hash = Math.imul(hash ^ unit, FNV_PRIME)
      else {
        hash = beforeWord = Math.imul((hasNumber && !isName ? beforeWord : hash) ^ unit, FNV_PRIME)
        isName = hasNumber = false
        if (unit === NEWLINE) {
          hasNew = this.isNew(hash) || hasNew
          hash = beforeWord = 0
        }
      }
      lastFour = (lastFour << 8) | unit
    }
    return hasNew
  }

  private isNew(shape: number): boolean {
    if (this.seen.has(shape)) return false
    if (this.seen.size < MOST_SHAPES) this.seen.add(shape)
    return true
  }
}
