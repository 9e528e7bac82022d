import { hasKeys } from '../../../core/model/parameters'
import type { Config, Time } from '../../../core/model/run'
import type { SavedTrial, TrialResult, TrialUnit } from '../../../core/model/unit'
import { stampOf, type FileStat } from '../../sources/source'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'
import { ERROR_FILE, type ErrorBlock, readErrorFile } from './error-file'
import { configOf, parsePythonJson } from './python-json'
import { readFirstStart, readLastResult } from './result-file'
import { ResultHistory, startsInNames } from './result-history'

const RETRIES_PERIOD = 20_000
const PARAMS_SIZE = 4 * 1024 * 1024
const ID_IN_NAME = /^(.+?)_([0-9a-f]{5}_\d{5,}|[0-9a-f]{8})(?:_|$)/

export function parseTrialFolderName(name: string): { trainable: string; id: string } | null {
  const [, trainable, id] = ID_IN_NAME.exec(name) ?? []
  return trainable && id ? { trainable, id } : null
}

export function isTrialFile(name: string): boolean {
  return ERROR_FILE.test(name) || /^(?:params\.(?:json|pkl)|result\.json|error\.pkl)$/.test(name)
}

/** What one trial's files say. It keeps that when they vanish. */
export class TrialFolder {
  revision = 0
  checkedAt = -Infinity
  /** When its files were last seen to change. */
  changedAt = -Infinity
  /** The folder's copies, freshest first. */
  copies: Place[] = []
  saved: SavedTrial | null = null
  blocks: ErrorBlock[] = []
  firstStartedAt: Time | null = null
  /** Read only for a trial that was retried. */
  retries: TrialUnit['retries']
  private history: ResultHistory | null = null
  private retriesRead: { revision: number; at: number } | null = null
  private reported: TrialResult | null = null
  private params: Config | null = null
  errorName = 'error.txt'
  /** Ray makes the file only for a failure; a full disk leaves it empty. */
  hasEmptyErrorFile = false
  private errorSize = 0
  private resultStamp = ''
  private resultCheckedAt = -Infinity

  constructor(readonly folderName: string) {}

  get id(): string {
    return this.saved?.id ?? this.reported?.trialId ?? parseTrialFolderName(this.folderName)?.id ?? this.folderName
  }

  get name(): string {
    const parsed = parseTrialFolderName(this.folderName)
    return this.saved?.name ?? (parsed ? `${parsed.trainable}_${parsed.id}` : this.folderName)
  }

  get config(): Config {
    const saved = this.saved?.config
    return saved && hasKeys(saved) ? saved : (this.params ?? this.result?.config ?? {})
  }

  get result(): TrialResult | null {
    const saved = this.saved?.result ?? null
    return this.reported && (!this.isSavedAsEnded || !saved) ? this.reported : saved
  }

  get isSavedAsEnded(): boolean {
    return this.saved?.status === 'TERMINATED' || this.saved?.status === 'ERROR'
  }

  /** Whether it may still run, or be tried again. */
  get isUnfinished(): boolean {
    const { blocks, saved, result } = this
    if (this.isSavedAsEnded || result?.done) return false
    const retryIsDue = saved !== null && (saved.maxFailures < 0 || blocks.length <= saved.maxFailures)
    return blocks.length === 0 || retryIsDue || (result?.wallTime ?? 0) > (blocks.at(-1)?.time ?? Infinity)
  }

  save(saved: SavedTrial): void {
    const known = this.saved
    const isSame =
      known?.status === saved.status &&
      known.startedAt === saved.startedAt &&
      known.checkpoints?.join() === saved.checkpoints?.join() &&
      known.result?.time === saved.result?.time &&
      known.result?.iteration === saved.result?.iteration
    if (isSame) return
    this.saved = saved
    this.markChanged()
  }

  markChanged(): void {
    this.checkedAt = this.resultCheckedAt = -Infinity
    this.revision++
  }

  /** The freshest copy of a file that has anything in it. */
  async find(name: string, folders = this.copies): Promise<{ file: Place; stat: FileStat } | null> {
    for (const folder of folders) {
      const file = folder.child(name)
      const stat = await file.stat()
      if (stat?.kind === 'file' && stat.size > 0) return { file, stat }
    }
    return null
  }

