import type { RunDiagnosis } from '../../core/model/run'
import { SharedTask } from '../shared-task'
import { reasonOf } from '../sources/file-errors'
import type { DiagnosedRun } from './diagnosed-run'
import { FileHints } from './file-hints'

const RESTING_INTERVAL = 1000
/** A run that keeps changing is read in batches, so that it takes about this share of a core. */
const BUSY_SHARE = 0.05
/** Milliseconds of work that may come at once before that. Failures in a quiet run are never held back. */
const BURST = 400

/** Keeps one run's diagnosis current, with one refresh at a time. */
export class TailedRun {
  /** Why the last refresh failed. What was known before stays. */
  problem: string | null = null
  private readonly hints = new FileHints()
  private readonly refreshing = new SharedTask(() => this.read())
  private refreshedAt = 0
  /** Milliseconds spent on changes, less the share of the time that has passed since. */
  private spent = 0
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
      Math.abs(now - this.refreshedAt) >= (active ? Math.max(0, this.spent - BURST) / BUSY_SHARE : RESTING_INTERVAL)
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
    const isNews = !this.isUnread && this.diagnosis !== before.diagnosis
    const took = isNews ? performance.eventLoopUtilization(began).active : 0
    const left = Math.max(0, this.spent - Math.abs(Date.now() - this.refreshedAt) * BUSY_SHARE)
    this.spent = Math.min(left + took, BURST + RESTING_INTERVAL * BUSY_SHARE)
    this.refreshedAt = Date.now()
    if (this.closed) return
    this.hints.watch(this.diagnosis?.run.state === 'live' ? this.run.activeFolders() : [])
    if (this.diagnosis !== before.diagnosis || this.problem !== before.problem) this.onChange(this)
  }
}
