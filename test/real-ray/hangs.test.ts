import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { cliPath } from '../support/folders'
import { realRay, runWithRay, workspace } from './support'

const ray = realRay('RAYCAUSE_TEST_RAY_TORCH')
const PATIENCE = 900_000

describe.skipIf(ray.skipReason !== null).each([
  { mode: 'cluster', live: ['local', 'dashboard'], heading: '(idle): "MainThread"' },
  { mode: 'run', live: ['local'], heading: '(most recent call first)' },
])('live hangs: $mode', ({ mode, live, heading }) => {
  const place = workspace('hangs')
  const read = (name) => (existsSync(join(place.project, name)) ? readFileSync(join(place.project, name), 'utf8') : '')
  const linesWith = (script, mark) =>
    read(script)
      .split('\n')
      .flatMap((text, at) => (text.endsWith(mark) ? at + 1 : []))
  let stderr = ''

  /** Of the newest run, since a cluster also lists the jobs before it. */
  function reportsOf(name, ways = [...live, 'after']) {
    return ways.map((way) => {
      expect(read(`${name}-${way}.json`), stderr).toContain('"causes"')
      const { runs, causes, noticed } = JSON.parse(read(`${name}-${way}.json`))
      const own = ({ run }) => run === runs[0].id
      const told = [way, ...noticed.map(({ explanation }) => explanation)].join('\n')
      return { way, told, causes: causes.filter(own), noticed: noticed.filter(own) }
    })
  }
  const classesOf = ({ origin }) => origin.map(({ name }) => name.split('.')[0]).sort()

  beforeAll(async () => {
    const env = {
      RAYCAUSE: cliPath,
      RAY_DASHBOARD_SUBPROCESS_MODULE_WAIT_READY_TIMEOUT: '120',
      RAY_raylet_start_wait_time_s: '120',
      RAY_agent_register_timeout_ms: '120000',
    }
    stderr = (await runWithRay(ray, place, ['bash', 'look.sh', mode], { env, timeoutMs: PATIENCE })).stderr
  }, PATIENCE + 10_000)

  test('stacks come from py-spy, and under `raycause run` from the recorder', () => {
    expect(read('deadlock-local.txt')).toContain(heading)
  })

  test('two actors that wait for each other are named with their lines', () => {
    for (const { way, told, causes } of reportsOf('deadlock')) {
      expect(causes, told).toMatchObject([{ rule: 'wait-cycle', category: 'hang' }])
      expect(classesOf(causes[0]), way).toEqual(['Store', 'Worker'])
      for (const line of linesWith('deadlock.py', '# waits'))
        expect(causes[0].explanation, way).toContain(`deadlock.py:${line}`)
      if (way === 'dashboard') expect(causes[0].explanation).toContain('`Store.read` cannot start')
    }
    if (mode === 'run') expect(read('deadlock.txt')).toContain('Actors or tasks wait for each other')
  })

  test.runIf(mode === 'cluster')('the dashboard shows the cycle of an async actor that blocks its loop', () => {
    for (const { way, told, causes } of reportsOf('awaiting', ['dashboard', 'after'])) {
      expect(causes, told).toMatchObject([{ rule: 'wait-cycle', confidence: 'high' }])
      expect(classesOf(causes[0]), way).toEqual(['Engine', 'Router'])
      expect(causes[0].explanation, way).toContain(`awaiting.py:${linesWith('awaiting.py', '# blocks')[0]}`)
      expect(causes[0].explanation, way).toContain('blocks the event loop')
    }
  })

  test.runIf(mode === 'run')('the recorder shows the coroutines of async actors that wait for each other', () => {
    for (const { way, told, causes } of reportsOf('awaiting')) {
      expect(causes, told).toMatchObject([{ rule: 'wait-cycle' }])
      for (const line of [...linesWith('awaiting.py', '# waits'), ...linesWith('awaiting.py', '# stuck')])
        expect(causes[0].explanation, way).toContain(`awaiting.py:${line}`)
    }
  })

  test('a long step is no cause', () => {
    for (const { way, told, causes, noticed } of reportsOf('slow', live)) {
      expect(causes, told).toEqual([])
      expect(noticed.find(({ stall }) => stall).explanation, way).toMatch(/rank 1.*cannot tell this from a slow step/)
    }
  })

  test('gloo ranks wait for one that is stuck on a lock', () => {
    const [line] = linesWith('ranks.py', '# stuck')
    for (const { way, told, causes } of reportsOf('stuck')) {
      expect(causes, told).toMatchObject([
        { title: 'Rank 1 is stuck on a lock', origin: [{ rank: 1 }], root: { userFrame: { line } } },
      ])
      expect(causes[0].explanation, way).toContain('Ranks 0 and 2 wait in `all_reduce`')
    }
  })
})
