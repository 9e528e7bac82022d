import { groupBy } from '../../../core/model/group-by'
import type { OpenTask } from '../../../core/model/waits'
import { memorySource } from '../../sources/memory'
import type { OpenTaskRow } from '../../stacks/kept-format'
import type { LocatedFile } from '../run-reader'

export interface ListedTasks {
  observations: OpenTask[]
  /** Evidence cites a file and a line, so the list is shown as one. */
  files: LocatedFile[]
}

/** The id of the task that made an actor is this, and then the actor's id. */
const OF_CREATION = /^f{16}(?!f{24})/

export function observeOpenTasks(rows: OpenTaskRow[], file: string, listedAt: number): ListedTasks {
  const timeOf = (row: OpenTaskRow): number => row.creation_time_ms ?? listedAt
  const inOrder = rows.toSorted((a, b) => timeOf(a) - timeOf(b))
  const running = groupBy(inOrder, ({ state, actor_id }) => (state === 'RUNNING' ? actor_id : null))
  // Of an async or threaded actor, Ray names as the parent only the actor. Its last call before is the likeliest.
  function parentOf(row: OpenTaskRow): string | null {
    const id = row.parent_task_id ?? null
    const calls = id && OF_CREATION.test(id) ? running.get(id.replace(OF_CREATION, '')) : undefined
    return calls?.findLast((call) => call !== row && timeOf(call) <= timeOf(row))?.task_id ?? id
  }
  const observations = rows.map((row, index): OpenTask => {
    const name = (row.name ?? 'task').replace(/[\s`]/g, ' ')
    const pid = row.state === 'RUNNING' ? row.worker_pid : null
    const text = `${name} ${row.state} task=${row.task_id} parent=${row.parent_task_id} actor=${row.actor_id}`
    return {
      kind: 'open-task',
      source: 'dashboard',
      file,
      position: index,
      time: null,
      process: pid ? { pid, node: null } : null,
      taskId: row.task_id,
      name,
      state: row.state === 'RUNNING' ? 'running' : 'queued',
      parentId: parentOf(row),
      actorId: row.actor_id ?? null,
      age: listedAt - timeOf(row),
      evidence: { file, line: index + 1, text },
    }
  })
  const bytes = Buffer.from(observations.map(({ evidence }) => `${evidence.text}\n`).join(''))
  const source = memorySource(new Map([[file, bytes]]))
  const listed: LocatedFile = {
    source,
    path: file,
    label: 'Tasks that have not ended',
    kind: 'event',
    size: bytes.length,
    trials: [],
    olderParts: [],
  }
  return { observations, files: rows.length > 0 ? [listed] : [] }
}
