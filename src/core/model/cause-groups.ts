// One entry for a bug, however many runs it ended.
import { messageShape, withoutClasses } from '../traceback/keys'
import { inOrderRaised } from '../traceback/walk'
import { groupBy } from './group-by'
import { baseName } from './paths'
import type { Cause, RunDiagnosis, Time } from './run'

const EARLY_END = 'driver-ended-early'

export interface Occurrence<Kind extends Cause = Cause> {
  diagnosis: RunDiagnosis
  cause: Kind
}

export interface CauseGroup<Kind extends Cause = Cause> {
  /** In the order of the runs. The first stands for the group. */
  occurrences: [Occurrence<Kind>, ...Occurrence<Kind>[]]
  /** Its runs ended early, and nothing says why. */
  isEarlyEnd: boolean
  firstSeenAt: Time | null
  lastSeenAt: Time | null
}

/** Groups what `listOf` picks from each run, in the order of the runs. Early ends are one group, and come last. */
export function groupCauses<Kind extends Cause>(
  runs: RunDiagnosis[],
  listOf: (diagnosis: RunDiagnosis) => Kind[],
): CauseGroup<Kind>[] {
  const all = runs.flatMap((diagnosis) => listOf(diagnosis).map((cause) => ({ diagnosis, cause })))
  const keyOf = ({ cause }: Occurrence): string => (cause.rule === EARLY_END ? EARLY_END : cause.fingerprint)
  const joined = joinedByClass(groupBy(all, keyOf))
  const groups = [...groupBy(all, (each) => joined.get(keyOf(each)) ?? keyOf(each))].map(([key, occurrences]) => {
    const times = occurrences.flatMap(timesOf).sort((a, b) => a - b)
    return {
      occurrences: occurrences as CauseGroup<Kind>['occurrences'],
      isEarlyEnd: key === EARLY_END,
      firstSeenAt: times[0] ?? null,
      lastSeenAt: times.at(-1) ?? null,
    }
  })
  return groups.sort((a, b) => Number(a.isEarlyEnd) - Number(b.isEarlyEnd))
}

/** Whether a run's error message differs from that of its group's first run. */
export function hasOwnMessage({ cause }: Occurrence, { occurrences: [first] }: CauseGroup): boolean {
  return cause.root.message !== first.cause.root.message
}

function timesOf({ cause }: Occurrence): Time[] {
  return [cause.firstSeenAt, cause.lastSeenAt].filter((time) => time !== null)
}

/** For each fingerprint that differs from an earlier one only by a `<class …>` in its message, that earlier one. */
function joinedByClass(byFingerprint: Map<string, Occurrence[]>): Map<string, string> {
  const joined = new Map<string, string>()
  const alike = groupBy(byFingerprint, ([, [first]]) => first && classFreeKey(first.cause))
  for (const entries of alike.values()) {
    // Two causes of one run were already found to be two bugs.
    const runs = new Set<RunDiagnosis>()
    for (const [fingerprint, occurrences] of entries) {
      if (occurrences.some(({ diagnosis }) => runs.has(diagnosis))) continue
      for (const { diagnosis } of occurrences) runs.add(diagnosis)
      joined.set(fingerprint, entries[0]![0])
    }
  }
  return joined
}

/** Null for a message that names no class. */
function classFreeKey({ root: { type, message, userFrame }, chain, originLost }: Cause): string | null {
  const general = withoutClasses(message)
  if (general === message) return null
  const frames = inOrderRaised(chain).find(({ role }) => role === 'root')?.frames
  const frame = userFrame ?? frames?.findLast(({ owner }) => owner !== 'native')
  return [type, originLost, baseName(frame?.file ?? ''), frame?.function, frame?.code, messageShape(general)].join('|')
}
