// One rank's dump of PyTorch's Flight Recorder, from a pickle or from JSON.
import { DUMP_LIMITS, TEXT_LIMITS } from '../limits'
import type { CodePaths } from '../model/facts'
import { memoize } from '../model/memoize'
import type { Seen } from '../model/observation'
import type { CollectiveRecord, Counts, Operation, ProcessGroup } from '../model/waits'
import { frameAt } from './frames'
import { type Fields, fieldsOf, integerOf, listOf, stringOf } from './values'

const TRANSFER = /^(send|recv) \d+(?:->|<-)(\d+)/
/** The ranks of other collectives may well pass tensors of different sizes. */
const SAME_SIZES = /^(?:all_?reduce|broadcast|reduce)$/
const MOST_LISTS = 20_000

// Each rank of a group lists the same members, and those of the default group are thousands.
const ranksIn = memoize(MOST_LISTS, (text) => (text.match(/\d+/g) ?? []).slice(0, DUMP_LIMITS.ranks).map(Number))

function ranksOf(value: unknown): number[] {
  return ranksIn(Array.isArray(value) ? value.slice(0, DUMP_LIMITS.ranks).map(stringOf).join() : stringOf(value))
}

export function isFlightDump(value: unknown): boolean {
  const { entries, pg_config, pg_status } = fieldsOf(value)
  return Boolean(pg_config ?? pg_status) || listOf(entries).some((entry) => 'profiling_name' in fieldsOf(entry))
}

export function readFlightDump(value: unknown, rank: number, seen: Seen, codePaths: CodePaths): CollectiveRecord {
  const dump = fieldsOf(value)
  const groups = new Map<string, ProcessGroup>()
  for (const [key, config] of Object.entries(fieldsOf(dump.pg_config))) {
    const { desc, ranks } = fieldsOf(config)
    // Gloo leaves its group without a name.
    if (key !== '') groups.set(key, { name: key, description: stringOf(desc), ranks: ranksOf(ranks) })
  }
  const countsById = new Map<string, Counts>()
  for (const [id, status] of Object.entries(fieldsOf(dump.pg_status))) {
    const { last_enqueued_collective: enqueued, last_completed_collective: completed } = fieldsOf(status)
    countsById.set(id, {
      enqueued: Math.max(0, integerOf(enqueued) ?? 0),
      completed: Math.max(0, integerOf(completed) ?? 0),
    })
  }

  /** For each group, the peers of its finished sends and receives, and undefined for a finished collective. */
  const finishedIn = new Map<ProcessGroup, Set<number | undefined>>()
  const open: [Operation, Fields][] = []
  for (const entry of listOf(dump.entries).slice(-DUMP_LIMITS.entries).map(fieldsOf).reverse()) {
    const names = listOf(entry.process_group)
    const name = stringOf(names[0])
    let group = groups.get(name)
    if (!group) groups.set(name, (group = { name, description: stringOf(names[1]) }))
    let finished = finishedIn.get(group)
    if (!finished) finishedIn.set(group, (finished = new Set()))
    // Nearly all of a dump is collectives that came before one that has finished.
    if (entry.is_p2p === false && group.id && finished.has(undefined)) continue
    group.id ??= stringOf(entry.pg_id) || undefined
    const operation = operationOf(entry, name)
    // The entry that sums up a batch of sends and receives names no peer.
    if (entry.is_p2p === true && operation.peer === undefined) continue
    // A stream runs its operations in order, and those of a batch are never marked as done.
    const isDone = finished.has(operation.peer) || isFinished(entry, operation, countsById.get(group.id ?? ''))
    if (isDone) finished.add(operation.peer)
    else open.push([operation, entry])
    if (operation.peer !== undefined) continue
    group.counts ??= { enqueued: operation.number, completed: operation.number }
    if (!isDone) group.counts.completed = operation.number - 1
  }
  // A group is held up by its oldest unfinished operation, so only that one needs its frames.
  const groupsWithFrames = new Set<string>()
  const pending = open.reverse().map(([operation, entry]) => {
    if (!groupsWithFrames.has(operation.group)) operation.frames = framesOf(entry, codePaths)
    groupsWithFrames.add(operation.group)
    if (entry.state === 'started') operation.hasStarted = true
    return operation
  })

  matchIds([...groups.values()], [...countsById.keys()])
  // Gloo lists the members of one group only, which is the default one if it has no other.
  const [only, other] = groups.values()
  if (only && !other) only.ranks ??= ranksOf(fieldsOf(fieldsOf(dump.pg_config)['']).ranks)
  const [oldest] = pending
  const text = oldest
    ? `Rank ${rank}: ${pending.length} unfinished, the oldest ${oldest.name} number ${oldest.number} of group ${oldest.group}`
    : `Rank ${rank}: every operation that it launched has finished`
  const evidence = { file: seen.file, line: 1, text }
  return {
    kind: 'collectives',
    ...seen,
    form: 'flight-recorder',
    rank,
    groups: [...groups.values()],
    countsById,
    pending,
    evidence,
  }
}

/** Only an entry says which id a group has, but names and ids both count up in the order in which groups are made. */
function matchIds(groups: ProcessGroup[], ids: string[]): void {
  if (groups.length !== ids.length || !groups.every(({ name }) => /^\d{1,9}$/.test(name))) return
  const inOrder = groups.toSorted((a, b) => Number(a.name) - Number(b.name))
  if (inOrder.every(({ id }, index) => (id ?? ids[index]) === ids[index]))
    inOrder.forEach((group, index) => (group.id = ids[index]))
}

function operationOf(entry: Fields, group: string): Operation {
  const called = stringOf(entry.profiling_name).slice(0, 200).replace(/^\w+:/, '')
  const [, direction, peer] = TRANSFER.exec(called) ?? []
  if (direction) return { group, name: direction, number: integerOf(entry.p2p_seq_id) ?? 0, peer: Number(peer) }
  const name = called.replace(/^_|_base$/g, '') || 'collective'
  const number = integerOf(entry.collective_seq_id ?? entry.seq_id) ?? 0
  if (!SAME_SIZES.test(name)) return { group, name, number }
  return { group, name, number, sizes: listOf(listOf(entry.input_sizes)[0]).slice(0, 16).map(stringOf).join(' × ') }
}

/** Gloo never changes an entry's `state`. NCCL's watchdog also retires the operation that has timed out. */
function isFinished(entry: Fields, { number }: Operation, counts: Counts | undefined): boolean {
  if (entry.state === 'completed' || (counts && counts.enqueued > 0 && counts.completed >= counts.enqueued)) return true
  if (entry.retired !== true) return false
  return !stringOf(entry.profiling_name).startsWith('nccl') || (counts !== undefined && number <= counts.completed)
}

function framesOf({ frames }: Fields, codePaths: CodePaths): Operation['frames'] {
  return listOf(frames)
    .slice(0, TEXT_LIMITS.frames)
    .map(fieldsOf)
    .map(({ filename, line, name }) =>
      frameAt({ file: stringOf(filename), line: integerOf(line) ?? 0, function: stringOf(name) }, 1, codePaths),
    )
    .reverse()
}
