import type { Explanation } from '../model/finding'
import { isUsersOwn } from '../traceback/symptoms'
import { BUILT_IN_RULES } from './catalogue'
import { Clues } from './clues'
import { describeExtent } from './extent'
import { explainUnknown } from './fallback'
import { hiddenFromRay, misleadingWrapper } from './misleading'
import { KNOWLEDGE, type Rule, type Situation } from './rule'

const RECORD_STEP =
  'Run it again as `raycause run -- python your_script.py`, which records the errors and exit codes that Ray loses.'

/** The matching rules that no other matching rule beats. More than one is an overlap that a rule should declare. */
export function bestRules(clues: Clues, rules: Rule[]): Rule[] {
  const { root, observed } = clues.situation
  const observing = rules.filter(({ observes }) => observed.statement && observes?.includes(observed.statement))
  if (observing.length > 0) return observing
  const isOwnMessage = isUsersOwn(root)
  const matching = rules.filter((rule) => !(rule.needsRaysWords && isOwnMessage) && rule.matches?.(clues))
  const unbeaten = matching.filter((rule) => !matching.some((other) => other.beats?.includes(rule.id)))
  const depth = (rule: Rule): number => KNOWLEDGE.indexOf(rule.knows ?? 'message')
  const best = Math.min(...unbeaten.map(depth))
  return unbeaten.filter((rule) => depth(rule) === best)
}

/** Explains a failure by the team's rules, else by the built-in ones, else by its type and place. */
export function classify(situation: Situation, extraRules: Rule[]): Explanation {
  const clues = new Clues(situation)
  const teamRules = bestRules(clues, extraRules)
  const [rule, second] = teamRules.length > 0 ? teamRules : bestRules(clues, BUILT_IN_RULES)
  const advice = rule ? rule.explain(clues) : explainUnknown(clues)
  const category = advice.category ?? rule?.category ?? 'unknown'

  const extent = describeExtent(clues)
  const nextSteps = [...advice.nextSteps, ...extent.steps].filter((step): step is string => Boolean(step))
  if (situation.originLost && !nextSteps.some((step) => step.includes('raycause run'))) nextSteps.push(RECORD_STEP)
  const { link, doubt } = situation.observed
  const isAmbiguous = second !== undefined && second.category !== category
  const doubtful =
    situation.originLost || isAmbiguous || doubt !== null || (link !== null && link.confidence !== 'high')
  const misleading = hiddenFromRay(clues) || advice.misleading || misleadingWrapper(clues)
  const links = (rule?.links ?? [])
    .filter(({ onlyWith }) => !onlyWith || clues.uses(onlyWith))
    .map(({ title, url }) => ({ title, url }))
  return {
    rule: rule?.id ?? 'unrecognised',
    category,
    confidence: doubtful && advice.confidence === 'high' ? 'medium' : advice.confidence,
    title: advice.title || rule?.title || 'An unrecognised failure',
    explanation: [advice.explanation.replace(/^line /, 'Line '), ...extent.sentences, link?.doubt, doubt]
      .filter(Boolean)
      .join(' '),
    nextSteps,
    ...(misleading && { misleading }),
    ...(advice.snippet && { snippet: advice.snippet }),
    ...(links.length > 0 && { links }),
  }
}
