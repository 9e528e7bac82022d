import { anyOf, type Replacements } from './replacements'
import { rewriteTexts } from './walk'

/** Replaces the user's own words in any case, also as a part of `AcmeTrainer` or `acme2`, but not inside another word. */
export function replaceWords<Value>(value: Value, replacements: Replacements, typed: string[]): Value {
  const words = [...new Set(typed.map((word) => word.trim().toLowerCase()))].filter(Boolean)
  if (words.length === 0) return value
  const pattern = new RegExp(anyOf(words), 'giu')
  return rewriteTexts(value, (text) =>
    text.replace(pattern, (word, start: number) => {
      const end = start + word.length
      const isInside = [start, end].some((at) =>
        /^(?:\p{L}\p{Ll}|\d\d)$/u.test(text.slice(Math.max(0, at - 1), at + 1)),
      )
      const isEscaped = /(?:%[\dA-F]{2}|\\[nt])$/.test(text.slice(Math.max(0, start - 3), start))
      if (isInside && !isEscaped) return word
      return replacements.note('word', word, `word-${words.indexOf(word.toLowerCase()) + 1}`)
    }),
  )
}
