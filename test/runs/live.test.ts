import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { RUN_LIMITS } from '../../src/core/limits'
import { disk } from '../../src/main/sources/disk'
import { recording, scratchFolder } from '../support/folders'
import {
  briefly,
  copiedLogs,
  edit,
  fileName,
  finderOf,
  lineOf,
  look,
  onlyRun,
  pathsIn,
  rayFolders,
  runOf,
  statuses,
} from './support'

/** The last moment in the logs of 2.54.0-driver-sigkill, when two of its trials were running. */
const KILLED_AT = Date.UTC(2026, 11, 25, 11, 30, 30)
const CRASH =
  'Fatal Python error: Segmentation fault\n\nStack (most recent call first):\n  File "/home/user/project/native.py", line 9 in run\n'

const died = (pid) =>
  `Failure # 1 (occurred at 2026-12-25_11-30-31)\nThe actor died unexpectedly before finishing this task.\n\tclass_name: ImplicitFunc\n\tpid: ${pid}\n\tip: 127.0.0.1\n` +
  'The actor is dead because its worker process has died. Worker exit type: SYSTEM_ERROR Worker exit detail: Worker unexpectedly exits with a connection error code 2.\n'

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'], now: KILLED_AT }))
afterEach(() => vi.useRealTimers())

async function watch(paths, options = {}) {
  const finder = finderOf(paths, options)
  const after = async (wait) => {
    vi.setSystemTime(Date.now() + wait)
    return look(finder)
  }
  const { runs, readers } = await after(0)
  return {
    first: runs[0],
    reader: readers[0] && runOf(readers[0]),
    all: after,
    after: async (wait) => (await after(wait)).runs[0],
  }
}

async function runningSweep(options = {}) {
  const folder = recording('2.54.0-driver-sigkill')
  const watched = await watch(rayFolders(folder), options)
  const { pid } = watched.first.trials[0].attempts[0]
  const errorFile = join(pathsIn(folder, /driver_artifacts\/[^/]*_00000_[^/]*$/)[0], 'error.txt')
  return { ...watched, folder, pid, errorFile, workerLog: pathsIn(folder, new RegExp(`-${pid}\\.err$`))[0] }
}

test('a run is live while its logs are fresh, and dead once they have stopped', async () => {
  const { first, after } = await runningSweep()
  expect([first.run.state, first.causes, statuses(first)]).toEqual(['live', [], ['running', 'running', 'pending']])
  const later = await after(60_000)
  expect([later.run.state, briefly(later), statuses(later)]).toEqual([
    'dead',
    ['interrupted x0'],
    Array(3).fill('unfinished'),
  ])
})

test('a failure shows on the next refresh, and is revised when its stack arrives', async () => {
  const { after, errorFile, workerLog, pid } = await runningSweep()
  writeFileSync(errorFile, died(pid))
  expect(briefly(await after(100))).toEqual(['lost x1'])
  appendFileSync(workerLog, CRASH)
  const run = await after(100)
  expect([briefly(run), statuses(run)]).toEqual([['process-crash native.py:9 x1'], ['failed', 'running', 'pending']])
})

test('a sweep that grows too large to search keeps what was noticed, and reads only the logs that failures point at', async () => {
  const caught = (type) =>
    `Traceback (most recent call last):\n  File "/home/user/project/train.py", line 5, in ${type}_step\n    step()\n${type}: caught\n`
  const { after, errorFile, workerLog, pid } = await runningSweep()
  const noticedIn = (run) => run.noticed.map(({ root }) => root.type)
  appendFileSync(workerLog, caught('KeyError'))
  expect(noticedIn(await after(3000))).toEqual(['KeyError'])

  const trial = dirname(errorFile)
  for (let index = 100; index < 100 + RUN_LIMITS.searchedTrials; index++)
    mkdirSync(trial.replace('_00000_', `_00${index}_`))
  appendFileSync(workerLog, caught('IndexError'))
  expect(noticedIn(await after(3000))).toEqual(['KeyError'])

  appendFileSync(workerLog, CRASH)
  writeFileSync(errorFile, died(pid))
  expect(briefly(await after(3000))).toEqual(['process-crash native.py:9 x1'])
})

test('what has not changed stays the same object, and is not read again', async () => {
  const read = vi.fn((path, start, end) => disk.read(path, start, end))
  const { reader, all, errorFile, pid } = await runningSweep({ source: { ...disk, read } })
  const before = await reader.refresh()
  read.mockClear()
  await all(1500)
  expect(await reader.refresh()).toBe(before)
  expect(read.mock.calls.map(([path]) => path)).toEqual([])
  writeFileSync(errorFile, died(pid))
  const { trials } = await reader.refresh()
  expect(trials.map((trial, index) => trial === before.trials[index])).toEqual([false, true, true])
})

test('a state file that is rewritten in place loses nothing', async () => {
  const { first, after, folder } = await runningSweep()
  for (const file of pathsIn(folder, /experiment_state/)) truncateSync(file, 100)
  const run = await after(100)
  expect([run.trials, run.warnings]).toEqual([first.trials, []])
})

