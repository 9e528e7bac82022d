// Who waits for whom, by stacks alone.
import { DUMP_LIMITS } from '../../limits'
import { groupBy } from '../../model/group-by'
import type { Activity } from '../../model/stall'
import type { ThreadStack } from '../../model/waits'
import { place } from '../../rules/wording'
import { deepestOwn } from '../../traceback/walk'
import { placeKey } from './activity'
import { labelOfRanks } from './describe'
import type { Member, WaitGraph } from './members'

/** Two samples of a busy run may agree by chance. So many of those that Raycause takes itself do not. */
export const CONFIRMING_SAMPLES = 5

const MOST_LINES = 4
const NO_STALL: WaitGraph = { kind: 'no-stall', origin: [], waits: [], isCertain: false, notes: [] }

function does(...activities: Activity[]): (member: Member) => boolean {
  return ({ stand }) => stand !== null && activities.includes(stand.activity)
}

/** Those outside the largest group of equals; all of them if none is the largest. */
export function minorityOf<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const [largest, ...rest] = [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)
  return largest?.length === rest[0]?.length ? items : rest.flat()
}

/** Whoever hands in a dump took it of a run that was stuck. Raycause's own samples must show that by themselves. */
export function staysPut({ samples, hasMoved }: Member, least = CONFIRMING_SAMPLES): boolean {
  return !hasMoved && (samples.length >= least || samples.every(({ source }) => source !== 'recorder'))
}

function runsMethod({ frames }: ThreadStack): boolean {
  return frames.some((frame) => /^(?:actor_method_executor|_resume_span)$/.test(frame.function))
}

function isLocked(member: Member): boolean {
  const { stand } = member
  return stand?.activity === 'lock' && stand.operation === null && !stand.hasBusyThread && staysPut(member, 2)
}

function worksOnOwnCode({ stand }: Member): boolean {
  const frames = stand?.frames ?? []
  const inner = frames.slice(frames.findLastIndex(({ owner }) => owner === 'user'))
  return deepestOwn(frames) !== null && !inner.some(({ owner }) => owner === 'ray')
}

/** What the run's logs show of its size. */
export interface RunSize {
  ranks: number
  nodes: number
}

/** Stacks do not say how many there should be. Only those that Raycause took, on every node, are known to be all. */
function areAll(members: Member[], { nodes }: RunSize): boolean {
  return members.every(({ samples }) =>
    samples.every(({ source, process }) => source === 'recorder' && (nodes <= 1 || process?.node)),
  )
}

export function stackWaits(all: Member[], size: RunSize): WaitGraph | null {
  const sampled = all.filter(({ samples }) => samples.length > 0)
  if (sampled.length === 0) return null
  // A driver mostly waits for the others, so it is looked at last.
  const callers = sampled.filter((member) => member.kind === 'driver' && !does('collective')(member))
  const workers = sampled.filter((member) => !callers.includes(member) && !member.stand?.isHelper)
  const graph =
    rankWaits(workers, callers, size) ?? resultWaits(workers, size) ?? resultWaits(callers, size) ?? NO_STALL
  const waiting = callers.filter((member) => does('get')(member) && !graph.origin.includes(member))
  const awaited = graph.origin.length > 0 ? graph.origin : graph.waits.flatMap(({ from }) => from)
  return { ...graph, waits: [...graph.waits, ...(awaited.length > 0 ? [{ from: waiting, on: awaited }] : [])] }
}

