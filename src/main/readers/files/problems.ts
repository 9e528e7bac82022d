import { RUN_LIMITS } from '../../../core/limits'
import { isBucketUrl } from '../../typed-paths'

const FAILED_REQUEST = /^(?:list|stat|read)/

/** What is wrong with which file, for as long as it stays wrong. */
export class Problems {
  revision = 0
  /** Whether a path is known to be a part of some run. */
  isOwned: (path: string) => boolean = () => true
  private readonly byKey = new Map<string, { path: string; sentence: string }>()

  set(path: string, topic: string, sentence: string): void {
    if (this.byKey.get(topic + path)?.sentence === sentence) return
    this.byKey.set(topic + path, { path, sentence })
    this.revision++
  }

  clear(path: string, topic: string): void {
    if (this.byKey.size > 0 && this.byKey.delete(topic + path)) this.revision++
  }

  has(path: string, topic: string): boolean {
    return this.byKey.has(topic + path)
  }

  /** What a bucket did not give: a run's own paths, and those that no run is known to own and so could be its own. */
  unread(isOwn: (path: string) => boolean): string[] {
    const failed = [...this.byKey].flatMap(([key, { path }]) =>
      FAILED_REQUEST.test(key) && isBucketUrl(path) ? path : [],
    )
    return [...new Set(failed)].filter((path) => isOwn(path) || !this.isOwned(path)).sort()
  }

  about(includes: (path: string) => boolean): string[] {
    const found = [...this.byKey.values()].filter(({ path }) => includes(path))
    const sentences = [...new Set(found.map(({ sentence }) => sentence))].sort()
    const unlisted = sentences.splice(RUN_LIMITS.warnings).length
    return unlisted > 0
      ? [...sentences, `${unlisted} more files could not be read in full. Only ${RUN_LIMITS.warnings} are listed.`]
      : sentences
  }
}
