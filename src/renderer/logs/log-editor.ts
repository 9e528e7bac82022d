import type { editor } from 'monaco-editor/editor'
import type { LogLine } from '../../core/protocol'
import type { MountedEditor } from '../monaco/use-editor'
import { decorationsOf } from './decorations'
import { layOut, type Folding, type ShownLine } from './layout'

const EDGE_LINES = 150
const IMMEDIATE_SCROLL: editor.ScrollType.Immediate = 1
/** How far down the screen a line is put for reading. */
export const READING_HEIGHT = 0.35

/** Shows some lines of a log in Monaco, and speaks of them by their rows. */
export class LogEditor {
  /** True while a scroll is ours and not the user's. */
  isMoving = false
  private shown: ShownLine[] = []
  private readonly editor: editor.IStandaloneCodeEditor
  private readonly decorations: editor.IEditorDecorationsCollection

  constructor(mounted: MountedEditor) {
    this.editor = mounted.editor
    this.decorations = mounted.editor.createDecorationsCollection()
  }

  /** The first and last rows on screen. */
  get visible(): { first: number; last: number } {
    const { first, last } = this.visibleLines()
    return { first: this.rowAt(first), last: this.rowAt(last) }
  }

  get cursor(): ShownLine | undefined {
    return this.shown[(this.editor.getPosition()?.lineNumber ?? 1) - 1]
  }

  /** The line that the user is at, and how far down the screen it is: the cursor's, unless that is out of sight. */
  get reading(): { line: LogLine; share: number } | null {
    const { editor } = this
    const { first, last } = this.visibleLines()
    const cursor = editor.getPosition()?.lineNumber ?? 1
    const number = cursor >= first && cursor <= last ? cursor : Math.round(first + (last - first) * READING_HEIGHT)
    const line = this.shown[number - 1]?.source
    const share =
      (editor.getTopForLineNumber(number) - editor.getScrollTop()) / Math.max(1, editor.getLayoutInfo().height)
    return line ? { line, share } : null
  }

  /** How much of what the editor holds lies above the screen, and on it, as shares of its height. */
  get shares(): { above: number; seen: number } {
    const height = Math.max(1, this.editor.getScrollHeight())
    return {
      above: this.editor.getScrollTop() / height,
      seen: Math.min(1, this.editor.getLayoutInfo().height / height),
    }
  }

  isNearEdge(direction: 1 | -1): boolean {
    const { first, last } = this.visibleLines()
    const margin = Math.min(EDGE_LINES, this.shown.length / 5)
    return direction === 1 ? last >= this.shown.length - margin : first <= margin
  }

  /** Replaces the lines. Those that stay keep their place on screen, and their selection. `rowNow` finds them again. */
  show(lines: LogLine[], folding: Folding, target: number | null, rowNow: (line: LogLine) => number): void {
    const { editor } = this
    // A row may take several lines.
    const placeOf = (line = 1): { row: number; part: number } => {
      const source = this.shown[line - 1]?.source
      return source ? { row: rowNow(source), part: line - this.lineOf(source.row) } : { row: 1, part: 0 }
    }
    const top = this.visibleLines().first
    const [topPlace, inset] = [placeOf(top), editor.getScrollTop() - editor.getTopForLineNumber(top)]
    const selection = editor.getSelection()
    const [from, to] = [placeOf(selection?.selectionStartLineNumber), placeOf(selection?.positionLineNumber)]
    const scrollLeft = editor.getScrollLeft()

    const shown = (this.shown = layOut(lines, folding))
    const numbers = shown.map(gutterText)
    this.move(() => {
      editor.setValue(shown.map(({ text }) => text).join('\n'))
      editor.updateOptions({
        lineNumbers: (line) => numbers[line - 1] ?? '',
        lineNumbersMinChars: Math.max(4, ...numbers.map(({ length }) => length + 1)),
      })
      this.decorations.set(shown.flatMap((line, at) => decorationsOf(line, at + 1, target)))
      editor.setSelection({
        selectionStartLineNumber: this.lineOf(from.row) + from.part,
        selectionStartColumn: selection?.selectionStartColumn ?? 1,
        positionLineNumber: this.lineOf(to.row) + to.part,
        positionColumn: selection?.positionColumn ?? 1,
      })
      const scrollTop = editor.getTopForLineNumber(this.lineOf(topPlace.row) + topPlace.part) + inset
      editor.setScrollPosition({ scrollTop, scrollLeft })
    })
  }

  /** `share` is how far down the screen the row goes. */
  reveal(row: number, share: number): void {
    const { editor } = this
    const lineNumber = this.lineOf(row)
    this.move(() => {
      editor.setPosition({ lineNumber, column: 1 })
      editor.setScrollTop(editor.getTopForLineNumber(lineNumber) - editor.getLayoutInfo().height * share)
    })
  }

  /** Scrolls sideways to the first match in a row. */
  revealMatch(row: number): void {
    const at = this.shown.findIndex(({ source, matches }) => source.row === row && matches.length > 0)
    const [start, end] = this.shown[at]?.matches[0] ?? []
    if (start === undefined || end === undefined) return
    const range = { startLineNumber: at + 1, startColumn: start + 1, endLineNumber: at + 1, endColumn: end + 1 }
    this.move(() => {
      this.editor.setPosition({ lineNumber: at + 1, column: start + 1 })
      this.editor.revealRange(range, IMMEDIATE_SCROLL)
      // Monaco scrolls sideways only as it draws, when it knows the line's width.
      this.editor.render()
    })
  }

  scrollTo(share: number): void {
    this.move(() =>
      this.editor.setScrollTop(share * (this.editor.getScrollHeight() - this.editor.getLayoutInfo().height)),
    )
  }

  private move(change: () => void): void {
    this.isMoving = true
    try {
      change()
    } finally {
      this.isMoving = false
    }
  }

  private visibleLines(): { first: number; last: number } {
    const range = this.editor.getVisibleRanges()[0]
    return { first: range?.startLineNumber ?? 1, last: range?.endLineNumber ?? 1 }
  }

  private rowAt(line: number): number {
    return this.shown[line - 1]?.source.row ?? 1
  }

  private lineOf(row: number): number {
    return this.shown.findIndex(({ source }) => source.row >= row) + 1 || Math.max(1, this.shown.length)
  }
}

/** Monaco writes this as HTML, and a file's name is not ours. */
function gutterText({ source: { origin, line, row }, kind }: ShownLine): string {
  if (kind !== 'line' || line === 0) return ''
  return origin === undefined ? String(row) : `${origin.replace(/[^\w.]/g, '\xa0')}:${line}`
}
