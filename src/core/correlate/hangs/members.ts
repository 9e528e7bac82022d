// Joins all that was seen of each process or rank.
import type { ProcessName } from '../../model/observation'
import type { UnitKind } from '../../model/run'
import type { StallKind } from '../../model/stall'
import type { Evidence } from '../../model/text'
import type { CollectiveRecord, Operation, StackSample } from '../../model/waits'
import type { Workers } from '../workers'
import { isWorkerProcess, placeKey, showsMainThread, type Stand, standOf } from './activity'

export interface Member {
  kind: UnitKind
  rank: number | null
  process: ProcessName | null
  name: string | null
  /** Oldest first. */
  samples: StackSample[]
  /** By its latest sample, or by a source that states what it waits in. */
  stand: Stand | null
  hasMoved: boolean
  /** Its Flight Recorder dump, or else NCCL's report of it. */
  record?: CollectiveRecord
  timeout?: CollectiveRecord
  /** NCCL's word that it does not answer. */
  silence?: CollectiveRecord
  /** The operation that holds it, and a name for that operation's group. */
  waitsIn?: Operation & { groupName: string }
  /** What it does, where no stack tells: the verb for one unit and for several, and the rest. */
  doing?: [one: string, several: string, rest: string]
  evidence: Evidence[]
}

/** Who waits for whom. */
export interface WaitGraph {
  kind: StallKind
  /** Empty where nothing shows who is waited for. */
  origin: Member[]
  waits: { from: Member[]; on: Member[] }[]
  isCertain: boolean
  /** A healthy run can show the same for a long time. */
  mayBeSlow?: boolean
  notes: string[]
}

export function waitingIn(activity: Stand['activity'], operation: string | null): Stand {
  return { activity, operation, frames: [], hasBusyThread: false }
}

export class Members {
  readonly all: Member[] = []
  private readonly byPid = new Map<number, Member[]>()
  private readonly byRank = new Map<number, Member>()

  constructor(private readonly workers: Workers) {}

  /** A new one, if neither the process nor the rank is known yet. */
  of(process: ProcessName | null, statedRank: number | null): Member {
    const worker = process ? this.workers.find(process) : undefined
    const rank = statedRank ?? worker?.rank ?? null
    // Processes of different nodes may have the same pid.
    const fits = (other: Member): boolean =>
      (rank === null || other.rank === null || other.rank === rank) &&
      (!process?.node || !other.process?.node || other.process.node === process.node)
    const ofRank = this.byRank.get(rank ?? -1)
    let member = this.byPid.get(process?.pid ?? -1)?.find(fits) ?? (process && ofRank?.process ? undefined : ofRank)
    if (!member)
      this.all.push(
        (member = {
          kind: 'worker',
          rank,
          process: null,
          name: null,
          samples: [],
          stand: null,
          hasMoved: false,
          evidence: [],
        }),
      )
    if (process && !member.process) {
      member.process = { pid: process.pid, node: process.node ?? worker?.process.node ?? null }
      this.byPid.set(process.pid, [...(this.byPid.get(process.pid) ?? []), member])
    }
    member.rank ??= rank
    member.name ??= worker?.name ?? null
    member.kind = member.rank === null ? (worker?.kind ?? member.kind) : 'rank'
    if (rank !== null && !ofRank) this.byRank.set(rank, member)
    return member
  }

  addSamples(samples: StackSample[]): void {
    const inOrder = samples.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0))
    const named = inOrder.filter(({ process, rank }) => process ?? rank !== null)
    for (const sample of named) this.of(sample.process, sample.rank).samples.push(sample)
    // Dumps that name no process are of one process if they are in one file and have a thread in common.
    const byThread = new Map<string, Member>()
    for (const sample of inOrder.filter(({ process, rank }) => !process && rank === null)) {
      const keys = sample.threads.map(({ id }) => `${id} ${sample.file}`)
      const member = keys.map((key) => byThread.get(key)).find(Boolean) ?? this.of(null, null)
      member.samples.push(sample)
      for (const key of keys) byThread.set(key, member)
    }

    for (const member of this.all) {
      const last = member.samples.at(-1)
      if (!last) continue
      const stands = member.samples.map(standOf)
      // Of a series that reaches back to before the stall, only the end counts.
      const recent = last.source === 'recorder' ? stands : stands.slice(-2)
      member.stand = stands.at(-1) ?? null
      if (member.rank !== null && member.stand?.activity === 'idle' && !showsMainThread(last))
        member.stand = waitingIn('unknown', null)
      member.hasMoved = recent.length > 1 && new Set(recent.map(({ frames }) => placeKey(frames))).size > 1
      const [, name, method] = /^ray::([\w:]+)(\.\w+)?/.exec(last.title ?? '') ?? []
      member.name ??= name ?? null
      if (member.kind !== 'worker') continue
      if (method) member.kind = 'actor'
      else if (!isWorkerProcess(last) && member.stand?.frames.some(({ owner }) => owner === 'ray'))
        member.kind = 'driver'
    }
  }

  addRecords(records: CollectiveRecord[]): void {
    for (const record of records) {
      const member = this.of(record.process, record.rank)
      if (record.isSilent) {
        member.silence = record
        continue
      }
      const known = record.form === 'timeout' ? member.timeout : member.record
      const isBetter =
        !known || (record.form === known.form ? progressOf(record) > progressOf(known) : known.form === 'ras')
      if (isBetter) member[record.form === 'timeout' ? 'timeout' : 'record'] = record
    }
  }

  /** Gives a process to the ranks that only a dump names. */
  placeRanks(): void {
    for (const { rank, process, name, group } of this.workers.all.toReversed()) {
      const member = this.byRank.get(rank ?? -1)
      if (member && !group?.isReplaced)
        Object.assign(member, { process: member.process ?? process, name: member.name ?? name ?? null })
    }
  }
}

/** Of two records of one rank, the later has got further. */
function progressOf({ groups, pending }: CollectiveRecord): number {
  return groups.reduce((sum, { counts }) => sum + (counts ? counts.enqueued + counts.completed : 0), pending.length / 2)
}
