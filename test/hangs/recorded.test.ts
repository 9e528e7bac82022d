import { join } from 'node:path'
import { expect, test } from 'vitest'
import { renderReport } from '../../src/core/report/render'
import { readSavedReport } from '../../src/core/report/saved-report'
import { runCli } from '../support/cli'
import { scratchFolder } from '../support/folders'
import { stuckJob, writeFiles } from './made-up'
import { recordedHang } from './recordings'
import { ranksOf, runsIn } from './support'

async function only(name, ...inputs) {
  const folder = recordedHang(name)
  const runs = await runsIn(...inputs.map((input) => join(folder, input)))
  expect(runs.map(({ causes }) => causes.length)).toEqual([1])
  return { run: runs[0], cause: runs[0].causes[0] }
}

const LOCKED = 'Ranks 0 and 2 wait in `all_reduce` at `train.py:21` for rank 1, which waits for a lock at `cache.py:9`.'

test.each([['project/stacks'], ['ray', 'ray_results', 'project/stacks', 'project/flight'], ['.']])(
  'stacks name the rank on a lock: %s',
  async (...inputs) => {
    const { cause } = await only('rank-stacks', ...inputs)
    expect(cause).toMatchObject({
      category: 'hang',
      confidence: 'high',
      explanation: LOCKED,
      origin: [{ rank: 1, pid: 28496 }],
    })
    expect(cause.root.userFrame).toMatchObject({ file: 'cache.py', line: 9 })
  },
)

test.each(['flight', 'flight_json'])('gloo’s dumps in %s name the rank that is behind', async (folder) => {
  const { cause } = await only('rank-stacks', `project/${folder}`)
  expect(ranksOf(cause)).toEqual([1])
  expect(cause.root.userFrame).toBeNull()
  expect(cause.stall.collectives).toMatchObject([
    { label: 'ranks 0 and 2', enqueued: 7, completed: 6, isBehind: false },
    { label: 'rank 1', enqueued: 6, completed: 6, isBehind: true },
  ])
})

test('the error of the teardown is a consequence', async () => {
  const { cause, run } = await only('rank-stacks', '.')
  expect(cause.chain.map(({ type, role }) => [type, role])).toContainEqual(['RuntimeError', 'consequence'])
  expect(run.noticed).toEqual([])
})

test.each([['ray', 'ray_results'], ['console.txt'], ['.']])(
  'a rank is missing from `report`: %s',
  async (...inputs) => {
    const { cause } = await only('collective', ...inputs)
    expect(cause).toMatchObject({ category: 'hang', origin: [{ rank: 0 }] })
    expect(cause.chain.find(({ message }) => message.includes('SIGTERM')).role).toBe('consequence')
  },
)

test('its abort in the teardown shows where that rank stood', async () => {
  const { cause } = await only('collective', 'ray')
  expect(cause.explanation).toContain('rank 0, which waits in `all_reduce` at `train.py:14`')
})

test('a placement group waits for what another holds', async () => {
  const { cause } = await only('pg', 'ray')
  expect(cause.explanation).toMatch(
    /`reward_pool` waits for .*GPU.*`actor_pool` holds 2 of the cluster’s 2 GPUs, with nothing running/,
  )
})

test('a trial went silent long before the run was stopped', async () => {
  const { cause, run } = await only('trial-lock', 'ray', 'ray_results')
  expect(cause).toMatchObject({ rule: 'trial-silent', trials: ['359b5_00001'] })
  expect(cause.explanation).toContain('nothing for 43 s after result 3')
  expect(run.trials.map(({ status }) => status)).toEqual(['finished', 'unfinished'])
})

test('a deadlock that left no trace is only a stop, with the advice to take stacks', async () => {
  const { cause, run } = await only('nested-get', 'ray')
  expect([cause.category, run.run.outcome]).toEqual(['interrupted', 'stopped'])
  expect(cause.nextSteps.join()).toContain('--stacks')
})

test('every report shows the waits, the stacks and the collectives, and a saved one keeps them', async () => {
  const { run, cause } = await only('rank-stacks', '.')
  const render = async (format) =>
    (await renderReport([run], { format, anonymize: false, scope: { kind: 'run' } }, { version: '1', warnings: [] }))
      .content
  for (const format of ['text', 'markdown', 'html']) {
    const report = await render(format)
    for (const part of ['Who waits for whom', 'ranks 0–2', 'rank 1  ← began here', 'cache.py:9 in evict', '6 (behind)'])
      expect(report, format).toContain(part)
  }
  expect(readSavedReport(await render('json'))[0].causes[0].stall).toEqual(cause.stall)
})

test.each(['text', 'markdown', 'brief'])('the %s report says once who waits for whom', async (format) => {
  const { stdout } = await runCli(['diagnose', '--format', format, writeFiles(scratchFolder(), stuckJob(4, [2]))])
  expect(
    stdout
      .replace(/<details>[^]*/, '')
      .replace(/[\s│]+/g, ' ')
      .split('which has not launched it'),
  ).toHaveLength(2)
})
