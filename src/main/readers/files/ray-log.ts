import { RUN_LIMITS } from '../../../core/limits'
import { SECOND, type WallTime, wallTimeIn } from '../../../core/model/clock'
import { formatCount } from '../../../core/model/counts'
import { firstLine } from '../../../core/model/strings'
import { isRecord, parseJson } from '../../../core/text/json'
import { stampOf } from '../../sources/source'
import { countLines, findMarkers, NEWLINE } from './bytes'
import { FileCursor, type Piece, wholeLines } from './cursor'
import type { LogRecord } from './log-record'
import type { Place } from './place'
import { readEach } from './read-ahead'
import type { Turn } from './turn'

/** What follows a line break where a new record starts. Other lines continue the record before. */
const RECORD_STARTS = { native: ['\n[20', '\n{"asctime'], python: ['\n20', '\n{"asctime'], json: ['\n{'] }

const PARTS_PERIOD = 30 * SECOND

export interface LogFormat {
  kind: keyof typeof RECORD_STARTS
  /** A record is kept if it holds one of these. */
  markers: string[]
}

/** Follows one of Ray's own logs as it grows and rotates, and decodes only the records that are asked for. */
export class RayLog {
  revision = 0
  wasFound = false
  /** Of the newest record of any kind. */
  lastTime: WallTime | null = null
  /** By first line, which holds a time: a record that is read again replaces itself. */
  private readonly kept = new Map<string, LogRecord>()
  private readonly cursor = new FileCursor((start, end) => this.file.read(start, end))
  private size = 0
  private partsStamp = ''
  private partsCheckedAt = -Infinity

  constructor(
    readonly file: Place,
    private readonly format: LogFormat,
  ) {}

  get records(): LogRecord[] {
    return [...this.kept.values()].sort((a, b) => (a.time ?? 0) - (b.time ?? 0))
  }

  async update(turn: Turn): Promise<void> {
    const stat = await this.file.statFile()
    if (!stat) return
    this.wasFound = true
    const hasRotated = this.cursor.isReplacedBy(stat)
    const hasNewParts = (hasRotated || turn.isDue(this.partsCheckedAt, PARTS_PERIOD)) && (await this.scanParts(turn))
    if (hasRotated || hasNewParts) {
      this.cursor.rewind()
      this.size = 0
    }
    if (stat.size > this.size && (await this.scan(this.file, this.cursor, stat.size, turn))) this.size = stat.size
  }

  /** True if the rotated parts have changed. In a folder that is being copied, they may come after the log itself. */
  private async scanParts(turn: Turn): Promise<boolean> {
    const parts = await olderParts(this.file)
    const stats = await Promise.all(parts.map((part) => part.statFile()))
    const stamp = stats.map(stampOf).join()
    this.partsCheckedAt = turn.now
    if (stamp === this.partsStamp) return false
    for (const [index, part] of parts.entries())
      await this.scan(part, new FileCursor((start, end) => part.read(start, end)), stats[index]?.size ?? 0, turn)
    this.partsStamp = stamp
    return true
  }

  /** Leaves the cursor at the start of the last record, which may still grow. False if a read failed. */
  private scan(file: Place, cursor: FileCursor, size: number, turn: Turn): Promise<boolean> {
    const take = (piece: Piece): number => {
      const lines = piece.units.subarray(0, piece.units.lastIndexOf(NEWLINE) + 1)
      const starts = RECORD_STARTS[this.format.kind].filter((start) => lines.includes(start))
      const startBefore = (at: number): number =>
        Math.max(0, ...starts.map((start) => lines.lastIndexOf(start, at) + 1))
      const endAfter = (at: number): number =>
        Math.min(lines.length, ...starts.map((start) => lines.indexOf(start, at) + 1 || Infinity))
      let [start, end, line] = [0, 0, piece.line]
      for (const marker of findMarkers(lines, this.format.markers)) {
        if (marker < end) continue
        const nextStart = startBefore(marker)
        line += countLines(lines, start, nextStart)
        ;[start, end] = [nextStart, endAfter(marker)]
        const text = piece.text(start, Math.min(end, start + RUN_LIMITS.logRecordSize)).trimEnd()
        const record = { file: file.path, line, text, time: wallTimeIn(text.slice(0, 48)) }
        this.keep(this.format.kind === 'json' ? record : withoutJson(record))
      }

      const lastStart = startBefore(lines.length)
      this.lastTime = wallTimeIn(piece.text(lastStart, lastStart + 48)) ?? this.lastTime
      return piece.units.length - lastStart > RUN_LIMITS.logRecordSize ? wholeLines(piece) : lastStart
    }
    return cursor.advance(size, take, () => turn.pause(`Reading ${file.name}`, cursor.offset, size))
  }

  private keep(record: LogRecord): void {
    const key = `${record.time} ${firstLine(record.text)}`
    const known = this.kept.get(key)
    if (known?.text === record.text && known.file === record.file && known.line === record.line) return
    this.kept.set(key, record)
    if (this.kept.size > RUN_LIMITS.logRecords) {
      this.kept.delete(this.kept.keys().next().value ?? key)
      this.file.complain(
        `has more than ${formatCount(RUN_LIMITS.logRecords)} entries of note: the oldest were left out`,
      )
    }
    this.revision++
  }
}

/** With `RAY_BACKEND_LOG_JSON=1` a record is a JSON line, and the ids that end its plain form are fields. */
export function withoutJson(record: LogRecord): LogRecord {
  const entry = record.text.startsWith('{"asctime') ? parseJson(firstLine(record.text)) : undefined
  if (!isRecord(entry) || typeof entry.message !== 'string') return record
  const fields = Object.entries(entry).filter(
    ([key]) => !/^(?:asctime|levelname|message|component|filename|lineno|exc_text)$/.test(key),
  )
  const words = [
    entry.message,
    ...fields.map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`),
  ].join(' ')
  return { ...record, text: typeof entry.exc_text === 'string' ? `${words}\n${entry.exc_text}` : words, isQuoted: true }
}

/** The rotated parts of a log, oldest first. */
export async function olderParts(file: Place): Promise<Place[]> {
  const parts: Place[] = []
  while (await file.suffixed(`.${parts.length + 1}`).statFile()) parts.unshift(file.suffixed(`.${parts.length + 1}`))
  return parts
}

export async function updateEach(logs: RayLog[], turn: Turn): Promise<void> {
  await readEach(
    logs,
    ({ file }) => file,
    (log) => log.update(turn),
  )
}
