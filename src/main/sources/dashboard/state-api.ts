// The fields of Ray's state and jobs APIs that a diagnosis uses. All but the ids are optional: versions differ.
import * as z from 'zod/mini'
import { decodeText } from '../../../core/text/decode'
import type { Dashboard, Query } from './dashboard'
import { RequestError } from './request-errors'

const LIST_DEADLINE = 15
const NOT_RAY =
  "it does not answer as a Ray dashboard does. Give the dashboard's address, with its port (usually 8265) and any path prefix"

const text = z.nullish(z.string())
const number = z.nullish(z.number())

const Version = z.object({ ray_version: z.string(), session_name: text })

const NodeRow = z.object({
  node_id: z.string(),
  node_ip: z.string(),
  state: z.string(),
  state_message: text,
  is_head_node: z.nullish(z.boolean()),
  start_time_ms: number,
  end_time_ms: number,
})

const JobRow = z.object({
  type: text,
  job_id: text,
  submission_id: text,
  status: z.string(),
  entrypoint: text,
  message: text,
  start_time: number,
  end_time: number,
})

const ActorRow = z.object({
  actor_id: z.string(),
  job_id: text,
  class_name: text,
  repr_name: text,
  node_id: text,
  pid: number,
  serialized_runtime_env: text,
  // `serialized_exception` is a pickle, and stays unread.
  death_cause: z.nullish(z.record(z.string(), z.object({ error_message: text, formatted_exception_string: text }))),
})

const TaskRow = z.object({
  task_id: z.string(),
  attempt_number: number,
  name: text,
  job_id: text,
  actor_id: text,
  parent_task_id: text,
  node_id: text,
  worker_id: text,
  worker_pid: number,
  error_type: text,
  error_message: text,
  end_time_ms: number,
})

const DriverRow = z.object({ worker_id: z.string(), pid: number, end_time_ms: number })

type Version = z.infer<typeof Version>
export type NodeRow = z.infer<typeof NodeRow>
export type JobRow = z.infer<typeof JobRow>
export type ActorRow = z.infer<typeof ActorRow>
export type TaskRow = z.infer<typeof TaskRow>
export type DriverRow = z.infer<typeof DriverRow>

export interface List<Row> {
  rows: Row[]
  /** How many rows match, whether or not they were asked for. */
  matching: number
  /** Rows that Ray dropped before it looked for matches. It has no paging, so they cannot be had. */
  dropped: number
  /** It has as many tasks as Ray ever gives. Ray 2.54 does not count those beyond. */
  isFull: boolean
  /** Ray's own word on a partial answer. */
  complaint: string | null
}

export interface ListKind<Row> {
  resource: string
  row: z.ZodMiniType<Row>
  filter?: [key: string, value: string]
  /** The rows, in words for users. */
  plural: string
}

export const NODES: ListKind<NodeRow> = { resource: 'nodes', row: NodeRow, plural: 'nodes' }
export const DEAD_ACTORS: ListKind<ActorRow> = {
  resource: 'actors',
  row: ActorRow,
  filter: ['state', 'DEAD'],
  plural: 'dead actors',
}
export const FAILED_TASKS: ListKind<TaskRow> = {
  resource: 'tasks',
  row: TaskRow,
  filter: ['state', 'FAILED'],
  plural: 'failed tasks',
}
export const DRIVERS: ListKind<DriverRow> = {
  resource: 'workers',
  row: DriverRow,
  filter: ['worker_type', 'DRIVER'],
  plural: 'drivers',
}

export function parseAnswer<Value>(schema: z.ZodMiniType<Value>, body: Buffer): Value {
  try {
    return schema.parse(JSON.parse(decodeText(body)))
  } catch {
    throw new RequestError(NOT_RAY, 200)
  }
}

async function ask<Value>(
  dashboard: Dashboard,
  path: string,
  query: Query,
  schema: z.ZodMiniType<Value>,
): Promise<Value> {
  return parseAnswer(schema, await dashboard.get(path, query, dashboard.limits.listSize))
}

export async function fetchVersion(dashboard: Dashboard): Promise<Version> {
  try {
    return await ask(dashboard, '/api/version', {}, Version)
  } catch (error) {
    throw error instanceof RequestError && error.status === 404 ? new RequestError(NOT_RAY, 404) : error
  }
}

export function fetchJobs(dashboard: Dashboard): Promise<JobRow[]> {
  return ask(dashboard, '/api/jobs/', {}, z.array(JobRow))
}

export async function fetchList<Row>(
  dashboard: Dashboard,
  kind: ListKind<Row>,
  limit = dashboard.limits.listLength,
): Promise<List<Row>> {
  const [key, value] = kind.filter ?? []
  const filter: Query = key && value ? { filter_keys: key, filter_predicates: '=', filter_values: value } : {}
  const result = z.object({
    result: z.array(kind.row),
    total: z.number(),
    num_after_truncation: z.number(),
    num_filtered: z.number(),
    partial_failure_warning: text,
    warnings: z.nullish(z.array(z.string())),
  })
  const query = { ...filter, limit, detail: 1, timeout: LIST_DEADLINE }
  try {
    const list = (await ask(dashboard, `/api/v0/${kind.resource}`, query, z.object({ data: z.object({ result }) })))
      .data.result
    return {
      rows: list.result,
      matching: list.num_filtered,
      dropped: list.total - list.num_after_truncation,
      isFull: kind.resource === 'tasks' && list.num_filtered >= dashboard.limits.listLength,
      complaint: list.partial_failure_warning || list.warnings?.[0] || null,
    }
  } catch (error) {
    // A cluster may be set to a lower limit, which its refusal names.
    const allowed = Number(/exceeds the supported limit (\d+)/.exec(error instanceof Error ? error.message : '')?.[1])
    if (allowed < limit) return fetchList(dashboard, kind, allowed)
    throw error
  }
}
