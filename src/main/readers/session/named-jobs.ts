import { wallTimeIn } from '../../../core/model/clock'
import type { Turn } from '../files/turn'
import type { Job } from './gcs-log'
import type { NodeLogs } from './node-logs'

/** The jobs that the logs of drivers and workers name, for a session whose head's logs are not at hand. */
export async function jobsNamedIn(nodes: NodeLogs[], turn: Turn): Promise<Job[]> {
  const jobs = new Map<string, Job>()
  for (const node of nodes) {
    for (const { file, jobId: id, pid } of node.driverLogs)
      jobs.set(id, { id, driverPid: pid, startedAt: wallTimeIn(await file.head(64)), endedAt: null })
  }
  for (const node of nodes) {
    await node.indexWorkers(turn)
    for (const worker of node.workers) {
      const id = await worker.job(false)
      if (id !== null && !jobs.has(id)) jobs.set(id, { id, driverPid: 0, startedAt: null, endedAt: null })
    }
  }
  return [...jobs.values()].sort((a, b) => (a.id < b.id ? -1 : 1))
}
