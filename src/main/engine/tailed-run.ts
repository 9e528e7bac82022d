import type { RunDiagnosis } from '../../core/model/run'
import { SharedTask } from '../shared-task'
import { reasonOf } from '../sources/file-errors'
import type { DiagnosedRun } from './diagnosed-run'
import { FileHints } from './file-hints'

const RESTING_INTERVAL = 1000
/** A live run rests this many times as long as its reads have lately taken, so that a busy one is read in batches. */
const REST_FACTOR = 30
/** The share of the latest read in that time. One failure in a quiet run must not slow the next. */
const LATEST_SHARE = 0.2

/** Keeps one run's diagnosis current, with one refresh at a time. */
export class TailedRun {
  /** Why the last refresh failed. What was known before stays. */
  problem: string | null = null
  private readonly hints = new FileHints()
  private readonly refreshing = new SharedTask(() => this.read())
  private refreshedAt = 0
  private readingTime = 0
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

  isDue(now: number): boolean {
    if (this.refreshing.isRunning) return false
    const active = !this.problem && (this.diagnosis?.run.state === 'live' || this.hints.pending)
    // The absolute value: the clock may have been set back.
    return (
      Math.abs(now - this.refreshedAt) >= Math.min(RESTING_INTERVAL, active ? this.readingTime * REST_FACTOR : Infinity)
    )
  }

  refresh(): Promise<void> {
    return this.refreshing.run()
  }

  close(): void {
    this.closed = true
    this.hints.watch([])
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
    const took = this.isUnread || !before.diagnosis ? 0 : performance.eventLoopUtilization(began).active
    this.readingTime += LATEST_SHARE * (Math.min(took, RESTING_INTERVAL / 10) - this.readingTime)
    this.refreshedAt = Date.now()
    if (this.closed) return
    this.hints.watch(this.diagnosis?.run.state === 'live' ? this.run.activeFolders() : [])
    if (this.diagnosis !== before.diagnosis || this.problem !== before.problem) this.onChange(this)
  }
}
