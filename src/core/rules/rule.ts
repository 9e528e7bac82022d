import type { Category, ChainNode, Confidence, Explanation, Frame } from '../model/finding'
import type { Link } from '../model/incident'
import type { Failure, Statement } from '../model/observation'
import type { Config } from '../model/run'
import type { Setup } from '../model/setup'
import type { Stall } from '../model/stall'
import type { Line } from '../model/text'
import type { Clues } from './clues'
import type { Source } from './docs'
import type { Extent } from './extent'

/** A failure whose root is decided. */
export interface Situation {
  /** With a null type, its message holds the log lines that show the failure. */
  root: ChainNode
  userFrame: Frame | null
  /** Every exception of the chain, nested ones too, in the order raised. Includes the root. */
  exceptions: ChainNode[]
  /** The text of the chain and near it. */
  lines: Line[]
  originLost: boolean
  rayVersion: string | null
  config: Config | null
  hasTrials: boolean
  setup: Setup
  observed: Observed
}

/** What is known of a failure beside its text. */
export interface Observed extends Pick<Failure, 'kind' | 'statement' | 'subject' | 'lastLine'> {
  /** What ties it to the end of a unit or the run, where its own source does not. */
  link: Link | null
  doubt: string | null
  extent?: Extent
  /** What Ray's own files show in its place, where only the recorder saw it. */
  hiddenBy: ChainNode | null
  stall?: Stall
}

/** What a rule says of one failure. A step that does not apply may be left as any falsy value. */
export interface Advice extends Pick<Explanation, 'explanation' | 'misleading' | 'snippet'> {
  confidence: Confidence
  nextSteps: (string | false | null | undefined)[]
  /** Where this failure's own values say more than the rule's title. */
  title?: string
  category?: Category
}

/** How to spot a failure that is a line in a log and no exception. */
export interface SignalPattern {
  /** Finds its first line. Built-in patterns take no flags, since they are joined into one. */
  line: Pick<RegExp, 'source' | 'test'>
  /** Finds the following lines that belong to it. */
  continues?: RegExp
  /** False for what a healthy run can print too: that is a cause only when something failed or never ran. */
  endsRun: boolean
  /** Healthy programs print it so often that it counts only among the last lines of a job that failed. */
  needsFailedEnd?: true
}

/** From the most specific to the least. */
export const KNOWLEDGE = ['message', 'place', 'type'] as const
export type Knowledge = (typeof KNOWLEDGE)[number]

/** One kind of failure. */
export interface Rule {
  id: string
  category: Category
  title: string
  /** How it is recognised and what it means, for the catalogue. */
  summary: string
  /**
   * What it recognises a failure by. Knowing the `message`, the default, beats knowing only the `place` where it was
   * raised, which beats knowing only its `type`.
   */
  knows?: Knowledge
  /** Ids of rules that match some of the same failures and say less about them. */
  beats?: string[]
  /** It goes by Ray's own wording, which means nothing in a message that the user's code wrote. */
  needsRaysWords?: true
  /** Statements that it explains, whatever their text. No other rule is asked about these. */
  observes?: Statement[]
  signal?: SignalPattern
  /** Where its advice comes from. */
  links?: Source[]
  matches?(clues: Clues): boolean
  explain(clues: Clues): Advice
  /** Logs that this rule must win. Only a rule that `observes` may have none. */
  samples: string[]
  /** Logs that look alike and that it must not win. */
  nearMisses: string[]
}
