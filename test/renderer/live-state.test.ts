import { expect, test } from 'vitest'
import type { Cause, Noticed, RunDiagnosis, RunUpdate, Trial } from '../../src/core/protocol'
import { updateBetween } from '../../src/main/engine/run-update'
import { newFailures } from '../../src/renderer/live/new-failures'
import { applyUpdate, carriedPlace, extendedColourOrder } from '../../src/renderer/state/apply-update'
import { START_PAGE } from '../../src/renderer/state/place'

const trial = (id: string, fingerprint?: string) =>
  ({ id, attempts: [{ number: 1, endedAt: null, failure: fingerprint ? { fingerprint } : null }] }) as Trial
const cause = (fingerprint: string, ...trials: string[]) =>
  ({ fingerprint, trials, origin: trials.map((name) => ({ name })), evidence: [] }) as unknown as Cause

const before = {
  trials: [trial('a', 'big'), trial('c', 'died'), trial('d')],
  causes: [cause('big', 'a'), cause('died', 'c')],
  units: [],
  recovered: [],
  noticed: [],
} as unknown as RunDiagnosis

function after(change: Partial<RunUpdate>) {
  const nothing = {
    runId: '',
    trials: [],
    removedTrials: [],
    causes: [],
    causeOrder: ['big', 'died'],
    recoveredOrder: [],
  }
  return applyUpdate(before, { ...nothing, ...change })
}

const revised = after({
  trials: [trial('c', 'segfault')],
  causes: [{ cause: cause('segfault', 'c'), kept: { trials: 0, origin: 0 } }],
  causeOrder: ['big', 'segfault'],
})

test('an update puts trials in order and leaves the rest as it was', () => {
  const now = after({ trials: [trial('b')], removedTrials: ['d'] })
  expect(now.trials.map(({ id }) => id)).toEqual(['a', 'b', 'c'])
  expect(now.trials[0]).toBe(before.trials[0])
  expect(now.causes).toBe(before.causes)
})

test.each([
  { ...START_PAGE, fingerprint: 'died', unitId: null, attempt: null },
  { ...START_PAGE, fingerprint: 'died', unitId: 'c', attempt: 1 },
])('the selection follows a revised diagnosis (unit $unitId)', (selection) => {
  expect(carriedPlace(selection, before, revised)).toEqual({ ...selection, fingerprint: 'segfault' })
})

test('a revised diagnosis is no new failure, and moves no other colour', () => {
  expect(newFailures(before, revised)).toEqual([])
  expect(newFailures(before, after({ trials: [trial('d', 'big')] }))).toMatchObject([{ trialId: 'd', attempt: 1 }])
  expect(extendedColourOrder(['died', 'big'], revised)).toEqual(['died', 'big', 'segfault'])
})

test('what was noticed is no new failure, is never selected unasked, and stays selected', () => {
  const caught = (count: number) => ({ ...cause('caught', 'd'), summary: 'IndexError', count }) as Noticed
  const first = after({ noticed: [caught(1)] })
  expect(newFailures(before, first)).toEqual([])
  const nothing = START_PAGE
  expect(carriedPlace(nothing, null, { ...first, causes: [] })).toEqual(nothing)
  const selection = { ...nothing, fingerprint: 'caught' }
  expect(carriedPlace(selection, first, after({ noticed: [caught(2)] }))).toBe(selection)
})

test.each([
  ['abc', 'abcd', ['d']],
  ['abc', 'axc', ['x', 'c']],
  ['abc', 'ab', []],
  ['abc', 'abc', undefined],
])('a cause of the trials %s that now has %s is sent from its first change, and put together', (old, now, sent) => {
  const run = (ids: string) =>
    ({ ...before, run: { id: 'run' }, causes: [cause('big', ...ids.split(''))] }) as RunDiagnosis
  const update = updateBetween(run(old), run(now))
  expect(update.causes[0]?.cause.trials).toEqual(sent)
  expect(update.causes[0]?.cause.origin.length).toBe(sent?.length)
  expect(applyUpdate(run(old), update).causes).toEqual(run(now).causes)
})
