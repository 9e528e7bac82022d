import { RE2JS } from 're2js'
import { RULE_LIMITS } from '../limits'
import { baseName } from '../model/paths'
import { shortened } from './wording'
import type { Clues } from './clues'
import type { Rule } from './rule'
import type { TeamRuleData } from './team-schema'

/** `{name}`, or with doubled braces the literal text `{name}`. */
const PLACEHOLDER = /\{\{(\w+)\}\}|\{([A-Za-z_]\w*)\}/g
const BUILT_IN_VALUES = ['type', 'userLine']

/** RE2 matches in linear time, so no pattern of a team's can hang a diagnosis. */
function compile(field: string, source: string | undefined): RE2JS | undefined {
  if (source === undefined) return undefined
  let pattern: RE2JS
  try {
    pattern = RE2JS.compile(source, RE2JS.MULTILINE)
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error)
    throw new Error(`match.${field} is not a valid RE2 pattern, which has no look-around or back-references: ${reason}`)
  }
  if (pattern.programSize() > RULE_LIMITS.patternSteps)
    throw new Error(`match.${field} repeats too much to match quickly: the limit is ${RULE_LIMITS.patternSteps} steps`)
  if (pattern.test('')) throw new Error(`match.${field} matches any text, even none`)
  return pattern
}

function checkMatch({ type, message, frame, line, endsRun }: TeamRuleData['match']): void {
  const ofException = type ?? message ?? frame
  if (!ofException && !line) throw new Error('match needs one of type, message, frame and line')
  if (ofException && line) throw new Error('match.line cannot be combined with type, message or frame')
  if (endsRun !== undefined && !line) throw new Error('match.endsRun goes only with match.line')
}

function checkPlaceholders({ title, explanation, misleading, nextSteps }: TeamRuleData, names: string[]): void {
  const texts = { title, explanation, misleading: misleading ?? '', nextSteps: nextSteps.join('\n') }
  for (const [field, text] of Object.entries(texts)) {
    for (const [, , name] of text.matchAll(PLACEHOLDER)) {
      if (name && !names.includes(name))
        throw new Error(`${field} uses {${name}}, but the values are ${names.join(', ')}`)
    }
  }
}

function captures(pattern: RE2JS | undefined, text: string): [string, string][] {
  const matcher = pattern?.matcher(text)
  if (!pattern || !matcher?.find()) return []
  return Object.keys(pattern.namedGroups()).map((name) => [name, matcher.group(name) ?? ''])
}

/** Throws an error that names the field if the rule cannot work. */
export function teamRule(data: TeamRuleData): Rule {
  checkMatch(data.match)
  const types = [data.match.type ?? []].flat().map((type) => type.split('.').at(-1) ?? type)
  const [message, frame, line] = (['message', 'frame', 'line'] as const).map((field) =>
    compile(field, data.match[field]),
  )
  const groups = [message, frame, line].flatMap((pattern) => Object.keys(pattern?.namedGroups() ?? {}))
  checkPlaceholders(data, [...groups, ...BUILT_IN_VALUES])

  const printed = (clues: Clues): string => clues.situation.root.message.slice(0, RULE_LIMITS.messageLength)
  return {
    id: data.id,
    category: data.category,
    title: data.title,
    summary: data.explanation,
    links: data.links,
    samples: data.samples,
    nearMisses: data.nearMisses ?? [],
    signal: line && {
      line: { source: line.pattern(), test: (text) => line.test(text) },
      endsRun: data.match.endsRun ?? true,
    },
    matches: (clues) =>
      (types.length === 0 || clues.is(...types)) &&
      (message?.test(clues.text) ?? true) &&
      (frame?.test(clues.trace) ?? true) &&
      (line?.test(printed(clues)) ?? true),
    explain(clues) {
      const { userFrame } = clues.situation
      const values = new Map([
        ['type', clues.type ?? 'the failure'],
        ['userLine', userFrame ? `${baseName(userFrame.file)}:${userFrame.line}` : 'your code'],
        ...captures(message, clues.text),
        ...captures(frame, clues.trace),
        ...captures(line, printed(clues)),
      ])
      const fill = (text: string): string =>
        text.replace(PLACEHOLDER, (_, literal?: string, name?: string) =>
          literal ? `{${literal}}` : shortened(values.get(name ?? '') ?? ''),
        )
      return {
        confidence: data.confidence ?? 'medium',
        title: fill(data.title),
        explanation: fill(data.explanation),
        misleading: data.misleading && fill(data.misleading),
        nextSteps: data.nextSteps.map(fill),
        snippet: data.snippet,
      }
    },
  }
}
