// The index of a set of stacks that Raycause has taken. `docs/formats.md` describes it for users.
import * as z from 'zod/mini'

const text = z.nullish(z.string())
const number = z.nullish(z.number())

export const KEPT_VERSION = 1
export const INDEX_NAME = 'stacks.json'

/** As the dashboard lists it. */
export const OpenTaskRow = z.object({
  task_id: z.string(),
  state: text,
  name: text,
  job_id: text,
  actor_id: text,
  parent_task_id: text,
  node_id: text,
  worker_pid: number,
  creation_time_ms: number,
})
export type OpenTaskRow = z.infer<typeof OpenTaskRow>

export const KeptIndex = z.object({
  version: z.literal(KEPT_VERSION),
  takenAt: z.number(),
  /** Ray's own id of the job, where the stacks are of one. */
  jobId: z.nullable(z.string()),
  processes: z.array(z.object({ pid: z.int(), node: z.nullable(z.string()), isDriver: z.boolean() })),
  tasks: z.array(OpenTaskRow),
  problems: z.array(z.string()),
})
export type KeptIndex = z.infer<typeof KeptIndex>

export function dumpName(index: number, pid: number): string {
  return `process-${index}-pid-${pid}.txt`
}
