import { RULE_LIMITS } from '../limits'
import type { SignalLine } from '../model/observation'
import type { Line } from '../model/text'
import { ERROR_HINT } from '../text/error-hints'
import { precompiled } from '../text/precompiled'
import { matchesOutsideData } from '../text/quoted-data'
import { BUILT_IN_RULES } from './catalogue'
import type { Rule } from './rule'

/** A failure that is log lines and no exception. */
export interface Signal extends SignalLine {
  /** Never empty. Joined, they are the message of a root with a null type. */
  lines: Line[]
  /** The index of the first. */
  position: number
}

const SIGNAL_RULES = BUILT_IN_RULES.filter((rule) => rule.signal)

const MAY_BE_ERROR = precompiled(new RegExp(ERROR_HINT))

/** The rule whose signal starts on this line. A built-in signal is always an error line, which most lines are not. */
export function signalRuleOf(line: string, extraRules: Rule[]): Rule | undefined {
  const text = line.slice(0, RULE_LIMITS.messageLength)
  const starts = (rule: Rule): boolean => rule.signal?.line.test(text) ?? false
  return extraRules.find(starts) ?? (matchesOutsideData(MAY_BE_ERROR, text) ? SIGNAL_RULES.find(starts) : undefined)
}

/** Each signal in the order printed, also one that stands inside an exception's message. */
export function findSignals(lines: Line[], extraRules: Rule[]): Signal[] {
  const teamRules = extraRules.filter((rule) => rule.signal)
  const signals: Signal[] = []
  for (let index = 0; index < lines.length; index++) {
    const rule = signalRuleOf(lines[index]?.text ?? '', teamRules)
    if (!rule?.signal) continue
    const first = index
    const last = Math.min(lines.length, first + RULE_LIMITS.signalLines) - 1
    while (index < last && rule.signal.continues?.test(lines[index + 1]?.text ?? '')) index++
    signals.push({
      rule: rule.id,
      category: rule.category,
      lines: lines.slice(first, index + 1),
      position: first,
      endsRun: rule.signal.endsRun,
      needsFailedEnd: rule.signal.needsFailedEnd,
    })
  }
  return signals
}