/** Null unless some process stays in a collective, or most ranks stay at one place. */
function rankWaits(workers: Member[], callers: Member[], size: RunSize): WaitGraph | null {
  const inCollective = workers.filter(does('collective', 'report'))
  const ranked = workers.filter(({ rank }) => rank !== null)
  // GPU collectives return at once, and the wait shows at the next call that needs their result.
  const seeds =
    inCollective.length > 0 ? inCollective : usualOnes(ranked.length > 0 ? ranked : workers.filter(does('gpu')))
  if (seeds.length === 0) return null
  const names = new Set(seeds.map(({ name }) => name))
  const areRanked = seeds.every(({ rank }) => rank !== null)
  const peers = workers.filter(
    (member) =>
      member.rank !== null || (!areRanked && names.has(member.name) && (member.name !== null || !does('idle')(member))),
  )
  const [isSeed, isPeer] = [new Set(seeds), new Set(peers)]
  const notIn = peers.filter((member) => !isSeed.has(member))
  const unnamed = unnamedWaits(notIn, peers.length)
  const outside = notIn.filter((member) => !unnamed.has(member))
  const waiting = [...seeds, ...unnamed]
  if (waiting.every(({ hasMoved }) => hasMoved)) return null

  if (outside.length > 0) {
    // A rank that waits for a result passes the wait on to whoever is working on one.
    const getting = outside.filter(does('get'))
    const beyond = getting.length > 0 ? stuckAmong(workers.filter((member) => !isPeer.has(member))) : []
    const origin = beyond.length > 0 ? [...outside.filter((member) => !does('get')(member)), ...beyond] : outside
    // An idle rank's next call may still come, from a driver or with an argument that is being worked on.
    const isFed = [...callers, ...workers].some((member) => !isPeer.has(member) && worksOnOwnCode(member))
    const hasLeft = (member: Member): boolean => !isFed && does('idle')(member) && staysPut(member)
    const isCertain =
      waiting.some((member) => staysPut(member, 2)) && origin.every((member) => isLocked(member) || hasLeft(member))
    return {
      kind: 'held-up',
      origin,
      waits: [
        { from: waiting, on: outside },
        { from: getting, on: beyond },
      ],
      isCertain,
      notes: [],
    }
  }
  if (waiting.some(({ hasMoved }) => hasMoved)) return null
  if (inCollective.length === 0 && !waiting.every(does('gpu'))) return null
  const callOf = ({ stand }: Member): string =>
    placeKey(stand?.frames.filter(({ owner }) => owner === 'user') ?? []) + stand?.operation
  const places = [...groupBy(waiting, callOf).values()]
  const unseen = unseenRanks(waiting, size)
  const unseenNotes = unseen.length > 0 ? [`There is no stack of ${labelOfRanks(unseen)}.`] : []
  if (places.length === 1)
    return { ...NO_STALL, kind: 'collective-stuck', waits: [{ from: waiting, on: [] }], notes: unseenNotes }
  const odd = minorityOf(waiting, callOf)
  // Every rank must call `report`, so at a tie the collective is the call that only some make.
  const origin =
    odd.length === waiting.length && waiting.some(does('report'))
      ? waiting.filter((member) => !does('report')(member))
      : odd
  const waits = places.map((from, index) => ({ from, on: places[index === 0 ? 1 : 0] ?? [] }))
  const groups = new Set(waiting.flatMap(({ waitsIn }) => waitsIn?.group ?? []))
  const mayLackOne = !areAll(waiting, size) || groups.size > 1 || unseen.length > 0
  const notes = [
    ...unseenNotes,
    unnamed.size > 0 && 'A stack that ends in a native call was taken for a wait for the others.',
    mayLackOne && 'If they are in different process groups, they may all be waiting for a rank that left no stack.',
  ].filter((note) => note !== false)
  const isCertain = notes.length === 0 && waiting.every((member) => staysPut(member))
  return { kind: 'ranks-diverged', origin, waits, isCertain, notes }
}

/** Those that the logs name, and those below the highest that was seen. */
function unseenRanks(members: Member[], { ranks }: RunSize): number[] {
  const seen = new Set(members.flatMap(({ rank }) => rank ?? []))
  if (members.some(({ rank }) => rank === null)) return []
  const size = [...seen].reduce((most, rank) => Math.max(most, rank + 1), ranks)
  return Array.from({ length: Math.min(size, DUMP_LIMITS.ranks) }, (_, rank) => rank).filter((rank) => !seen.has(rank))
}

