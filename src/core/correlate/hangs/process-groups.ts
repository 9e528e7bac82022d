// How far each rank has got in each process group, by Flight Recorder dumps and RAS reports.
import { groupBy } from '../../model/group-by'
import type { Counts, Operation, ProcessGroup } from '../../model/waits'
import type { Member } from './members'

/** One rank in one group. */
export interface Seat extends Counts {
  member: Member
  /** Its oldest unfinished collective there. */
  operation: Operation | undefined
}

export interface Group {
  name: string
  label: string
  seats: Seat[]
  /** Its ranks that left no record. */
  absent: number[]
}

export const DEFAULT_GROUP = '0'

export function labelOf({ name, description }: ProcessGroup): string {
  return description === '' || description === 'undefined' ? `group ${name}` : description
}

/** The groups in which some rank has launched a collective. */
export function groupsOf(recorded: Member[]): Group[] {
  const byRank = new Map(recorded.map((member) => [member.rank, member]))
  const views = recorded.flatMap((member) => member.record?.groups.map((group) => ({ member, group })) ?? [])
  return [...groupBy(views, ({ group }) => group.name)].flatMap(([name, own]) => {
    const counted = own.filter(({ group }) => group.counts)
    const [known] = counted
    if (!known) return []
    const listed = own.find(({ group }) => group.ranks?.length)?.group.ranks ?? []
    const countsOf = new Map(own.map(({ member, group }) => [member, group.counts]))
    const members = new Set([
      ...countsOf.keys(),
      ...(name === DEFAULT_GROUP ? recorded : listed.flatMap((rank) => byRank.get(rank) ?? [])),
    ])
    const seats = [...members].map((member): Seat => ({
      member,
      operation: member.record?.pending.find((each) => each.group === name && each.peer === undefined),
      ...(countsOf.get(member) ?? countsByPeer(member, known.member, known.group)),
    }))
    return { name, label: labelOf(known.group), seats, absent: listed.filter((rank) => !byRank.has(rank)) }
  })
}

/**
 * A dump of only the unfinished entries does not say which of a rank's counts is which group's. Ranks number their
 * groups in the order made, so a peer's number tells.
 */
function countsByPeer({ record }: Member, peer: Member, group: ProcessGroup): Counts {
  const [ids, peersIds] = [record, peer.record].map((each) => [...(each?.countsById?.keys() ?? [])]) as [
    string[],
    string[],
  ]
  const ownId = record?.groups.find(({ name }) => name === group.name)?.id
  const id = ownId ?? (ids.length === peersIds.length ? ids[peersIds.indexOf(group.id ?? '')] : group.id)
  const counts = record?.countsById?.get(id ?? '')
  const isOfAnother = record?.groups.some((other) => other.id === id && other.name !== group.name)
  // The count is that of sends and receives if one of those came last.
  const isPlausible = counts && !isOfAnother && counts.enqueued <= 2 * (group.counts?.enqueued ?? 0) + 10
  return isPlausible ? counts : { enqueued: 0, completed: 0 }
}
