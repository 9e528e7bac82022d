import { mebibytes } from '../../../core/model/counts'
import { SharedTask } from '../../shared-task'
import type { FileStat } from '../source'
import type { Spool } from '../spool'
import type { ClusterLimits } from './dashboard'
import type { LogApi, Tail } from './log-api'
import { LogCopy } from './log-copy'
import { overlaps } from './overlap'

const FIRST_TAIL_LINES = 200
const TAIL_GROWTH = 16
const SHORTEST_PAUSE = 1000
const QUIET_PAUSE = 5000
/** A check that took long, or brought much, earns the cluster a rest so many times as long. */
const REST_FACTOR = 5

/** What the files of one cluster share. */
export interface Mirror {
  api: LogApi
  spool: Spool
  limits: ClusterLimits
  /** Files that are checked again and again. */
  followed: Set<RemoteFile>
  /** Files whose start is missing, so that their line numbers count from the start of the copy. */
  partial: Set<RemoteFile>
  /** Some download was dropped for the limit on what is kept. */
  isFull: boolean
}

/**
 * One log of a node. Ray's API has no sizes and no byte ranges, so the file is copied when it is first needed,
 * and then kept up from its last lines. The copy outlives the node and the connection.
 */
export class RemoteFile {
  private copy: LogCopy | null = null
  private generation = 0
  private changedAt = 0
  private checkedAt = -Infinity
  private pause = SHORTEST_PAUSE
  private readonly checking = new SharedTask(() => this.check())
  private failure: Error | null = null

  constructor(
    private readonly mirror: Mirror,
    readonly nodeId: string,
    readonly name: string,
  ) {}

  get isFetched(): boolean {
    return this.copy !== null
  }

  /** What is known now. The size is 0 until the file is fetched. */
  get stat(): FileStat {
    const identity = `${this.nodeId}/${this.name}#${this.generation}`
    return { kind: 'file', size: this.copy?.size ?? 0, modifiedAt: this.changedAt, identity }
  }

  read(start: number, end: number): Buffer {
    return this.copy?.read(start, end) ?? Buffer.alloc(0)
  }

  /** Something happened to the process that writes it, so the next `update` waits for its last lines. */
  expire(): void {
    this.checkedAt = -Infinity
  }

  /** Waits only where there is no copy, or one that nobody has kept up. Throws only where there is no copy. */
  async update(): Promise<void> {
    const age = Date.now() - this.checkedAt
    if (age >= this.pause) {
      const checked = this.checking.run()
      if (this.copy && age < this.pause + QUIET_PAUSE) this.mirror.followed.add(this)
      else await checked
    }
    if (!this.copy && this.failure) throw this.failure
  }

  private async check(): Promise<void> {
    const { followed, limits } = this.mirror
    const startedAt = Date.now()
    const changedAt = this.changedAt
    try {
      await this.catchUp()
      this.failure = null
    } catch (error) {
      this.failure = error instanceof Error ? error : new Error(String(error))
    }
    this.checkedAt = Date.now()
    const longest = Math.max(QUIET_PAUSE, (1000 * followed.size) / limits.quietChecks)
    const wanted = this.changedAt === changedAt ? 1.5 * this.pause : SHORTEST_PAUSE
    const rest = Math.min(REST_FACTOR * (this.checkedAt - startedAt), 6 * QUIET_PAUSE)
    this.pause = Math.max(Math.min(wanted, longest), rest)
  }

  private async catchUp(): Promise<void> {
    const { api, limits } = this.mirror
    const { copy } = this
    for (let lines = copy ? FIRST_TAIL_LINES : Infinity; ; lines *= TAIL_GROWTH) {
      const isLastTry = lines >= limits.logLines
      const tail = await api.tail(this.nodeId, this.name, Math.min(lines, limits.logLines))
      if (!tail && !copy) throw new Error('it is no longer on its node')
      // A file that is gone or empty has been rotated; its old lines are worth more until new ones come.
      if (!tail || (copy && tail.bytes.length === 0)) return
      if (!copy) return this.startOver(tail)
      const known = copy.read(Math.max(0, copy.size - tail.bytes.length), copy.size)
      if (tail.isWhole && !this.mirror.partial.has(this)) {
        const continues = copy.size <= tail.bytes.length && known.equals(tail.bytes.subarray(0, copy.size))
        return continues ? this.extend(copy, tail.bytes.subarray(copy.size)) : this.startOver(tail)
      }
      const [overlap, another] = overlaps(known, tail.bytes)
      if (overlap && (!another || isLastTry)) return this.extend(copy, tail.bytes.subarray(overlap))
      if (isLastTry || tail.isWhole) return this.startOver(tail)
    }
  }

  private startOver({ bytes, isWhole }: Tail): void {
    const copy = new LogCopy(this.mirror.spool)
    this.keep(copy, bytes)
    if (this.copy) {
      this.generation++
      this.changedAt = Date.now()
    }
    this.copy = copy
    if (isWhole) this.mirror.partial.delete(this)
    else this.mirror.partial.add(this)
  }

  private extend(copy: LogCopy, bytes: Buffer): void {
    this.keep(copy, bytes)
    if (bytes.length > 0) this.changedAt = Date.now()
  }

  private keep(copy: LogCopy, bytes: Buffer): void {
    const { spool, limits } = this.mirror
    if (!spool.isOpen) throw new Error('the connection was closed')
    if (spool.size + bytes.length > limits.keptSize) {
      this.mirror.isFull = true
      throw new Error(`the limit of ${mebibytes(limits.keptSize)} of logs from one cluster is reached`)
    }
    copy.append(bytes)
  }
}
