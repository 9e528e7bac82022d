import { baseName } from '../../../core/model/paths'
import { decodeText, encodingOf, MARK_SIZE } from '../../../core/text/decode'
import { reasonOf } from '../../sources/file-errors'
import type { Entry, FileStat, Location, Source } from '../../sources/source'
import type { Problems } from './problems'

const NO_BYTES = Buffer.alloc(0)

/** A file or folder whose failures become warnings, so that one bad file never stops a run from being read. */
export class Place {
  constructor(
    readonly source: Source,
    readonly path: string,
    private readonly problems: Problems,
  ) {}

  get name(): string {
    return baseName(this.path)
  }

  get isLocal(): boolean {
    return this.source.localPath(this.path) !== null
  }

  /** Whether its latest read failed, and so is worth another try. */
  get isUnreadable(): boolean {
    return this.problems.has(this.path, 'read')
  }

  child(name: string): Place {
    return new Place(this.source, this.source.join(this.path, name), this.problems)
  }

  /** The same path with a suffix, as a rotated part has. */
  suffixed(suffix: string): Place {
    return new Place(this.source, this.path + suffix, this.problems)
  }

  /** The same path with one folder in it exchanged. */
  withPart(old: string, replacement: string): Place {
    return new Place(this.source, this.path.replace(old, replacement), this.problems)
  }

  /** Another file whose problems are told with this one's. */
  beside({ source, path }: Location): Place {
    return new Place(source, path, this.problems)
  }

  list(): Promise<Entry[]> {
    return this.guard('list', this.source.list(this.path), [])
  }

  async stat(): Promise<FileStat | null> {
    const stat = await this.guard('stat', this.source.stat(this.path), null)
    if (stat?.damage) this.problems.set(this.path, 'damage', stat.damage)
    else this.problems.clear(this.path, 'damage')
    return stat
  }

  /** Null for a folder, FIFO or socket too: only regular files are read. */
  async statFile(): Promise<FileStat | null> {
    const stat = await this.stat()
    return stat?.kind === 'file' ? stat : null
  }

  read(start: number, end: number): Promise<Buffer> {
    return this.guard('read', this.source.read(this.path, start, end), NO_BYTES)
  }

  async head(length: number): Promise<string> {
    return (await this.statFile())?.size ? decodeText(await this.read(0, length)) : ''
  }

  async tail(length: number): Promise<string> {
    const size = (await this.statFile())?.size
    return size ? this.textFrom(Math.max(0, size - length), size) : ''
  }

  /** A part of the file, in the encoding of its start. */
  async textFrom(start: number, end: number): Promise<string> {
    const bytes = await this.read(start - (start % 2), end)
    // Only a part with NULs reads differently for its file's mark, and reading that mark may cost a request.
    return decodeText(bytes, encodingOf(start > 1 && bytes.includes(0) ? await this.read(0, MARK_SIZE) : bytes))
  }

  /** Says what is wrong with the content, in words that follow the path. Null withdraws it. */
  complain(complaint: string | null): void {
    if (complaint === null) this.problems.clear(this.path, 'content')
    else this.problems.set(this.path, 'content', `${this.path} ${complaint}.`)
  }

  /** Takes whole sentences. */
  warn(sentences: string): void {
    this.problems.set(this.path, 'content', sentences)
  }

  private guard<Result>(topic: string, operation: Promise<Result>, fallback: Result): Promise<Result> {
    return operation.then(
      (result) => {
        this.problems.clear(this.path, topic)
        return result
      },
      (error: unknown) => {
        this.problems.set(this.path, topic, `${this.path} cannot be read: ${reasonOf(error).replace(/\.$/, '')}.`)
        return fallback
      },
    )
  }
}

export function isInside(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false
  return path.length === folder.length || /[\\/]/.test(path.slice(folder.length - 1, folder.length + 1))
}
