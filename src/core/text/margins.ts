// What log services and launchers put before every line: its time, and which of several programs printed it.

const DAY_AND_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`
const ISO = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)`
const SYSLOG = String.raw`(?:[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d{6})?|${ISO})`
const CTIME = String.raw`[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d [\d:]{8} \d{4}`

export interface Margin {
  /** Its groups: `time`, `stream`, `rank`, and `partial` for a line that the next one continues. */
  pattern: RegExp
  /** What closes each line. */
  end?: RegExp
  /** A program's own lines may start so too, so the text must show that this is a margin. */
  isAmbiguous?: boolean
}

function margin(pattern: string, rest: Omit<Margin, 'pattern'> = {}): Margin {
  return { pattern: new RegExp(`^${pattern}`), ...rest }
}

/** The more particular come first. A text may have several, one behind the other. */
export const MARGINS: Margin[] = [
  // Grafana's text download, and a selection in CloudWatch's console.
  margin(String.raw`\d{13}\t(?<time>${ISO})(?:\t|$)`),
  margin(String.raw`(?<time>${DAY_AND_TIME}(?:Z|[+-]\d\d:\d\d)?)(?:\t|$)`, { isAmbiguous: true }),
  // CloudWatch's results, copied as a table or printed with `--output text`.
  margin(String.raw`\| ?(?<time>\d{13}|${DAY_AND_TIME}Z?) {0,40}\| ?`, { end: /\|$/, isAmbiguous: true }),
  margin(String.raw`EVENTS\t\d{13}\t`, { end: /\t\d{13}$/ }),
  // A container runtime's own files.
  margin(String.raw`(?<time>${ISO}) std(?:out|err) (?:F|(?<partial>P))(?: |$)`),
  // journalctl, logcli, `aws logs tail`, and then `kubectl logs --timestamps` and CI systems.
  margin(String.raw`(?<time>${SYSLOG}) (?<stream>[\w.-]{1,100} [\w./@-]{1,100}\[\d{1,10}\]):(?: |$)`, {
    isAmbiguous: true,
  }),
  margin(
    String.raw`(?<time>${ISO}) (?=(?:[^}]{0,1000}\bpod="(?<stream>[^"]{1,300})")?)\{(?:\w{1,100}="[^"]{0,300}"(?:, )?){0,30}\} ?`,
  ),
  margin(
    String.raw`(?<time>[\d-]{10}T[\d:]{8}(?:\.\d{3}000)?\+00:00) (?<stream>[^\s(]{0,300}[/_-][^\s(]{0,300}\w)(?: |$)`,
    { isAmbiguous: true },
  ),
  margin(String.raw`(?<time>${ISO})(?: |$)`, { isAmbiguous: true }),
  // The messages of an export, `kubectl logs --prefix` and Docker Compose.
  margin(String.raw`\[(?<stream>(?:from |pod/)[^\]]{1,300})\](?: |$)`, { isAmbiguous: true }),
  margin(String.raw`(?<stream>[a-z][\w.-]{0,100}[-_]\d{1,4}) {1,100}\|(?: |$)`, { isAmbiguous: true }),
  // Open MPI 5, whose tag ends in a space, and then Open MPI 4 and Horovod.
  margin(
    String.raw`(?:\[${CTIME}\])?\[(?<stream>(?:[\w.@-]{1,100},)?(?<rank>\d{1,7}))\](?:\[[\w.-]{1,100}:\d{1,10}\])?<std(?:out|err|diag)>:(?: |$)`,
    { isAmbiguous: true },
  ),
  margin(String.raw`(?:${CTIME})?\[(?<stream>(?:\d{1,10},)?(?<rank>\d{1,7}))\]<std(?:out|err|diag)>:`),
  // `srun --label`, with the component of a heterogeneous job, and MPICH's `-prepend-rank`.
  margin(String.raw`(?<stream>(?:P\d{1,3} )? {0,6}(?<rank>\d{1,7})):(?: |$)`, { isAmbiguous: true }),
  margin(String.raw`\[(?<stream>(?<rank>\d{1,7}))\](?: |$)`, { isAmbiguous: true }),
]

const MOST_STACKED = 3
const ANY_MARGIN = new RegExp(
  `^(?:${MARGINS.map(({ pattern }) => pattern.source.slice(1).replace(/\?<\w+>/g, '?:')).join('|')}){1,${MOST_STACKED}}`,
)

/** Whatever may be a margin, judged by one line alone. */
export function marginOf(line: string): string {
  return ANY_MARGIN.exec(line)?.[0] ?? ''
}

/** One line of an export's messages. */
export function withMargin(text: string, time: number | null, stream: string): string {
  const label = stream && `[from ${stream.slice(-300).replace(/[\]\s]/g, '_')}] `
  return `${time === null ? '' : `${new Date(time).toISOString()} `}${label}${text}`
}

/** The moment that a margin's `time` names. Null for syslog's, which has no year. */
export function timeOfMargin(time = ''): number | null {
  if (/^\d{13}$/.test(time)) return Number(time)
  return (/^\d{4}-/.test(time) && Date.parse(time.replace(' ', 'T').replace(',', '.'))) || null
}
