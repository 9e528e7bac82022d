// Follows the waits in Flight Recorder dumps and RAS reports, across process groups, to the ranks that wait for nobody.
import { groupBy } from '../../model/group-by'
import type { Counts, Operation, ProcessGroup } from '../../model/waits'
import { labelOfMembers } from './describe'
import type { Member, Members, WaitGraph } from './members'
import { DEFAULT_GROUP, groupsOf, labelOf, type Seat } from './process-groups'
import { minorityOf } from './stack-waits'

/** What the groups and the transfers show together. */
interface Signs {
  waits: Map<Member, { operation: Operation; on: Member[] }[]>
  /** Their GPU does not get on with an operation that it could run, with the words for that. */
  stalled: Map<Member, string>
  /** They have launched less than peers whose GPUs stand at the same place. True for the first rank of a group. */
  short: Map<Member, boolean>
  diverged: Set<Member>
}

const pendingOf = ({ record }: Member): Operation[] => record?.pending ?? []
const groupOf = ({ record }: Member, operation: Operation | undefined): ProcessGroup | undefined =>
  record?.groups.find(({ name }) => name === operation?.group)
const named = (operation: Operation | undefined): string => `\`${operation?.name}\` number ${operation?.number}`

/** A program launches ahead of its GPU, which has got only as far as the oldest unfinished operation. */
function isHeld(member: Member, operation: Operation | undefined): boolean {
  const [oldest = operation] = pendingOf(member)
  return member.record?.form === 'flight-recorder' && oldest !== operation && !operation?.hasStarted
}

/** `hasTimedOut`: gloo marks an operation that timed out as finished, so only the counts show who was waiting. */
export function collectiveWaits(members: Members, hasTimedOut: boolean): WaitGraph | null {
  const recorded = members.all.filter(({ record }) => record)
  if (recorded.length === 0) return null
  const waits: Signs['waits'] = new Map(recorded.map((member) => [member, []]))
  const signs: Signs = { waits, stalled: new Map(), short: new Map(), diverged: new Set() }
  const groups = groupsOf(recorded)
  for (const { name, seats, absent } of groups) {
    if (hasTimedOut) addTimedOut(name, seats)
    // Of a few dumps out of many, the missing ones say nothing.
    const isMissed = absent.length < recorded.length && seats.some(({ operation }) => operation)
    addCollectives(seats, isMissed ? absent.map((rank) => members.of(null, rank)) : [], signs)
  }
  addTransfers(members, groups.length > 0, signs)
  for (const [member, own] of waits) {
    const pending = pendingOf(member)
    own.sort((a, b) => pending.indexOf(a.operation) - pending.indexOf(b.operation))
    const awaited = own[0]?.operation
    const operation =
      !awaited || signs.stalled.has(member) || isHeld(member, awaited) ? (pending[0] ?? awaited) : awaited
    const group = groupOf(member, operation)
    if (operation) member.waitsIn = { ...operation, groupName: group ? labelOf(group) : '' }
    if (member.record) member.evidence.push(member.record.evidence)
  }
  return verdictOf(recorded, signs)
}

