import { TEXT_LIMITS } from '../limits'
import { wallTimeIn } from '../model/clock'
import type { Failure, Seen } from '../model/observation'
import type { Evidence, Line, LongText } from '../model/text'
import { prefixReader, type PrefixReader, type StrippedLine } from '../text/prefixes'
import { jobLineIn, type JobSection, jobSectionsIn } from './job-lines'
import { RAY_STARTED } from './setup'

const MAGIC_LINE = /^:(?:job_id|actor_name|task_name):/
/** What Ray, its job client and gRPC log around a program's own output. */
const RAYS_LINE =
  /^(?:\S+ \S+\s+[A-Z]+ \w+\.py:\d+ -- |\[20\S+ \S+ [IWE] |[IWE]\d{4} |WARNING: All log messages|Running entrypoint |-+$)/
const LAST_LINE_WITHIN = 200
export const LINES_THAT_SHOW_WORK = 3

/** A program's output, oldest line first, and who printed it. */
export class Output {
  readonly lines: Line[]
  private positions: Map<number, number> | undefined
  private readonly known: (StrippedLine | undefined)[]
  private readonly readPrefixes: PrefixReader
  private readonly sections: JobSection[]

  constructor(
    readonly text: LongText,
    /** Of a worker's own log: its process. A console has none. */
    readonly writer: Pick<Seen, 'source' | 'process' | 'workerId' | 'job'>,
  ) {
    this.lines = text.lines
    this.known = Array<StrippedLine | undefined>(this.lines.length)
    this.readPrefixes = prefixReader(this.lines)
    this.sections = this.isWorkerLog || writer.job !== undefined ? [] : jobSectionsIn(this.lines)
  }

  get isWorkerLog(): boolean {
    return this.writer.source === 'worker-log'
  }

  stripped(position: number, length = 1000): Readonly<StrippedLine> {
    const text = this.lines[position]?.text ?? ''
    if (text.length > length || text === '') return this.readPrefixes(text.slice(0, length))
    return (this.known[position] ??= this.readPrefixes(text))
  }

  jobAt(position: number): string | undefined {
    return this.writer.job ?? this.sections.findLast(({ from }) => from <= position)?.job
  }

  /** What every observation of one line has. */
  seenAt(position: number): Seen & Pick<Failure, 'isDriver'> {
    const { pid, node = null, speaker } = this.stripped(position)
    return {
      ...this.writer,
      job: this.jobAt(position),
      file: this.text.file,
      position,
      time: wallTimeIn(this.lines[position]?.text.slice(0, 300) ?? ''),
      process: this.writer.process ?? (pid === null ? null : { pid, node }),
      isDriver: !this.isWorkerLog && speaker === '',
    }
  }

  /** The position of the last line that has this number. Numbers may fall, skip and repeat. */
  positionOf(number: number): number {
    this.positions ??= new Map(this.lines.map((line, position) => [line.number, position]))
    return this.positions.get(number) ?? -1
  }

  /** The number of the line that was printed so many lines later. */
  numberAfter(number: number, count = 1): number {
    return this.lines[this.positionOf(number) + count]?.number ?? number
  }

  /** The last line that the writer itself printed before `end`. In a console, the writer is the driver. */
  lastLine(end = this.lines.length): Evidence | null {
    for (let position = end - 1; position >= Math.max(0, end - LAST_LINE_WITHIN); position--) {
      const text = this.lines[position]?.text.slice(0, 300) ?? ''
      if (text.trim() === '' || MAGIC_LINE.test(text)) continue
      if (this.isWorkerLog) return this.cite(position)
      // What came before Ray's start does not tell why the program ended.
      if (RAY_STARTED.test(text) || jobLineIn(text)) return null
      if (!RAYS_LINE.test(text) && this.stripped(position).speaker === '') return this.cite(position)
    }
    return null
  }

  /** The next lines that the driver itself printed, up to any traceback or crash of its own. */
  driversLinesAfter(position: number): string[] {
    const later = this.lines.slice(position + 1, position + LAST_LINE_WITHIN).map(({ text }) => text.slice(0, 300))
    const end = later.findIndex((text) => /^(?:Traceback \(|\*\*\* SIG)/.test(text))
    const isOwn = (text: string, offset: number): boolean =>
      /^\S/.test(text) && !RAYS_LINE.test(text) && this.stripped(position + 1 + offset).speaker === ''
    return later.slice(0, end < 0 ? undefined : end).filter(isOwn)
  }

  cite(position: number): Evidence {
    const { number = 1, text = '' } = this.lines[position] ?? {}
    return { file: this.text.file, line: number, text: text.trim().slice(0, TEXT_LIMITS.citationLength) }
  }
}
