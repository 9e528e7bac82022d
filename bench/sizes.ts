// Inputs that are large in other ways than the large run: many ranks, many runs, and ten times the trials.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { makeLargeRun } from './large-run'
import { makeManyRuns } from './many-runs'
import { CLI, peakMegabytesOf, printRow, race, timeCommand } from './measure'
import { ms, timeRipgrepPass } from './peers'
import { makeRankConsole } from './rank-console'
import { withServedWindow } from './served-window'

const wordsFor = (path: string): string[] => [CLI, 'diagnose', '--format', 'json', path]

function printPeak(what: string, path: string, target: number): void {
  const start = performance.now()
  const peak = peakMegabytesOf(wordsFor(path))
  const measured = `${peak} MB, in ${ms(performance.now() - start)}`
  printRow({ what, measured, target: `${target} MB`, met: peak <= target })
}

async function benchRanks(file: string): Promise<void> {
  makeRankConsole(file, 200)
  const { own, ripgrep } = await race({
    own: () => timeCommand(process.execPath, wordsFor(file)),
    ripgrep: () => timeRipgrepPass(file),
  })
  printRow({
    what: 'A 200 MB console of 512 ranks that repeat a traceback',
    measured: `${ms(own)} (${(own / ripgrep).toFixed(1)}x)`,
    peer: `ripgrep ${ms(ripgrep)}`,
    target: '30x',
    met: own <= 30 * ripgrep,
  })
  printPeak('Its peak memory', file, 200)
}

async function benchManyRuns(folder: string): Promise<void> {
  const results = makeManyRuns(folder, 2000)
  printPeak('`diagnose` on 2,000 runs', results, 300)
  const time = await withServedWindow([results], async ({ page, startedAt }) => {
    // Checked at every frame: a locator would wait up to half a second between its looks.
    await page.waitForFunction(() => document.body?.textContent.includes('train_model_'))
    return performance.now() - startedAt
  })
  printRow({
    what: 'From starting `serve` to the newest of them',
    measured: ms(time),
    target: '1 s',
    met: time <= 1000,
  })
}

function benchManyTrials(folder: string): void {
  makeLargeRun(folder, { copies: 4000, logMegabytes: 0 })
  printPeak('`diagnose` on 48,000 trials', folder, 300)
}

export async function benchSizes(scratch: string): Promise<void> {
  const path = join(scratch, 'sizes')
  const benches: ((path: string) => void | Promise<void>)[] = [benchRanks, benchManyRuns, benchManyTrials]
  for (const bench of benches) {
    await bench(path)
    rmSync(path, { recursive: true })
  }
}
