import type { Stall } from './stall'
import type { Evidence, LogText } from './text'

export const CATEGORIES = [
  'user-code',
  'numerical',
  'serialization',
  'dependency',
  'configuration',
  'out-of-memory',
  'resources',
  'storage',
  'process-crash',
  'cluster',
  'interrupted',
  'hang',
  'unknown',
] as const

export type Category = (typeof CATEGORIES)[number]

export const CATEGORY_NAMES: Record<Category, string> = {
  'user-code': 'User code',
  numerical: 'Numerical',
  serialization: 'Serialization',
  dependency: 'Dependency',
  configuration: 'Configuration',
  'out-of-memory': 'Out of memory',
  resources: 'Resources',
  storage: 'Storage',
  'process-crash': 'Process crash',
  cluster: 'Cluster',
  interrupted: 'Interrupted',
  hang: 'Hang',
  unknown: 'Unknown',
}

export type Confidence = 'high' | 'medium' | 'low'
export type Role = 'root' | 'wrapper' | 'mask' | 'handled' | 'consequence'
export type ChainLink = 'during-handling' | 'direct-cause'
export type FrameOwner = 'user' | 'ray' | 'library' | 'native'

export interface CodeLocation {
  file: string
  line: number
  function: string
}

export interface Frame extends CodeLocation {
  owner: FrameOwner
  /** The source line, where the traceback prints it. */
  code?: string
  /** Where the frame is printed, in the file of its exception's `printedAt`. */
  logLine: number
  /** How many more times Python says that the frame repeats. */
  repeats?: number
}

/** An exception, or with a null type a failure that is none: a fatal signal, a kill, a dead node. */
export interface ChainNode {
  type: string | null
  /** All lines of the message, less the tracebacks nested in it: those are `children`. */
  message: string
  /** Outermost first, whatever order they were printed in. */
  frames: Frame[]
  pid: number | null
  /** The actor, task or rank that printed it, such as `ImplicitFunc.train()`. */
  process?: string
  node?: string
  rank?: number
  children: ChainNode[]
  /** To the sibling before. */
  link: ChainLink | null
  role: Role
  reason: string
  /** `messageLine` is the line that names the exception. */
  printedAt: { file: string; line: number; endLine: number; messageLine?: number }
}

export interface Root {
  type: string | null
  message: string
  userFrame: (CodeLocation & { code?: string }) | null
}

/** What a rule says of a failure. In its sentences, `backticks` mark code; all else is plain text. */
export interface Explanation {
  rule: string
  category: Category
  confidence: Confidence
  title: string
  explanation: string
  nextSteps: string[]
  /** Why Ray's own message points elsewhere, where it does. */
  misleading?: string
  snippet?: { language: string; code: string }
  /** Documentation, always https. Never taken from a log. */
  links?: { title: string; url: string }[]
}

/** What is said of one incident. */
export interface Finding extends Explanation {
  /** The same for this bug in other runs, on other machines and after edits. */
  fingerprint: string
  /** Where the user's line is only that of a caller: the fingerprint in inputs that do not show the call. */
  fingerprintWithoutCall?: string
  root: Root
  originLost: boolean
  chain: ChainNode[]
  evidence: Evidence[]
  /** The original text of the chain and around the evidence, one entry per file, so that a report stands alone. */
  excerpts: LogText[]
  /** Of a hang: who waits for whom. */
  stall?: Stall
}
