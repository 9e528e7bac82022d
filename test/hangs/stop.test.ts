import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { sampleAtStop } from '../../src/main/stacks/stacks-at-stop'
import { scratchFolder } from '../support/folders'

const SILENT = 2

vi.mock('../../src/main/stacks/local-sampler', () => ({
  localTarget: async (pid) => ({
    pid,
    dump: () => (pid === SILENT ? new Promise(() => {}) : Promise.resolve('stack')),
  }),
}))

test('a process that never answers does not hold the stop up, and the others’ stacks are kept', async () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'stacks'))
  for (const pid of [1, SILENT]) writeFileSync(join(folder, 'stacks', `${pid}.txt`), '')
  const { dumps } = await sampleAtStop({ folder, events: [] })
  expect([...dumps.keys()]).toMatchObject([{ pid: 1 }])
})
