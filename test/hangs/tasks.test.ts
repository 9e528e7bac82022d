import { expect, test } from 'vitest'
import { correlate } from '../../src/core/correlate/correlate'
import { explainRun } from '../../src/core/explain/diagnose'
import { factsOf } from '../../src/core/model/facts'
import { observeOpenTasks } from '../../src/main/readers/stacks/open-tasks'
import { context } from '../diagnosis/support'

const ROWS = [
  { task_id: 'a', name: 'Store.refresh', state: 'RUNNING', actor_id: 'store', parent_task_id: 'driver', worker_pid: 1 },
  { task_id: 'b', name: 'Worker.compute', state: 'RUNNING', actor_id: 'worker', parent_task_id: 'a', worker_pid: 2 },
  { task_id: 'c', name: 'Store.read', state: 'SUBMITTED_TO_WORKER', actor_id: 'store', parent_task_id: 'b' },
].map((row) => ({ ...row, creation_time_ms: 0 }))

function causesAfter(seconds, rows) {
  const run = { id: 'a', name: 'a', kind: 'session', state: 'live', paths: [], sessions: [] }
  const facts = { ...factsOf(run), observations: observeOpenTasks(rows, 'tasks.txt', seconds * 1000).observations }
  return explainRun(facts, correlate(facts), context).diagnosis.causes
}

test.each([
  ['once', ROWS],
  ['by two sources', [...ROWS, ...ROWS]],
])('tasks that wait for each other are a cycle, listed %s', (_, rows) => {
  const causes = causesAfter(60, rows)
  expect(causes).toMatchObject([{ rule: 'wait-cycle', origin: [{ pid: 1 }, { pid: 2 }] }])
  expect(causes[0].explanation).toContain('`Store.read` cannot start until `Store.refresh` has returned')
})

test('a call that has only just been queued, or that waits for a busy actor, is none', () => {
  expect(causesAfter(2, ROWS)).toEqual([])
  expect(causesAfter(60, [ROWS[0], { ...ROWS[2], parent_task_id: 'driver' }])).toEqual([])
})

test('the calls of async actors, whose parent is only the actor, are followed too', () => {
  const ofActor = (id) => `${'f'.repeat(16)}${id}`
  const rows = [
    { ...ROWS[0] },
    { ...ROWS[1], parent_task_id: ofActor('store'), creation_time_ms: 10 },
    { ...ROWS[2], parent_task_id: ofActor('worker'), creation_time_ms: 20 },
  ]
  expect(causesAfter(60, rows)).toMatchObject([{ rule: 'wait-cycle', origin: [{ pid: 1 }, { pid: 2 }] }])
})