/** From the surest sign of where it began to the weakest. */
function verdictOf(recorded: Member[], { waits, stalled, short, diverged }: Signs): WaitGraph {
  const awaited = [...new Set([...new Set([...waits.values()].flat().map(({ on }) => on))].flat())]
  const busy = recorded.filter(({ waitsIn }) => waitsIn)
  const absent = awaited.filter(({ record }) => !record)
  function graphOf(kind: WaitGraph['kind'], origin: Member[], isCertain: boolean, notes: string[] = []): WaitGraph {
    const isOrigin = new Set(origin)
    // Where a recorded rank explains it, a missing dump is no wait worth showing.
    const isShown = (member: Member): boolean => Boolean(member.record) || isOrigin.has(member)
    const edges = groupBy(recorded, (member) =>
      kind === 'held-up' && isOrigin.has(member) ? null : waits.get(member)?.[0]?.on,
    )
    const unheard = absent.filter((member) => !isOrigin.has(member))
    if (unheard.length > 0) notes.push(`There is no record of ${labelOfMembers(unheard)}.`)
    return { kind, origin, isCertain, notes, waits: [...edges].map(([on, from]) => ({ from, on: on.filter(isShown) })) }
  }

  const idle = withoutUnrecordedWaits(
    awaited.filter(({ record, waitsIn }) => record && !waitsIn),
    waits,
  )
  const isCertain = idle.length + stalled.size > 0
  // The first rank of a group often logs or loads data, and so waits for its GPU sooner than the others.
  const early = [...short].flatMap(([member, isFirst]) => (isFirst && isCertain ? [] : member))
  if (isCertain || (early.length > 0 && diverged.size === 0)) {
    for (const member of idle) member.doing = ['has', 'have', 'not launched it']
    for (const member of early) member.doing = ['has', 'have', 'launched less than the others']
    for (const [member, words] of stalled) member.doing = ['has', 'have', words]
    return graphOf('held-up', [...new Set([...idle, ...stalled.keys(), ...early])], isCertain)
  }
  if (diverged.size > 0) {
    const [odd, rest] = [[...diverged], busy.filter((member) => !diverged.has(member))]
    const both = [
      { from: rest, on: odd },
      { from: odd, on: rest },
    ]
    return { ...graphOf('ranks-diverged', odd, true), waits: both }
  }
  const isAwaited = new Set(awaited)
  const ready = busy.filter((member) => {
    const [first] = waits.get(member) ?? []
    return !first || isHeld(member, first.operation)
  })
  // Gloo does not list a group's ranks, so one whose dump is missing may be the reason.
  const areAllSeen = ready.every((member) => groupOf(member, pendingOf(member)[0])?.ranks?.length)
  if (areAllSeen && ready.some((member) => isAwaited.has(member))) {
    for (const member of ready)
      member.doing = ['has', 'have', `launched but not finished ${named(pendingOf(member)[0])}`]
    return graphOf('held-up', ready, false, [
      'One of their GPUs has stopped, or the network between them. With `TORCH_NCCL_ENABLE_TIMING=1` the dumps show which rank has not started it.',
    ])
  }
  if (absent.length > 0) {
    for (const member of absent) member.doing = ['left', 'left', 'no record']
    return graphOf('held-up', absent, false)
  }
  if (awaited.length > 0 && areAllSeen) {
    const placeOf = ({ waitsIn }: Member): string => `${waitsIn?.groupName} ${waitsIn?.name}`
    const cycle = inCycles(awaited, waits)
    const few = minorityOf(cycle, placeOf)
    // Of these, a rank that most of its group has not followed has strayed. The rest only wait for it.
    const strayed = few.filter((member) => {
      const { operation, on = [] } = waits.get(member)?.[0] ?? {}
      return on.length > (groupOf(member, operation)?.ranks?.length || Infinity) / 2
    })
    const odd = strayed.length > 0 ? strayed : few
    // A rank whose GPU has stopped may still list a transfer that its peer has finished.
    const hasNoTransfer = cycle.every(({ waitsIn }) => waitsIn?.peer === undefined)
    return graphOf('ranks-diverged', odd.length > 0 ? odd : cycle, hasNoTransfer)
  }
  const notes = recorded.length === 1 ? ['There is a record of one rank only.'] : []
  return graphOf(busy.length > 0 ? 'collective-stuck' : 'no-stall', [], false, notes)
}

/** Gloo records no sends and receives, so only its stack shows that a rank waits in one. */
function withoutUnrecordedWaits(idle: Member[], waits: Signs['waits']): Member[] {
  const on = idle.filter(({ stand }) => stand?.activity !== 'collective')
  if (on.length === 0) return idle
  for (const member of idle)
    if (member.stand?.activity === 'collective')
      waits.set(member, [{ operation: { group: '', name: 'collective', number: 0 }, on }])
  return on
}

/** Leaves out those who only wait behind a cycle. */
function inCycles(members: Member[], waits: Signs['waits']): Member[] {
  for (let left = members; ;) {
    const awaited = new Set([...new Set(left.map((member) => waits.get(member)?.[0]?.on ?? []))].flat())
    const next = left.filter((member) => awaited.has(member))
    if (next.length === left.length || next.length === 0) return left
    left = next
  }
}

function addTimedOut(group: string, seats: Seat[]): void {
  const least = (field: keyof Counts): number => seats.reduce((low, seat) => Math.min(low, seat[field]), Infinity)
  const [enqueued, completed] = [least('enqueued'), least('completed')]
  for (const seat of seats)
    if ((seat.enqueued > enqueued || seat.completed > completed) && pendingOf(seat.member).length === 0)
      seat.operation = { group, name: 'collective', number: enqueued + 1 }
}

