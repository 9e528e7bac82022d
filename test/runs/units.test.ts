import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { diagnose } from '../diagnosis/support'
import { recording } from '../support/folders'
import { briefly, edit, onlyRun, pathsIn, program, rayFolders } from './support'

const parts = ({ units }) =>
  units.map(({ kind, name, rank, parts }) => [kind, name, rank, parts[0]?.part].join(' ').trim())
const fromFiles = (name) => onlyRun(rayFolders(program(name)))

describe('ranks', () => {
  test('one rank’s error is the one cause, and its peer’s timeout follows from it', async () => {
    const run = await onlyRun([program('verl-group')])
    expect(briefly(run)).toEqual(['RuntimeError losses.py:2 x0'])
    expect(run.causes[0].origin).toEqual([{ kind: 'rank', name: 'WorkerDict', rank: 2, pid: 22578, node: '127.0.0.1' }])
    expect(parts(run).filter((part) => part.startsWith('rank'))).toEqual([
      'rank WorkerDict 0 followed',
      'rank WorkerDict 1 followed',
      'rank WorkerDict 2 began',
    ])
    expect(run.causes[0].explanation).toContain('It began in 1 of 3 ranks.')
  })

  test('Train’s controller only reports the rank’s error', async () => {
    const { causes } = await onlyRun([recording('2.54.0-train-v2-rank')])
    expect(causes[0].origin).toMatchObject([{ kind: 'rank', rank: 1 }])
  })

  const group = (nodes, perNode, fails) =>
    Array.from({ length: nodes * perNode }, (_, rank) => {
      const prefix = `(Learner pid=${100 + rank}, ip=10.0.0.${Math.floor(rank / perNode)}) `
      const joined = `[Gloo] Rank ${rank} is connected to ${nodes * perNode - 1} peer ranks.`
      const error = ['TB:', '  File "/app/fit.py", line 9, in step', 'OSError: no such device'].map(
        (line) => `[rank${rank}]: ${line}`,
      )
      return [joined, ...(fails(rank) ? error : [])].map((line) => prefix + line).join('\n')
    }).join('\n')

  test('the number within a smaller process group is no rank', () => {
    const joined = (pid, peers) => `(Stage pid=${pid}) [Gloo] Rank 1 is connected to ${peers} peer ranks.\n`
    expect(diagnose(joined(11, 3) + joined(13, 1)).units.map(({ pid }) => pid)).toEqual([11])
  })

  test('the same error on all ranks says so', () => {
    const [cause] = diagnose(group(2, 4, () => true)).causes
    expect(cause.explanation).toContain('All 8 ranks failed this way')
    expect(cause.suspects).toEqual([])
  })

  test.each([
    ['node = 10.0.0.2', (rank) => rank >= 16 && rank < 24],
    ['local rank = 3', (rank) => rank % 8 === 3],
  ])('the suspect is %s', (suspect, fails) => {
    const [cause] = diagnose(group(4, 8, fails)).causes
    expect(cause.suspects.map(({ parameter, condition }) => `${parameter} ${condition}`)).toEqual([suspect])
    expect(cause.explanation).not.toContain('All ')
  })
})

