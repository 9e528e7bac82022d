import type { LocatedFile } from '../readers/run-reader'
import { SharedTask } from '../shared-task'

const FRESH_MS = 2000
/** Listing a large run takes a while; it gets no more than one part in this many of the engine's time. */
const REST_FACTOR = 30

/** The files that one run lists, which are all that the engine serves of it. */
export class RunFileList {
  private files: LocatedFile[] | null = null
  private byPath = new Map<string, LocatedFile>()
  private staleAt = 0
  private missed: string | null = null
  private readonly listing = new SharedTask(() => this.read())

  constructor(
    private readonly list: () => Promise<LocatedFile[]>,
    private readonly onChange: () => void,
  ) {}

  /** The last listing, the same array while nothing has changed. An old one is renewed in the background. */
  async current(): Promise<LocatedFile[]> {
    if (!this.files) return this.renew()
    // On a failure the old listing stays.
    if (Date.now() > this.staleAt) this.renew().catch(() => undefined)
    return this.files
  }

  /** The last listing at once, and then what a new one adds, if that was due. */
  async *rounds(): AsyncGenerator<LocatedFile[]> {
    const files = this.files ?? (await this.renew())
    const known = this.byPath
    yield files
    if (Date.now() > this.staleAt) yield (await this.renew()).filter(({ path }) => !known.has(path))
  }

  /** The file that has this path, or has it as a rotated part. */
  async find(path: string): Promise<LocatedFile> {
    // The window asks again and again for a file that has gone.
    if (!this.byPath.has(path) && (path !== this.missed || Date.now() > this.staleAt)) await this.renew()
    const file = this.byPath.get(path)
    if (file) return file
    this.missed = path
    throw new Error(`${path} is not among the files of this run.`)
  }

  renew(): Promise<LocatedFile[]> {
    return this.listing.run()
  }

  private async read(): Promise<LocatedFile[]> {
    const start = Date.now()
    const files = await this.list()
    this.staleAt = Date.now() + Math.max(FRESH_MS, (Date.now() - start) * REST_FACTOR)
    const old = this.files
    if (old?.length === files.length && files.every((file, at) => isSame(file, old[at]))) return old
    this.files = files
    this.byPath = new Map()
    for (const file of files) for (const path of [file.path, ...file.olderParts]) this.byPath.set(path, file)
    if (old) this.onChange()
    return files
  }
}

function isSame(file: LocatedFile, old: LocatedFile | undefined): boolean {
  return (
    file.path === old?.path &&
    file.size === old.size &&
    file.label === old.label &&
    file.unit === old.unit &&
    file.trials.length === old.trials.length &&
    file.olderParts.length === old.olderParts.length
  )
}

/** The size of each rotated log with all its parts. A cluster's parts are not fetched for that. */
export async function rotatedSizes(files: LocatedFile[]): Promise<Map<LocatedFile, number>> {
  const sizes = new Map<LocatedFile, number>()
  for (const file of files.filter((listed) => listed.olderParts.length > 0 && !isUnfetched(listed))) {
    const stats = await Promise.all(file.olderParts.map((part) => file.source.stat(part).catch(() => null)))
    sizes.set(
      file,
      stats.reduce((sum, stat) => sum + (stat?.size ?? 0), file.size),
    )
  }
  return sizes
}

/** A cluster tells no size before a file is fetched, and fetching every file is too much to do unasked. */
export function isUnfetched({ source, size }: LocatedFile): boolean {
  return size === 0 && source.downloadsFiles === true
}

export function hasContent(file: LocatedFile): boolean {
  return file.size > 0 || file.olderParts.length > 0 || isUnfetched(file)
}

/** Whether a file is the own of a trial, or of another unit such as a rank. */
export function isOf({ trials, unit }: LocatedFile, id: string): boolean {
  return unit === id || trials.includes(id)
}
