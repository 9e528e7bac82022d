import type { ExportedReport } from '../../model/export'
import { escapeRegExp } from '../../model/strings'

export type Replacement = ExportedReport['replacements'][number]

/** Counts what was replaced, for the preview. */
export class Replacements {
  private readonly byOriginal = new Map<string, Replacement>()

  /** Returns `replacement`. */
  note(kind: string, original: string, replacement: string): string {
    const key = `${kind}\n${original}`
    const entry = this.byOriginal.get(key)
    if (entry) entry.count++
    else
      this.byOriginal.set(key, { kind, original: kind === 'secret' ? hint(original) : original, replacement, count: 1 })
    return replacement
  }

  list(): Replacement[] {
    return [...this.byOriginal.values()]
  }
}

function hint(secret: string): string {
  return `${secret.slice(0, Math.min(4, Math.floor(secret.length / 5)))}…`
}

/** A pattern's source that matches any of the texts, the longest first. */
export function anyOf(texts: Iterable<string>): string {
  const escaped = [...texts].sort((a, b) => b.length - a.length).map(escapeRegExp)
  return escaped.length > 0 ? `(?:${escaped.join('|')})` : '(?!)'
}
