// The processes of a run on a cluster. Its dashboard runs py-spy on their nodes.
import * as z from 'zod/mini'
import type { Dashboard } from '../sources/dashboard/dashboard'
import type { RemoteSession } from '../sources/dashboard/remote-session'
import { RequestError } from '../sources/dashboard/request-errors'
import { fetchList } from '../sources/dashboard/state-api'
import { OpenTaskRow } from './kept-format'
import { withHeading } from './local-sampler'
import type { Sampler, Target } from './sampling'

const LARGEST_DUMP = 16 * 1024 * 1024
const ADVICE: Record<number, string> = {
  403: 'the dashboard refuses to take stacks. Newer Ray needs `RAY_DASHBOARD_ENABLE_PROFILING=1` on the head node when it starts',
  500: 'py-spy is missing on the node, or may not attach there. Run `pip install py-spy` on each node, and on Kubernetes give the pods the capability SYS_PTRACE',
}

const ProcessRow = z.object({
  pid: z.nullish(z.number()),
  node_id: z.nullish(z.string()),
  job_id: z.nullish(z.string()),
  worker_id: z.nullish(z.string()),
  is_alive: z.nullish(z.boolean()),
})

async function listOf<Row>(
  dashboard: Dashboard,
  resource: string,
  row: z.ZodMiniType<Row>,
  filter: [string, string],
): Promise<Row[]> {
  return (await fetchList(dashboard, { resource, row, filter, plural: resource })).rows
}

async function tasksIn(dashboard: Dashboard, state: string, jobId: string | undefined): Promise<OpenTaskRow[]> {
  const rows = await listOf(dashboard, 'tasks', OpenTaskRow, ['state', state])
  return rows.filter((row) => row.state === state && (!jobId || row.job_id === jobId))
}

/** Those that run, and those that their actor has not started. */
export async function fetchOpenTasks(dashboard: Dashboard, jobId: string | undefined): Promise<OpenTaskRow[]> {
  return [
    ...(await tasksIn(dashboard, 'RUNNING', jobId)),
    ...(await tasksIn(dashboard, 'SUBMITTED_TO_WORKER', jobId)),
    // Older releases do not know this state.
    ...(await tasksIn(dashboard, 'PENDING_ACTOR_TASK_ORDERING_OR_CONCURRENCY', jobId).catch(() => [])),
  ]
}

export function dashboardSampler(dashboard: Dashboard, session: RemoteSession, jobId: string | undefined): Sampler {
  function targetOf(pid: number, nodeId: string, isDriver: boolean): Target {
    const node = session.nodes.get(nodeId)?.row.node_ip ?? null
    const ask = (native: number): Promise<Buffer> =>
      dashboard.get('/worker/traceback', { pid, node_id: nodeId, ip: node ?? '', native }, LARGEST_DUMP)
    async function dump(): Promise<string> {
      try {
        // Native frames tell a lock from a sleep, but py-spy cannot unwind them everywhere.
        const stacks = (await ask(1).catch(() => ask(0))).toString()
        return withHeading(pid, /^Process \d+: (ray::.*)/.exec(stacks)?.[1] ?? null, stacks)
      } catch (error) {
        const advice = error instanceof RequestError && ADVICE[error.status ?? 0]
        throw advice ? new Error(advice, { cause: error }) : error
      }
    }
    return { pid, node, isDriver, dump }
  }

  return {
    tasks: () => fetchOpenTasks(dashboard, jobId),
    /** The lists are asked for now, so each pid is still that of the run's process. */
    async targets() {
      const actors = await listOf(dashboard, 'actors', ProcessRow, ['state', 'ALIVE'])
      const drivers = await listOf(dashboard, 'workers', ProcessRow, ['worker_type', 'DRIVER'])
      const running = await tasksIn(dashboard, 'RUNNING', jobId)
      const rows = [
        ...actors.filter(({ job_id }) => !jobId || job_id === jobId).map((row) => ({ ...row, isDriver: false })),
        ...running.map(({ worker_pid: pid, node_id }) => ({ pid, node_id, isDriver: false })),
        ...drivers
          .filter(({ is_alive, worker_id }) => is_alive && worker_id?.startsWith(jobId ?? ''))
          .map((row) => ({ ...row, isDriver: true })),
      ]
      const byProcess = new Map(rows.map((row) => [`${row.pid} ${row.node_id}`, row]))
      return [...byProcess.values()].flatMap(({ pid, node_id, isDriver }) =>
        pid && node_id ? targetOf(pid, node_id, isDriver) : [],
      )
    },
  }
}
