import { createHash } from 'node:crypto'
import type { LogPlace, LogState } from '../../../core/model/logs'
import { baseName } from '../../../core/model/paths'
import { NO_LINE, readLine } from '../../../core/observe/line-kind'
import { asTerminalShows } from '../../../core/text/terminal'
import type { LocatedFile } from '../../readers/run-reader'
import { labelInTrial } from '../file-tree'
import { addMark, type Marks } from '../line-marks'
import { noSuchFile, scrollbarMarks, type Log, type Row } from '../log'
import { nearestBeyond } from '../sorted'
import type { Excerpt } from './gather'
import { mergeByTime } from './merge'

const SHARED_NAMES = [
  { pattern: /event_\w+\.log$/, name: 'event' },
  { pattern: /gcs_server\.\w+$/, name: 'gcs' },
  { pattern: /raylet\.\w+$/, name: 'raylet' },
]

/** Lines on either side of the one being read that stay merged. It is more than a window holds. */
const NEAR = 600

type FilePlace = Extract<LogPlace, { file: string }>

function keyOf({ file, fileId, line }: Row): string {
  return `${fileId ?? file}:${line}`
}

function originOf(file: LocatedFile): string {
  if (file.pid !== undefined) return `${file.pid} ${file.kind === 'core-worker' ? 'core' : file.kind.slice(-3)}`
  return SHARED_NAMES.find(({ pattern }) => pattern.test(file.path))?.name ?? labelInTrial(file).slice(0, 12)
}

/** A trial's lines from several files, held in memory: the end of each file, and the lines near the one being read. */
export class TrialLog implements Log {
  generation = ''
  private excerpts: Excerpt[] = []
  private merged: Row[] = []
  /** By the path of a file whose start is cut off: rows of it that are merged besides its end. */
  private near = new Map<string, Row[]>()
  /** The row that was last asked for, unless that was an end of the log. */
  private reading: number | undefined
  private marks: Marks = { errors: [], severe: [] }
  private failure = 1
  /** Its files were deleted. What was read of them is kept. */
  private isGone = false

  /** `gather` returns the same array while nothing has changed. With a `path`, only that file's lines are kept. */
  constructor(
    private readonly gather: () => Promise<Excerpt[]>,
    private readonly logOf: (file: LocatedFile) => Log,
    private readonly path: string | null,
  ) {}

  async update(isHeld = false): Promise<void> {
    if (isHeld && this.merged.length > 0) return
    const all = await this.gather()
    if (all === this.excerpts) return
    this.isGone = this.merged.length > 0 && all.every(({ rows }) => rows.length === 0)
    if (this.isGone) return
    const at = this.reading
    const inSight = new Set(at === undefined ? [] : this.merged.slice(Math.max(0, at - NEAR), at + NEAR).map(keyOf))
    this.near = new Map(
      this.shown().map(({ file, rows }) => [file.path, rows.filter((row) => inSight.has(keyOf(row)))]),
    )
    this.excerpts = all
    this.merge()
  }

  private shown(): Excerpt[] {
    const wanted = this.excerpts.filter(({ file }) => this.path === null || file.path === this.path)
    return wanted.map((excerpt) => {
      const near = excerpt.isCut ? (this.near.get(excerpt.file.path) ?? []) : []
      if (near.length === 0) return excerpt
      const ofEnd = new Set(excerpt.rows.map(keyOf))
      return { ...excerpt, rows: [...near.filter((row) => !ofEnd.has(keyOf(row))), ...excerpt.rows] }
    })
  }

  private merge(): void {
    const excerpts = this.shown()
    const read = this.merged[(this.reading ?? 0) - 1]
    const named = excerpts.map((excerpt) => {
      const origin = originOf(excerpt.file)
      return { ...excerpt, rows: excerpt.rows.map((row) => ({ ...row, origin })) }
    })
    this.merged = mergeByTime(named).map((row, at) => ({ ...row, row: at + 1 }))
    this.reading = read && this.rowNear(read)
    this.marks = { errors: [], severe: [] }
    let reading = NO_LINE
    for (const { row, text } of this.merged) {
      reading = readLine(asTerminalShows(text), reading)
      addMark(this.marks, row, reading.kind)
    }
    const errorFiles = excerpts.filter(({ file }) => file.kind === 'error').map(({ file }) => file.path)
    const { errors } = this.marks
    const reported = errors.findLast((row) => errorFiles.includes(this.merged[row - 1]?.file ?? ''))
    const lastOfErrorFile = this.merged.findLast(({ file, text }) => errorFiles.includes(file) && text !== '')?.row
    this.failure = reported ?? lastOfErrorFile ?? errors.at(-1) ?? this.merged.length
    const ends = excerpts.map(({ rows }) => [rows.length, rows[0], rows.at(-1)])
    this.generation = createHash('sha256').update(JSON.stringify(ends)).digest('hex')
  }

