import { randomUUID } from 'node:crypto'
import type { LogPlace, LogState } from '../../core/model/logs'
import { baseName } from '../../core/model/paths'
import type { LocatedFile } from '../readers/run-reader'
import { SharedTask } from '../shared-task'
import type { FileStat, Location } from '../sources/source'
import { LineIndex } from './line-index'
import { LineMarks, type Marks } from './line-marks'
import { noSuchFile, scrollbarMarks, type Log, type Row } from './log'
import { nearestBeyond } from './sorted'

/** Background work goes on this long after the window last asked for the state. */
const ATTENTION_MS = 1500

interface Part {
  /** Stays when a rotation renames or copies the file. */
  id: string
  identity: string
  index: LineIndex
  marks: LineMarks
}

/** A file and its rotated parts as one log. */
export class FileLog implements Log {
  generation = randomUUID()
  private parts: Part[] = []
  private isGone = false
  private readonly updating = new SharedTask((isHeld: boolean) => this.readParts(isHeld))
  private wantedUntil = 0
  private readonly working = new SharedTask(() => this.work())

  /** `listed` gives the file as its run lists it; with `anew`, after a new look at the folders. */
  constructor(private readonly listed: (anew: boolean) => Promise<LocatedFile>) {}

  update(isHeld = false): Promise<void> {
    return this.updating.run(isHeld && this.parts.length > 0)
  }

  state(): LogState {
    this.wantedUntil = Date.now() + ATTENTION_MS
    // A failed read shows in the next call that needs those bytes.
    this.working.run().catch(() => undefined)
    const rows = this.rowsBefore(this.parts.length)
    return {
      generation: this.generation,
      size: this.size,
      rows,
      counting: this.parts.some(({ index }) => !index.isCounted),
      scanning: this.parts.some(({ marks }) => !marks.isScanned),
      errors: this.parts.reduce((sum, { marks }) => sum + marks.errors.length, 0),
      errorMarks: this.parts.flatMap(({ marks }, at) => scrollbarMarks(marks.errors, rows, this.rowsBefore(at))),
      parts: this.parts.length,
      notice: this.isGone ? 'This file is no longer there.' : null,
    }
  }

  async rowOf(place: LogPlace): Promise<number> {
    if (place === 'start') return 1
    if (place === 'failure') return (await this.findMark('errors', Infinity, -1)) ?? this.rowOf('end')
    const { file, line: wanted } = await this.lineNamed(place)
    let skipped = 0
    let rows = 0
    for (const { index } of this.parts) {
      const isBefore = file !== null && index.file.path !== file
      await index.countTo(isBefore ? Infinity : wanted + skipped - rows)
      rows += index.lines
      if (isBefore) skipped = rows
      else if (file !== null || !index.isCounted) return Math.max(1, Math.min(wanted + skipped, rows))
    }
    return Math.max(1, Math.min(wanted + skipped, rows))
  }

  async rows(first: number, count: number): Promise<Row[]> {
    const rows: Row[] = []
    let before = 0
    for (const { index, id: fileId } of this.parts) {
      const firstLine = Math.max(1, first - before)
      const lines = await index.readLines(firstLine, count - rows.length)
      for (const [at, raw] of lines.entries()) {
        rows.push({ ...raw, file: index.file.path, fileId, line: firstLine + at, row: before + firstLine + at })
      }
      if (rows.length >= count) break
      await index.countTo(Infinity)
      before += index.lines
    }
    return rows
  }

  async uncountedEnd(count: number): Promise<Row[] | null> {
    const part = this.parts.at(-1)
    const lines = (await part?.index.readUncountedEnd())?.slice(-count) ?? []
    if (!part || lines.length === 0) return null
    const bytesPerLine = (part.index.size - lines[0]!.offset) / lines.length
    const before = Math.round((this.size - part.index.size + lines[0]!.offset) / bytesPerLine)
    const place = { file: part.index.file.path, fileId: part.id, line: 0 }
    return lines.map((raw, at) => ({ ...raw, ...place, row: before + at + 1 }))
  }

