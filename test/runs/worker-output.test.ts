import { join } from 'node:path'
import { expect, test } from 'vitest'
import { recording } from '../support/folders'
import { briefly, edit, onlyRun, program, rayFolders } from './support'

test.each([
  ['a task that nobody fetched', 'verl-group', ['RuntimeError losses.py:2 x0']],
  ['an error in a JSON record, before an exit', 'logged-errors', ['ZeroDivisionError train.py:21 x0']],
  ['an error that rich printed to stdout', 'rich-trial', ['ValueError train.py:14 x1']],
  ['a child’s segfault and a child’s traceback', 'dataloader-dies', ['KeyError prep.py:2 x1', 'process-crash x1']],
  ['a segfault, where Ray’s own logs are JSON', 'json-logs', ['process-crash train.py:7 x0']],
  ['a rank’s segfault', 'ranks-one-crashes', ['process-crash train.py:10 x0']],
])('%s is the cause, with or without the console', async (_, name, causes) => {
  const folder = program(name)
  const withoutLine = (lines) => lines.map((line) => line.replace(/(?<=process-crash) train\.py:\d+(?= x1)/, ''))
  expect(withoutLine(briefly(await onlyRun(rayFolders(folder))))).toEqual(causes)
  expect(withoutLine(briefly(await onlyRun([folder])))).toEqual(causes)
})

test('a background task that died is the cause of the timeout that followed', async () => {
  expect(briefly(await onlyRun([program('async-actor')]))).toEqual(['KeyError train.py:15 x0'])
})

test('an error that was caught while work went on is counted once, however many sources show it', async () => {
  const { noticed } = await onlyRun([program('logged-errors')])
  expect(noticed.map(({ summary }) => summary)).toEqual(['IndexError, caught 30 times in RewardWorker'])
})

test('trials that finished with NaN are noticed, with their parameter', async () => {
  const { run, causes, noticed } = await onlyRun(rayFolders(program('silent-nan')))
  expect([run.outcome, causes]).toEqual(['succeeded', []])
  expect(noticed).toMatchObject([{ count: 2, suspects: [{ parameter: 'lr', condition: '>= 0.5' }] }])
})

test('a driver’s error that only its console holds leaves the outcome unknown without it', async () => {
  const { run, causes } = await onlyRun([join(recording('2.54.0-core-task'), 'ray')])
  expect(causes).toEqual([])
  expect(run.outcome).toBe('unknown')
  expect(run.outcomeSteps.join()).toContain('raycause run')
})

test.each([
  ['Timed out, giving up', ['KeyError train.py:15 x0']],
  ['Done. 2 requests timed out', []],
  ['mean error 0.3', []],
])('with the session at hand, a dead task and then the driver’s "%s" has the causes %j', async (last, causes) => {
  const folder = program('async-actor')
  edit(join(folder, 'console.txt'), (text) => `${text.slice(0, text.indexOf('\nTraceback ('))}\n${last}\n`)
  expect(briefly(await onlyRun([folder]))).toEqual(causes)
})
