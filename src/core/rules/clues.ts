import type { Framework } from '../frameworks/framework'
import { frameworkOf, FRAMEWORKS } from '../frameworks/frameworks'
import { RULE_LIMITS } from '../limits'
import type { ChainNode, Frame } from '../model/finding'
import type { Statement } from '../model/observation'
import { flatten, holdsPhrase, keepEnds, squash } from './phrases'
import type { Situation } from './rule'

/** Text that is cleaned once and then asked many questions. */
class SearchedText {
  /** On one line, with plain quotes. */
  readonly text: string
  private readonly squashed: string

  constructor(raw: string, length = RULE_LIMITS.messageLength) {
    this.text = flatten(keepEnds(raw, length))
    this.squashed = squash(this.text)
  }

  /** Whether it holds any of the phrases, going by letters and digits alone. `…` stands for any text. */
  says(...phrases: string[]): boolean {
    return phrases.some((phrase) => holdsPhrase(this.squashed, phrase))
  }

  /** The first group that the pattern captures, or all that it matches if it has none. */
  find(pattern: RegExp): string | undefined {
    const match = pattern.exec(this.text)
    return match?.slice(1).find((group) => group !== undefined) ?? match?.[0]
  }

  /** All groups of the first match; none if there is no match. */
  groups(pattern: RegExp): (string | undefined)[] {
    return pattern.exec(this.text)?.slice(1) ?? []
  }
}

/** Ray's Docker images run as the user `ray`, whose home must not pass for Ray's own code. */
function traceOf(frames: Frame[]): string {
  const kept = frames.length > RULE_LIMITS.frames ? frames.slice(-RULE_LIMITS.frames) : frames
  return kept
    .map((frame) => `${frame.file.slice(-RULE_LIMITS.valueLength)}:${frame.function}`)
    .join('\n')
    .replaceAll('\\', '/')
    .replaceAll('/home/ray/', '/home/user/')
}

export function bareType(node: ChainNode): string | null {
  return (
    node.type
      ?.replace(/^.*RayTaskError\((.+)\)$/, '$1')
      .split('.')
      .at(-1) ?? null
  )
}

/** A failure as rules question it. Its own text is the root's message. */
export class Clues extends SearchedText {
  /** The root's class without its module; null when the failure is no exception. */
  readonly type: string | null
  /** The frame that raised the root, or that asked a library's `__getattr__` for what it lacks. */
  readonly innermost: Frame | undefined
  /** The root's frames, each a line of the form `path/with/slashes.py:function`. */
  readonly trace: string
  private chainTrace?: string
  private chainText?: SearchedText
  private logText?: SearchedText

  constructor(readonly situation: Situation) {
    super(situation.root.message)
    this.type = bareType(situation.root)
    this.innermost =
      situation.root.frames.findLast((frame) => frame.owner === 'user' || !frame.function.startsWith('__getattr')) ??
      situation.root.frames.at(-1)
    this.trace = traceOf(situation.root.frames)
  }

  /** Whether a source stated this, rather than printed an error. */
  states(statement: Statement): boolean {
    return this.situation.observed.statement === statement
  }

  is(...types: string[]): boolean {
    return this.type !== null && types.includes(this.type)
  }

  /** Like `says`, and for a native abort also asks the lines near it, where a library prints its reason. */
  saysOrAbortsWith(...phrases: string[]): boolean {
    if (this.says(...phrases)) return true
    return this.type === null && this.says('SIGABRT', 'Fatal Python error: Aborted') && this.log.says(...phrases)
  }

  /** Whether a frame of the root matches. */
  through(pattern: RegExp): boolean {
    return pattern.test(this.trace)
  }

  /** Like `through`, for the frame that raised the root. */
  raisedIn(pattern: RegExp): boolean {
    return pattern.test(this.trace.slice(this.trace.lastIndexOf('\n') + 1))
  }

  /** Like `through`, for the frames of every exception in the chain. */
  chainThrough(pattern: RegExp): boolean {
    this.chainTrace ??= this.exceptions.map((node) => traceOf(node.frames)).join('\n')
    return pattern.test(this.chainTrace)
  }

  /** The types and messages of all exceptions in the chain. */
  get chain(): SearchedText {
    return (this.chainText ??= new SearchedText(
      this.exceptions
        .map((node) => `${node.type ?? ''}: ${keepEnds(node.message, RULE_LIMITS.messageLength)}`)
        .join('\n'),
      RULE_LIMITS.logLength,
    ))
  }

  /** The text of the chain and near it. Costly: read it in `explain`, or last in `matches`. */
  get log(): SearchedText {
    return (this.logText ??= new SearchedText(
      this.situation.lines.map((line) => line.text).join('\n'),
      RULE_LIMITS.logLength,
    ))
  }

  /** Whether the user's own line raised the root, and no library that it called. */
  get raisedByUser(): boolean {
    return this.innermost?.owner === 'user'
  }

  /** Whether the run uses a framework, a library of Ray's or a platform, by its name in `Setup`. */
  uses(...names: string[]): boolean {
    const { setup, hasTrials } = this.situation
    const usesTune = (hasTrials || setup.uses.includes('tune')) && !setup.uses.includes('lone-trainer')
    return names.some((name) => (name === 'tune' ? usesTune : setup.uses.includes(name)))
  }

  /** The frameworks that the run uses, those that drive others first. */
  get frameworks(): Framework[] {
    return FRAMEWORKS.filter(({ id }) => this.uses(id))
  }

  /** The framework whose own code raised the root. */
  get raisedByFramework(): Framework | undefined {
    return this.innermost?.owner === 'library' ? frameworkOf(this.innermost.file) : undefined
  }

  /** The root's frames below the user's deepest one; all of them if none is the user's. */
  get framesBelowUser(): Frame[] {
    const { frames } = this.situation.root
    return frames.slice(frames.findLastIndex((frame) => frame.owner === 'user') + 1)
  }

  private get exceptions(): ChainNode[] {
    return this.situation.exceptions.slice(0, RULE_LIMITS.exceptions)
  }
}
