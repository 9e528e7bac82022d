import { readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import type { LogPlace } from '../src/core/model/logs'
import { createLogService } from '../src/main/logs/log-service'
import type { LocatedFile } from '../src/main/readers/run-reader'
import { disk } from '../src/main/sources/disk'
import { openFile, viewerOf } from '../test/window/support/large-log'
import { isInstalled, printRow, race, timeCommand } from './measure'
import { ms, timeRipgrepPass } from './peers'
import { longTasksDuring, withServedWindow } from './served-window'

const LIST_ROW = '[role=treegrid] [role=row]'
const WHEEL_TURNS = 150

export async function benchViewer(largeRun: string): Promise<void> {
  const log = readdirSync(largeRun, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.out'))
    .map((name) => join(largeRun, name))
    .map((path): LocatedFile => ({
      path,
      size: statSync(path).size,
      source: disk,
      kind: 'worker-out',
      label: '',
      trials: [],
      olderParts: [],
    }))
    .reduce((largest, file) => (file.size > largest.size ? file : largest))
  await benchPages(log)
  await benchWindow(largeRun, log)
}

/** Each place is asked of a new service, which has no index yet. */
async function benchPages(log: LocatedFile): Promise<void> {
  const opening =
    (at: LogPlace, takesUncounted = true) =>
    async (): Promise<number> => {
      const service = createLogService(async () => [log], { logsChanged() {}, searchHits() {} })
      const start = performance.now()
      const request = { at, before: 500, after: 500, level: null, readable: true, takesUncounted }
      JSON.stringify(await service.readLog({ kind: 'file', runId: 'run', path: log.path }, request))
      const time = performance.now() - start
      service.close()
      return time
    }
  const ours = await race({
    'first screen': opening('start'),
    end: opening('end'),
    'end, with its line numbers': opening('end', false),
    'line 3,000,000': opening({ row: 3e6 }),
  })
  const lnav = isInstalled('lnav')
    ? (await race({ load: () => timeCommand('lnav', ['-n', '-q', log.path]) }, 1)).load
    : NaN
  for (const [place, time] of Object.entries(ours)) {
    const peer = Number.isNaN(lnav) ? 'lnav is not installed' : `lnav ${ms(lnav)}`
    const target = { 'first screen': 0.03, end: 0.03, 'line 3,000,000': 0.1 }[place]
    const measured = Number.isNaN(lnav) ? ms(time) : `${ms(time)}, ${(time / lnav).toFixed(3)}x`
    printRow({
      what: `The 400 MB log: ${place}`,
      measured,
      peer,
      ...(target && { target: `${target}x`, met: time <= lnav * target }),
    })
  }
}

async function benchWindow(largeRun: string, log: LocatedFile): Promise<void> {
  const trialsOf = (page: Page): Locator => page.getByRole('treegrid', { name: 'Causes and trials' })
  const shown = (page: Page, selector: string): Promise<unknown> =>
    page.waitForFunction((wanted) => document.querySelector(wanted), selector)
  const launchUntil = (selector: string) => (): Promise<number> =>
    withServedWindow([largeRun], ({ page, startedAt }) =>
      shown(page, selector).then(() => performance.now() - startedAt),
    )
  const time = await race(
    {
      ripgrep: () => timeRipgrepPass(largeRun),
      first: launchUntil(`[aria-label="First cause"], ${LIST_ROW}`),
      whole: launchUntil(LIST_ROW),
    },
    3,
  )
  const beside = (ours: number): { measured: string; peer: string } => ({
    measured: `${ms(ours)}, ${(ours / time.ripgrep).toFixed(2)}x`,
    peer: `ripgrep ${ms(time.ripgrep)}`,
  })
  const what = 'From the launch of `serve` to the first cause on screen, beside the progress bar'
  printRow({ what, ...beside(time.first), target: '2x', met: time.first <= 2 * time.ripgrep })
  const met = time.whole <= 2 * time.ripgrep
  printRow({ what: 'The same, to the whole run on screen', ...beside(time.whole), target: '2x', met })

  await withServedWindow([largeRun], async ({ page }) => {
    await shown(page, LIST_ROW)
    await trialsOf(page).focus()
    for (const key of ['End', 'ArrowRight', 'Home', 'ArrowRight']) await page.keyboard.press(key)
    await reportScrolling('the trials', page, trialsOf(page))
    await openFile(page, basename(log.path), 60_000)
    await viewerOf(page)
      .viewer.getByText(/\d errors?$/)
      .waitFor()
    await reportScrolling('the 400 MB log', page, viewerOf(page).viewer)
  })
}

async function reportScrolling(what: string, page: Page, area: Locator): Promise<void> {
  await area.hover()
  // What opening the view has set off is not scrolling.
  await page.waitForTimeout(2000)
  const before = await area.textContent()
  const tasks = await longTasksDuring(page, async () => {
    for (let turn = 0; turn < WHEEL_TURNS; turn++) await page.mouse.wheel(0, 600)
  })
  if ((await area.textContent()) === before) throw new Error(`The wheel did not move ${what}.`)
  const measured = tasks.length === 0 ? 'none' : `${tasks.length}, the longest ${ms(Math.max(...tasks))}`
  printRow({ what: `Tasks over 50 ms while scrolling ${what}`, measured, target: 'none', met: tasks.length === 0 })
}
