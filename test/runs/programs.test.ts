// Recordings of small programs on Ray's core and on Data, read with and without their consoles.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { briefly, edit, finderOf, look, onlyRun, pathsIn, program, rayFolders } from './support'

const consoleOf = (folder) => join(folder, 'console.txt')
const FORMS = [
  ['Ray’s files', rayFolders],
  ['the console', (folder) => [consoleOf(folder)]],
  ['both', (folder) => [folder]],
] as const
const noticedIn = ({ noticed }) => noticed.map(({ root }) => root.type)

describe.each(FORMS)('from %s', (_form, inputsOf) => {
  const read = (name) => onlyRun(inputsOf(program(name)))

  test('the error that a rank logged before `os._exit` is the cause', async () => {
    const run = await read('rank-logs-and-exits')
    expect(briefly(run)).toEqual(['FileNotFoundError train.py:14 x0'])
    expect(run.causes[0].origin).toMatchObject([{ pid: 19090 }])
  })

  test('a timeout follows from the unfetched error of another actor', async () => {
    expect(briefly(await read('unfetched-then-timeout'))).toEqual(['KeyError train.py:7 x0'])
  })

  test('a traceback that a Train worker logged is read, though Train prints it as tuples', async () => {
    const run = await read('train-logs-and-exits')
    expect(briefly(run)).toEqual(['AssertionError train.py:8 x0'])
    expect(run.causes[0]).toMatchObject({ root: { message: 'loss is NaN' }, origin: [{ rank: 0 }] })
  })

  test('a rank that waits for the group to form follows from the one that never joined', async () => {
    expect(briefly(await read('rank-never-joins'))).toEqual(['ModuleNotFoundError train.py:7 x0'])
  })

  test('the proxy’s error over a broken stream follows from the replica’s', async () => {
    const run = await read('serve-stream-breaks')
    expect(briefly(run)).toEqual(['IndexError train.py:8 x0'])
    expect(run.causes[0].requests).toMatchObject({ deployment: 'Tokens', failed: 2 })
  })

  test('an actor that catches errors, dies and is restarted ends nothing', async () => {
    const run = await read('retries-and-caught-errors')
    expect(run.causes).toEqual([])
    expect(noticedIn(run)).toContain('KeyError')
  })

  test('a block that Ray Data skipped is noticed once', async () => {
    const { causes, noticed } = await read('data-skipped-block')
    expect(causes).toEqual([])
    expect(noticed).toMatchObject([{ root: { type: 'ValueError' }, count: 1 }])
  })
})

test.each([
  ['worked on after it', (text) => `${text}step 4\n`],
  ['had lived through it before', (text) => text + text.slice(text.indexOf('ERROR:root'))],
  ['logged it long before', (text) => text.replace('ERROR:root:', '2026-12-29 22:44:50,000 ERROR ')],
])('a logged error does not explain the death of a worker that %s', async (_how, change) => {
  const folder = program('rank-logs-and-exits')
  edit(pathsIn(folder, /19090\.err$/)[0], change)
  expect(briefly(await onlyRun(rayFolders(folder)))).toEqual(['lost x0'])
})

test('the user’s own error over a child’s exit status follows from the child’s traceback', async () => {
  const folder = program('child-exits')
  for (const input of [folder, consoleOf(folder)])
    expect(briefly(await onlyRun([input]))).toEqual(['ZeroDivisionError train.py:3 x0'])
})

test('with no console, nothing shows whether anyone waited for a task that died, so the outcome is unknown', async () => {
  const { run, causes, noticed } = await onlyRun(rayFolders(program('async-actor')))
  expect([causes, noticed.length]).toEqual([[], 1])
  expect(run).toMatchObject({ outcome: 'unknown', outcomeReason: expect.stringContaining('of your code died') })
})

