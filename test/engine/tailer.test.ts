import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import type { TrialUnit } from '../../src/core/model/unit'
import { textFromString } from '../../src/core/text/read-text'
import type { DiagnosedRun } from '../../src/main/engine/diagnosed-run'
import { ReadRun } from '../../src/main/engine/read-run'
import { Tailer } from '../../src/main/engine/tailer'
import { facts, failure, trial } from '../diagnosis/made-up-facts'
import { context, failureIn } from '../diagnosis/support'
import { scratchFolder } from '../support/folders'

const readsTake = (active) =>
  vi.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ active, idle: 0, utilization: 1 })

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] })
  readsTake(0)
})
afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

function madeUpRun(id: string) {
  const run = { ...facts([]).run, id }
  let current = facts([], { run })
  const diagnosed = new ReadRun(
    {
      id,
      startedAt: null,
      refresh: async () => current,
      files: async () => [],
      metrics: async () => ({ series: [], lastCheckpoint: null }),
      logFolders: () => [],
      activeFolders: () => [],
    },
    [],
    context,
  )
  return Object.assign(diagnosed, { write: (...trials: TrialUnit[]) => (current = facts(trials, { run })) })
}

async function follow(runs: DiagnosedRun[], most = Infinity) {
  const news: string[] = []
  const tailer = new Tailer({ changed() {}, causeFound: ({ root }) => news.push(root.message) })
  onTestFinished(() => tailer.stop())
  await tailer.follow('key', { scan: async () => ({ runs: [...runs], warnings: [] }) }, { most, background: false })
  return { tailer, news }
}

test('a live run that keeps changing at great cost is read every second, and a quiet one at once', async () => {
  const run = madeUpRun('run')
  const read = await run.refresh()
  const live = { ...read, run: { ...read.run, state: 'live' } }
  const refresh = vi.spyOn(run, 'refresh').mockResolvedValue(live)
  await follow([run])
  readsTake(100)
  const readsIn10Seconds = async (answer) => {
    refresh.mockImplementation(async () => answer())
    await vi.advanceTimersByTimeAsync(20_000)
    refresh.mockClear()
    await vi.advanceTimersByTimeAsync(10_000)
    return refresh.mock.calls.length
  }
  expect(await readsIn10Seconds(() => ({ ...live }))).toBe(10)
  expect(await readsIn10Seconds(() => live)).toBe(200)
})

test('a run in which many trials change is read more often than one as costly in which few do', async () => {
  const readsIn10Seconds = async (trialsPerSecond) => {
    const run = madeUpRun('run')
    const read = await run.refresh()
    let readAt = Date.now()
    const refresh = vi.spyOn(run, 'refresh').mockImplementation(async () => {
      const trials = Array.from({ length: ((Date.now() - readAt) * trialsPerSecond) / 1000 }, () => ({}))
      readAt = Date.now()
      return { ...read, trials, run: { ...read.run, state: 'live' } }
    })
    readsTake(50)
    const { tailer } = await follow([run])
    await vi.advanceTimersByTimeAsync(20_000)
    refresh.mockClear()
    await vi.advanceTimersByTimeAsync(10_000)
    tailer.stop()
    return refresh.mock.calls.length
  }
  expect(await readsIn10Seconds(1)).toBeLessThan(12)
  expect(await readsIn10Seconds(100)).toBeGreaterThan(40)
})

test('a read that finds no changed trial does not hold back a run in which many change', async () => {
  const run = madeUpRun('run')
  const read = await run.refresh()
  const times: number[] = []
  let foundAt = Date.now()
  vi.spyOn(run, 'refresh').mockImplementation(async () => {
    // A hundred trials change each second, but every fifth read misses them.
    const count = times.push(Date.now()) % 5 === 0 ? 0 : (Date.now() - foundAt) / 10
    if (count > 0) foundAt = Date.now()
    return { ...read, trials: Array.from({ length: count }, () => ({})), run: { ...read.run, state: 'live' } }
  })
  readsTake(80)
  await follow([run])
  await vi.advanceTimersByTimeAsync(30_000)
  const gaps = times.slice(1).map((time, index) => time - times[index])
  expect(Math.max(...gaps.slice(-50))).toBeLessThanOrEqual(200)
})

test('a new file in a watched folder is read without waiting for the next poll', async () => {
  const [run, folder] = [madeUpRun('run'), scratchFolder()]
  const read = await run.refresh()
  vi.spyOn(run, 'activeFolders').mockReturnValue([folder])
  const refresh = vi.spyOn(run, 'refresh').mockResolvedValue({ ...read, run: { ...read.run, state: 'live' } })
  await follow([run])
  // The clock stands still, so no poll comes.
  const hints = new Promise((resolve) => refresh.mockImplementation(async (options) => (resolve(options.hints), read)))
  writeFileSync(join(folder, 'error.txt'), 'KeyError')
  expect(await hints).toEqual([join(folder, 'error.txt')])
})

test('a cause that is revised at once is news only in its last form', async () => {
  const run = madeUpRun('run')
  const { news } = await follow([run])
  run.write(
    trial('a', 'failed', [
      failureIn(textFromString('The actor died unexpectedly before finishing this task.', 'error.txt')),
    ]),
  )
  await vi.advanceTimersByTimeAsync(300)
  run.write(trial('a', 'failed', [failure('the whole')]))
  await vi.advanceTimersByTimeAsync(3000)
  expect(news).toEqual(['the whole'])
})

test('a cause that was found just before the end is not lost', async () => {
  const run = madeUpRun('run')
  const { tailer, news } = await follow([run])
  run.write(trial('a', 'failed', [failure('late')]))
  await vi.advanceTimersByTimeAsync(200)
  tailer.stop()
  expect(news).toEqual(['late'])
})

test('a second bug with the fingerprint of the first is news, and the first is not repeated', async () => {
  const run = madeUpRun('run')
  const { news } = await follow([run])
  const [first, second] = [9, 3].map((line, time) =>
    trial(`${line}`, 'failed', [failure(`line ${line}`, { line, time })]),
  )
  for (const trials of [[first], [first, second]]) {
    run.write(...trials)
    await vi.advanceTimersByTimeAsync(3000)
  }
  expect(news).toEqual(['line 9', 'line 3'])
})

test('all runs that start later are followed, however few of the old ones are', async () => {
  const runs = ['old', 'older'].map(madeUpRun)
  const { tailer } = await follow(runs, 1)
  runs.unshift(...['newest', 'new'].map(madeUpRun))
  await vi.advanceTimersByTimeAsync(2000)
  expect(tailer.runIdsOf('key')).toEqual(['newest', 'new', 'old'])
})
