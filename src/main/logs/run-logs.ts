import { LRUCache } from 'lru-cache'
import { VIEWER_LIMITS } from '../../core/limits'
import type { LogRef } from '../../core/model/logs'
import type { LocatedFile } from '../readers/run-reader'
import { ErrorCounts } from './error-counts'
import { FileLog } from './file-log'
import { FileTree } from './file-tree'
import type { Log } from './log'
import { hasContent, rotatedSizes, RunFileList } from './run-files'
import { ownFiles, readOwn, readShared, sharedFiles, type Excerpt } from './trial/gather'
import { TrialLog } from './trial/trial-log'

/** Ray's own logs never stop growing. A trial's log rests this many times as long as it took to read. */
const REST_FACTOR = 4

/** All that the viewer keeps about one run. */
export class RunLogs {
  readonly files: RunFileList
  private readonly counts = new ErrorCounts()
  private readonly fileLogs = new LRUCache<string, FileLog, ConstructorParameters<typeof FileLog>[0]>({
    max: VIEWER_LIMITS.openLogs,
    memoMethod: (_path, _stale, { context }) => new FileLog(context),
  })
  private readonly trialLogs = new LRUCache<string, TrialLog, Extract<LogRef, { kind: 'trial' }>>({
    max: 2,
    memoMethod: (_key, _stale, { context }) =>
      new TrialLog(
        () => this.gather(context.trialId),
        (file) => this.fileLog(file),
        context.path,
      ),
  })
  private lastTree: FileTree | null = null
  private gathered: { trialId: string; stamp: string; restUntil: number; excerpts: Promise<Excerpt[]> } | null = null

  constructor(
    list: () => Promise<LocatedFile[]>,
    private readonly onChange: () => void,
    private readonly closed: AbortSignal,
  ) {
    this.files = new RunFileList(list, onChange)
  }

  async tree(): Promise<FileTree> {
    const files = await this.files.current()
    if (this.lastTree?.files !== files) this.lastTree = new FileTree(files, this.counts, await rotatedSizes(files))
    return this.lastTree
  }

  /** The tree is of use without counts, so a failure leaves them unknown. */
  countErrors(files: LocatedFile[]): void {
    this.counts.update(files, this.closed).then(
      (hasChanged) => hasChanged && this.onChange(),
      () => undefined,
    )
  }

  /** Brought up to date with its files. */
  async log(ref: LogRef): Promise<Log> {
    const log =
      ref.kind === 'file'
        ? this.fileLog(await this.files.find(ref.path))
        : this.trialLogs.memo(`${ref.trialId}\n${ref.path}`, { context: ref })
    await log.update(ref.isHeld)
    return log
  }

  /** A diagnosis can cite a file that was written after the last listing. */
  async catchUpWith(path: string): Promise<void> {
    const file = await this.files.find(path).catch(() => null)
    if (file && !hasContent(file)) await this.files.renew()
    if (this.gathered) this.gathered.restUntil = 0
  }

  /** A trial's lines, read again only when one of its files has changed. */
  async gather(trialId: string): Promise<Excerpt[]> {
    if (this.gathered?.trialId === trialId && Date.now() < this.gathered.restUntil) return this.gathered.excerpts
    const files = await this.files.current()
    const [own, shared] = [ownFiles(files, trialId), sharedFiles(files)]
    const sizeOf = async ({ source, path }: LocatedFile): Promise<number | undefined> =>
      (await source.stat(path).catch(() => null))?.size
    const stamp = [trialId, ...(await Promise.all([...own, ...shared].map(sizeOf)))].join()
    if (this.gathered?.stamp === stamp) return this.gathered.excerpts
    const start = Date.now()
    const gathered = { trialId, stamp, restUntil: Infinity, excerpts: this.readTrial(own, shared) }
    this.gathered = gathered
    return gathered.excerpts.finally(() => (gathered.restUntil = Date.now() + (Date.now() - start) * REST_FACTOR))
  }

  private async readTrial(own: LocatedFile[], shared: LocatedFile[]): Promise<Excerpt[]> {
    const read = await Promise.allSettled(
      own.map(async (file) => {
        const log = this.fileLog(file)
        await log.update()
        return readOwn(file, log)
      }),
    )
    // A file that cannot be read says why when it is opened by itself.
    const excerpts = read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
    return [...excerpts, ...(await readShared(shared, excerpts, this.closed))]
  }

  private fileLog(file: LocatedFile): FileLog {
    const listed = async (anew: boolean): Promise<LocatedFile> => {
      if (anew) await this.files.renew()
      return this.files.find(file.path)
    }
    return this.fileLogs.memo(file.path, { context: listed })
  }
}
