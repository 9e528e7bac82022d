// The strings in a printed dict, or in a line at the level INFO or DEBUG, are data and may say anything.

/** With one of these keys, a JSON object is a record of a log. */
const PRINTED_ROW = /^\s*\[?\{(?:'|"(?!(?:.*")?(?:message|msg|log)":))/
const STRING = /(?<=[=:\s([{])(?:'[^']{0,2000}'|"[^"]{0,2000}")(?!\w)/g
/** What a row holds under such a key is the program's own report. */
const KEY_OF_REPORT = /['"](?:message|msg|log|event|error|exception|reason)['"]: ?$/

/** Whether the line matches, and still does without its data. */
export function matchesOutsideData(pattern: RegExp, line: string): boolean {
  if (!pattern.test(line)) return false
  if (PRINTED_ROW.test(line)) return pattern.test(withOnlyReports(line))
  const at = line.search(/\b(?:INFO|DEBUG)\b/)
  return at < 0 || pattern.test(line.slice(0, at) + line.slice(at).replace(STRING, "''"))
}

function withOnlyReports(row: string): string {
  return row.replace(STRING, (text, at: number) =>
    KEY_OF_REPORT.test(row.slice(Math.max(0, at - 20), at)) ? text : "''",
  )
}
