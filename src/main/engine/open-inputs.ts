import { createHash } from 'node:crypto'
import { accessSync, constants, mkdtempSync, promises, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { RunDiagnosis } from '../../core/model/run'
import type { Progress } from '../../core/protocol'
import type { FurtherReader, ReadOptions, RunReader } from '../readers/run-reader'
import { isArchive, SIGNATURE_SIZE, startsPacked } from '../sources/archive-names'
import { CompressedLogs } from '../sources/compressed-logs'
import type { OpenBucket } from '../sources/bucket/connect'
import { disk } from '../sources/disk'
import { reasonOf } from '../sources/file-errors'
import { memorySource } from '../sources/memory'
import type { Location } from '../sources/source'
import { absolutePath, isBucketUrl, isDashboardUrl } from '../typed-paths'
import { isSavedReport, loadSavedReport } from './saved-reports'

export interface InputList {
  /** Files, folders, archives, saved reports, and the addresses of dashboards and buckets. */
  paths: string[]
  /** Pasted, piped or uploaded content by name. */
  contents?: Map<string, Buffer>
  clusterToken?: string
}

export interface OpenOptions {
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
}

function hashOf(contents: Map<string, Buffer>): string {
  const hash = createHash('sha256')
  for (const bytes of contents.values()) hash.update(bytes)
  return hash.digest('hex')
}

/** Inputs that belong together, made ready to read: archives unpacked, clusters connected, reports loaded. */
export class OpenInputs {
  readonly locations: Location[] = []
  readonly localPaths: string[] = []
  readonly savedRuns: RunDiagnosis[] = []
  readonly furtherReaders: ((reader: RunReader, options: ReadOptions) => FurtherReader)[] = []
  /** Where it is not empty, only the runs of these jobs are wanted. */
  readonly jobs: string[] = []
  /** Inputs that cannot be read at all, each with its reason. */
  readonly failures: string[] = []
  /** Paths that do not exist yet. They are among `locations`, in case they appear. */
  readonly missing: string[] = []
  readonly warnings: string[] = []
  private readonly compressed = new CompressedLogs()
  private readonly disk = this.compressed.shownIn(disk)
  private readonly closers = [(): void => this.compressed.close()]
  private readonly buckets: OpenBucket[] = []

  private constructor(private readonly options: OpenOptions) {}

  static async open({ paths, contents, clusterToken }: InputList, options: OpenOptions = {}): Promise<OpenInputs> {
    const inputs = new OpenInputs(options)
    try {
      for (const path of new Set(paths)) await inputs.attempt(path, () => inputs.addPath(path, clusterToken))
      if (contents) await inputs.addContents(contents)
    } catch (error) {
      inputs.close()
      throw error
    }
    return inputs
  }

  /** Makes the next read see each bucket as it is now, runs that have ended included. */
  forgetListings(): void {
    for (const bucket of this.buckets) bucket.forgetListings()
  }

  close(): void {
    for (const close of this.closers.splice(0)) close()
  }

  private async attempt(name: string, add: () => Promise<void>): Promise<void> {
    try {
      await add()
    } catch (error) {
      this.options.signal?.throwIfAborted()
      const reason = reasonOf(error).replace(/\.$/, '')
      const shown = name.replace(/\/\/(?:[^/@]*:[^@]*|[^/]*)@/, '//')
      this.failures.push(reason.includes(shown) ? `${reason}.` : `${shown}: ${reason}.`)
    }
  }

  private async addPath(typed: string, clusterToken: string | undefined): Promise<void> {
    if (isBucketUrl(typed)) return this.addBucket(typed)
    if (isDashboardUrl(typed)) return this.addCluster(typed, clusterToken)

    const path = absolutePath(typed)
    this.localPaths.push(path)
    const location = { source: this.disk, path }
    const stat = await disk.stat(path)
    if (!stat) {
      this.missing.push(path)
      this.locations.push(location)
      return
    }
    if (stat.kind === 'other') throw new Error('it is a pipe, socket or device; pipe its text to `raycause diagnose -`')
    accessSync(path, constants.R_OK)
    if (stat.kind === 'folder') this.locations.push(location)
    else if (isArchive(path) || startsPacked(await disk.read(path, 0, SIGNATURE_SIZE)))
      await this.addArchive(path, path)
    else await this.addFile(location)
  }

  private async addFile(location: Location): Promise<void> {
    if (await isSavedReport(location)) this.savedRuns.push(...(await loadSavedReport(location)))
    else this.locations.push(location)
  }

  private async addArchive(path: string, displayPath: string): Promise<void> {
    const { openArchive } = await import('../sources/archive')
    const { signal, onProgress } = this.options
    const archive = await openArchive(path, { signal, onProgress, displayPath })
    this.closers.push(() => archive.close())
    this.warnings.push(...archive.warnings)
    const { source, path: unpacked } = archive.location
    if ((await source.stat(unpacked))?.kind === 'file') await this.addFile(archive.location)
    else this.locations.push(archive.location)
  }

  private async addBucket(url: string): Promise<void> {
    const bucket = await (await import('../sources/bucket/connect')).openBucket(url, this.options)
    this.closers.push(bucket.close)
    this.buckets.push(bucket)
    const { source, path } = bucket.location
    const location = { source: this.compressed.shownIn(source), path }
    if (!bucket.stat) this.missing.push(path)
    if (bucket.stat?.kind !== 'file') this.locations.push(location)
    else if (isArchive(path) || startsPacked(await source.read(path, 0, SIGNATURE_SIZE))) {
      const { download } = await import('../sources/bucket/download')
      await this.addCopiedArchive(path, (copy) => download(bucket.location, copy, this.options))
    } else await this.addFile(location)
  }

  private async addCluster(url: string, token: string | undefined): Promise<void> {
    const { connectCluster } = await import('../sources/dashboard/connect')
    const cluster = await connectCluster(url, { token, signal: this.options.signal })
    this.closers.push(() => cluster.close())
    this.locations.push(cluster.location)
    this.furtherReaders.push((_, options) => cluster.readerFor(options), cluster.waitsReader)
    this.jobs.push(...(/#\/jobs\/([^/?]+)/.exec(url)?.slice(1) ?? []).map(decodeURIComponent))
  }

  private async addContents(contents: Map<string, Buffer>): Promise<void> {
    const source = this.compressed.shownIn({ ...memorySource(contents), contentHash: hashOf(contents) })
    for (const name of new Set([...contents.keys()].map((path) => path.split('/')[0] ?? path))) {
      const bytes = contents.get(name)
      await this.attempt(name, async () => {
        if (!bytes) this.locations.push({ source, path: name })
        else if (isArchive(name) || startsPacked(bytes))
          await this.addCopiedArchive(name, (copy) => promises.writeFile(copy, bytes))
        else await this.addFile({ source, path: name })
      })
    }
  }

  private async addCopiedArchive(name: string, copyTo: (path: string) => Promise<void>): Promise<void> {
    const folder = mkdtempSync(join(tmpdir(), 'raycause-'))
    try {
      const path = join(folder, 'upload')
      await copyTo(path)
      await this.addArchive(path, name)
    } finally {
      rmSync(folder, { recursive: true, force: true })
    }
  }
}