  async findMark(kind: keyof Marks, from: number, direction: 1 | -1): Promise<number | null> {
    let before = 0
    let earlier: number | null = null
    for (const { index, marks } of this.parts) {
      const next = (): number | null => nearestBeyond(marks[kind], from - before - (direction === 1 ? 0 : 1), 1)
      while (!marks.isScanned && next() === null) await marks.scanMore()
      const line = nearestBeyond(marks[kind], from - before, direction)
      if (line !== null) earlier = before + line
      if (next() !== null) break
      await index.countTo(Infinity)
      before += index.lines
    }
    return earlier
  }

  private get size(): number {
    return this.parts.reduce((sum, { index }) => sum + index.size, 0)
  }

  /** A line of one part, or with no file, of all of them numbered straight through. */
  private async lineNamed(
    place: Exclude<LogPlace, 'start' | 'failure'>,
  ): Promise<{ file: string | null; line: number }> {
    if (place === 'end') return { file: null, line: Infinity }
    if ('row' in place) return { file: null, line: place.row }
    if ('origin' in place) {
      const file = this.parts.map(({ index }) => index.file.path).find((path) => baseName(path) === place.origin)
      if (file === undefined) throw noSuchFile(place.origin)
      return { file, line: place.line }
    }
    const index = this.parts.find(({ id }) => id === place.fileId)?.index
    const line = index && place.offset !== undefined ? await index.lineAt(place.offset) : place.line
    return { file: index?.file.path ?? place.file, line }
  }

  private rowsBefore(part: number): number {
    return this.parts.slice(0, part).reduce((sum, { index }) => sum + index.lines, 0)
  }

  private async work(): Promise<void> {
    while (Date.now() < this.wantedUntil) {
      const step =
        this.parts.find(({ index }) => !index.isCounted)?.index.countMore() ??
        this.parts.find(({ marks }) => !marks.isScanned)?.marks.scanMore()
      if (!step) return
      await step
    }
  }

  private async readParts(isHeld: boolean): Promise<void> {
    let found = await statParts(await this.listed(false))
    const [newest, now] = [this.parts.at(-1), found.at(-1)?.stat]
    const hasRotated = newest && now && (now.identity !== newest.identity || now.size < newest.index.size)
    if (hasRotated) found = await statParts(await this.listed(true))
    this.isGone = found.length === 0
    if (this.isGone) return

    const names = this.parts.map(({ index }) => index.file.path)
    const parts: Part[] = []
    for (const { file, stat } of found) {
      const own = this.parts.find(({ identity }) => identity === stat.identity)
      // logrotate's `copytruncate` moves the newest lines to a file that is new.
      const known = own ?? (hasRotated && file !== found.at(-1)?.file && newest.index.size > 0 ? newest : undefined)
      if (known && !parts.includes(known) && (await this.goesOn(known, file, stat, isHeld))) parts.push(known)
      else if (!isHeld || own || parts.length === 0) {
        const index = new LineIndex(file)
        await index.grow(stat.size)
        const id = parts.some((part) => part.id === stat.identity) ? randomUUID() : stat.identity
        parts.push({ id, identity: stat.identity, index, marks: new LineMarks(index) })
      }
    }
    // A new name counts too: the lines that a window holds name their file.
    if (this.parts.some((part, at) => parts[at] !== part || part.index.file.path !== names[at]))
      this.generation = randomUUID()
    this.parts = parts
  }

  /** Whether a file still begins with what was read of a part, which then stands for that file. */
  private async goesOn(part: Part, file: Location, stat: FileStat, isHeld: boolean): Promise<boolean> {
    const { index } = part
    const former = index.file
    index.file = file
    const isSame = await index.grow(isHeld ? Math.min(stat.size, index.size) : stat.size)
    if (isSame) part.identity = stat.identity
    else index.file = former
    return isSame
  }
}

async function statParts({ source, path, olderParts }: LocatedFile): Promise<{ file: Location; stat: FileStat }[]> {
  const parts = await Promise.all(
    [...olderParts, path].map(async (part) => ({ file: { source, path: part }, stat: await source.stat(part) })),
  )
  return parts.flatMap(({ file, stat }) => (stat?.kind === 'file' ? [{ file, stat }] : []))
}
