import { expect, test } from 'vitest'
import { unitCounts } from '../../src/renderer/units/parts'
import { onlyRun, program } from '../runs/support'

test('a group that was started again counts each rank once', async () => {
  const { units } = await onlyRun([program('barrier-in-finally')])
  expect(units.length).toBeGreaterThan(3)
  expect(unitCounts(units)).toEqual({ total: '3 ranks', failed: '1 failed first' })
})