describe('submitted jobs', () => {
  const jobsIn = async (folder) =>
    Object.fromEntries((await look(finderOf(rayFolders(folder)))).runs.map((run) => [run.run.job ?? 'driver', run]))

  test('a killed driver and a failed environment are causes of their own jobs, and not of another driver', async () => {
    const { killed, driver } = await jobsIn(program('jobs-five-ends'))
    expect(killed.causes).toMatchObject([{ root: { message: 'Killed' } }])
    expect(driver?.causes ?? []).toEqual([])
  })

  test('a script that exits with 0 had caught its traceback, unless a pipe hides its status', async () => {
    const folder = program('jobs-five-ends')
    const { fine } = await jobsIn(folder)
    expect([fine.run.outcome, ...noticedIn(fine)]).toEqual(['succeeded', 'TimeoutError'])
    edit(pathsIn(folder, /job-driver-fine/)[0], (text) => text.replace('python ok.py', 'python ok.py | tee log'))
    expect(briefly((await jobsIn(folder)).fine)).toEqual(['TimeoutError ok.py:5 x0'])
  })
})

test('a replica’s dead thread is the cause of the health check that fails after it', async () => {
  const folder = program('serve-dead-thread')
  for (const paths of [[folder], rayFolders(folder)])
    expect(briefly(await onlyRun(paths))).toEqual(['ValueError speech.py:6 x0'])
})

test('it is not, if the replica served on and the check is about something else', async () => {
  const folder = program('serve-dead-thread')
  for (const path of pathsIn(folder, /\.(?:err|log)$/))
    edit(path, (text) =>
      text.replaceAll('decoder thread is not running', 'Is the database running?').replaceAll('CANCELLED', '200'),
    )
  expect(briefly(await onlyRun(rayFolders(folder)))).toEqual(['RuntimeError speech.py:24 x0'])
})

test.each(['', 'console.txt'])('a trainer that runs on Tune unasked gets no advice about Tune: %s', async (part) => {
  const { causes } = await onlyRun([join(program('trainer-rank-killed'), part)])
  expect(causes).toMatchObject([{ origin: [{ pid: 17292 }] }])
  expect(causes[0].nextSteps.join()).not.toMatch(/Tune|trials/)
})

test('a barrier in a `finally` hides no rank’s error, and the ranks that waited follow it', async () => {
  const folder = program('barrier-in-finally')
  for (const paths of [[folder], rayFolders(folder)])
    expect((await onlyRun(paths)).causes).toMatchObject([{ root: { type: 'IndexError' } }])
  const { causes } = await onlyRun([folder])
  expect(new Set(causes[0].origin.map(({ rank }) => rank))).toEqual(new Set([2]))
  expect(causes[0].explanation).toContain('Ray cut the frame of your call')
})

test.each(['.out', '.err'])('the errors of sampled programs that a worker prints to %s are no causes', async (end) => {
  const folder = program('sandboxes')
  for (const path of pathsIn(folder, /worker-.*\.out$/)) renameSync(path, path.replace(/\.out$/, end))
  const { run, causes } = await onlyRun(rayFolders(folder))
  expect([run.outcome, causes]).toEqual(['unknown', []])
})

test('two deployments’ bugs stay apart in a console from which Ray has dropped the repeated lines', async () => {
  const run = await onlyRun([join(program('serve-two-routes'), 'console.txt')])
  expect(briefly(run)).toEqual(['TypeError api.py:27 x0', 'ValueError api.py:14 x0'])
  expect(run.causes.map(({ origin }) => origin.map(({ name }) => name))).toEqual([['Scaler'], ['FraudApi']])
})

test('nor are they in the console alone', async () => {
  expect((await onlyRun([join(program('sandboxes'), 'console.txt')])).causes).toEqual([])
})

test.each(['ray', 'console.txt'])('a killed replica is one cause, apart from a failed request: %s', async (part) => {
  const { causes } = await onlyRun([join(program('serve-replica-killed'), part)])
  expect(causes.map(({ category, origin }) => [category, origin.map(({ pid }) => pid)])).toEqual([
    ['user-code', [21324]],
    ['process-crash', [21432]],
  ])
})

test('an error after which its rank went on reporting does not explain a lost peer', async () => {
  expect((await onlyRun([join(program('train-recovers'), 'console.txt')])).causes).toEqual([])
})
