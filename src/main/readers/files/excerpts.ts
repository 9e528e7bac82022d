import { RUN_LIMITS } from '../../../core/limits'
import type { Line, LongText } from '../../../core/model/text'
import { MILESTONE_HINT } from '../../../core/observe/milestones'
import { WAIT_HINT } from '../../../core/observe/wait-lines'
import type { Rule } from '../../../core/rules/rule'
import { signalRuleOf } from '../../../core/rules/signals'
import { STACK_HINT } from '../../../core/stacks/stack-text'
import { TRACE_HINT } from '../../../core/text/error-hints'
import { textFromString } from '../../../core/text/read-text'
import { countLines, NEWLINE } from './bytes'
import { type Piece, wholeLines } from './cursor'
import { HintFinder } from './hint-finder'
import { LineShapes } from './line-shapes'

const BLOCK = 16 * 1024
const TROUBLE = [TRACE_HINT, WAIT_HINT, STACK_HINT]

const isWorthKeeping = finderOf([...TROUBLE, MILESTONE_HINT])
const showsTrouble = finderOf(TROUBLE)

function finderOf(hints: string[]): (units: Buffer) => boolean {
  let finder: HintFinder | undefined
  return (units) => (finder ??= new HintFinder(hints.join('|'))).isIn(units)
}

interface Block {
  line: number
  nextLine: number
  /** It shows errors, but none that has not been kept before. */
  isRepeat?: boolean
  size: number
  text: () => string
}

/** The parts of a long text that may bear on a failure: both ends, and the blocks around each sign of an error. */
export class Excerpts {
  /** True once errors in the middle have had to make room for later ones. */
  hasDropped = false
  /** True once errors have only repeated earlier ones, and so may have been passed over. */
  hasSkippedRepeats = false
  /** How many blocks have held a sign of an error. */
  signs = 0
  private kept: (Block & { lines?: Line[] })[] = []
  private readonly shapes = new LineShapes()
  private keptSize = 0
  /** The latest blocks that were not kept. The last of them lead in to the next error, or are the file's end. */
  private recent: Block[] = []
  private unfinished: Block | null = null
  /** Bytes that are still to be kept after the last sign, since a message may go on for a while. */
  private owed = 0
  private readonly teamRules: Rule[]

  /** `edge`: the bytes kept of either end. */
  constructor(
    private readonly file: string,
    private readonly edge: number,
    rules: Rule[],
  ) {
    this.teamRules = rules.filter(({ signal }) => signal)
  }

  get text(): LongText {
    const ending = [...this.recent, ...(this.unfinished ? [this.unfinished] : [])]
    const lines = [
      ...this.kept.flatMap((block) => (block.lines ??= this.linesOf(block))),
      ...ending.flatMap((block) => this.linesOf(block)),
    ]
    const cuts = [...this.kept, ...ending].flatMap((after, at, blocks) => {
      const before = blocks[at - 1]
      if (!before || before.nextLine === after.line || !(before.isRepeat || after.isRepeat)) return []
      return {
        from: before.isRepeat ? before.line : before.nextLine,
        to: (after.isRepeat ? after.nextLine : after.line) - 1,
      }
    })
    return { file: this.file, lines, cuts }
  }

  take(piece: Piece): number {
    const { units, offset, isLast } = piece
    const whole = wholeLines(piece)
    // Most workers print little, and building the finder would take longer than parsing all of it.
    const isShort = isLast && offset + units.length <= this.edge
    let { line } = piece
    for (let start = 0; start < whole;) {
      const from = start
      const end = Math.min(whole, units.indexOf(NEWLINE, start + BLOCK) + 1 || whole)
      const nextLine = line + countLines(units, start, end)
      const block: Block = { line, nextLine, size: end - start, text: () => piece.text(from, end) }
      const own = units.subarray(start, end)
      const hasSign = isShort || isWorthKeeping(own) || this.hasTeamSignal(block)
      const isNew = hasSign && (isShort || this.shapes.add(own) || this.keptSize < RUN_LIMITS.repeatedSize)
      block.isRepeat = hasSign && !isNew
      if (isNew || this.owed > 0 || offset + start < this.edge) {
        for (const each of [...this.recent.slice(-1), block]) this.keep(each)
        this.recent = []
      } else this.remember(block)
      this.signs += Number(hasSign)
      // A healthy run repeats its milestones, and that needs no warning.
      this.hasSkippedRepeats ||= block.isRepeat && (showsTrouble(own) || this.hasTeamSignal(block))

      this.owed = isNew ? BLOCK : this.owed - block.size
      line = nextLine
      start = end
    }
    const rest = isLast ? piece.text(whole, units.length) : ''
    this.unfinished = rest === '' ? null : detached({ line, nextLine: line + 1, size: rest.length, text: () => rest })
    if (rest !== '' && (isShort || isWorthKeeping(units.subarray(whole)))) this.signs++
    // Else a block would keep its whole piece in memory.
    if (isLast) this.recent = this.recent.map((block) => detached(block))
    return whole
  }

  private hasTeamSignal(block: Block): boolean {
    if (this.teamRules.length === 0) return false
    return this.linesOf(block).some(({ text }) => signalRuleOf(text, this.teamRules))
  }

  private remember(block: Block): void {
    this.recent.push(block)
    let size = this.recent.reduce((sum, each) => sum + each.size, 0)
    // The first block after a cut does not count, as its errors may be left out.
    const wanted = this.edge + (block.isRepeat ? 2 * BLOCK : 0)
    while (size - (this.recent[0]?.size ?? 0) >= wanted) size -= this.recent.shift()?.size ?? 0
  }

  private keep(block: Block): void {
    this.kept.push(detached(block))
    this.keptSize += block.size
    while (this.keptSize > RUN_LIMITS.textSize) {
      this.keptSize -= this.kept.splice(this.kept.length >> 1, 1)[0]?.size ?? 0
      this.hasDropped = true
    }
  }

  private linesOf({ text, line }: Block): Line[] {
    return textFromString(text(), this.file, line).lines
  }
}

function detached(block: Block): Block {
  const decoded = block.text()
  return { ...block, text: () => decoded }
}
