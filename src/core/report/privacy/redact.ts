import type { Account, Aliases } from './anonymize'
import { Replacements, type Replacement } from './replacements'
import { maskSecrets } from './secrets'
import { replaceWords } from './typed-words'

export interface RedactOptions {
  /** The user's own words to replace, with or without anonymizing. */
  words?: string[]
  /** Whoever makes the report. */
  account?: Account
  /** What the value is a part of. Secrets and names that show there are replaced here too. */
  context?: unknown
}

/** Masks secrets, and with `aliases` also replaces the names of people and machines. */
export async function redact<Value>(
  value: Value,
  aliases: Aliases | null,
  { words = [], account, context }: RedactOptions = {},
): Promise<{ value: Value; replacements: Replacement[] }> {
  const replacements = new Replacements()
  let result = await maskSecrets(value, context, replacements)
  if (aliases) result = (await import('./anonymize')).anonymize(result, replacements, aliases, { account, context })
  return { value: replaceWords(result, replacements, words), replacements: replacements.list() }
}