function addCollectives(seats: Seat[], absent: Member[], { waits, stalled, short, diverged }: Signs): void {
  const launched = seats.reduce((high, { enqueued, operation }) => Math.max(high, operation ? enqueued : 0), 0)
  const lagging = seats.filter(({ enqueued }) => enqueued < launched)
  const leader = seats.find(({ enqueued, operation }) => operation && enqueued === launched)
  for (const { member } of leader && lagging.length <= seats.length / 2 ? lagging : [])
    if (leader && standsLike(member, leader.member))
      short.set(member, short.get(member) || seats.every((other) => (other.member.rank ?? 0) >= (member.rank ?? 0)))
  for (const { member, operation } of finishedByOthers(seats))
    stalled.set(member, `not finished ${named(operation)}, though the others have`)

  for (const [number, inIt] of groupBy(seats, ({ operation }) => operation?.number)) {
    const hasBegun = inIt.some(({ operation }) => operation?.hasStarted)
    for (const { member, operation } of hasBegun ? inIt : [])
      if (!operation?.hasStarted && !isHeld(member, operation))
        stalled.set(member, `not started ${named(operation)}, though the others have`)
    const isLate = ({ member, enqueued, operation }: Seat): boolean =>
      operation
        ? operation.number < number ||
          (operation.number === number && (isHeld(member, operation) || stalled.has(member) || short.has(member)))
        : enqueued < (pendingOf(member).length === 0 ? launched : number)
    const late = seats.filter(isLate).map(({ member }) => member)
    const on = late.length > 0 ? late : absent
    for (const { member, operation } of on.length > 0 ? inIt : [])
      waits.get(member)?.push({ operation: operation as Operation, on })
    const keyOf = ({ operation }: Seat): string => `${operation?.name} ${operation?.sizes}`
    if (new Set(inIt.map(keyOf)).size > 1) for (const { member } of minorityOf(inIt, keyOf)) diverged.add(member)
  }
}

/** Whether all that the one has unfinished is also the oldest that the other has. */
function standsLike(member: Member, other: Member): boolean {
  const [own, others] = [pendingOf(member), pendingOf(other)]
  // Peers send and receive in groups of their own, and each with another rank.
  const keyOf = ({ group, name, number, peer }: Operation): string => `${peer === undefined && group} ${name} ${number}`
  const isSame = (operation: Operation, at: number): boolean => keyOf(operation) === keyOf(others[at] as Operation)
  return own.length > 0 && own.length < others.length && own.every(isSame)
}

/** A rank whose oldest operation most of its peers have finished waits for none of them: its own device has stopped. */
function finishedByOthers(seats: Seat[]): Seat[] {
  const counts = seats.map(({ completed }) => completed).sort((a, b) => a - b)
  const [least = 0, usual = 0] = [counts[0], counts[counts.length >> 1]]
  const everyoneLaunched = seats.reduce((low, { enqueued }) => Math.min(low, enqueued), Infinity)
  return usual === least
    ? []
    : seats.filter(
        ({ member, operation }) =>
          operation && operation === member.record?.pending[0] && operation.number <= Math.min(usual, everyoneLaunched),
      )
}

/** A rank waits for its peer if it has more unfinished sends to it than the peer has receives, or the other way round. */
function addTransfers(members: Members, hasGroups: boolean, { waits, stalled }: Signs): void {
  const recorded = new Set([...waits.keys()].map(({ rank }) => rank))
  const transfers = [...waits.keys()].flatMap((member) =>
    pendingOf(member).flatMap((operation) => {
      if (operation.peer === undefined) return []
      const { ranks } = groupOf(member, operation) ?? {}
      const rank = ranks?.[operation.peer] ?? (operation.group === DEFAULT_GROUP || !hasGroups ? operation.peer : null)
      const isKnown = rank !== null && (recorded.has(rank) || (ranks && ranks.length < 2 * recorded.size))
      return isKnown ? { member, peer: members.of(null, rank), operation } : []
    }),
  )
  const lists = groupBy(
    transfers,
    ({ member, peer, operation }) => `${operation.group} ${operation.name} ${member.rank} ${peer.rank}`,
  )
  for (const own of lists.values()) {
    const { member, peer, operation } = own[0] as (typeof own)[number]
    const answers =
      lists.get(`${operation.group} ${operation.name === 'send' ? 'recv' : 'send'} ${peer.rank} ${member.rank}`) ?? []
    const answer = answers[0]?.operation
    if (answer?.hasStarted && !operation.hasStarted && !isHeld(member, operation))
      stalled.set(member, `not started its \`${operation.name}\`, though the other side has`)
    const isLate = !answer || isHeld(peer, answer) || (operation.hasStarted && !answer.hasStarted)
    // If the peer has come to its side of the oldest, only a later one can be waiting for it.
    const unanswered = isLate ? operation : own[answers.length]?.operation
    if (unanswered) waits.get(member)?.push({ operation: unanswered, on: [peer] })
  }
}
