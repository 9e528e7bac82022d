import { formatCount } from '../../../core/model/counts'
import { reasonOf } from '../file-errors'
import type { Dashboard } from './dashboard'
import { fetchList, type List, type ListKind } from './state-api'

/** A full list can be tens of megabytes, so a long one is fetched again only when its count changes. */
const SHORT_LIST = 50
const LONG_LIST_LIFETIME = 60_000

/** One of the dashboard's lists. Ray forgets old rows; those seen once are kept. */
export class WatchedList<Row> {
  readonly rows = new Map<string, Row>()
  /** A sentence on what is missing from it. */
  warning: string | null = null
  private matching = 0
  private fetchedAt = -Infinity

  constructor(
    private readonly dashboard: Dashboard,
    private readonly kind: ListKind<Row>,
    private readonly keyOf: (row: Row) => string,
  ) {}

  get hasFailed(): boolean {
    return this.fetchedAt === -Infinity && this.warning !== null
  }

  /** Returns the rows that are new or have changed. The others stay the same objects. */
  async update(): Promise<Row[]> {
    try {
      if (await this.isUnchanged()) return []
      const list = await fetchList(this.dashboard, this.kind)
      this.matching = list.matching
      this.fetchedAt = Date.now()
      this.warning = this.shortfallOf(list)
      const news = list.rows.filter((row) => JSON.stringify(row) !== JSON.stringify(this.rows.get(this.keyOf(row))))
      for (const row of news) this.rows.set(this.keyOf(row), row)
      for (const key of this.rows.keys()) {
        if (this.rows.size <= this.dashboard.limits.keptRows) break
        this.rows.delete(key)
      }
      return news
    } catch (error) {
      this.fetchedAt = -Infinity
      this.warning = `${this.dashboard.base}: the list of ${this.kind.plural} cannot be read: ${reasonOf(error)}.`
      return []
    }
  }

  private async isUnchanged(): Promise<boolean> {
    // Only a list of the rows in some state shows each change in its count.
    const isCountable = this.kind.filter?.[0] === 'state' && this.matching > SHORT_LIST
    if (!isCountable || Date.now() - this.fetchedAt > LONG_LIST_LIFETIME) return false
    return (await fetchList(this.dashboard, this.kind, 1)).matching === this.matching
  }

  private shortfallOf({ rows, matching, dropped, isFull, complaint }: List<Row>): string | null {
    const subject = `${this.dashboard.base}: the list of ${this.kind.plural}`
    const missing = matching - rows.length + dropped
    if (missing > 0) {
      return `${subject} is cut short: Ray left out ${formatCount(missing)} of its records of ${this.kind.resource}, so failures may be missing.`
    }
    if (isFull) return `${subject} may be cut short: it is as long as Ray allows.`
    return complaint && `${subject} may be incomplete: ${complaint.replace(/\s+/g, ' ').replace(/\.? ?$/, '.')}`
  }
}
