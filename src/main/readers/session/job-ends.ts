// How submitted jobs ended, by their supervisors' logs and the job manager's events.
import { SECOND } from '../../../core/model/clock'
import type { Ending } from '../../../core/model/observation'
import { Listing } from '../files/listing'
import { citationOf, type LogRecord, seenIn } from '../files/log-record'
import type { Place } from '../files/place'
import { type LogFormat, RayLog, updateEach } from '../files/ray-log'
import type { Turn } from '../files/turn'

const EXITED = /Job (\S+) entrypoint command exited with code (-?\d+)/
const STOPPED = /Job (\S+) has been terminated|terminate job (\S+) through/
const COMPLETED = /Completed a ray job (\S+) with a status (SUCCEEDED|FAILED|STOPPED)(?:[^"\\]|\\[^n])*/

const SUPERVISOR_LOG: LogFormat = {
  kind: 'python',
  markers: ['entrypoint command exited with code', 'has been terminated', 'force-killed'],
}

function loggedEnding(record: LogRecord): Ending[] {
  const [, exited, status] = EXITED.exec(record.text) ?? []
  const job = exited ?? STOPPED.exec(record.text)?.slice(1).find(Boolean)
  if (!job) return []
  const evidence = citationOf({ ...record, text: record.text.replace(/ job_id=.*/, '') })
  const how = status === undefined ? 'stopped' : status === '0' ? 'succeeded' : 'failed'
  return [{ ...seenIn(record), kind: 'ended', unit: 'job', job, how, status, evidence }]
}

function reportedEnding(record: LogRecord): Ending[] {
  const [text, job, state] = COMPLETED.exec(record.text) ?? []
  if (!text) return []
  const how = state === 'SUCCEEDED' ? 'succeeded' : state === 'FAILED' ? 'failed' : 'stopped'
  return [{ ...seenIn(record), kind: 'ended', unit: 'job', job, how, evidence: citationOf({ ...record, text }) }]
}

/** The ends of the jobs that one node ran. */
export class JobEnds {
  /** By submission id. */
  all = new Map<string | undefined, Ending>()
  private readonly listing: Listing
  private readonly events: RayLog
  private readonly supervisors = new Map<string, RayLog>()
  private checkedAt = -Infinity

  constructor(logs: Place) {
    this.listing = new Listing(logs.child('jobs'))
    this.events = new RayLog(logs.child('events').child('event_JOBS.log'), {
      kind: 'json',
      markers: ['Completed a ray job'],
    })
  }

  get areKept(): boolean {
    return this.supervisors.size > 0 || this.events.wasFound
  }

  get revision(): number {
    return [this.events, ...this.supervisors.values()].reduce((sum, { revision }) => sum + revision, 0)
  }

  async update(turn: Turn): Promise<void> {
    if (!turn.isDue(this.checkedAt, SECOND / 2)) return
    this.checkedAt = turn.now
    const before = this.revision
    for (const { name } of await this.listing.update(turn)) {
      if (/^supervisor-.*\.log$/.test(name) && !this.supervisors.has(name))
        this.supervisors.set(name, new RayLog(this.listing.folder.child(name), SUPERVISOR_LOG))
    }
    await updateEach([...[...this.supervisors.values()].filter(({ revision }) => revision === 0), this.events], turn)
    if (this.revision === before) return
    // Only a supervisor knows the exit status, and a job whose environment failed never had one.
    const logged = [...this.supervisors.values()].flatMap(({ records }) => records.flatMap(loggedEnding))
    this.all = new Map([...this.events.records.flatMap(reportedEnding), ...logged].map((end) => [end.job, end]))
  }
}
