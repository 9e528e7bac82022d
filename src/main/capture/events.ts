// The events that the Python module appends: a `@raycause {json}` line, then lines of text up to the next one.
import * as z from 'zod/mini'
import { RECORD_LIMITS } from '../../core/limits'
import { parseJson } from '../../core/text/json'
import { FileCursor, type Piece } from '../readers/files/cursor'
import type { Location } from '../sources/source'
import { EVENTS_NAME, RECORD_VERSION } from './record'

const MARK = '@raycause '

const headerSchema = z.object({
  version: z.number(),
  event: z.string(),
  time: z.number(),
  pid: z.nullable(z.number()),
  trial: z.nullish(z.string()),
  session: z.optional(z.string()),
  joined: z.optional(z.boolean()),
  job: z.optional(z.string()),
  path: z.optional(z.string()),
  status: z.optional(z.number()),
})

export interface RecordedEvent extends z.infer<typeof headerSchema> {
  file: string
  /** Of the header. The text starts on the next. */
  line: number
  header: string
  text: string
}

/** Follows the event files in a folder, one per machine. */
export class EventFolder {
  /** In the order written, machine by machine. Replaced by a new array when it grows. */
  events: RecordedEvent[] = []
  readonly problems = new Set<string>()
  readonly files = new Map<string, FileCursor>()

  constructor(readonly location: Location) {}

  async read(): Promise<void> {
    const { source, path: folder } = this.location
    for (const { name, kind } of await source.list(folder)) {
      if (kind !== 'file' || !EVENTS_NAME.test(name)) continue
      const path = source.join(folder, name)
      const cursor = this.files.get(path) ?? new FileCursor((start, end) => source.read(path, start, end))
      this.files.set(path, cursor)
      const size = Math.min((await source.stat(path))?.size ?? 0, 2 * RECORD_LIMITS.eventsSize)
      await cursor.advance(size, (piece) => this.add(path, piece))
    }
  }

  private add(file: string, piece: Piece): number {
    // An event ends with an empty line, and has none inside. What follows the last one is still being written.
    const length = piece.units.lastIndexOf('\n\n') + 2
    if (length < 2) return 0
    const added: RecordedEvent[] = []
    let current: RecordedEvent | null = null
    for (const [index, line] of piece
      .text(0, length - 1)
      .split('\n')
      .entries()) {
      if (line.startsWith(MARK)) {
        current = this.begin(file, piece.line + index, line.slice(MARK.length))
        if (current) added.push(current)
      } else if (current) current.text += line === ' ' ? '\n' : `${line}\n`
    }
    for (const event of added) event.text = event.text.trimEnd()
    if (added.length > 0) this.events = [...this.events, ...added]
    return length
  }

  private begin(file: string, line: number, json: string): RecordedEvent | null {
    const header = headerSchema.safeParse(parseJson(json)).data
    if (!header) this.problems.add(`${file} has damaged entries, which are left out.`)
    else if (header.version > RECORD_VERSION) this.problems.add(`${file} is from a newer Raycause. Update to read it.`)
    else if (header.event === 'full')
      this.problems.add(`${file} reached its size limit, so later errors are not in it.`)
    else return { ...header, file, line, header: MARK + json, text: '' }
    return null
  }
}

/** An event that Raycause itself adds. */
export function formatEvent(event: string, pid: number | null, text: string): string {
  return `${MARK}${JSON.stringify({ version: RECORD_VERSION, event, time: Date.now(), pid })}\n${text}\n\n`
}
