import { closeSync, constants, fstatSync, openSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename } from 'node:path'
import type { Progress } from '../../core/protocol'
import { isCompressedFile, whyUnreadable } from './archive-names'
import { Budget, type ArchiveLimits } from './archive/budget'
import { decompress } from './archive/decompress'
import { Spool } from './spool'
import { treeSource, type Packed, type PackedFile } from './archive/tree'
import { Unpacker } from './archive/unpacker'
import type { Location } from './source'

const PROGRESS_INTERVAL_MS = 100

interface ArchiveOptions {
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
  /** The name that users know it by, where `path` is a temporary copy. */
  displayPath?: string
  /** Where the private temporary folder is made. */
  tempRoot?: string
  limits?: ArchiveLimits
}

interface OpenArchive {
  /** At or under the archive's own path: a folder, or the file where it holds only one. */
  location: Location
  warnings: string[]
  close: () => void
}

function progressReporter({ signal, onProgress }: ArchiveOptions) {
  let reportedAt = -Infinity
  return (path: string, done: number, total: number): void => {
    signal?.throwIfAborted()
    if (!onProgress || performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return
    reportedAt = performance.now()
    onProgress({ label: `Unpacking ${basename(path)}`, done, total })
  }
}

/** Browsers decompress a `.gz` log as they download it, and keep its name. */
async function plainLog(file: PackedFile, path: string, spool: Spool, options: ArchiveOptions): Promise<Packed> {
  if (file.bytes.size === 0 || !isCompressedFile(path)) throw new Error(whyUnreadable(path, file.bytes.size))
  new Budget(options.limits).expect({ size: file.bytes.size })
  const bytes = spool.begin()
  await decompress(file.bytes, 'none', {
    advance: () => options.signal?.throwIfAborted(),
    write: (chunk) => spool.append(bytes, chunk),
  })
  return { ...file, bytes }
}

/** Throws an error whose message is the reason, or the signal's reason when cancelled. */
export async function openArchive(path: string, options: ArchiveOptions = {}): Promise<OpenArchive> {
  const { displayPath = path, tempRoot = tmpdir() } = options
  options.signal?.throwIfAborted()
  // O_NONBLOCK: a FIFO with an archive's name must not hang the engine.
  const fd = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0))
  let spool: Spool | undefined
  try {
    const stats = fstatSync(fd)
    if (!stats.isFile()) throw new Error('it is not a regular file')
    const file: PackedFile = { kind: 'file', modifiedAt: stats.mtimeMs, bytes: { fd, start: 0, size: stats.size } }
    const opened = (spool = new Spool(tempRoot))
    const unpacker = new Unpacker(spool, new Budget(options.limits), progressReporter(options))
    const root = (await unpacker.unpack(file, displayPath)) ?? (await plainLog(file, displayPath, spool, options))
    const source = treeSource(root, displayPath, spool)
    const [only, second] = await source.list(displayPath)
    return {
      location: { source, path: only?.kind === 'file' && !second ? source.join(displayPath, only.name) : displayPath },
      warnings: unpacker.warnings,
      close: () => opened.close(),
    }
  } catch (error) {
    spool?.close()
    throw error
  } finally {
    closeSync(fd)
  }
}
