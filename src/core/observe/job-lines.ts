// The lines in which `ray job submit` tells of a job. It prints the job's log between them.

const JOB_LINE = /Job ['‘](\S{1,200})['’] (submitted|succeeded|failed|was stopped)/
const STATES = { submitted: 'submitted', succeeded: 'succeeded', failed: 'failed', 'was stopped': 'stopped' } as const

export interface JobLine {
  job: string
  state: (typeof STATES)[keyof typeof STATES]
}

export function jobLineIn(line: string): JobLine | null {
  const [, job, words] = (line.includes('Job ') && JOB_LINE.exec(line)) || []
  return job ? { job, state: STATES[words as keyof typeof STATES] } : null
}
