import { SECOND, timeApart } from '../../core/model/clock'
import type { Quiet } from '../../core/model/stall'
import type { LocatedFile } from '../readers/run-reader'

const PERIOD = 15 * SECOND
const OUTPUT = /^(?:worker-out|worker-err|console)$/

/** Notes when a live run last printed anything, and the longest that it had been quiet before. */
export class QuietWatch {
  private quiet: Quiet | null = null
  private size = -1
  private checkedAt = -Infinity

  constructor(private readonly list: () => Promise<LocatedFile[]>) {}

  async check(now: number): Promise<Quiet | null> {
    if (timeApart(now, this.checkedAt) < PERIOD) return this.quiet
    this.checkedAt = now
    const all = await this.list()
    // A healthy Serve application prints nothing while it gets no requests.
    if (all.some(({ path }) => /[\\/]logs[\\/]serve[\\/]/.test(path))) return (this.quiet = null)
    const files = all.filter(({ kind }) => OUTPUT.test(kind))
    const size = files.reduce((sum, file) => sum + file.size, 0)
    if (size === this.size) return this.quiet
    const longestBefore = this.quiet ? Math.max(this.quiet.longestBefore, now - this.quiet.since) : 0
    const since = this.size < 0 ? await lastWritten(files, now) : now
    this.size = size
    return (this.quiet = files.length > 0 ? { since, longestBefore } : null)
  }
}

/** A dashboard tells no file's date. */
async function lastWritten(files: LocatedFile[], now: number): Promise<number> {
  let newest = 0
  for (const { source, path } of files)
    newest = Math.max(
      newest,
      source.localPath(path) ? ((await source.stat(path).catch(() => null))?.modifiedAt ?? 0) : now,
    )
  return newest || now
}
