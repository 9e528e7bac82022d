import { setImmediate as nextTick } from 'node:timers/promises'
import pLimit from 'p-limit'
import { timeApart } from '../../../core/model/clock'
import { type Needs, NO_NEEDS } from '../../../core/model/facts'
import type { Progress } from '../../../core/protocol'
import type { RefreshOptions } from '../run-reader'
import { isInside } from './place'

const LONGEST_BLOCK = 40

/** One scan or refresh: what is due in it, and its pauses for the event loop. */
export class Turn {
  readonly now = Date.now()
  readonly thorough: boolean
  /** The logs that the diagnosis has asked for. */
  readonly needs: Needs
  private pausedAt = performance.now()
  private firstCause: Progress['firstCause']

  constructor(private readonly options: RefreshOptions = {}) {
    options.signal?.throwIfAborted()
    this.thorough = options.thorough ?? false
    this.needs = options.needs ?? NO_NEEDS
  }

  get hints(): string[] {
    return this.options.hints ?? []
  }

  /** Someone is waiting for this turn, and has been shown no failure yet. */
  get wantsFirstCause(): boolean {
    return this.options.onProgress !== undefined && this.firstCause === undefined
  }

  /** Goes out with all further progress, starting at the next pause. */
  showFirstCause(cause: Progress['firstCause']): void {
    this.firstCause = cause
    this.pausedAt = -Infinity
  }

  isDue(checkedAt: number, period: number, path?: string): boolean {
    if (this.thorough || timeApart(this.now, checkedAt) >= period) return true
    return path !== undefined && this.hints.some((hint) => isInside(hint, path))
  }

  /** Local reads block, so a long refresh must let messages and cancellation through by itself. */
  async pause(label: string, done: number, total: number | null): Promise<void> {
    if (performance.now() - this.pausedAt < LONGEST_BLOCK) return
    this.options.onProgress?.({ label, done, total, firstCause: this.firstCause })
    await nextTick()
    this.options.signal?.throwIfAborted()
    this.pausedAt = performance.now()
  }
}

/** Makes calls wait for each other, since each goes on from what the one before has read. */
export function oneAtATime<Result>(
  task: (turn: Turn) => Promise<Result>,
): (options?: RefreshOptions) => Promise<Result> {
  const inOrder = pLimit(1)
  // A caller that only looks leaves the needs as they were.
  let needs: Needs | undefined
  return (options) => inOrder(() => task(new Turn({ ...options, needs: (needs = options?.needs ?? needs) })))
}
