import { SECOND, timeApart } from '../../core/model/clock'
import type { RunDiagnosis } from '../../core/model/run'
import { SharedTask } from '../shared-task'
import { reasonOf } from '../sources/file-errors'
import type { DiagnosedRun } from './diagnosed-run'
import { FileHints } from './file-hints'

export const POLL_INTERVAL = 50
const RESTING_INTERVAL = 1000
/** A run that keeps changing is read in batches, so that it takes about this share of a core. */
const BUSY_SHARE = 0.05
/** Or this many milliseconds for each changed trial if that is more, so that the work follows how much changes. */
const PER_TRIAL = 10
/** How fast trials change is averaged over about this long, as one read may come just after another. */
const AVERAGED_OVER = 3 * SECOND
/** Milliseconds of work that may come at once before that. Failures in a quiet run are never held back. */
const BURST = 400

function countChangedTrials(before: RunDiagnosis | null, now: RunDiagnosis | null): number {
  const known = new Set(before?.trials)
  return now?.trials.filter((trial) => !known.has(trial)).length ?? 0
}

/** Keeps one run's diagnosis current, with one refresh at a time. */
export class TailedRun {
  /** Why the last refresh failed. What was known before stays. */
  problem: string | null = null
  private readonly hints = new FileHints(() => this.readEarly())
  private readonly refreshing = new SharedTask(() => this.read())
  private refreshedAt = 0
  private readEarlyAt = 0
  /** Milliseconds spent on changes, less the share of the time that has passed since. */
  private spent = 0
  private trialsPerSecond = 0
  private closed = false

  constructor(
    readonly run: DiagnosedRun,
    /** Until the first read, what an earlier reader of this run found. */
    public diagnosis: RunDiagnosis | null,
    private readonly onChange: (tailed: TailedRun) => void,
  ) {}

  get isUnread(): boolean {
    return this.refreshedAt === 0
  }

  get isActive(): boolean {
    return !this.problem && (this.diagnosis?.run.state === 'live' || this.hints.pending)
  }

  private get share(): number {
    return Math.max(BUSY_SHARE, (this.trialsPerSecond * PER_TRIAL) / SECOND)
  }

  isDue(now: number): boolean {
    const rest = this.isActive ? Math.max(0, this.spent - BURST) / this.share : RESTING_INTERVAL
    return !this.refreshing.isRunning && timeApart(now, this.refreshedAt) >= rest
  }

  refresh(): Promise<void> {
    return this.refreshing.run()
  }

  close(): void {
    this.closed = true
    this.hints.watch([])
  }

  /** A new file may be an error.txt, which should not wait for the next poll. */
  private readEarly(): void {
    const now = Date.now()
    if (timeApart(now, this.readEarlyAt) < POLL_INTERVAL || !this.isDue(now)) return
    this.readEarlyAt = now
    void this.refresh()
  }

  private async read(): Promise<void> {
    const before = { diagnosis: this.diagnosis, problem: this.problem }
    // Time spent waiting for a dashboard or a bucket does not count.
    const began = performance.eventLoopUtilization()
    try {
      this.diagnosis = await this.run.refresh({ hints: this.hints.take() })
      this.problem = null
    } catch (error) {
      this.problem = `${this.diagnosis?.run.name ?? this.run.id}: ${reasonOf(error)}`
    }
    const isNews = !this.isUnread && this.diagnosis !== before.diagnosis
    const took = isNews ? performance.eventLoopUtilization(began).active : 0
    const changed = isNews ? countChangedTrials(before.diagnosis, this.diagnosis) : 0
    const passed = Math.max(1, timeApart(Date.now(), this.refreshedAt))
    const weight = 1 - Math.exp(-passed / AVERAGED_OVER)
    this.trialsPerSecond += weight * ((changed * SECOND) / passed - this.trialsPerSecond)
    this.spent = Math.min(Math.max(0, this.spent - passed * this.share) + took, BURST + RESTING_INTERVAL * this.share)
    this.refreshedAt = Date.now()
    if (this.closed) return
    this.hints.watch(this.diagnosis?.run.state === 'live' ? this.run.activeFolders() : [])
    if (this.diagnosis !== before.diagnosis || this.problem !== before.problem) this.onChange(this)
  }
}
