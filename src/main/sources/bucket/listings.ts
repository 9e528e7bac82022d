import { setTimeout as sleep } from 'node:timers/promises'
import { BUCKET_LIMITS } from '../../../core/limits'
import { MINUTE, SECOND } from '../../../core/model/clock'
import { formatCount } from '../../../core/model/counts'
import { SharedTask } from '../../shared-task'
import { isRelative } from './address'
import type { Requests } from './requests'
import type { StoredObject } from './store'

export const SHORTEST_PERIOD = 5 * SECOND
const LONGEST_PERIOD = MINUTE
/** A folder is listed again after this share of the time for which it has not changed. */
const QUIET_SHARE = 1 / 10
/** The files of a run's last upload do not arrive together. */
const SETTLES_IN = 10 * SECOND
/** A cluster that still writes its logs may start another job. */
const IN_USE_FOR = 2 * MINUTE

/** What lies directly under a prefix, by what follows the last slash in that prefix. */
interface Contents {
  files: Map<string, StoredObject>
  folders: Set<string>
  /** False where no key at all has the prefix. An empty folder may have a key of its own. */
  exists: boolean
  pages: number
  /** The same from one listing to the next while nothing has changed. */
  changedAt: number
  /** The date of its newest file. */
  writtenAt: number
}

interface Listed {
  answer: Promise<Contents>
  /** Of the last listing that succeeded. */
  contents: Contents | null
  hasFailed: boolean
  /** Infinity while the first answer is awaited. */
  listedAt: number
}

function areSame(a: Contents, b: Contents): boolean {
  return (
    a.files.size === b.files.size &&
    a.folders.size === b.folders.size &&
    [...a.files].every(([name, { version }]) => b.files.get(name)?.version === version) &&
    [...a.folders].every((name) => b.folders.has(name))
  )
}

/**
 * Readers ask about a run's files many times a second. They are answered from the last listing, and one that is due
 * is renewed in the background at a bounded rate.
 */
export class Listings {
  private readonly known = new Map<string, Listed>()
  /** How often each due listing has been asked for. The most wanted goes first, so live folders wait for no others. */
  private readonly due = new Map<string, number>()
  /** By prefix of a run's folder: when the run was last seen going on, and whether it has ended. */
  private readonly runs = new Map<string, { liveAt: number; hasEnded: boolean }>()
  private readonly polling = new SharedTask(() => this.poll())

  constructor(
    private readonly requests: Requests,
    private readonly onPage: (entries: number) => void,
  ) {}

  of(prefix: string): Promise<Contents> {
    const listed = this.known.get(prefix) ?? this.first(prefix)
    if (this.isStale(listed) && !this.isFinal(prefix, listed)) {
      this.due.set(prefix, (this.due.get(prefix) ?? 0) + 1)
      void this.polling.run()
    }
    return listed.answer
  }

  /** What is known without a request, if it is recent enough to go by. */
  atHand(prefix: string): Contents | null {
    const listed = this.known.get(prefix)
    if (!listed || listed.hasFailed) return null
    return Date.now() - listed.listedAt < SHORTEST_PERIOD || this.isFinal(prefix, listed) ? listed.contents : null
  }

  /** The last listing, however old. */
  last(prefix: string): Contents | null {
    return this.known.get(prefix)?.contents ?? null
  }

  setEnded(prefix: string, hasEnded: boolean): void {
    this.runs.set(prefix, { hasEnded, liveAt: hasEnded ? (this.runs.get(prefix)?.liveAt ?? -Infinity) : Date.now() })
  }

  /** Whoever asks next waits for a new listing. */
  forget(): void {
    this.known.clear()
    this.due.clear()
  }

  private isStale({ listedAt, contents, hasFailed }: Listed): boolean {
    const quiet = hasFailed || !contents ? 0 : Math.min(LONGEST_PERIOD, (listedAt - contents.changedAt) * QUIET_SHARE)
    return Date.now() - listedAt >= Math.max(quiet, SHORTEST_PERIOD * (contents?.pages ?? 1))
  }

  /** It was made after the end of the run that it belongs to. */
  private isFinal(prefix: string, { listedAt, hasFailed, contents }: Listed): boolean {
    if (hasFailed || !contents || listedAt - contents.writtenAt < IN_USE_FOR) return false
    for (let folder = prefix; ; folder = folder.slice(0, folder.slice(0, -1).lastIndexOf('/') + 1)) {
      const run = this.runs.get(folder)
      if (run) return run.hasEnded && listedAt > run.liveAt + SETTLES_IN
      if (folder === '') return false
    }
  }

  private first(prefix: string): Listed {
    const listed: Listed = { answer: this.list(prefix, null), contents: null, hasFailed: false, listedAt: Infinity }
    this.known.set(prefix, listed)
    void this.settle(listed, listed.answer)
    return listed
  }

  private async settle(listed: Listed, answer: Promise<Contents>): Promise<void> {
    const contents = await answer.catch(() => null)
    Object.assign(listed, { answer, contents: contents ?? listed.contents, hasFailed: !contents, listedAt: Date.now() })
  }

  private async poll(): Promise<void> {
    while (this.due.size > 0 && !this.requests.closed.aborted) {
      const [prefix] = [...this.due].reduce((most, each) => (each[1] > most[1] ? each : most))
      const listed = this.known.get(prefix)
      const isWanted = listed && !this.isFinal(prefix, listed)
      if (isWanted) await this.settle(listed, this.list(prefix, listed.contents))
      this.due.delete(prefix)
      const pages = isWanted ? (listed.contents?.pages ?? 1) : 0
      if (pages > 0) await sleep((pages * SECOND) / BUCKET_LIMITS.pollsPerSecond, undefined, { ref: false })
    }
  }

  private async list(prefix: string, before: Contents | null): Promise<Contents> {
    const contents: Contents = {
      files: new Map(),
      folders: new Set(),
      exists: false,
      pages: 0,
      changedAt: 0,
      writtenAt: 0,
    }
    const { files, folders } = contents
    const nameStart = prefix.lastIndexOf('/') + 1
    const isName = (name: string): boolean => name !== '' && !isRelative(name) && !name.includes('/')
    let page: string | undefined
    do {
      const { objects, prefixes, next } = await this.requests.list(prefix, page)
      for (const object of objects) {
        const name = object.key.slice(nameStart)
        if (isName(name)) files.set(name, object)
        contents.writtenAt = Math.max(contents.writtenAt, object.modifiedAt)
      }
      for (const name of prefixes.map((each) => each.slice(nameStart, -1)).filter(isName)) folders.add(name)
      contents.exists ||= objects.length + prefixes.length > 0
      contents.pages++
      if (files.size + folders.size > BUCKET_LIMITS.folderEntries) {
        throw new Error(`it holds more than ${formatCount(BUCKET_LIMITS.folderEntries)} files and folders`)
      }
      if (next && next === page) throw new Error('the server sends the same page of its listing again and again')
      this.onPage(files.size + folders.size)
      page = next
    } while (page)
    if (before) contents.changedAt = areSame(before, contents) ? before.changedAt : Date.now()
    // Nothing tells when a folder was added.
    else contents.changedAt = files.size > 0 ? contents.writtenAt : Date.now()
    return contents
  }
}
