// The reports of `ncclras`: how many collectives each process has launched in each communicator.
import type { ProcessName, Seen } from '../model/observation'
import type { Evidence } from '../model/text'
import type { CollectiveRecord } from '../model/waits'
import { type Fields, fieldsOf, integerOf, listOf, stringOf } from './values'

export interface RasRank {
  /** The same for one GPU in all communicators. */
  key: string
  /** Within its communicator. */
  rank: number | null
  process: ProcessName | null
  /** By the kind of collective. Null if it did not answer. */
  launches: Map<string, number> | null
  cited?: Evidence
}

export interface Communicator {
  name: string
  /** It spans the job, so its ranks are the global ones. */
  isWhole: boolean
  members: RasRank[]
}

/** NCCL 2.28.9 leaves out a comma in its list of missing ranks. */
export function withCommas(json: string): string {
  return json.replace(/(?<=[\w"])(?=[ \t]{0,8}\r?\n\s{0,40}"\w{1,40}":)/g, ',')
}

export function isRasReport(value: unknown): boolean {
  return Array.isArray(fieldsOf(value).communicators)
}

function rankOf({ rank, host, pid, cuda_dev, collective_counts }: Fields, hasAnswered: boolean): RasRank {
  const id = integerOf(pid)
  const counts = Object.entries(fieldsOf(collective_counts))
  return {
    key: [host, pid, cuda_dev].map(stringOf).join(),
    rank: integerOf(rank),
    process: id === null ? null : { pid: id, node: stringOf(host) || null },
    launches: hasAnswered ? new Map(counts.map(([kind, count]) => [kind, integerOf(count) ?? 0])) : null,
  }
}

/** What `ncclras -f json` prints. */
export function readRasReport(value: unknown, seen: Seen): CollectiveRecord[] {
  const communicators = listOf(fieldsOf(value).communicators)
    .map(fieldsOf)
    .map(({ hash, ranks, missing_ranks }) => ({
      name: stringOf(hash),
      members: [
        ...listOf(ranks).map((member) => rankOf(fieldsOf(member), true)),
        ...listOf(missing_ranks).map((member) => rankOf(fieldsOf(member), false)),
      ],
    }))
  const gpus = new Set(communicators.flatMap(({ members }) => members.map(({ key }) => key))).size
  return rasRecords(
    communicators.map((each) => ({ ...each, isWhole: each.members.length >= gpus })),
    seen,
  )
}

/** One record for each GPU. */
export function rasRecords(communicators: Communicator[], seen: Seen): CollectiveRecord[] {
  const globalRanks = new Map(
    communicators
      .toReversed()
      .flatMap(({ isWhole, members }) => (isWhole ? members.map(({ key, rank }) => [key, rank] as const) : [])),
  )
  const records = new Map<string, CollectiveRecord>()
  function recordOf({ key, process, cited }: RasRank, told: string): CollectiveRecord {
    const rank = globalRanks.get(key) ?? null
    const text = `Rank ${rank ?? '?'} (pid ${process?.pid ?? '?'}) ${told}`
    const evidence = cited ?? { file: seen.file, line: records.size + 1, text }
    const record = records.get(key) ?? {
      kind: 'collectives',
      ...seen,
      form: 'ras',
      rank,
      process,
      groups: [],
      pending: [],
      evidence,
    }
    records.set(key, record)
    return record
  }
  for (const { name, members } of communicators) {
    const ranks = members.flatMap(({ key }) => globalRanks.get(key) ?? [])
    const fewest = new Map<string, number>()
    for (const { launches } of members)
      for (const [kind, count] of launches ?? []) fewest.set(kind, Math.min(count, fewest.get(kind) ?? count))
    // What some member has not launched cannot have finished.
    const completed = [...fewest.values()].reduce((sum, count) => sum + count, 0)
    for (const member of members) {
      if (!member.launches) {
        recordOf(member, 'did not answer').isSilent = true
        continue
      }
      const own = [...member.launches]
      const enqueued = own.reduce((sum, [, count]) => sum + count, 0)
      const record = recordOf(member, `has launched ${enqueued} collectives in ${name}`)
      record.groups.push({ name, description: '', ranks, counts: { enqueued, completed } })
      const [ahead] = own.find(([kind, count]) => count > (fewest.get(kind) ?? 0)) ?? []
      if (ahead) record.pending.push({ group: name, name: ahead, number: completed + 1 })
    }
  }
  return [...records.values()]
}
