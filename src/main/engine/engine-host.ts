import { EventEmitter } from 'node:events'
import { Worker } from 'node:worker_threads'
import { ENGINE_LIMITS } from '../../core/limits'
import { MINUTE } from '../../core/model/clock'
import type { OpenRequest, Settings } from '../../core/protocol'
import { appFile, outsideAsar } from '../app-files'
import { reasonOf } from '../sources/file-errors'
import type { EngineOptions } from './engine'
import { keyOf } from './input-list'
import type { FromWorker, Opening, ToWorker, WorkerStart } from './worker-messages'

/** The buffers of logs that were read are freed only when this part of the heap is full. V8's default is 48. */
const resourceLimits = { maxYoungGenerationSizeMb: 12 }

export interface HostOptions extends Pick<EngineOptions, 'searchPlaces' | 'served' | 'ruleFiles'> {
  launch: OpenRequest | null
}

export interface WindowEnd {
  onMessage(message: string): void
  /** The engine died. A new one is starting, and takes a new connection. */
  onClose(): void
}

export interface EngineLink {
  send(message: string): void
  close(): void
}

/** Runs the engine on a thread of its own, and when it dies starts another with the same things open. */
export class EngineHost extends EventEmitter<{ settings: [Settings] }> {
  private readonly windows = new Map<number, WindowEnd>()
  private readonly openings = new Map<string, Opening>()
  private deaths: number[] = []
  private lastNumber = 0
  private stopped = false
  private worker: Worker

  constructor(private options: HostOptions) {
    super()
    this.worker = this.startWorker([], options.launch && this.numbered(options.launch), [])
  }

  connect(end: WindowEnd): EngineLink {
    const window = ++this.lastNumber
    this.windows.set(window, end)
    this.post({ kind: 'connect', window })
    return {
      send: (text) => this.post({ kind: 'message', window, text }),
      close: () => {
        if (this.windows.delete(window)) this.post({ kind: 'disconnect', window })
      },
    }
  }

  launch(request: OpenRequest): void {
    this.post({ kind: 'launch', opening: this.numbered(request) })
  }

  /** The files count for all that is open. Those named before are read again, since they may have been edited. */
  addRuleFiles(files: string[]): void {
    this.options = { ...this.options, ruleFiles: [...new Set([...files, ...this.options.ruleFiles])] }
    this.post({ kind: 'rules', files: this.options.ruleFiles })
  }

  /** Ends the engine's thread as a crash would: another takes its place. */
  async restart(): Promise<void> {
    await this.worker.terminate()
  }

  async stop(): Promise<void> {
    this.stopped = true
    await this.worker.terminate()
  }

  private numbered(request: OpenRequest): Opening {
    const opening = { request, launchSerial: ++this.lastNumber }
    this.openings.set(keyOf(request), opening)
    return opening
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message)
  }

  private startWorker(restore: Opening[], launch: Opening | null, warnings: string[]): Worker {
    const { searchPlaces, served, ruleFiles } = this.options
    const options = {
      searchPlaces: searchPlaces && warnings.length === 0,
      skipsSavedPlaces: warnings.length > 0,
      served,
      ruleFiles,
      warnings,
    }
    const workerData: WorkerStart = { options, restore, launch }
    let reason = 'it ended without a reason'
    return new Worker(outsideAsar(appFile('out', 'main', 'engine.cjs')), { workerData, resourceLimits })
      .on('message', (message: FromWorker) => this.receive(message))
      .on('error', (error) => {
        reason = reasonOf(error)
        console.error('The engine failed:', error)
      })
      .on('exit', () => this.replaceWorker(reason))
  }

  private receive(message: FromWorker): void {
    if (message.kind === 'message') this.windows.get(message.window)?.onMessage(message.text)
    else if (message.kind === 'settings') this.emit('settings', message.settings)
    else if (message.kind === 'closed') this.openings.delete(message.key)
    else {
      const key = keyOf(message.request)
      this.openings.set(key, { ...this.openings.get(key), request: message.request })
    }
  }

  private replaceWorker(reason: string): void {
    if (this.stopped) return
    const now = Date.now()
    this.deaths = [...this.deaths.filter((time) => now - time < MINUTE), now]
    if (this.deaths.length > 2 * ENGINE_LIMITS.restartsPerMinute) throw new Error(`The engine cannot start: ${reason}`)
    // Something that is open may be what kills it.
    const giveUp = this.deaths.length > ENGINE_LIMITS.restartsPerMinute
    if (giveUp) this.openings.clear()
    const warnings = giveUp ? [`The engine kept failing (${reason}), so what was open has been closed.`] : []
    this.worker = this.startWorker([...this.openings.values()], null, warnings)

    const ends = [...this.windows.values()]
    this.windows.clear()
    for (const end of ends) end.onClose()
  }
}
