import type { Confidence } from './finding'
import type { Failure } from './observation'
import type { Origin } from './run'
import type { Stall } from './stall'
import type { Evidence } from './text'

export type LinkKind =
  | 'same-process'
  | 'same-time'
  | 'recorded'
  | 'printed-again'
  | 'peer-lost'
  | 'node-lost'
  | 'waited'
  /** Only its place in a console ties it to the failure before. */
  | 'came-after'

/** Why one failure is taken to follow from another. */
export interface Link {
  kind: LinkKind
  /** A sentence about the failure that follows. */
  reason: string
  /** A cause that rests on this link gets no higher confidence. */
  confidence: Confidence
  /** A sentence for the cause's explanation, where the link is an inference. */
  doubt?: string
}

export interface Consequence extends Link {
  failure: Failure
  follows: Failure
}

/** Who waits for whom in an incident, and what shows it. */
export interface Stalled {
  stall: Stall
  /** The units that the others wait for. */
  origin: Origin[]
  evidence: Evidence[]
}

/** Linked failures, with the one where it began. */
export interface Incident {
  origin: Failure
  /** The same bug, in other processes or at other times. */
  repeats: Failure[]
  consequences: Consequence[]
  pids: Set<number>
  trials: Set<string>
  /** The members that ended an attempt of a trial. */
  attempts: Failure[]
  /** It ended a unit or the run. */
  isFatal: boolean
  /** Ray's own files say what it ended, so a console's order of lines cannot overrule that. */
  isOnFile: boolean
  /** A sentence on how the work went on after it. */
  wentOn: string | null
  /** A sentence on why it may have ended nothing after all. */
  doubt: string | null
  stalled?: Stalled
}

export function membersOf({ origin, repeats, consequences }: Incident): Failure[] {
  return [origin, ...repeats, ...consequences.map(({ failure }) => failure)]
}
