// What the window shows of units and of their parts in a cause.
import { formatCount, groupBy, plural, type Unit, type UnitPart } from '../../core/protocol'

export type PartName = UnitPart['part'] | 'untouched'

export const PART_LABELS: Record<PartName, string> = { began: 'Began it', followed: 'Followed', untouched: 'Untouched' }

export interface Touch {
  unit: Unit
  part: UnitPart
}

/** Its part in one cause, or with no cause named, its first. */
export function partIn({ parts }: Unit, fingerprint: string | null): UnitPart | undefined {
  return parts.find((part) => fingerprint === null || part.fingerprint === fingerprint)
}

/** The cause to show with a unit: the one that is shown already, unless only others touched it. */
export function causeOfUnit(unit: Unit, shown: string | null): string | null {
  return (partIn(unit, shown) ?? unit.parts[0])?.fingerprint ?? shown
}

/** An older report tells only who began it. */
export function stepOf({ part, step }: UnitPart): number {
  return step ?? Number(part === 'followed')
}

/** Where it began comes first, then each step of its way, and within a step by time, as far as that is known. */
function inOrder({ part: a }: Touch, { part: b }: Touch): number {
  const last = Number.MAX_SAFE_INTEGER
  return stepOf(a) - stepOf(b) || (a.time ?? last) - (b.time ?? last)
}

const indexes = new WeakMap<Unit[], Map<string, Touch[]>>()

/** The units that a cause touched, in the order in which it spread. */
export function touchedBy(units: Unit[], fingerprint: string): Touch[] {
  let index = indexes.get(units)
  if (!index) {
    const touches = units.flatMap((unit) => unit.parts.map((part) => ({ unit, part }))).sort(inOrder)
    indexes.set(units, (index = groupBy(touches, ({ part }) => part.fingerprint)))
  }
  return index.get(fingerprint) ?? []
}

export function isRank({ rank }: Unit): boolean {
  return rank !== null
}

/** Such as "Rank 3" or "Embedder". */
export function unitName({ kind, name, rank, pid }: Unit): string {
  return rank === null ? (name ?? `${kind} ${pid ?? ''}`.trim()) : `Rank ${rank}`
}

/** What its name leaves out. */
export function unitFacts({ kind, name, rank, pid, node }: Unit): string {
  return [rank === null ? kind : name, pid !== null && `pid ${pid}`, node].filter(Boolean).join(' · ')
}

/** What to call some units: their kind, if they share one. */
export function unitNoun(units: Unit[]): string {
  const [kind, other] = new Set(units.map((unit) => unit.kind))
  // An operator has a unit for each of its workers.
  return kind && !other && kind !== 'operator' ? kind : 'worker'
}

/** A group that was started again has a unit for each of a rank's processes. */
function onePerRank(units: Unit[]): Unit[] {
  return [...new Map(units.map((unit) => [isRank(unit) ? `${unit.group} ${unit.rank}` : unit.id, unit])).values()]
}

/** Such as "3 ranks" and "1 failed first". Only ranks and replicas are all known, so others have no total. */
export function unitCounts(units: Unit[]): { total: string | null; failed: string | null } {
  const whole = [units.filter(isRank), units.filter(({ kind }) => kind === 'replica')].find(({ length }) => length > 0)
  const counted = whole ?? units
  const withPart = (name: PartName): Unit[] => counted.filter(({ parts }) => parts.some(({ part }) => part === name))
  const [began, followed] = [onePerRank(withPart('began')), onePerRank(withPart('followed'))]
  const operators = new Set(began.flatMap(({ kind, name }) => (kind === 'operator' ? name : [])))
  const named = operators.size > 0 ? plural(operators.size, 'operator') : plural(began.length, unitNoun(began))
  const count = whole ? formatCount(began.length) : named
  const onlyFollowed = whole && followed.length > 0 ? `${formatCount(followed.length)} followed` : null
  return {
    total: whole ? plural(onePerRank(whole).length, unitNoun(whole)) : null,
    failed: began.length > 0 ? `${count} failed${followed.length > 0 ? ' first' : ''}` : onlyFollowed,
  }
}

/** Names a trial or another unit by its id. Replicas share a name, so a pid goes with it. */
export function nameOfId(units: Unit[], id: string): string {
  const unit = units.find((each) => each.id === id)
  if (!unit) return `Trial ${id}`
  return unit.rank === null && unit.name && unit.pid ? `${unit.name} · pid ${unit.pid}` : unitName(unit)
}