  state(): LogState {
    const cut =
      this.path === null ? this.excerpts.filter(({ isCut }) => isCut).map(({ file }) => labelInTrial(file)) : []
    const cutNotice =
      cut.length > 0
        ? `Only the end of ${cut.join(', ')} is merged, and the lines near where you read. Choose a file to search all of it.`
        : null
    return {
      generation: this.generation,
      size: this.merged.reduce((sum, { size }) => sum + size + 1, 0),
      rows: this.merged.length,
      counting: false,
      scanning: false,
      errors: this.marks.errors.length,
      errorMarks: scrollbarMarks(this.marks.errors, this.merged.length),
      parts: 1,
      notice: this.isGone ? 'These files are no longer there. This is what was read of them.' : cutNotice,
    }
  }

  async rowOf(place: LogPlace): Promise<number> {
    const row = Math.max(1, Math.min((await this.rowNamed(place)) ?? this.failure, this.merged.length))
    this.reading = typeof place === 'string' ? undefined : row
    return row
  }

  private async rowNamed(place: LogPlace): Promise<number | undefined> {
    if (typeof place === 'string') return { start: 1, end: Infinity, failure: this.failure }[place]
    if ('row' in place) return place.row
    const named = 'file' in place ? place : this.lineOfOrigin(place)
    await this.mergeNear(named)
    return this.rowNear(named) ?? this.rowRepeatedBy(named.text ?? '')
  }

  private lineOfOrigin({ origin, line }: Extract<LogPlace, { origin: string }>): FilePlace {
    const row = this.merged.findLast((each) => each.origin === origin || baseName(each.file) === origin)
    if (!row) throw noSuchFile(origin)
    return { file: row.file, fileId: row.fileId, line }
  }

  /** Reads the lines around one that lies before its file's end, or close to where that begins. */
  private async mergeNear(place: FilePlace): Promise<void> {
    const excerpt = this.excerpts.find(
      ({ file, isCut }) => isCut && [file.path, ...file.olderParts].includes(place.file),
    )
    const firstOfEnd = excerpt?.rows[0]?.row
    if (!excerpt || firstOfEnd === undefined) return
    const log = this.logOf(excerpt.file)
    await log.update()
    const row = await log.rowOf(place)
    const first = Math.max(1, row - NEAR)
    if (first >= firstOfEnd) return
    const rows = await log.rows(first, Math.min(row + NEAR, firstOfEnd) - first)
    this.near.set(excerpt.file.path, rows)
    this.merge()
  }

  /** The row of a line, or else of the nearest one of its file. */
  private rowNear({ file, line, fileId }: Pick<Row, 'file' | 'line' | 'fileId'>): number | undefined {
    const byId = fileId === undefined ? [] : this.merged.filter((row) => row.fileId === fileId)
    const ofFile = byId.length > 0 ? byId : this.merged.filter((row) => row.file === file)
    return (ofFile.find((row) => row.line >= line) ?? ofFile.at(-1))?.row
  }

  /** A console repeats a worker's line behind its name and pid. */
  private rowRepeatedBy(cited: string): number | undefined {
    const copies = this.merged.filter(({ text }) => text.trim() !== '' && cited.endsWith(asTerminalShows(text)))
    return (copies.find(({ origin = '' }) => cited.includes(`pid=${Number.parseInt(origin, 10)}`)) ?? copies[0])?.row
  }

  async rows(first: number, count: number): Promise<Row[]> {
    return this.merged.slice(first - 1, first - 1 + count)
  }

  async findMark(kind: keyof Marks, from: number, direction: 1 | -1): Promise<number | null> {
    return nearestBeyond(this.marks[kind], from, direction)
  }
}
