import { spawnSync } from 'node:child_process'
import { appendFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { cliPath, isolatedEnvironment, recording, scratchFolder } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { goToLine, LARGE_LINES, openFile, runWithLog, viewerOf } from './support/large-log'

test("a trial's logs open merged, at its failure", async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-process-deaths')])
  await page.getByRole('tab', { name: 'Logs' }).click()
  const { lines, numbers } = viewerOf(page)
  await expect(lines).toContainText('The actor died unexpectedly')
  await expect(numbers).toContainText('error.txt:1')
  await expectAccessible(page)
  await page
    .getByRole('combobox', { name: 'Log of this trial' })
    .selectOption({ label: 'raylet.out · about this trial' })
  await expect(numbers).toContainText('raylet:')
  await expect(numbers).not.toContainText('error.txt')
})

test("a masked failure opens at its root, in the worker's own output", async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-masked-typo')])
  await page.getByRole('tab', { name: 'Logs' }).click()
  const { viewer, lines } = viewerOf(page)
  await expect(lines).toContainText("no attribute 'learning_rte'")
  await viewer.getByTitle(/^Show in .*\.err$/).click()
  await expect(page.getByRole('tree', { name: 'Files' }).getByRole('treeitem', { selected: true })).toContainText(
    'stderr',
  )
  await expect(lines).toContainText("no attribute 'learning_rte'")
})

test('a saved report says that it holds no logs', async ({ openWindow }) => {
  const report = join(scratchFolder(), 'report.json')
  spawnSync(
    process.execPath,
    [cliPath, 'diagnose', recording('2.54.0-masked-typo'), '--format', 'json', '--output', report],
    {
      env: { ...process.env, ...isolatedEnvironment() },
    },
  )
  const page = await openWindow([report])
  await page.getByRole('tab', { name: 'Logs' }).click()
  await expect(page.getByText('A saved report holds no logs')).toBeVisible()
})

test("a log past Monaco's limits has true line numbers, error stops, folds and filters", async ({ openWindow }) => {
  const page = await openWindow([runWithLog().folder])
  await openFile(page, 'large.log')
  const { viewer, lines, numbers } = viewerOf(page)
  await expect(viewer).toContainText(/600,000 lines · \d+ MB · 2 errors/)
  await expect(lines.locator('.log-green')).toHaveText('ready')
  await expect(lines).toContainText('[line of 3.0 MB, shortened]')

  await goToLine(page, 345_678)
  await expect(lines).toContainText('step 345678 ')
  await expect(numbers).toContainText('345678')
  await page.keyboard.press('F8')
  await expect(lines).toContainText("KeyError: 'needle'")
  await expect(lines).not.toContainText('outer.py')
  await lines.getByText(/3.more.frames/).click()
  await expect(lines).toContainText('outer.py')
  await page.keyboard.press('Shift+F8')
  await expect(viewer).toContainText('large.log:200000')
  await expectAccessible(page)

  await page.keyboard.press('Control+End')
  await expect(numbers).toContainText(String(LARGE_LINES))
  await viewer.getByRole('combobox', { name: 'Level' }).selectOption('error')
  await expect(lines).toContainText('disk is slow')
  await expect(lines).not.toContainText('INFO')
})

test('the end of a large log is asked for before its lines are counted, and gets their numbers', async ({
  openWindow,
  host,
}) => {
  test.skip(host !== 'served', 'It listens on the socket.')
  const { folder, path } = runWithLog(10)
  const prepare = (page: Page) =>
    page.routeWebSocket(/socket/, (socket) => {
      const server = socket.connectToServer()
      socket.onMessage((message) => {
        hasAsked ||= String(message).includes('"takesUncounted":true')
        server.send(message)
      })
    })
  let hasAsked = false
  const page = await openWindow([folder], { prepare })
  await openFile(page, 'large.log')
  const { viewer, lines, position } = viewerOf(page)
  await viewer.getByRole('button', { name: 'Follow the end' }).click()
  appendFileSync(path, `${`${'more '.repeat(20)}\n`.repeat(1e6)}last\n`)
  await expect(lines).toContainText('last')
  await expect(position).toHaveText('large.log:1000011')
  expect(hasAsked).toBe(true)
})

test('scrolling passes the edge of the window without a jump, and the scrollbar spans the file', async ({
  openWindow,
}) => {
  const page = await openWindow([runWithLog().folder])
  await openFile(page, 'large.log')
  const { viewer, lines } = viewerOf(page)
  await goToLine(page, 1000)
  await expect(viewer).toContainText('large.log:1000')
  let before = 1000
  const cursor = async () =>
    Number(/large\.log:(\d+)/.exec((await viewer.getByTitle(/^Show in/).textContent()) ?? '')?.[1])
  while (before < 1700) {
    await page.keyboard.press('PageDown')
    const now = await cursor()
    expect(now - before).toBeGreaterThanOrEqual(0)
    expect(now - before).toBeLessThan(80)
    before = now
  }
  await expect(lines).toContainText(`step ${before} `)
  await page.getByRole('scrollbar').click()
  await expect(lines).toContainText(/step.(29|30)\d{4}\b/)
})

test('the end is followed through growth, rotation and truncation', async ({ openWindow }) => {
  const { folder, path } = runWithLog(2000)
  const page = await openWindow([folder])
  await openFile(page, 'large.log')
  const { viewer, lines } = viewerOf(page)
  await viewer.getByRole('button', { name: 'Follow the end' }).click()
  appendFileSync(path, 'appended\n')
  await expect(lines).toContainText('appended')
  renameSync(path, `${path}.1`)
  writeFileSync(path, 'rotated\n')
  await expect(lines).toContainText(/appended\s*rotated/)
  await expect(viewer).toContainText('2 parts')
  writeFileSync(path, 'anew\n')
  await expect(lines).toContainText(/appended\s*anew/)
})
