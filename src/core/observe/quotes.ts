// Parts of a program's output that only quote another log.
import type { PrintedChain } from '../traceback/parse'
import type { Output } from './output'

const RAYLETS_LAST_LINES = /Last \d+ lines of the Raylet logs:/
/** Twenty lines, with room for those of other processes. */
const LONGEST_QUOTE = 40

/** Ray's notice of a dead raylet ends in that raylet's last lines, which may tell of any earlier worker and job. */
export function isQuotedFromRaylet({ nodes, start }: PrintedChain, { lines }: Output): boolean {
  if (nodes.every(({ type }) => type === null)) return false
  for (let at = start; at >= Math.max(0, start - LONGEST_QUOTE); at--) {
    const text = lines[at]?.text ?? ''
    if (at < start && RAYLETS_LAST_LINES.test(text)) return true
    // Ray indents what it quotes.
    if (!/^(?:.{0,60}\s)? {4}|^\s*$/.test(text)) return false
  }
  return false
}
