// Who waits for whom, by what the ranks and Ray Train have logged.
import { DUMP_LIMITS } from '../../limits'
import { formatDuration } from '../../model/counts'
import { groupBy } from '../../model/group-by'
import type { Failure } from '../../model/observation'
import { firstLine } from '../../model/strings'
import { isRaysOwnActor } from '../../model/unit-names'
import type { CollectiveRecord, MissingRanks } from '../../model/waits'
import type { Workers } from '../workers'
import { labelOf } from './process-groups'
import { type Member, type Members, type WaitGraph, waitingIn } from './members'

const GLOO_TIMEOUT = /Timed out waiting (\d{1,15})ms for (?:send|recv) operation/

export function isTimeout({ root }: Failure): boolean {
  const message = root.message.slice(0, 4000)
  return (
    GLOO_TIMEOUT.test(message) || /collective operation time(?:d )?out|failed to pass monitoredBarrier/.test(message)
  )
}

/** Gloo's timeout is an exception, whose frames name the collective. */
export function glooTimeoutOf(failure: Failure, workers: Workers): CollectiveRecord[] {
  const { root, source, file, position, time, isFolded } = failure
  const waited = GLOO_TIMEOUT.exec(root.message.slice(0, 4000))?.[1]
  if (!waited) return []
  const name = root.frames.find((frame) => frame.file.endsWith('distributed_c10d.py'))?.function ?? 'collective'
  const printer = root.pid === null ? null : { pid: root.pid, node: root.node ?? null }
  // Train's controller prints its ranks' errors again.
  const process = printer && isRaysOwnActor(workers.find(printer)?.name) ? null : printer
  const { line, messageLine = line } = root.printedAt
  const evidence = { file: root.printedAt.file, line: messageLine, text: firstLine(root.message) }
  const pending = [{ group: '', name, number: 0, frames: root.frames }]
  const rank = root.rank ?? null
  if (!process && rank === null) return []
  return [
    {
      kind: 'collectives',
      form: 'timeout',
      source,
      file,
      position,
      time,
      process,
      rank,
      groups: [],
      pending,
      waited: Number(waited),
      isFolded,
      evidence,
    },
  ]
}

export function worldSizeOf({ all }: Workers): number {
  const current = all.filter(({ group }) => !group?.isReplaced)
  return current.reduce((most, { rank = -1, worldSize = 0 }) => Math.max(most, rank + 1, worldSize), 0)
}

function knownRanks(workers: Workers): number[] {
  return [...new Set(workers.all.flatMap(({ rank, group }) => (group?.isReplaced ? [] : (rank ?? []))))]
}

export function timeoutWaits(members: Members, workers: Workers): WaitGraph | null {
  const waiting = members.all.filter(({ timeout }) => timeout?.pending.length)
  if (waiting.length === 0) return null
  const notes = new Set<string>()
  for (const member of waiting) {
    const { pending, groups, evidence } = member.timeout as CollectiveRecord
    const [first, ...further] = pending.map((operation) => {
      const group = groups.find(({ name }) => name === operation.group)
      return { ...operation, groupName: group ? labelOf(group) : '' }
    })
    member.waitsIn ??= first
    member.evidence.push(evidence)
    const others = further.slice(0, 3).map(({ name, groupName }) => `\`${name}\`${groupName && ` of \`${groupName}\``}`)
    if (others.length > 0 && notes.size < 2 && member.rank !== null)
      notes.add(`Rank ${member.rank} also timed out in ${others.join(' and ')}.`)
  }
  const waited = waiting[0]?.timeout?.waited
  const graph = {
    isCertain: false,
    notes: [...notes, ...(waited ? [`The timeout was ${formatDuration(waited)}.`] : [])],
  }
  const behind = launchedLess(members.all, waiting)
  const origin = behind.length > 0 ? behind : neverTimedOut(members, waiting, workers)
  for (const member of origin)
    member.doing = behind.length > 0 ? ['has', 'have', 'not launched it'] : ['logged', 'logged', 'no timeout']
  return {
    ...graph,
    kind: origin.length > 0 ? 'held-up' : 'timed-out',
    origin,
    waits: [{ from: waiting, on: origin }],
    isCertain: behind.length > 0,
  }
}

/** A rank that is asked for its dump prints its counts, whether or not it waits. */
function launchedLess(all: Member[], waiting: Member[]): Member[] {
  const failed = new Map(waiting.map(({ waitsIn }) => [waitsIn?.group, waitsIn?.number ?? 0]))
  return all.filter(
    ({ timeout }) =>
      timeout?.pending.length === 0 &&
      timeout.groups.some(({ name, counts }) => counts && counts.enqueued < (failed.get(name) ?? 0)),
  )
}

/** Only where most of the ranks timed out in one collective of all, and Ray folded none of their lines away. */
function neverTimedOut(members: Members, waiting: Member[], workers: Workers): Member[] {
  const ranks = new Set(waiting.map(({ rank }) => rank))
  const operations = groupBy(waiting, ({ waitsIn }) => `${waitsIn?.name} ${waitsIn?.number}`)
  const isOfAll = waiting.every(({ waitsIn, timeout }) => /^0?$/.test(waitsIn?.group ?? '') && !timeout?.isFolded)
  if (!isOfAll || operations.size > 1 || ranks.has(null) || /^(?:send|recv)/i.test(waiting[0]?.waitsIn?.name ?? ''))
    return []
  const known = new Set([...knownRanks(workers), ...members.all.flatMap(({ rank }) => rank ?? [])])
  const size = Math.min(
    DUMP_LIMITS.ranks,
    [...known].reduce((most, rank) => Math.max(most, rank + 1), 0),
  )
  const silent = Array.from({ length: size }, (_, rank) => rank).filter((rank) => !ranks.has(rank))
  // A rank that nothing names may only be missing from the paste.
  const most = silent.every((rank) => known.has(rank)) ? ranks.size : ranks.size / 2
  return silent.length <= most ? silent.map((rank) => members.of(null, rank)) : []
}

export function missingRankWaits(
  { call, ranks, worldSize, waited, evidence }: MissingRanks,
  members: Members,
  workers: Workers,
): WaitGraph {
  const missing = new Set(ranks)
  const world = worldSize ? Array.from({ length: worldSize }, (_, rank) => rank) : knownRanks(workers)
  const waiting = world.filter((rank) => !missing.has(rank)).map((rank) => members.of(null, rank))
  const origin = ranks.map((rank) => members.of(null, rank))
  for (const member of waiting) member.stand ??= waitingIn('report', call)
  for (const member of origin) member.doing = ['has', 'have', `not called ${waiting.length > 0 ? 'it' : `\`${call}\``}`]
  origin[0]?.evidence.push(evidence)
  const notes = [`The others had waited for ${formatDuration(waited)} when that was last logged.`]
  return { kind: 'held-up', origin, waits: [{ from: waiting, on: origin }], isCertain: false, notes }
}
