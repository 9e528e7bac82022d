import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { LiveSweep } from './live-sweep'
import { percentile, printRow } from './measure'
import { longTasksDuring, withServedWindow, type ServedWindow } from './served-window'

const IDLE_SECONDS = 60
const FLOOD_SECONDS = 60
const GROWTH_MINUTES = 4
const LATENCY_SAMPLES = 40

/** All of a process's threads. Linux only, like the next one. */
function cpuMilliseconds(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`)
  return threads.reduce(
    (sum, thread) => sum + parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')) / 1e6,
    0,
  )
}

function residentMegabytes(pid: number): number {
  return Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1000)
}

/** Resolves with the time of the first frame that shows the text. */
function shownAt(page: Page, text: string): Promise<number> {
  return page
    .waitForFunction((wanted) => document.body.textContent.includes(wanted) && Date.now(), text)
    .then(async (time) => Number(await time.jsonValue()))
}

async function measureIdle({ page, serverPid }: ServedWindow): Promise<void> {
  await page.getByRole('tree', { name: 'Exception chain' }).waitFor()
  await sleep(10_000)
  const before = cpuMilliseconds(serverPid)
  await sleep(IDLE_SECONDS * 1000)
  const percent = (cpuMilliseconds(serverPid) - before) / (IDLE_SECONDS * 10)
  printRow({
    what: 'Idle with the large run open',
    measured: `${percent.toFixed(1)}% of a core`,
    target: '2%',
    met: percent < 2,
  })
}

async function measureLatency({ page }: ServedWindow, sweep: LiveSweep): Promise<void> {
  await page.keyboard.press('f')
  const delays: number[] = []
  for (let sample = 0; sample < LATENCY_SAMPLES; sample++) {
    const fail = sweep.startTrial()
    // Uneven, so that writes fall anywhere between two polls.
    await sleep(600 + ((sample * 37) % 100))
    const message = `bad batch ${sample}.`
    const shown = shownAt(page, message)
    const writtenAt = Date.now()
    fail(100 + sample, message)
    delays.push((await shown) - writtenAt)
  }
  const slow = percentile(delays, 0.95)
  const measured = `95% within ${slow} ms, median ${percentile(delays, 0.5)} ms`
  printRow({ what: 'From a write to its diagnosis on screen', measured, target: '100 ms', met: slow <= 100 })
}

async function measureFlood({ page, serverPid }: ServedWindow, sweep: LiveSweep): Promise<void> {
  // The first failure loads Monaco, once; that is no part of the flood.
  sweep.startTrial()(10, 'bad batch')
  await page.locator('.view-line').first().waitFor()
  const memory: number[] = []
  const tasks = await longTasksDuring(page, async () => {
    const start = performance.now()
    for (let tick = 0; tick < FLOOD_SECONDS * 10; tick++) {
      sweep.growLogs(50, 2e6)
      for (let count = 0; count < 10; count++) sweep.startTrial()(10 + (count % 3), `bad batch at step ${tick}`)
      if (tick % 10 === 0) memory.push(residentMegabytes(serverPid))
      await sleep(Math.max(0, start + (tick + 1) * 100 - performance.now()))
    }
  })
  const endedAt = Date.now()
  const lag = (await shownAt(page, `${(FLOOD_SECONDS * 100 + 1).toLocaleString('en')} failed`)) - endedAt
  const longest = Math.round(Math.max(0, ...tasks))
  printRow({
    what: '20 MB/s into 50 logs and 100 failures a second',
    measured: `${tasks.length} tasks over 50 ms${longest ? ` (longest ${longest} ms)` : ''}; last failure shown after ${lag} ms`,
    target: 'no task over 50 ms',
    met: tasks.length === 0 && lag < 2000,
  })
  const [early, late] = [Math.max(...memory.slice(0, 30)), Math.max(...memory.slice(30))]
  printRow({
    what: "The engine's peak memory in that minute",
    measured: `${late} MB in the second half`,
    peer: `${early} MB in the first`,
    target: 'flat',
    met: late <= 1.25 * early,
  })
}

async function measureGrowth({ serverPid }: ServedWindow, sweep: LiveSweep): Promise<void> {
  const seconds: number[] = []
  for (let minute = 0; minute < GROWTH_MINUTES; minute++) {
    const [before, start] = [cpuMilliseconds(serverPid), performance.now()]
    for (let tick = 0; tick < 600; tick++) {
      const fail = sweep.startTrial()
      if (tick % 3 === 0) sweep.finishTrial()
      else fail(10 + (tick % 3), `bad batch at step ${tick}`)
      await sleep(Math.max(0, start + (tick + 1) * 100 - performance.now()))
    }
    seconds.push((cpuMilliseconds(serverPid) - before) / 1000)
  }
  printRow({
    what: "The server's CPU in each minute while a run grows to 2,400 trials",
    measured: `${seconds.map((each) => each.toFixed(1)).join(', ')} s`,
    target: 'within a quarter',
    met: (seconds.at(-1) ?? NaN) <= 1.25 * (seconds[0] ?? NaN),
  })
}

async function withLiveSweep(
  folder: string,
  measure: (window: ServedWindow, sweep: LiveSweep) => Promise<void>,
): Promise<void> {
  const sweep = new LiveSweep(folder)
  sweep.startTrial()
  await withServedWindow([folder], async (window) => {
    await shownAt(window.page, '4 trials')
    await measure(window, sweep)
  }).finally(() => sweep.close())
}

export async function benchGrowth(scratch: string): Promise<void> {
  if (process.platform !== 'linux') return console.error('This benchmark reads /proc, so it needs Linux.')
  await withLiveSweep(`${scratch}/growth`, measureGrowth)
}

export async function benchLive(largeRun: string, scratch: string): Promise<void> {
  if (process.platform !== 'linux') return console.error('The live benchmarks read /proc, so they need Linux.')
  await withServedWindow([largeRun], measureIdle)
  await withLiveSweep(`${scratch}/latency`, measureLatency)
  await withLiveSweep(`${scratch}/flood`, measureFlood)
}