/** A wait for the GPU, or for a collective's handle, shows only as a native call. Several ranks stand alike in one. */
function unnamedWaits(members: Member[], ofAll: number): Set<Member> {
  const still = members.filter((member) => does('blocked')(member) && !member.hasMoved)
  const alike = [...groupBy(still, ({ stand }) => placeKey(stand?.frames ?? [])).values()]
  const [largest = []] = alike.sort((a, b) => b.length - a.length)
  const rest = members.length - largest.length
  const isUsual = largest.length > 1 && (largest.length > ofAll / 2 || (rest > 0 && rest < largest.length))
  const onGpu = members.filter(does('gpu'))
  const isGpuUsual = onGpu.length < members.length || onGpu.length > Math.max(1, ofAll / 2)
  return new Set([...(isUsual ? largest : []), ...(isGpuUsual ? onGpu : [])])
}

/** More than half, if they are blocked at one place that may be a wait for the others. */
function usualOnes(members: Member[]): Member[] {
  const places = groupBy(members.filter(does('gpu', 'blocked', 'running')), ({ stand }) =>
    placeKey(stand?.frames ?? []),
  )
  return [...places.values()].find(({ length }) => length > 1 && length > members.length / 2) ?? []
}

/** Of those at work that wait for no other process: the ones on a lock, or else all that have not moved. */
function stuckAmong(members: Member[]): Member[] {
  const still = members.filter(
    (member) => !member.hasMoved && !does('idle', 'unknown', 'get', 'collective', 'report')(member),
  )
  const locked = still.filter(isLocked)
  const blocked = still.filter((member) => !does('running', 'sleep')(member))
  return [locked, blocked, still].find(({ length }) => length > 0) ?? []
}

/** Waits for the results of tasks, and processes that are stuck by themselves. */
function resultWaits(members: Member[], size: RunSize): WaitGraph | null {
  const getting = members.filter((member) => does('get')(member) && !member.hasMoved)
  const origin = stuckAmong(members)
  const places = [...groupBy(getting, ({ stand }) => placeKey(stand?.frames ?? [])).values()]
  const lines = getting.map(({ stand }) => place(deepestOwn(stand?.frames ?? [])))
  // A task gets a worker of its own, so only an actor can close a cycle. A task's title names no method.
  const isTask = ({ samples }: Member): boolean =>
    samples.every(({ title, threads }) => /^ray::\w+(?:\(\))?$/.test(title ?? '') && !threads.some(runsMethod))
  const mayBeCycle = places.length > 1 && !lines.includes('') && !getting.every(isTask)
  if (origin.length > 0) {
    const isOneSample = origin.every((member) => does('running')(member) && member.samples.length < 2)
    if (isOneSample && getting.length === 0)
      return { ...NO_STALL, notes: ['One sample cannot tell work from an endless loop.'] }
    const isCertain = origin.every(isLocked)
    const named = [...new Set(lines)].slice(0, MOST_LINES).join(', ')
    return {
      kind: 'held-up',
      origin,
      waits: [{ from: getting, on: origin }],
      isCertain,
      notes:
        mayBeCycle && !isCertain
          ? [
              `The calls at ${named} may instead wait for each other in a cycle, which only the dashboard’s tasks would show.`,
            ]
          : [],
    }
  }
  if (getting.length === 0 || members.some(({ hasMoved }) => hasMoved)) return null
  if (!mayBeCycle) return { kind: 'held-up', origin: getting, waits: [], isCertain: false, notes: [] }
  return {
    kind: 'wait-cycle',
    origin: getting,
    waits: places.map((from, index) => ({ from, on: places[(index + 1) % places.length] ?? [] })),
    isCertain: areAll(getting, size) && getting.every((member) => staysPut(member) && !member.stand?.hasBusyThread),
    notes: ['No other process that was sampled has any work. Stacks do not show which result each one waits for.'],
  }
}
