import type { LogLevel, LogLine, LogPage, LogPlace, LogRef, LogState, TextQuery } from '../../core/protocol'
import { engine, errorMessage, useConnection } from '../engine/client'
import { READING_HEIGHT, type LogEditor } from './log-editor'

const REACH = 500

export interface ViewOptions {
  level: LogLevel | null
  readable: boolean
  fold: boolean
  /** What is marked in the lines. Null while nothing is looked for. */
  find: TextQuery | null
}

export interface View {
  state: LogState | null
  /** Null before the first page. */
  lineCount: number | null
  problem: string | null
  isFollowing: boolean
  cursor: LogLine | null
  /** The line to come back to. */
  reading: LogLine | null
  /** The scrollbar's thumb: how far along it is, and its length, both from 0 to 1. */
  thumb: { at: number; length: number }
}

export const NO_VIEW: View = {
  state: null,
  lineCount: null,
  problem: null,
  isFollowing: false,
  cursor: null,
  reading: null,
  thumb: { at: 0, length: 1 },
}

/** Rows shift as a log slides or rotates. A line's number in its own file does not. */
function isSameLine(a: LogLine, b: LogLine): boolean {
  return a.line === b.line && a.offset === b.offset && (a.fileId ?? a.file) === (b.fileId ?? b.file)
}

function isNamedBy(place: LogPlace, { line, text }: LogLine): boolean {
  if (typeof place === 'string' || 'row' in place) return true
  return place.line === line || ('text' in place && place.text?.endsWith(text) === true)
}

function placeOf({ file, line, fileId, offset }: Pick<LogLine, 'file' | 'line' | 'fileId' | 'offset'>): LogPlace {
  return { file, line, fileId, offset }
}

/** The part of a log that the editor holds. It moves as the user nears its edges. */
export class LogWindow {
  private view = NO_VIEW
  private page: LogPage | null = null
  private target: LogLine | null = null
  /** Lines whose tracebacks are unfolded. */
  private opened: LogLine[] = []
  /** Where the user was when the filter changed, until they move. The filter may hide that line meanwhile. */
  private beforeFilter: LogEditor['reading'] = null
  /** Rises with each request, so that only the last one's answer is shown. */
  private request = 0
  private finds = 0
  private isLoading = false
  private isClosed = false
  private shownSize = -1
  private dragged: number | null = null

  constructor(
    private readonly log: LogRef,
    private readonly editor: LogEditor,
    private options: ViewOptions,
    private readonly isPaused: () => boolean,
    private readonly onView: (view: View) => void,
  ) {}

  close(): void {
    this.isClosed = true
  }

  async goTo(place: LogPlace, log = this.asked): Promise<void> {
    if (place !== 'end') this.publish({ isFollowing: false })
    const isEdge = place === 'start' || place === 'end'
    this.beforeFilter = null
    const show = ({ anchor, lines }: LogPage): void => {
      const found = lines.find(({ row }) => row === anchor)
      // Where the line that was named is missing, its neighbour is shown but not marked.
      this.target = found && !isEdge && isNamedBy(place, found) ? found : null
      if (this.target && typeof place === 'object') this.opened.push(this.target)
      this.draw(lines)
      this.editor.reveal(anchor, place === 'failure' ? 0.6 : READING_HEIGHT)
      if (place === 'end') this.editor.scrollTo(1)
      if (this.target) this.editor.revealMatch(anchor)
    }
    await this.load(place, show, log)
  }

  /** False if there is no error in that direction. */
  async goToError(direction: 1 | -1): Promise<boolean> {
    // Rows are told apart only once they are counted, and only until the log takes in more.
    if (this.editor.reading?.line.line === 0) await this.reloadInPlace()
    const log = { ...this.log, isHeld: true }
    const { first, last } = this.editor.visible
    const cursor = this.editor.cursor?.source.row ?? 0
    const onScreen = cursor >= first && cursor <= last && (cursor > 1 || this.target?.row === 1)
    const row = await engine.findError(log, onScreen ? cursor : direction === 1 ? first - 1 : last + 1, direction)
    if (row !== null) await this.goTo({ row }, log)
    return row !== null
  }

  async goToMatch(query: TextQuery, direction: 1 | -1, includesFrom: boolean): Promise<'found' | 'wrapped' | 'none'> {
    const serial = ++this.finds
    const here = this.editor.reading?.line
    const { level, readable } = this.options
    const request = { query, from: here ? placeOf(here) : 'start', includesFrom, direction, level, readable }
    const found = await engine.findMatch(this.asked, request)
    if (found === null || serial !== this.finds) return 'none'
    await this.goTo(placeOf(found))
    return found.hasWrapped ? 'wrapped' : 'found'
  }

  /** With no name, a trial's log means the file at the cursor. Rejects if the log has no file of that name. */
  async goToLine(line: number, origin: string | undefined): Promise<void> {
    if (origin !== undefined) {
      const { readable } = this.options
      await engine.readLog(this.asked, { at: { origin, line }, before: 0, after: 0, level: null, readable })
      return this.goTo({ origin, line })
    }
    const here = this.log.kind === 'trial' ? this.editor.cursor?.source : undefined
    return this.goTo(here ? placeOf({ ...here, line }) : { row: line })
  }

