import { readdirSync, readlinkSync } from 'node:fs'
import { hostname, uptime } from 'node:os'
import { SECOND, toTime, wallTimeIn } from '../../../core/model/clock'
import { firstLine } from '../../../core/model/strings'
import { SIGTERM_RECEIVED } from '../../../core/observe/signal-lines'
import { errorCode } from '../../sources/file-errors'
import { stampOf } from '../../sources/source'
import { lineAt } from '../files/bytes'
import type { LogRecord } from '../files/log-record'
import type { Place } from '../files/place'
import { RayLog, withoutJson } from '../files/ray-log'
import type { Turn } from '../files/turn'
import type { Job } from './gcs-log'
import type { NodeLogs } from './node-logs'
import { TASK_LOG } from './retry-logs'

const TAIL = 16 * 1024
const SHUTDOWN = /Shutting down|Shutdown completed|Core worker is destructed|Destructing CoreWorkerProcess/
const JOB_MANAGER = /_ray_internal_job|JobSupervisor/
const PROCESS_CHECK_PERIOD = 2 * SECOND

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

/** Null where the system does not tell. */
function holdsOpen(pid: number, name: string): boolean | null {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`).includes(name))
  } catch {
    return null
  }
}

/** A pid alone proves nothing: the logs may come from another machine, or from before a restart. */
function runsHere(job: Job, log: Place, node: NodeLogs): boolean {
  if (!log.isLocal || job.driverPid <= 0 || !processExists(job.driverPid)) return false
  const startedSinceBoot = (toTime(job.startedAt, null) ?? 0) > Date.now() - uptime() * SECOND
  const isThisMachine = node.raylets.some((raylet) => raylet.hostname === hostname())
  return holdsOpen(job.driverPid, log.name) ?? (startedSinceBoot && isThisMachine)
}

/** What a driver's core log and this machine's processes say of it. */
export class Driver {
  isRunning = false
  hasShutDown = false
  /** Once a job is submitted, the dashboard's agent is a driver too, for as long as the cluster is up. */
  isRaysOwn = false
  /** The last line that it logged. */
  private last: { file: Place; offset: number; text: string; record?: LogRecord } | null = null
  private retries: RayLog | null = null
  private stamp = ''
  private checkedAt = -Infinity

  async update(job: Job, nodes: NodeLogs[], turn: Turn): Promise<void> {
    if (this.hasShutDown || !turn.isDue(this.checkedAt, job.endedAt === null ? PROCESS_CHECK_PERIOD : 0)) return
    this.checkedAt = turn.now
    for (const node of nodes) {
      const file = node.driverLogs.find(({ pid }) => pid === job.driverPid)?.file
      const stat = await file?.statFile()
      if (!file || !stat) continue
      this.isRunning = job.endedAt === null && runsHere(job, file, node)
      if (stampOf(stat) === this.stamp) return
      this.stamp = stampOf(stat)
      const start = Math.max(0, stat.size - TAIL)
      const tail = (await file.read(start, stat.size)).toString('latin1').trimEnd()
      // What follows a SIGTERM is only the shutdown that it began.
      const signalAt = tail.lastIndexOf(SIGTERM_RECEIVED)
      const before = signalAt < 0 ? Infinity : signalAt
      const lastStart = Math.max(tail.lastIndexOf('\n[20', before), tail.lastIndexOf('\n{"asctime', before)) + 1
      this.hasShutDown = SHUTDOWN.test(tail)
      this.isRaysOwn ||= JOB_MANAGER.test(await file.head(4 * TAIL))
      this.last = { file, offset: start + lastStart, text: firstLine(tail.slice(lastStart)) }
      return
    }
  }

  /** It logged that it cannot go on without its raylet or the GCS. */
  get hasQuit(): boolean {
    return /Terminate the process|The program will terminate/.test(this.last?.text ?? '')
  }

  async taskRecords(turn: Turn): Promise<LogRecord[]> {
    if (this.last) this.retries ??= new RayLog(this.last.file, TASK_LOG)
    await this.retries?.update(turn)
    return this.retries?.records ?? []
  }

  async lastLine(turn: Turn): Promise<LogRecord | null> {
    if (!this.last) return null
    const { file, offset, text } = this.last
    const time = wallTimeIn(text)
    return (this.last.record ??= withoutJson({ file: file.path, line: await lineAt(file, offset, turn), text, time }))
  }
}
