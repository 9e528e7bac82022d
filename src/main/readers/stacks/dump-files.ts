import { DUMP_LIMITS } from '../../../core/limits'
import { mebibytes } from '../../../core/model/counts'
import type { CodePaths } from '../../../core/model/facts'
import type { Seen } from '../../../core/model/observation'
import { UnreadableDump } from '../../../core/stacks/pickle'
import { type Dumped, readDump } from '../../../core/stacks/read-dump'
import { memorySource } from '../../sources/memory'
import { stampOf } from '../../sources/source'
import type { Place } from '../files/place'
import { readAhead } from '../files/read-ahead'
import type { Turn } from '../files/turn'
import type { LocatedFile } from '../run-reader'

interface Read {
  file: Place
  stamp: string
  size: number
  isText: boolean
  dumped: Dumped[]
  warning: string | null
}

/** Files of stacks and of collectives. Each is read whole, and again only when it has changed. */
export class DumpFiles {
  revision = 0
  private readonly byPath = new Map<string, Read>()

  constructor(private readonly codePaths: CodePaths) {}

  get observations(): Dumped[] {
    return [...this.byPath.values()].flatMap(({ dumped }) => dumped)
  }

  get warnings(): string[] {
    return [...this.byPath.values()].flatMap(({ warning }) => warning ?? [])
  }

  /** A pickle or JSON is shown as the lines that evidence cites. */
  get files(): LocatedFile[] {
    return [...this.byPath.values()].map(({ file: { path, name, source }, size, isText, dumped }) => {
      const listed: LocatedFile = {
        path,
        source,
        size,
        kind: 'other',
        label: `Dump · ${name}`,
        trials: [],
        olderParts: [],
      }
      if (isText) return listed
      const lines = dumped.flatMap((each): { text: string }[] =>
        each.kind === 'stack' ? each.text.lines : [each.evidence],
      )
      const bytes = Buffer.from(lines.map(({ text }) => `${text}\n`).join(''))
      return { ...listed, source: memorySource(new Map([[path, bytes]])), size: bytes.length }
    })
  }

  /** `known` gives what the file itself does not say. */
  async update(files: Place[], turn: Turn, known: (file: Place) => Partial<Seen> = () => ({})): Promise<void> {
    const paths = new Set(files.map(({ path }) => path))
    for (const path of this.byPath.keys()) if (!paths.has(path) && this.byPath.delete(path)) this.revision++
    const sources = files.map(({ source }) => source)
    let done = 0
    for await (const read of readAhead(files, sources, (file) => this.readChanged(file, known))) {
      await turn.pause('Reading stacks and dumps', ++done, files.length)
      if (!read) continue
      this.byPath.set(read.file.path, read)
      this.revision++
    }
  }

  private async readChanged(file: Place, known: (file: Place) => Partial<Seen>): Promise<Read | null> {
    const stat = await file.statFile()
    if (!stat || stampOf(stat) === this.byPath.get(file.path)?.stamp) return null
    const read: Read = { file, stamp: stampOf(stat), size: stat.size, isText: true, dumped: [], warning: null }
    try {
      if (stat.size > DUMP_LIMITS.fileSize)
        throw new UnreadableDump(`is larger than ${mebibytes(DUMP_LIMITS.fileSize)}`)
      const bytes = await file.read(0, stat.size)
      const seen: Seen = { source: 'dump', file: file.path, position: 0, time: null, process: null, ...known(file) }
      read.isText = !/^(?:\x80|\s*\{|\s*\[\s*\{)/.test(bytes.toString('latin1', 0, 32))
      read.dumped = readDump(bytes, seen, this.codePaths)
    } catch (error) {
      if (!(error instanceof UnreadableDump)) throw error
      read.warning = `${file.path} ${error.message}, and was not read.`
    }
    return read
  }
}