  /** From the scrollbar. Of the places passed while a page loads, only the last is fetched. */
  async scrollTo(share: number): Promise<void> {
    this.beforeFilter = null
    this.publish({ isFollowing: false })
    if (this.holdsAll) {
      this.editor.scrollTo(share)
      return this.publish()
    }
    const isUnderWay = this.dragged !== null
    this.dragged = share
    if (isUnderWay) return
    for (let shown = -1; shown !== this.dragged;) {
      const wanted = (shown = this.dragged)
      await this.load(wanted >= 1 ? 'end' : { row: Math.round(wanted * (this.view.state?.rows ?? 0)) }, (page) => {
        this.draw(page.lines)
        this.editor.reveal(page.anchor, wanted)
      })
    }
    this.dragged = null
  }

  follow(isFollowing: boolean): void {
    this.publish({ isFollowing })
    if (isFollowing) void this.goTo('end')
  }

  setOptions(options: ViewOptions): void {
    if (options.fold !== this.options.fold) this.opened = []
    this.options = options
    if (!this.page) return
    const kept = this.view.isFollowing ? null : (this.beforeFilter ??= this.editor.reading)
    if (!kept) return void this.reload()
    void this.load(placeOf(kept.line), ({ anchor, lines }) => {
      this.draw(lines)
      this.editor.reveal(anchor, kept.share)
    })
  }

  unfoldAtCursor(): void {
    const line = this.editor.cursor
    if (line?.kind !== 'fold' || !this.page) return
    this.opened.push(line.source)
    this.draw(this.page.lines)
  }

  cursorMoved(): void {
    if (this.editor.isMoving) return
    this.beforeFilter = null
    this.publish()
  }

  /** The user scrolled, down for a positive `distance`. */
  moved(distance: number): void {
    if (this.editor.isMoving) return
    if (distance !== 0) this.beforeFilter = null
    this.publish(distance < 0 ? { isFollowing: false } : {})
    const direction = distance > 0 ? 1 : -1
    const hasMore = direction === 1 ? this.page?.atEnd === false : this.page?.atStart === false
    if (distance !== 0 && hasMore && !this.isLoading && this.editor.isNearEdge(direction)) void this.reload()
  }

  /** Asks what has become of the log. True while the engine is still going through it. */
  async poll(): Promise<boolean> {
    const isPaused = this.isPaused()
    const known = this.view.state
    if (isPaused && known && !known.counting && !known.scanning) return false
    try {
      const state = await engine.logState(this.asked)
      this.publish({ state })
      const { page } = this
      const hasGrown = state.size !== this.shownSize && (page?.atEnd || this.view.isFollowing)
      if (!this.isLoading && (this.view.problem || (page && (hasGrown || page.generation !== state.generation)))) {
        this.shownSize = state.size
        await this.reload()
      }
      return state.counting || state.scanning
    } catch (error) {
      this.fail(error)
      return false
    }
  }

  private get holdsAll(): boolean {
    return this.page !== null && this.page.atStart && this.page.atEnd
  }

  /** A pause holds the log as it was last shown, whatever is asked of it. */
  private get asked(): LogRef {
    return { ...this.log, isHeld: this.page !== null && this.isPaused() }
  }

  private reload(): Promise<void> {
    return this.view.isFollowing ? this.goTo('end') : this.reloadInPlace()
  }

  private reloadInPlace(): Promise<void> {
    const line = (this.editor.reading ?? this.beforeFilter)?.line
    if (!line) return this.load('start', ({ lines }) => this.draw(lines))
    return this.load(placeOf(line), ({ anchor, lines }) => this.draw(lines, anchor - line.row))
  }

  private async load(at: LogPlace, show: (page: LogPage) => void, log = this.asked): Promise<void> {
    const request = ++this.request
    const { level, readable } = this.options
    const find = this.options.find?.pattern ? this.options.find : undefined
    this.isLoading = true
    try {
      const wanted = { at, before: REACH, after: REACH, level, readable, find, takesUncounted: true }
      const page = await engine.readLog(log, wanted)
      if (request !== this.request || this.isClosed) return
      this.page = page
      show(page)
      this.publish({ lineCount: page.lines.length, problem: null })
    } catch (error) {
      this.fail(error)
    } finally {
      if (request === this.request) this.isLoading = false
    }
  }

  /** `shift` is how far the rows have moved, for a line that is no longer among them. */
  private draw(lines: LogLine[], shift = 0): void {
    const rowOf = (old: LogLine): number | undefined => lines.find((line) => isSameLine(line, old))?.row
    const folding = { isOn: this.options.fold, opened: new Set(this.opened.flatMap((line) => rowOf(line) ?? [])) }
    const target = this.target && rowOf(this.target)
    this.editor.show(lines, folding, target ?? null, (line) => rowOf(line) ?? line.row + shift)
  }

  /** A lost connection has its own banner, and what is on screen stays. */
  private fail(error: unknown): void {
    if (useConnection.getState().state === 'connected') this.publish({ problem: errorMessage(error) })
  }

  private thumb(): View['thumb'] {
    const { above, seen } = this.editor.shares
    if (this.holdsAll) return { at: seen < 1 ? above / (1 - seen) : 0, length: seen }
    const { first, last } = this.editor.visible
    const rows = Math.max(last, this.view.state?.rows ?? Infinity)
    return { at: (first - 1) / Math.max(1, rows - (last - first + 1)), length: (last - first + 1) / rows }
  }

  private publish(change: Partial<View> = {}): void {
    if (this.isClosed) return
    this.view = { ...this.view, ...change }
    if (this.page) {
      const reading = (this.beforeFilter ?? this.editor.reading)?.line ?? null
      this.view = { ...this.view, thumb: this.thumb(), cursor: this.editor.cursor?.source ?? null, reading }
    }
    this.onView(this.view)
  }
}
