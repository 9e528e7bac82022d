import { tmpdir } from 'node:os'
import pLimit from 'p-limit'
import { ARCHIVE_LIMITS } from '../../core/limits'
import { isCompressedFile, withoutArchiveSuffix } from './archive-names'
import { Budget } from './archive/budget'
import { type Bytes, CHUNK, readBytes } from './archive/bytes'
import { EXPORT_NAME } from './exports/export-file'
import { stampOf, type Entry, type FileStat, type Source } from './source'
import { Spool } from './spool'

interface Unpacked {
  bytes: Bytes
  damage: FileStat['damage']
}

/** Shows each compressed file in a folder as `gunzip` would leave it. It is unpacked when it is first looked at. */
export class CompressedLogs {
  private spool: Spool | null = null
  private readonly closing = new AbortController()
  /** A spool grows at one end only. */
  private readonly inOrder = pLimit(1)

  close(): void {
    this.closing.abort()
    void this.inOrder(() => this.spool?.close())
  }

  shownIn(source: Source): Source {
    /** By the path that is shown. */
    const files = new Map<string, { path: string; stamp?: string; content?: Promise<Unpacked> }>()

    const unpacked = async (shown: string): Promise<{ stat: FileStat; bytes: Bytes } | null> => {
      const file = files.get(shown)
      const stat = file && (await source.stat(file.path))
      if (!file || !stat) return null
      const stamp = stampOf(stat)
      if (stamp !== file.stamp || !file.content) file.content = this.inOrder(() => this.unpack(source, file.path, stat))
      file.stamp = stamp
      const { bytes, damage } = await file.content
      return { stat: { ...stat, size: bytes.size, damage }, bytes }
    }

    const list = async (folder: string): Promise<Entry[]> => {
      const entries = await source.list(folder)
      const compressed = entries.filter(({ kind, name }) => kind === 'file' && isCompressedFile(name))
      if (compressed.length === 0) return entries
      const names = new Set(entries.map(({ name }) => name))
      const renamed = new Map<Entry, Entry>()
      for (const entry of compressed) {
        const name = withoutArchiveSuffix(entry.name)
        const [path, shown] = [source.join(folder, entry.name), source.join(folder, name)]
        if (names.has(name)) {
          if (files.get(shown)?.path === path) files.delete(shown)
          continue
        }
        // Data sets have such names too.
        if (EXPORT_NAME.test(name) && ((await source.stat(path))?.size ?? 0) > ARCHIVE_LIMITS.foundExportSize) continue
        if (files.get(shown)?.path !== path) files.set(shown, { path })
        names.add(name)
        renamed.set(entry, { ...entry, name })
      }
      return entries.map((entry) => renamed.get(entry) ?? entry)
    }

    return {
      ...source,
      list,
      localPath: (path) => (files.has(path) ? null : source.localPath(path)),
      stat: (path) =>
        files.has(path) ? unpacked(path).then((file) => file?.stat ?? source.stat(path)) : source.stat(path),
      read: async (path, start, end) => {
        const file = files.has(path) ? await unpacked(path) : null
        if (!file) return source.read(path, start, end)
        return this.closing.signal.aborted ? Buffer.alloc(0) : readBytes(file.bytes, start, end - start)
      },
    }
  }

  private async unpack(source: Source, path: string, { size, modifiedAt }: FileStat): Promise<Unpacked> {
    const { signal } = this.closing
    signal.throwIfAborted()
    const { Unpacker } = await import('./archive/unpacker')
    const spool = (this.spool ??= new Spool(tmpdir()))
    const budget = new Budget()
    budget.expect({ size: spool.size + size })
    const bytes = spool.begin()
    for (let at = 0; at < size; at += CHUNK) spool.append(bytes, await source.read(path, at, at + CHUNK))
    const unpacker = new Unpacker(spool, budget, () => signal.throwIfAborted())
    const content = await unpacker.unpack({ kind: 'file', modifiedAt, bytes }, path)
    if (content?.kind === 'folder') throw new Error(`${path} is an archive. Open it by itself`)
    // A browser decompresses a log as it downloads it, and keeps its name.
    return { bytes: content?.bytes ?? bytes, damage: unpacker.warnings[0] }
  }
}
