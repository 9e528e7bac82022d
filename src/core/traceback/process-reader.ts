import type { ChainNode } from '../model/finding'
import type { StrippedLine } from '../text/prefixes'
import { CrashReader, isCrashHeadline } from './crash-reader'
import { type Raiser, readHeader } from './markers'
import { buildTree } from './nesting'
import { FrameJoiner } from './rejoin'
import { SectionReader } from './section-reader'
import { splitAtMarkers } from './split-line'
import { splitNotebookLine } from './split-notebook-line'

export interface PrintedChain {
  nodes: ChainNode[]
  /** Who printed it, which for an error that Ray forwards is not who raised it. Empty for the driver. */
  speaker: string
  /** Its first and last line, as indexes into the text's lines. */
  start: number
  end: number
  /** Some of its lines are marked `[repeated Nx across cluster]`, so others may be missing. */
  repeated: boolean
}

/** Reads the tracebacks and crashes in the lines of one process. */
export class ProcessReader {
  /** The index of the last line read. */
  index = 0
  private start = 0
  private repeated = false
  private midLine = false
  private origin: Raiser = { pid: null }
  private crash: CrashReader | null = null
  private readonly sections: SectionReader
  private readonly joiner: FrameJoiner

  constructor(
    readonly speaker: string,
    private readonly file: string,
    private readonly found: PrintedChain[],
  ) {
    this.sections = new SectionReader(
      () => this.begin(),
      (sections) => this.add(buildTree(sections, file, this.origin)),
    )
    this.joiner = new FrameJoiner(({ number, text }) => this.sections.push(number, text, this.midLine))
  }

  get isIdle(): boolean {
    return this.sections.isIdle && this.crash === null && !this.joiner.isHolding
  }

  get awaitsFrames(): boolean {
    return this.sections.awaitsFrames
  }

  /** Whether a chain has begun on the last line read. */
  get hasJustBegun(): boolean {
    return !this.isIdle && this.start === this.index
  }

  push(index: number, number: number, { text, pid, process, node, rank, repeated }: StrippedLine): void {
    this.index = index
    if (pid !== null || process !== undefined || rank !== undefined)
      this.origin = { pid, process, node, rank: rank ?? this.origin.rank }
    this.midLine = false
    for (const part of splitNotebookLine(text).flatMap(splitAtMarkers)) {
      if (!this.readCrash(number, part.trim())) this.joiner.push({ number, text: part.trimEnd() })
      this.midLine = true
    }
    if (repeated && this.awaitsFrames) this.repeated = true
    if (repeated && this.crash) this.repeated = true
  }

  finish(): void {
    this.joiner.flush()
    this.sections.finish()
    this.endCrash()
  }

  private readCrash(number: number, text: string): boolean {
    if (this.crash && (this.crash.isOver || this.crash.isAnother(text) || readHeader(text))) this.endCrash()
    if (!this.crash && isCrashHeadline(text) && !/^[\w.]+(?:Error|Exception): |^\t|exit detail/.test(text)) {
      this.finish()
      this.begin()
      this.crash = new CrashReader(number)
    }
    if (!this.crash) return false
    if (this.crash.take(number, text)) return true
    if (/^(?:File |[\w.]+Error\b|A worker died|The actor )/.test(text)) this.endCrash()
    return this.crash !== null
  }

  private endCrash(): void {
    if (this.crash) {
      const known = Object.entries(this.origin).filter(([, value]) => value !== undefined)
      this.add([Object.assign(this.crash.toNode(this.file), Object.fromEntries(known))])
    }
    this.crash = null
  }

  private begin(): void {
    this.start = this.index
    this.repeated = false
  }

  private add(nodes: ChainNode[]): void {
    this.found.push({ nodes, speaker: this.speaker, start: this.start, end: this.index, repeated: this.repeated })
  }
}
