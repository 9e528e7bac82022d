import { expect, test } from 'vitest'
import type { RunDiagnosis } from '../../src/core/protocol'
import { listRows } from '../../src/renderer/list/rows'

const trial = (id: string, batch_size: number, lr: number, more: object) => ({
  id,
  status: 'failed',
  config: { hp: { batch_size }, lr, opt: id, ...more },
  attempts: [],
})
const cause = (trials: string[], message: string, line: number) => ({
  fingerprint: message,
  trials,
  chain: [],
  root: { message, userFrame: { file: '/project/loader.py', line } },
})
const run = {
  trials: [
    trial('a', 16, 0.00123456, { wd: 0.01, note: 'big model', layers: [64, 64], tags: ['x y', null, true] }),
    trial('b', 160, 0.1, { wd: 0.01004, note: 'big', layers: [64, 640], tags: [[0.001], []] }),
    trial('c', 256, 1e-5, { wd: 100.04, note: '', layers: [64] }),
  ],
  causes: [cause(['a'], 'rank = 3 is late', 4), cause(['b', 'c'], 'try batch_size=16', 42)],
  units: [],
  recovered: [],
  noticed: [],
} as unknown as RunDiagnosis

test.each([
  ['batch_size=16', 'a'],
  ['hp.batch_size >= 160', 'bc'],
  ['batch_size>16 lr<0.01', 'c'],
  ['batch_size!=160', 'ac'],
  ['lr=0.00123456', 'a'],
  ['0.00123456', 'a'],
  ['lr=0.00123', 'a'],
  ['lr=1e-5', 'c'],
  ["opt='B'", 'b'],
  ['loader.py:4', 'a'],
  ['oader.py:4', ''],
  ['rank = 3', 'a'],
  ['wd=0.01', 'a'],
  ['wd!=0.01', 'bc'],
  ['wd=0.0100', 'ab'],
  ['wd=100', ''],
  ['note="big model" batch_size=16', 'a'],
  ["note='big'", 'b'],
  ['note=""', 'c'],
  ['"is late"', 'a'],
  ['"late is"', ''],
  ['layers=[64, 64] wd<1', 'a'],
  ['layers != [64, 64]', 'bc'],
  ['layers=(64,)', 'c'],
  ["tags=['x y', None, True]", 'a'],
  ['tags=[[1e-3], []]', 'b'],
])('the filter %s keeps the trials %s', (text, ids) => {
  const rows = listRows(run, { text, status: 'all' }, () => true)
  expect(rows.flatMap((row) => (row.kind === 'trial' ? row.trial.id : [])).join('')).toBe(ids)
})
