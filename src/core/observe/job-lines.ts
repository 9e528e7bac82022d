// The lines that tell of a job. `ray job submit` prints the job's log between two of them.

const JOB_LINE = /Job ['‘](\S{1,200})['’] (submitted|succeeded|failed|was stopped)/
const STATES = { submitted: 'submitted', succeeded: 'succeeded', failed: 'failed', 'was stopped': 'stopped' } as const

/** A job's own log begins with this. */
const ENTRYPOINT = /Running entrypoint for job (\S{1,200}): (.*)/
/** A script prints Ray's message on a failed job, which ends in that job's last lines, after words of its own. */
const STATUS_MESSAGE = /Job entrypoint command failed with exit code|runtime_env setup failed/
const NAME_AND_STATUS =
  /(?:\b[Jj]ob:? +['"]?|^\W*(?![Jj]ob\b|[Ss]tatus\b|\d))(?!JobStatus)(\w[\w.-]*\w)\W.{0,60}?\bFAILED\b/

export interface JobLine {
  job: string
  state: (typeof STATES)[keyof typeof STATES]
}

export function jobLineIn(line: string): JobLine | null {
  const [, job, words] = (line.includes('Job ') && JOB_LINE.exec(line)) || []
  return job ? { job, state: STATES[words as keyof typeof STATES] } : null
}

export function entrypointIn(text: string): { job: string; command: string } | null {
  const [, job, command = ''] = (text.includes('Running entrypoint') && ENTRYPOINT.exec(text)) || []
  return job ? { job, command: command.trim() } : null
}

/** The job whose log is quoted from this line on. */
export function jobQuotedFrom(line: string): string | undefined {
  const end = line.includes('FAILED') ? line.search(STATUS_MESSAGE) : -1
  return end < 0 ? entrypointIn(line)?.job : NAME_AND_STATUS.exec(line.slice(Math.max(0, end - 300), end))?.[1]
}
