import type { TextQuery } from '../../../core/model/logs'
import { escapeRegExp } from '../../../core/model/strings'

/** More matches in one line than this are not marked. */
const MOST_IN_LINE = 200

type Matcher = (text: string) => [start: number, end: number][]

/** Throws a sentence for a bad expression. RE2 reads what ripgrep does, and takes linear time on any text. */
export async function matcherOf({ pattern, regex, matchCase }: TextQuery): Promise<Matcher> {
  if (!regex) {
    const literal = new RegExp(escapeRegExp(pattern), matchCase ? 'g' : 'gi')
    return (text) =>
      [...text.matchAll(literal)].slice(0, MOST_IN_LINE).map(({ index, 0: found }) => [index, index + found.length])
  }
  const { RE2JS, RE2JSSyntaxException } = await import('re2js')
  try {
    const compiled = RE2JS.compile(pattern, RE2JS.MULTILINE | (matchCase ? 0 : RE2JS.CASE_INSENSITIVE))
    return (text) => {
      const ranges: [number, number][] = []
      for (const found = compiled.matcher(text); ranges.length < MOST_IN_LINE && found.find();) {
        ranges.push([found.start(), found.end()])
      }
      return ranges
    }
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error
    throw new Error(`This is not a regular expression that can be searched for: ${error.getDescription()}.`, {
      cause: error,
    })
  }
}
