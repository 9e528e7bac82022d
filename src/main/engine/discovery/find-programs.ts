import { toWallTime, wallTimeIn } from '../../../core/model/clock'
import { entrypointIn } from '../../../core/observe/job-lines'
import { processesIn } from '../../../core/observe/processes'
import { RAY_CONNECTED } from '../../../core/observe/setup'
import type { Place } from '../../readers/files/place'
import { readAhead } from '../../readers/files/read-ahead'
import type { Turn } from '../../readers/files/turn'
import type { Job } from '../../readers/session/gcs-log'
import { jobOfConsole } from '../../readers/session/log-names'
import { hasStarted, type Program, type Submission, withDrivers, withLoneDrivers } from '../../readers/session/programs'
import type { Session } from '../../readers/session/session'
import type { ListedJob } from '../../sources/source'
import type { TextHeads } from './consoles'

const CONNECTED = new RegExp(`^.*${RAY_CONNECTED}`, 'gm')
/** Ray's native code puts its pid into each line that it logs. */
const NATIVE_PID = /^\[20\d\d-[\d :,-]+ [A-Z] (\d+) \d+\]/gm
const NEVER_BEGAN = /^(?:runtime_env setup failed|Job supervisor actor (?:could not be scheduled|failed to start))/m
const SAMPLED_WORKERS = 4

/** Finds the programs of each session: by its source's own list of jobs, or else by its files. */
export class ProgramFinder {
  private readonly known = new WeakMap<Session, { stamp: string; programs: Program[] }>()

  constructor(private readonly heads: TextHeads) {}

  async of(session: Session, turn: Turn): Promise<Program[]> {
    await session.update(turn)
    const consoles = new Map((await session.jobConsoles(turn)).map((file) => [jobOfConsole(file.name), file]))
    const listed = session.folders.find(({ source }) => source.jobsOf)?.source.jobsOf?.(session.name) ?? []
    if (listed.length > 0) return fromList(session, listed, consoles)

    const heads = await this.heads.ofEach([...consoles.values()])
    const stamp = [session.revision, ...[...heads.values()].map((head) => head?.text.length)].join()
    const known = this.known.get(session)
    if (known?.stamp === stamp) return known.programs

    const submissions: Submission[] = []
    for (const [file, head] of heads) submissions.push(await submissionOf(session, file, head?.text ?? '', turn))
    for (const id of session.endedJobs) if (!consoles.has(id)) submissions.push(withoutConsole(session, id))
    const drivers = []
    const sources = session.folders.map(({ source }) => source)
    const unlessRays = async (job: Job) =>
      submissions.length > 0 && (await session.driver(job, turn)).isRaysOwn ? null : job
    for await (const job of readAhead(session.gcs.jobs, sources, unlessRays)) if (job) drivers.push(job)
    const joined = drivers.filter((driver) => !hasStarted(driver, session.name))
    const programs = withLoneDrivers(withDrivers(submissions, joined), drivers, session.name)
    this.known.set(session, { stamp, programs })
    return programs
  }
}

function fromList(session: Session, listed: ListedJob[], consoles: Map<string | undefined, Place>): Program[] {
  const jobs = listed.map((job) => ({ ...job, startedAt: toWallTime(job.startedAt, null) }))
  const submitted = jobs.flatMap(({ submission, jobId, entrypoint, startedAt }): Program[] =>
    submission === null
      ? []
      : [
          {
            submission,
            jobIds: jobId ? [jobId] : [],
            entrypoint,
            console: consoles.get(submission) ?? null,
            startedAt,
          },
        ],
  )
  const pids = new Map(session.gcs.jobs.map(({ id, driverPid }) => [id, driverPid]))
  const drivers = jobs.flatMap(({ jobId: id, entrypoint, startedAt }) =>
    id ? [{ id, driverPid: pids.get(id) ?? 0, entrypoint, startedAt }] : [],
  )
  return withLoneDrivers(submitted, drivers, session.name)
}

/** Its command ran on a node whose logs are not at hand, so nothing ties a driver to it. */
function withoutConsole(session: Session, submission: string): Submission {
  const endedAt = session.jobEnd(submission)?.time ?? null
  const unknown = { entrypoint: null, console: null, startedAt: null, hasBegun: false }
  return { submission, jobIds: [], connectedAt: [], endedAt, ...unknown }
}

async function submissionOf(session: Session, console: Place, text: string, turn: Turn): Promise<Submission> {
  const submission = jobOfConsole(console.name) ?? ''
  const end = session.jobEnd(submission)
  const driverPids = new Set(Array.from(text.matchAll(NATIVE_PID), ([, pid]) => Number(pid)))
  const jobIds = new Set(session.gcs.jobs.flatMap(({ id, driverPid }) => (driverPids.has(driverPid) ? id : [])))
  const connectedAt = Array.from(text.matchAll(CONNECTED), ([line]) => wallTimeIn(line) ?? []).flat()
  // Ray forwards a worker's lines only to its own job's driver, but an error may quote a worker of any job.
  const forwarded =
    connectedAt.length > 0 ? [] : processesIn(text.match(/^\S{0,8}\(.{0,200}?pid=.*?\)/gm)?.join('\n') ?? '')
  for (const process of forwarded.slice(0, SAMPLED_WORKERS)) {
    const jobId = await session.jobOfProcess(process, turn)
    if (jobId) jobIds.add(jobId)
  }
  return {
    submission,
    jobIds: [...jobIds],
    entrypoint: entrypointIn(text)?.command ?? null,
    console,
    startedAt: wallTimeIn(text.slice(0, 1000)),
    endedAt: end?.time ?? null,
    hasBegun: connectedAt.length > 0 || (end ? end.time !== null : /\n./.test(text) && !NEVER_BEGAN.test(text)),
    connectedAt,
  }
}
