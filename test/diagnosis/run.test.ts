import { expect, test } from 'vitest'
import { updateBetween } from '../../src/main/engine/run-update'
import { diagnosed, facts, failure, trial } from './made-up-facts'

const briefly = (causes) => causes.map(({ root, trials }) => [root.message, trials])

test('causes are what stopped a trial, largest first; a retried failure is listed apart', () => {
  const { causes, recovered, trials } = diagnosed(
    facts([
      trial('a', 'failed', [failure('small')]),
      trial('b', 'failed', [failure('flaky'), failure('large')]),
      trial('c', 'failed', [failure('large')]),
      trial('d', 'finished', [failure('large')]),
    ]),
  )
  expect(briefly(causes)).toEqual([
    ['large', ['b', 'c']],
    ['small', ['a']],
  ])
  expect(briefly(recovered)).toEqual([['flaky', ['b']]])
  expect(trials[1].attempts.map(({ failure }) => failure?.fingerprint)).toEqual(
    [recovered[0], causes[0]].map(({ fingerprint }) => fingerprint),
  )
})

test('a failure that the driver prints again is one cause', () => {
  const printed = { ...failure('bug'), source: 'console' as const, file: 'console.txt', isDriver: true }
  const { causes } = diagnosed(facts([trial('a', 'failed', [failure('bug')])], { observations: [printed] }))
  expect(briefly(causes)).toEqual([['bug', ['a']]])
})

test('of two bugs that share a fingerprint, the first keeps it', () => {
  const [first, second] = [9, 3].map((line, time) => failure('bug', { line, time }))
  const [{ fingerprint }] = diagnosed(facts([trial('b', 'failed', [first])])).causes
  const { causes } = diagnosed(facts([trial('a', 'failed', [second]), trial('b', 'failed', [first])]))
  expect(causes.map((cause) => [cause.fingerprint, cause.trials])).toEqual([
    [fingerprint, ['b']],
    [`${fingerprint}-2`, ['a']],
  ])
})

test('an update holds only the trials and causes that changed', () => {
  const failed = trial('a', 'failed', [failure('old')])
  const before = diagnosed(facts([failed, trial('b', 'running'), trial('gone', 'pending')]))
  const now = diagnosed(facts([failed, trial('b', 'failed', [failure('new')])]), before)
  expect(now.trials[0]).toBe(before.trials[0])
  expect(updateBetween(before, now)).toMatchObject({
    trials: [{ id: 'b' }],
    removedTrials: ['gone'],
    causes: [{ cause: { root: { message: 'new' } } }],
    causeOrder: now.causes.map(({ fingerprint }) => fingerprint),
  })
})
