import { expect, test } from 'vitest'
import { PendingWork } from '../../src/main/engine/pending-work'

test('of all progress, only the coming of the first cause is urgent', async () => {
  const firstCause = { title: 'A missing key', root: { type: 'KeyError', message: "'lr'", userFrame: null } }
  const urgent: unknown[] = []
  const pending: PendingWork = new PendingWork((isUrgent) => isUrgent && urgent.push(pending.progress?.done))
  await pending.run('Opening', async ({ onProgress }) => {
    onProgress?.({ label: 'Reading trials', done: 1, total: 9 })
    for (const done of [2, 3]) onProgress?.({ label: 'Reading trials', done, total: 9, firstCause })
  })
  expect(urgent).toEqual([2])
})