  async paramsText(): Promise<string> {
    const found = await this.find('params.json')
    return found ? (await found.file.head(PARAMS_SIZE)).trim() : ''
  }

  async update(turn: Turn, resultPeriod: number): Promise<void> {
    if (!this.saved && !this.params) await this.readUnsaved()
    const blocks = this.blocks
    if (this.saved?.status !== 'TERMINATED' || !this.saved.neverFailed) await this.readErrors(turn)
    if (!this.isSavedAsEnded && (this.blocks !== blocks || turn.isDue(this.resultCheckedAt, resultPeriod))) {
      await this.readResult()
      this.resultCheckedAt = turn.now
    }
    const wasRetried = this.blocks.length > (this.saved?.status === 'ERROR' ? 1 : 0)
    // The results may reach a copy of the folder after the state that calls the trial ended.
    const read = this.retriesRead
    if (wasRetried && (read?.revision !== this.revision || turn.isDue(read.at, RETRIES_PERIOD)))
      await this.readRetries(turn)
    if (this.firstStartedAt === null && this.result && (wasRetried || !this.saved?.startedAt))
      await this.readFirstStart()
    this.checkedAt = turn.now
  }

  private async readErrors(turn: Turn): Promise<void> {
    // A trial that is saved as failed has the file: with thousands of them, not asking first saves much.
    const isExpected = this.saved?.status === 'ERROR' && this.blocks.length === 0
    for (const [index, copy] of this.copies.entries()) {
      const file = copy.child(this.errorName)
      const stat = isExpected && index === 0 ? undefined : await file.statFile()
      if (stat?.size === 0 && !this.hasEmptyErrorFile) {
        this.hasEmptyErrorFile = true
        this.revision++
      }
      if (stat === null || stat?.size === 0) continue
      const isKnownFile = file.path === this.blocks[0]?.file
      if (isKnownFile && stat?.size === this.errorSize) return
      // The copy in the results lags, and may be all that is left once the session is deleted.
      if (!isKnownFile && stat && stat.size < this.errorSize) continue
      const { blocks, size } = await readErrorFile(file, turn)
      if (blocks.length === 0) continue
      if (blocks.length < this.blocks.length) return
      this.errorSize = size
      this.blocks = blocks.map((block, index) => {
        const known = this.blocks[index]
        return known?.text === block.text && known.file === block.file ? known : block
      })
      this.revision++
      return
    }
  }

  private async readResult(): Promise<void> {
    const found = await this.find('result.json')
    if (!found || stampOf(found.stat) === this.resultStamp) return
    this.resultStamp = stampOf(found.stat)
    const result = await readLastResult(found.file, found.stat.size)
    if (!result || (result.time ?? 0) < (this.reported?.time ?? 0)) return
    this.reported = result
    this.revision++
  }

  private async readRetries(turn: Turn): Promise<void> {
    const found = await this.find('result.json')
    if (found && found.file.path !== this.history?.file.path) this.history = new ResultHistory(found.file)
    if (found) await this.history?.update(found.stat, turn)
    const entries = await Promise.all(this.copies.map((copy) => copy.list()))
    const starts = [...(this.history?.starts ?? []), ...startsInNames(entries.flat()), ...(this.retries?.starts ?? [])]
    const retries = { results: this.history?.count ?? 0, starts: [...new Set(starts)].sort((a, b) => a - b) }
    if (JSON.stringify(retries) !== JSON.stringify(this.retries)) {
      this.retries = retries
      this.revision++
    }
    this.retriesRead = { revision: this.revision, at: turn.now }
  }

  private async readFirstStart(): Promise<void> {
    const found = await this.find('result.json')
    this.firstStartedAt = found && (await readFirstStart(found.file))
    if (this.firstStartedAt !== null) this.revision++
  }

  /** What a state file would have told. */
  private async readUnsaved(): Promise<void> {
    const names = (await this.copies[0]?.list())?.map(({ name }) => name) ?? []
    this.errorName = names.filter((name) => ERROR_FILE.test(name)).sort()[0] ?? this.errorName
    this.params = configOf(parsePythonJson(await this.paramsText()))
    if (this.params) this.revision++
  }
}
