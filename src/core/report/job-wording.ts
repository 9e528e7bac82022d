// A run's job, and the Serve requests that a cause failed.
import { requestCount } from '../model/counts'
import type { Cause, RunInfo } from '../model/run'
import { clip, formatTime } from './wording'

const SHOWN = { name: 120, entrypoint: 400, ids: 5 }
/** Every program that starts its own Ray has this id. */
const FIRST_JOB = '01000000'

export const REQUEST_IDS = 'Request ids'

/** Such as "Job etl-views (06000000)", with the ids that `--job` takes. */
export function jobText({ job, jobId }: RunInfo): string | null {
  if (job) return `Job ${clip(job, SHOWN.name)}${jobId && jobId !== job ? ` (${clip(jobId, SHOWN.name)})` : ''}`
  return jobId && jobId !== FIRST_JOB ? `Job ${clip(jobId, SHOWN.name)}` : null
}

export function entrypointText({ entrypoint }: RunInfo): string | null {
  return entrypoint ? clip(entrypoint, SHOWN.entrypoint) : null
}

/** Both in one line of plain text. */
export function jobLine(run: RunInfo): string | null {
  return [jobText(run) ?? (run.entrypoint && 'Job'), entrypointText(run)].filter(Boolean).join(': ') || null
}

/** Such as "5 of 20 requests failed in Embedder, from … to …". */
export function requestsText({ requests, firstSeenAt, lastSeenAt }: Cause): string | null {
  if (!requests) return null
  const { deployment } = requests
  const [first, last] = [firstSeenAt, lastSeenAt].map((time) => time !== null && formatTime(time))
  const times = first && last && first !== last ? `, from ${first} to ${last}` : first ? `, at ${first}` : ''
  return `${requestCount(requests)} failed${deployment ? ` in ${clip(deployment, SHOWN.name)}` : ''}${times}`
}

export function requestIds({ requests }: Cause): string[] {
  return (requests?.ids ?? []).slice(0, SHOWN.ids).map((id) => clip(id, SHOWN.name))
}

/** The counts, times and ids in one line of plain text. */
export function requestsLine(cause: Cause): string | null {
  const [text, ids] = [requestsText(cause), requestIds(cause)]
  return text && (ids.length > 0 ? `${text}. ${REQUEST_IDS}: ${ids.join(', ')}` : text)
}
