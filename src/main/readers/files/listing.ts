import { SECOND, timeApart } from '../../../core/model/clock'
import { stampOf, type Entry } from '../../sources/source'
import type { Place } from './place'
import type { Turn } from './turn'

/** Some file systems date a folder in steps of this size, so a change so soon after another may not show. */
const DATE_STEP = 2 * SECOND
/** Some never date folders at all. */
const LOCAL_PERIOD = 60 * SECOND
const REMOTE_PERIOD = 2 * SECOND

/** A folder's entries, listed again only when they may have changed. */
export class Listing {
  /** The same array while the names are the same. */
  entries: Entry[] = []
  exists = false
  identity = ''
  checkedAt = -Infinity
  private stamp: string | null = null
  private listedAt = -Infinity
  private mayMissChanges = false

  constructor(readonly folder: Place) {}

  async update(turn: Turn): Promise<Entry[]> {
    if (this.stamp !== null && !this.folder.source.changes) return this.entries
    this.checkedAt = turn.now
    const stat = await this.folder.stat()
    this.exists = stat?.kind === 'folder'
    this.identity = stat?.identity ?? ''
    const period = !this.folder.isLocal ? REMOTE_PERIOD : this.mayMissChanges ? 0 : LOCAL_PERIOD
    // One thorough reading comes by several times, and a folder may hold tens of thousands.
    const isFresh = period === LOCAL_PERIOD && timeApart(turn.now, this.listedAt) < DATE_STEP
    if (stampOf(stat) === this.stamp && (isFresh || !turn.isDue(this.listedAt, period))) return this.entries

    const entries = this.exists ? await this.folder.list() : []
    const known = this.entries
    if (entries.length !== known.length || entries.some(({ name }, index) => name !== known[index]?.name)) {
      this.entries = entries
    }
    this.stamp = stampOf(stat)
    this.listedAt = turn.now
    this.mayMissChanges = stat !== null && timeApart(turn.now, stat.modifiedAt) < DATE_STEP
    return this.entries
  }
}
