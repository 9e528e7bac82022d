import type { LogLine, LogPlace, LogState } from '../../core/model/logs'
import type { RawLine } from './line-index'
import type { Marks } from './line-marks'

const SCROLLBAR_MARKS = 400

export type Row = RawLine & Pick<LogLine, 'row' | 'file' | 'line' | 'offset' | 'fileId' | 'origin'>

/** Numbered rows that the viewer pages through: a file's, or those gathered for a trial. */
export interface Log {
  readonly generation: string
  /** Looks at the files again. A log that is held takes in no new lines. */
  update(isHeld?: boolean): Promise<void>
  state(): LogState
  /** A row that exists, or 1 in an empty log. */
  rowOf(place: LogPlace): Promise<number>
  rows(first: number, count: number): Promise<Row[]>
  /** The last rows, unnumbered, where counting up to them would take a while. */
  uncountedEnd?(count: number): Promise<Row[] | null>
  findMark(kind: keyof Marks, from: number, direction: 1 | -1): Promise<number | null>
}

/** At most one row for each stretch of the scrollbar. */
export function scrollbarMarks(rows: number[], rowCount: number, shift = 0): number[] {
  const gap = rowCount / SCROLLBAR_MARKS
  const kept: number[] = []
  for (const row of rows) if (row + shift - (kept.at(-1) ?? -Infinity) >= gap) kept.push(row + shift)
  return kept
}

export function noSuchFile(name: string): Error {
  return new Error(`This log has no file called ${name}.`)
}
