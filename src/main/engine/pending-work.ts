import type { Progress } from '../../core/protocol'
import type { RefreshOptions } from '../readers/run-reader'

/** Work that the user waits for: it shows progress and can be cancelled. */
export class PendingWork {
  private readonly running = new Map<AbortController, Progress>()

  constructor(private readonly onChange: (isUrgent?: boolean) => void) {}

  get progress(): Progress | null {
    return [...this.running.values()].at(-1) ?? null
  }

  /** Resolves to false if the user cancelled. */
  async run(label: string, work: (options: RefreshOptions) => Promise<void>): Promise<boolean> {
    const controller = new AbortController()
    this.running.set(controller, { label, done: 0, total: null })
    this.onChange()
    const onProgress = (progress: Progress): void => {
      const before = this.running.get(controller)
      if (!before) return
      this.running.set(controller, progress)
      this.onChange(progress.firstCause !== undefined && before.firstCause === undefined)
    }
    try {
      await work({ signal: controller.signal, onProgress })
      return true
    } catch (error) {
      if (controller.signal.aborted) return false
      throw error
    } finally {
      this.running.delete(controller)
      this.onChange()
    }
  }

  /** Cancels the work whose progress is shown. */
  cancel(): void {
    const shown = [...this.running.keys()].at(-1)
    shown?.abort()
  }

  cancelAll(): void {
    for (const controller of this.running.keys()) controller.abort()
  }
}