describe('Serve', () => {
  test('failed requests are counted where they began, and the upstream deployment follows', async () => {
    const run = await fromFiles('serve-requests')
    const [cause] = run.causes
    expect(briefly(run)).toEqual(['AttributeError train.py:10 x0'])
    expect(cause.requests).toMatchObject({ deployment: 'Embedder', failed: 5, total: 20 })
    expect(cause.requests.ids[0]).toBe('357fd2d3-96a8-4e90-8eed-6a0e29afb59c')
    expect(cause.explanation).toContain('5 of 20 requests failed in `Embedder`')
    expect(cause.lastSeenAt).toBeGreaterThan(cause.firstSeenAt)
    expect(parts(run)).toEqual(['replica Embedder  began', 'replica Gateway  followed'])
  })

  test('the count is right where the logs are too long for every repeat to be read', async () => {
    const folder = program('serve-requests')
    const copies = (text) =>
      Array.from({ length: 400 }, (_, copy) => text.replace(/\b[\da-f-]{36} --/g, (id) => `${copy}${id}`))
    for (const log of pathsIn(folder, /worker-.*\.err$|replica_/)) edit(log, (text) => copies(text).join(''))
    const { causes, warnings } = await onlyRun(rayFolders(folder))
    expect(warnings.join()).toContain('only repeat earlier ones')
    expect(causes).toMatchObject([{ requests: { failed: 2000, total: 8000 } }])
  })

  test('Serve’s own logs are enough', async () => {
    const folder = program('serve-requests')
    for (const log of pathsIn(folder, /worker-.*\.err$/)) rmSync(log)
    const { causes } = await onlyRun(rayFolders(folder))
    expect(causes).toMatchObject([{ root: { type: 'AttributeError' }, requests: { failed: 5, total: 20 } }])
  })

  test('an app that outlives its driver still has its failures', async () => {
    const folder = program('serve-requests')
    for (const log of pathsIn(folder, /worker-.*\.err$/)) edit(log, (text) => text.replaceAll(' 16:52:3', ' 18:52:3'))
    expect(briefly(await onlyRun(rayFolders(folder)))).toEqual(['AttributeError train.py:10 x0'])
  })

  test('a deployment that cannot start says how often it tried', async () => {
    const { causes } = await fromFiles('serve-init')
    expect(causes[0].explanation).toContain('`Ranker` failed to start 3 times')
  })

  test.each(['ray', 'console.txt'])(
    'a failed health check is a cause once the replica is replaced, from %s',
    async (input) => {
      const run = await onlyRun([join(program('serve-health'), input)])
      expect(briefly(run)).toEqual(['ConnectionError train.py:12 x0'])
      expect(run.causes[0].root.message).toBe('feature store is unreachable')
      expect(run.causes[0].explanation).toContain('health check of the deployment `Scorer`')
      expect(run.noticed).toEqual([])
    },
  )

  test('without the workers’ logs, a replica’s death and its replacement are one cause', async () => {
    const folder = program('serve-two-bugs')
    for (const log of pathsIn(folder, /worker-.*\.(?:err|out|log)$/)) rmSync(log)
    expect(briefly(await onlyRun(rayFolders(folder)))).toEqual([expect.stringMatching(/^ZeroDivisionError/), 'lost x0'])
  })

  test.each(['ray', 'console.txt'])('two deployments with two bugs are two causes, from %s', async (input) => {
    const run = await onlyRun([join(program('serve-two-bugs'), input)])
    expect(run.causes.map(({ rule, origin }) => `${rule} ${origin[0].name}`)).toEqual([
      'division-by-zero Prices',
      'segfault Images',
    ])
  })
})

describe('Data', () => {
  test('the operator is the origin', async () => {
    const { causes } = await fromFiles('data-actorpool')
    expect(causes).toMatchObject([{ origin: [{ kind: 'operator', name: 'MapBatches(Scorer)' }] }])
  })

  const ofBlock = (decision) =>
    `2026-01-31 09:00:09,000\tERROR streaming_executor_state.py:495 -- An exception was raised from a task of operator "Map(parse)". ${decision}\nTB:\n  File "SP/ray/data/executor.py", line 5, in poll\nray.exceptions.RayTaskError(ValueError): ray::Map(parse)() (pid=7, ip=10.0.0.1)\n  File "/app/rows.py", line 4, in parse\nValueError: no label\n`

  test('a block that was skipped is noticed, until one too many fails', () => {
    const skipped = ofBlock('Ignoring this exception with remaining max_errored_blocks=0.')
    expect(diagnose(skipped)).toMatchObject({ causes: [], noticed: [{ root: { type: 'ValueError' } }] })
    expect(briefly(diagnose(skipped + ofBlock('Dataset execution will now abort.')))).toEqual([
      'ValueError rows.py:4 x0',
    ])
  })

  test('a file that cannot be read is named', async () => {
    const { causes } = await fromFiles('data-bad-file')
    expect(causes[0]).toMatchObject({ rule: 'data-file-unreadable', confidence: 'high' })
    expect(causes[0].explanation).toContain(
      'operator `ReadCSV->Map(<lambda>)->Project`, at the file `rows/part-2.csv`.',
    )
  })
})

test('workers that never register with the raylet are noticed', async () => {
  const folder = program('silent-nan')
  const [driverLog] = pathsIn(folder, /python-core-driver/)
  const line = (pid) =>
    `[${time} E 7 7] (raylet) worker_pool.cc:586: Some workers of the worker process(${pid}) have not registered within the timeout.\n`
  let time = ''
  edit(driverLog, (text) => ((time = [...text.matchAll(/^\[(\S+ \S+)/gm)].map(([, at]) => at).at(-30)), text))
  edit(pathsIn(folder, /raylet\.err$/)[0], () => line(51) + line(52))
  const { noticed, causes } = await onlyRun(rayFolders(folder))
  expect(causes).toEqual([])
  expect(noticed).toContainEqual(expect.objectContaining({ rule: 'node-start-failed', count: 2 }))
})

test('a driver’s run has the script that its traceback names, and keeps its session’s name', async () => {
  const { run } = await onlyRun([program('data-bad-file')])
  expect(run).toMatchObject({ script: 'train.py', name: run.sessions[0] })
  expect((await fromFiles('data-bad-file')).run.script).toBeUndefined()
  expect((await onlyRun([recording('2.54.0-train-v2-rank')])).run.script).toBeUndefined()
})