test.each([
  ['moved to old/', (log) => renameSync(log, join(dirname(log), 'old', fileName(log)))],
  ['rotated', (log) => (renameSync(log, `${log}.1`), writeFileSync(log, ''))],
])("a worker's log that is %s is followed", async (_fate, move) => {
  const { after, errorFile, workerLog, pid } = await runningSweep()
  mkdirSync(join(dirname(workerLog), 'old'), { recursive: true })
  appendFileSync(workerLog, CRASH)
  writeFileSync(errorFile, died(pid))
  await after(100)
  move(workerLog)
  const run = await after(2000)
  expect(briefly(run)).toEqual(['process-crash native.py:9 x1'])
  expect(lineOf(run.causes[0].evidence[0])).toContain('Segmentation fault')
})

test("rotation and truncation of Ray's own logs lose nothing and repeat nothing", async () => {
  const folder = copiedLogs('2.54.0-process-deaths')
  const [log] = pathsIn(folder, /gcs_server\.out$/)
  const whole = readFileSync(log, 'utf8')
  const middle = whole.lastIndexOf('\n', whole.lastIndexOf('Reporting worker exit')) + 1
  writeFileSync(log, whole.slice(0, 2000))
  const { after } = await watch([dirname(log)])
  appendFileSync(log, whole.slice(2000, middle))
  renameSync(log, `${log}.1`)
  writeFileSync(log, whole.slice(middle))
  const rotated = await after(100)
  expect(briefly(rotated)).toEqual(briefly(await onlyRun([copiedLogs('2.54.0-process-deaths')])))
  truncateSync(log, 0)
  expect(briefly(await after(100))).toEqual(briefly(rotated))
})

test('what was diagnosed stays when the folders are deleted, marked as gone', async () => {
  const folder = recording('2.54.0-process-deaths')
  const { first, after } = await watch(rayFolders(folder))
  rmSync(join(folder, 'ray'), { recursive: true })
  const cleaned = await after(600_000)
  expect([briefly(cleaned), cleaned.run.gone]).toEqual([briefly(first), [first.run.paths[1]]])
  rmSync(folder, { recursive: true })
  const run = await after(600_000)
  expect([briefly(run), run.trials.length, run.run.gone.toSorted(), run.warnings]).toEqual([
    briefly(first),
    6,
    first.run.paths.toSorted(),
    [],
  ])
})

test('a folder that does not exist yet gives a session, then its experiment under one reader', async () => {
  const recorded = recording('2.54.0-retries')
  const root = join(scratchFolder(), 'later')
  const { first, all } = await watch([root])
  expect(first).toBeUndefined()
  cpSync(join(recorded, 'ray'), join(root, 'ray'), { recursive: true, filter: (path) => !path.includes('artifacts') })
  expect((await all(1000)).runs).toMatchObject([{ run: { kind: 'session' } }])
  cpSync(join(recorded, 'ray'), join(root, 'ray'), { recursive: true })
  const { readers, runs } = await all(70_000)
  expect(runs).toMatchObject([{ run: { kind: 'tune' } }])
  cpSync(join(recorded, 'ray_results'), join(root, 'ray_results'), { recursive: true })
  expect((await all(70_000)).readers.map((reader) => reader === readers[0])).toEqual([true])
})

test('a refresh reports progress, and goes on from where it was cancelled', async () => {
  const folder = recording('2.54.0-process-deaths')
  const whole = (await watch(rayFolders(folder))).first
  let clock = 0
  vi.spyOn(performance, 'now').mockImplementation(() => (clock += 100))
  const [reader] = (await finderOf(rayFolders(folder)).scan()).runs.map(runOf)
  const controller = new AbortController()
  await expect(reader.refresh({ signal: controller.signal, onProgress: () => controller.abort() })).rejects.toThrow(
    'aborted',
  )
  vi.restoreAllMocks()
  expect((await reader.refresh()).trials.map(({ status }) => status)).toEqual(statuses(whole))
})

test('progress names a first cause before the run is read whole, but never a bare death', async () => {
  async function firstCausesOf(name: string) {
    const [reader] = (await finderOf(rayFolders(recording(name))).scan()).runs
    let clock = 0
    vi.spyOn(performance, 'now').mockImplementation(() => (clock += 100))
    const shown = new Set<string | null | undefined>()
    await reader.refresh({ onProgress: ({ firstCause }) => firstCause && shown.add(firstCause.root.type) })
    vi.restoreAllMocks()
    return [...shown]
  }
  expect(await firstCausesOf('2.54.0-attribute-typo')).toEqual(['AttributeError'])
  expect(await firstCausesOf('2.54.0-process-deaths')).toEqual([])
})

test('a growing console is read again', async () => {
  const file = join(recording('2.54.0-core-task'), 'console.txt')
  const whole = readFileSync(file, 'utf8')
  edit(file, (text) => text.slice(0, text.indexOf('Traceback')))
  const { first, after } = await watch([file])
  writeFileSync(file, whole)
  const run = await after(10_000)
  expect([first.causes, run.run.state, briefly(run)]).toEqual([[], 'live', ['ValueError train.py:8 x0']])
})
