import { watch, type FSWatcher } from 'node:fs'
import { join } from 'node:path'
import { ENGINE_LIMITS } from '../../core/limits'

/** Collects file events in a few folders. They only hasten a poll, so one that fails or is lost does no harm. */
export class FileHints {
  private readonly watchers = new Map<string, FSWatcher | null>()
  private readonly paths = new Set<string>()

  constructor(private readonly onNewFile: () => void) {}

  get pending(): boolean {
    return this.paths.size > 0
  }

  watch(folders: string[]): void {
    const wanted = new Set(folders.slice(0, ENGINE_LIMITS.watchedFolders))
    for (const [folder, watcher] of this.watchers) {
      if (wanted.has(folder)) continue
      watcher?.close()
      this.watchers.delete(folder)
    }
    for (const folder of wanted) {
      if (!this.watchers.has(folder)) this.watchers.set(folder, this.start(folder))
    }
  }

  take(): string[] {
    const paths = [...this.paths]
    this.paths.clear()
    return paths
  }

  private start(folder: string): FSWatcher | null {
    try {
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        this.paths.add(join(folder, name ?? ''))
        if (event === 'rename') this.onNewFile()
      })
      return watcher.on('error', () => watcher.close())
    } catch {
      return null
    }
  }
}
