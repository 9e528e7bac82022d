// The strings in a printed dict, or in a line at the level INFO or DEBUG, are data and may say anything.

/** With one of these keys, a dict is a record of a log or of a failure. */
const PRINTED_ROW = /^\s*\[?\{(?=['"])(?!.*['"](?:message|msg|log|event|error|exception|reason|stderr)['"]:)/
const STRING = /(?<=[=:\s([{])(?:'[^']{0,2000}'|"[^"]{0,2000}")(?!\w)/g

/** Whether the line matches, and still does without its data. */
export function matchesOutsideData(pattern: RegExp, line: string): boolean {
  if (!pattern.test(line)) return false
  const at = PRINTED_ROW.test(line) ? 0 : line.search(/\b(?:INFO|DEBUG)\b/)
  return at < 0 || pattern.test(line.slice(0, at) + line.slice(at).replace(STRING, "''"))
}
