import { type Consequence, type Incident, type Link, membersOf } from '../model/incident'
import type { Failure } from '../model/observation'

/** The incidents of one run while they are being linked. Each failure is in one. */
export class Incidents {
  private readonly byFailure = new Map<Failure, Incident>()
  private readonly standing = new Set<Incident>()

  /** `endsSomething` tells the failures whose own source says that they ended a unit or the run. */
  constructor(private readonly endsSomething: (failure: Failure) => boolean) {}

  get all(): Incident[] {
    return [...this.standing]
  }

  get fatal(): Incident[] {
    return this.all.filter(({ isFatal }) => isFatal)
  }

  /** A failure that is in none yet begins one. */
  of(failure: Failure): Incident {
    const known = this.byFailure.get(failure)
    if (known) return known
    const isFatal = this.endsSomething(failure)
    const incident: Incident = {
      origin: failure,
      repeats: [],
      consequences: [],
      pids: new Set(pidsOf(failure)),
      trials: new Set(failure.trial === undefined ? [] : [failure.trial]),
      attempts: [],
      isFatal,
      isOnFile: isFatal && failure.source !== 'console' && failure.source !== 'worker-log',
      wentOn: null,
      doubt: null,
    }
    this.byFailure.set(failure, incident)
    this.standing.add(incident)
    return incident
  }

  /** Takes a failure out of the incident that it was thought to follow from, and returns its own. */
  detach(failure: Failure): Incident {
    const incident = this.of(failure)
    const follows = incident.consequences.find((each) => each.failure === failure)?.follows
    if (!follows) return incident
    incident.consequences = incident.consequences
      .filter((each) => each.failure !== failure)
      .map((each) => (each.follows === failure ? { ...each, follows } : each))
    this.byFailure.delete(failure)
    return this.of(failure)
  }

  stands(incident: Incident): boolean {
    return this.standing.has(incident)
  }

  /** `effect` follows from `cause`, and becomes a part of it. */
  link(cause: Incident, effect: Incident, link: Link): Incident {
    if (cause === effect) return cause
    for (const failure of [effect.origin, ...effect.repeats])
      cause.consequences.push({ ...link, failure, follows: cause.origin })
    return this.absorb(cause, effect)
  }

  /** Two incidents are one bug. `origin` is whichever of their origins shows it best. */
  merge(incident: Incident, other: Incident, origin: Failure): Incident {
    if (incident === other) return incident
    incident.repeats.push(origin === other.origin ? incident.origin : other.origin)
    for (const repeat of other.repeats) incident.repeats.push(repeat)
    incident.origin = origin
    return this.absorb(incident, other)
  }

  private absorb(incident: Incident, other: Incident): Incident {
    for (const consequence of other.consequences) incident.consequences.push(consequence)
    for (const attempt of other.attempts) incident.attempts.push(attempt)
    for (const pid of other.pids) incident.pids.add(pid)
    for (const trial of other.trials) incident.trials.add(trial)
    incident.isFatal ||= other.isFatal
    incident.isOnFile ||= other.isOnFile
    incident.doubt ??= other.doubt
    incident.wentOn = incident.isFatal ? null : (incident.wentOn ?? other.wentOn)
    for (const failure of membersOf(other)) this.byFailure.set(failure, incident)
    this.standing.delete(other)
    return incident
  }
}

/** It ended nothing after all. */
export function markWentOn(incident: Incident, how: string): void {
  Object.assign(incident, { isFatal: false, isOnFile: false, wentOn: how })
}

export function pidsOf({ named, process }: Failure): number[] {
  const pids = named.map(({ pid }) => pid)
  return process && pids.length === 0 ? [process.pid] : pids
}

/** The failure that `failure` follows from within its own attempt or process, before like ones were merged with it. */
export function ownOriginOf(failure: Failure, follows: Map<Failure, Consequence>): Failure {
  let origin = failure
  for (let next; (next = follows.get(origin));) origin = next.follows
  return origin
}

/** With the user's line: a process's own output does not show the call that led to it, and a report of it may. */
export function rootOf({
  origin,
  consequences,
  isOnFile,
}: Pick<Incident, 'origin' | 'consequences' | 'isOnFile'>): Failure {
  if (origin.userFrame) return origin
  const reporter = consequences.find(
    ({ failure, kind }) => failure.symptom && failure.userFrame && !(isOnFile && kind === 'came-after'),
  )
  return reporter ? { ...origin, userFrame: reporter.failure.userFrame } : origin
}

export function shares<Item>(a: Set<Item>, b: Set<Item>): boolean {
  const [small, large] = a.size < b.size ? [a, b] : [b, a]
  for (const item of small) if (large.has(item)) return true
  return false
}
