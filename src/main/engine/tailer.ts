import { timeApart } from '../../core/model/clock'
import { ENGINE_LIMITS } from '../../core/limits'
import type { RunDiagnosis } from '../../core/model/run'
import { sameItems } from '../../core/model/same-items'
import type { RefreshOptions } from '../readers/run-reader'
import { SharedTask } from '../shared-task'
import { reasonOf } from '../sources/file-errors'
import { CauseNews, type CauseListener } from './cause-news'
import type { DiagnosedRun } from './diagnosed-run'
import type { RunSet } from './run-set'
import { sameJson } from './run-update'
import { POLL_INTERVAL, TailedRun } from './tailed-run'

/** While no run is live, waking the thread would be most of the work. */
const IDLE_TICK = 250
const SCAN_INTERVAL = 1000
/** A folder of thousands of runs is searched less often: it rests this many times as long as a search took. */
const SCAN_REST = { factor: 30, longest: 5000 }

export interface TailerEvents {
  /** A run changed; with null, the list of runs or the warnings did. */
  changed(diagnosis: RunDiagnosis | null): void
  causeFound: CauseListener
}

interface TailedSet {
  set: Pick<RunSet, 'scan'>
  runs: DiagnosedRun[]
  /** The runs that were too old to follow at the start. */
  passedOver: Set<DiagnosedRun>
  warnings: string[]
  scannedAt: number
  rest: number
  rescan: SharedTask<void>
}

/** Polls sets of inputs for new runs, and the runs for changes. */
export class Tailer {
  private readonly sets = new Map<string, TailedSet>()
  private readonly tailed = new Map<string, TailedRun>()
  /** Runs that were there before we looked. Their first causes are no news. */
  private readonly foundAtStart = new WeakSet<DiagnosedRun>()
  private readonly news: CauseNews
  private ticks: { interval: number; timer: NodeJS.Timeout } | null = null
  private isStopped = false
  private readonly readingUnread = new SharedTask(() => this.readUnread())

  constructor(private readonly events: TailerEvents) {
    this.news = new CauseNews(events.causeFound)
  }

  get runs(): TailedRun[] {
    return [...this.tailed.values()]
  }

  /** How many runs were found but are too old to be followed. */
  get olderRuns(): number {
    const ids = [...this.sets.values()].flatMap(({ passedOver }) => Array.from(passedOver, ({ id }) => id))
    return new Set(ids.filter((id) => !this.tailed.has(id))).size
  }

  run(id: string): TailedRun | undefined {
    return this.tailed.get(id)
  }

  runIdsOf(key: string): string[] {
    return this.sets.get(key)?.runs.map(({ id }) => id) ?? []
  }

  warningsOf(key: string): string[] {
    return this.sets.get(key)?.warnings ?? []
  }

  /**
   * Follows the `most` newest runs of a set and those that come later, in place of any set under the same key, and
   * reads the newest. Where two sets hold the same run, the later one is read, unless it is `background`.
   */
  async follow(
    key: string,
    set: TailedSet['set'],
    options: RefreshOptions & { most: number; background: boolean },
  ): Promise<void> {
    const { most, background, ...refreshOptions } = options
    const scan = await set.scan(refreshOptions)
    const runs = scan.runs.slice(0, most)
    for (const run of runs) this.foundAtStart.add(run)
    // Read before it is listed: a cancelled opening leaves nothing behind. Any other failure shows in the next read.
    if (!background) await runs[0]?.refresh(refreshOptions).catch(() => options.signal?.throwIfAborted())

    const passedOver = new Set(scan.runs.slice(most))
    const rescan = new SharedTask(() => this.rescan(entry))
    const entry: TailedSet = { set, runs, passedOver, warnings: scan.warnings, scannedAt: Date.now(), rest: 0, rescan }
    this.sets.delete(key)
    const others = [...this.sets]
    this.sets.clear()
    for (const [name, value] of background ? [[key, entry] as const, ...others] : [...others, [key, entry] as const]) {
      this.sets.set(name, value)
    }
    this.reconcile()
    if (!background && runs[0]) await this.tailed.get(runs[0].id)?.refresh()
  }

  /** Also follows the next `count` runs of each set. */
  followOlder(count: number): void {
    for (const entry of this.sets.values()) {
      const older = [...entry.passedOver].slice(0, count)
      for (const run of older) {
        entry.passedOver.delete(run)
        this.foundAtStart.add(run)
      }
      entry.runs = [...entry.runs, ...older]
    }
    this.reconcile()
  }

  unfollow(key: string): void {
    if (this.sets.delete(key)) this.reconcile()
  }

  stop(): void {
    this.isStopped = true
    clearInterval(this.ticks?.timer)
    this.news.tellSettled(Infinity)
    for (const run of this.tailed.values()) run.close()
  }

  private reconcile(): void {
    const wanted = new Map([...this.sets.values()].flatMap(({ runs }) => runs.map((run) => [run.id, run] as const)))
    for (const [id, tailed] of this.tailed) {
      if (wanted.has(id)) continue
      tailed.close()
      this.tailed.delete(id)
      this.news.withdraw(id)
    }
    for (const [id, run] of wanted) {
      const before = this.tailed.get(id)
      if (before?.run === run) continue
      before?.close()
      this.tailed.set(id, new TailedRun(run, before?.diagnosis ?? null, (tailed) => this.announce(tailed)))
    }
    this.tickEvery(POLL_INTERVAL)
    this.events.changed(null)
  }

  private announce({ run, diagnosis }: TailedRun): void {
    this.events.changed(diagnosis)
    if (diagnosis) this.news.notice(diagnosis, this.foundAtStart.delete(run))
  }

  private tick(): void {
    const now = Date.now()
    for (const entry of this.sets.values()) {
      if (timeApart(now, entry.scannedAt) >= Math.max(SCAN_INTERVAL, entry.rest)) void entry.rescan.run()
    }
    for (const run of this.tailed.values()) {
      if (!run.isUnread && run.isDue(now)) void run.refresh()
    }
    void this.readingUnread.run()
    this.news.tellSettled(now)
    this.tickEvery(this.runs.some(({ isActive }) => isActive) ? POLL_INTERVAL : IDLE_TICK)
  }

  private tickEvery(interval: number): void {
    if (this.isStopped || this.ticks?.interval === interval) return
    clearInterval(this.ticks?.timer)
    this.ticks = { interval, timer: setInterval(() => this.tick(), interval) }
  }

  /** One at a time, so that a long history does not starve the live runs. */
  private async readUnread(): Promise<void> {
    for (let next; (next = this.runs.find((run) => run.isUnread));) {
      await next.refresh()
      await new Promise(setImmediate)
    }
  }

  private async rescan(entry: TailedSet): Promise<void> {
    const began = performance.eventLoopUtilization()
    const scan = await entry.set.scan().catch((error: unknown) => ({ runs: entry.runs, warnings: [reasonOf(error)] }))
    entry.rest = Math.min(performance.eventLoopUtilization(began).active * SCAN_REST.factor, SCAN_REST.longest)
    // A run that is followed stays, however many come after it: someone may be looking at it.
    const followed = new Set(entry.runs)
    const runs = scan.runs.filter(
      (run, index) => followed.has(run) || (!entry.passedOver.has(run) && index < ENGINE_LIMITS.openedRuns),
    )
    const unchanged = sameItems(runs, entry.runs) && sameJson(scan.warnings, entry.warnings)
    Object.assign(entry, { runs, warnings: scan.warnings, scannedAt: Date.now() })
    if (!unchanged) this.reconcile()
  }
}
