// The lines that tell of a job. `ray job submit` prints the job's log between two of them.
import type { Line } from '../model/text'

const JOB_LINE = /Job ['‘](\S{1,200})['’] (submitted|succeeded|failed|was stopped)/
const STATES = { submitted: 'submitted', succeeded: 'succeeded', failed: 'failed', 'was stopped': 'stopped' } as const

/** A job's own log begins with this. */
const ENTRYPOINT = /Running entrypoint for job (\S{1,200}): (.*)/
/** A script prints Ray's message on a failed job, which ends in that job's last lines, after words of its own. */
const STATUS_MESSAGE = /Job entrypoint command failed with exit code|runtime_env setup failed/
/** A job's id has no spaces. */
const UNNAMED = 'job at '

/** A part of a console that is one job's, or no job's. */
export interface JobSection {
  from: number
  job: string | undefined
}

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

export function wordsIn(line: string): string[] {
  return line.match(/\w(?:[\w.-]*\w)?/g) ?? []
}

/** False for the id that only tells one quoted job from another. */
export function isNamedJob(job: string | undefined): job is string {
  return job !== undefined && !job.startsWith(UNNAMED)
}

export function jobSectionsIn(lines: Line[]): JobSection[] {
  const sections: JobSection[] = []
  const messages: number[] = []
  let hasJustFailed = false
  lines.forEach(({ text }, position) => {
    const { job, state } = jobLineIn(text) ?? { job: entrypointIn(text)?.job, state: 'submitted' }
    if (job && state === 'submitted') sections.push({ from: position, job })
    else if (job && state !== 'failed') sections.push({ from: position + 1, job: undefined })
    // After a failure, `ray job submit` prints Ray's message on it.
    if (job) hasJustFailed = state === 'failed'
    else if (text.includes(' failed') && STATUS_MESSAGE.test(text)) {
      if (!hasJustFailed) messages.push(position)
      hasJustFailed = false
    }
  })
  const named = new Set(sections.map(({ job }) => job))
  for (const from of messages) {
    const words = lines.slice(Math.max(0, from - 1), from + 1).flatMap(({ text }) => wordsIn(text.slice(0, 300)))
    sections.push({ from, job: words.findLast((word) => named.has(word)) ?? UNNAMED + from })
  }
  return sections.sort((a, b) => a.from - b.from)
}
