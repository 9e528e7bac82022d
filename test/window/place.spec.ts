import { renameSync, writeFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { recording } from '../support/folders'
import { expect, test } from './support/fixture'
import { goToLine, openFile, runWithLog, viewerOf } from './support/large-log'
import { parts } from './support/parts'
import { liveSweep, logFile, traceback, trialId } from './support/sweep'

const KEY = "KeyError: 'depth'"

const shownTab = (page: Page) => page.getByRole('tab', { selected: true })

test('Back, Forward and a reload keep the trial, attempt, tab and line', async ({ openWindow }) => {
  test.slow()
  const page = await openWindow([recording('2.54.0-retries')])
  const { list, selectedRow } = parts(page)
  const { position } = viewerOf(page)
  const first = await selectedRow.textContent()
  await list.getByRole('row', { name: /×3/ }).first().click()
  const trial = (await selectedRow.locator('code').textContent())!
  await page.getByRole('radio', { name: /Attempt 2/ }).click()
  await page.getByRole('tab', { name: 'Logs' }).click()
  await page.getByRole('button', { name: 'Previous error' }).click()
  await expect(page).toHaveURL(/attempt=2&tab=logs.*line=\d+/)
  await page.waitForTimeout(1000)
  const line = (await position.textContent())!

  await page.reload()
  await expect(position).toHaveText(line)
  await expect(selectedRow).toContainText(trial)
  await page.goBack()
  await expect(page.getByRole('radio', { name: /Attempt 2/ })).toBeChecked()
  await page.keyboard.press('Alt+ArrowLeft')
  await expect(page.getByRole('radio', { name: /Attempt 3/ })).toBeChecked()
  await page.goBack()
  await expect(selectedRow).toHaveText(first!)
  for (let step = 0; step < 3; step++) await page.goForward()
  await expect(position).toHaveText(line)

  await page.getByRole('button', { name: 'Runs', exact: true }).click()
  await page.reload()
  await expect(page.getByRole('heading', { name: 'Recent runs' })).toBeVisible()
  await page.goBack()
  await expect(position).toHaveText(line)
})

test('a copied link opens at the same place', async ({ openWindow, host }) => {
  test.skip(host !== 'served', 'Only a browser opens links.')
  const page = await openWindow([recording('2.54.0-mixed-sweep')])
  await parts(page).row(/00006/).click()
  await page.keyboard.press('4')
  await page.getByRole('button', { name: 'Copy link' }).click()
  const other = await page.context().newPage()
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()))
  await expect(parts(other).selectedRow).toContainText('00006')
  await expect(shownTab(other)).toHaveText('Timeline')
})

test("a new failure does not change whose log a cause's Logs tab shows", async ({ openWindow }) => {
  const sweep = liveSweep(8)
  sweep.fail(5, KEY)
  const page = await openWindow([sweep.folder])
  await page.getByRole('tab', { name: 'Logs' }).click()
  await expect(viewerOf(page).lines).toContainText(KEY)
  sweep.fail(1, KEY)
  await expect(parts(page).header).toContainText('2 failed')
  await expect(page.getByRole('radio', { checked: true })).toHaveText(`Trial ${trialId(5)}`)
})

async function readLiveTrial(page: Page) {
  const viewer = viewerOf(page)
  await expect(parts(page).header).toContainText('Running')
  await parts(page)
    .row(new RegExp(trialId(0)))
    .click()
  await page.getByRole('tab', { name: 'Logs' }).click()
  await page.getByRole('combobox', { name: 'Log of this trial' }).waitFor()
  await expect(viewer.lines).toContainText('of trial 0')
  return viewer
}

test('a merged log stays at its line while it grows and its trial fails', async ({ openWindow }) => {
  const sweep = liveSweep(2)
  sweep.print(0, 6000)
  const page = await openWindow([sweep.folder])
  const { viewer, lines, position } = await readLiveTrial(page)
  await page.getByRole('scrollbar').click()
  await expect(lines).toContainText(/step.3\d{3}.of/)
  const line = (await position.textContent())!
  const expectUnmoved = async () => {
    await page.waitForTimeout(1500)
    await expect(position).toHaveText(line)
    await expect(lines).toContainText(`step ${line.split(':')[1]} of`)
  }
  sweep.print(0, 700)
  await expectUnmoved()
  // Now the line is no longer among those that are merged.
  sweep.print(0, 6000)
  await expectUnmoved()
  sweep.fail(0, KEY)
  await expect(viewer).toContainText('1 error')
  await expectUnmoved()
})

test('Pause holds the log', async ({ openWindow }) => {
  const sweep = liveSweep(2)
  sweep.print(0, 10)
  const page = await openWindow([sweep.folder])
  const { lines } = await readLiveTrial(page)
  await page.keyboard.press('p')
  sweep.print(0, 1)
  sweep.fail(1, KEY)
  await expect(page.getByText('1 new failure waiting')).toBeVisible()
  await page.waitForTimeout(1000)
  await expect(lines).not.toContainText('step 11 ')
  await page.keyboard.press('p')
  await expect(lines).toContainText('step 11 ')
})

test('Follow opens the log at the exception', async ({ openWindow }) => {
  const sweep = liveSweep(4)
  for (const index of [0, 1, 2]) sweep.print(index, 100)
  const page = await openWindow([sweep.folder])
  const { position } = await readLiveTrial(page)
  await page.keyboard.press('f')
  for (const index of [1, 2]) {
    sweep.fail(index, KEY)
    await expect(position).toHaveAttribute('title', new RegExp(`${trialId(index)}.error.txt`))
    await expect(position).toHaveText('error.txt:7')
  }
})

test('a file stays at its line through rotations and level filters', async ({ openWindow }) => {
  const { folder, path } = runWithLog(3000)
  writeFileSync(`${path}.1`, 'old\n'.repeat(700) + 'ERROR: old\n')
  const page = await openWindow([folder])
  await openFile(page, 'large.log')
  const { viewer, lines, position } = viewerOf(page)
  await goToLine(page, 2201)
  await expect(position).toHaveText('large.log:1500')
  renameSync(path, `${path}.1`)
  writeFileSync(path, 'ValueError: new\n')
  await expect(position).toHaveText('large.log.1:1500')
  await expect(lines).toContainText('step 1500 ')

  const level = viewer.getByRole('combobox', { name: 'Level' })
  await level.selectOption('error')
  await expect(lines).not.toContainText('INFO')
  await level.selectOption('all')
  await expect(position).toHaveText('large.log.1:1500')
  await expect(lines).toContainText('step 1500 ')
})

test('the list highlights the cause of the attempt that is shown', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-retries')])
  const { list, selectedRow, diagnosis } = parts(page)
  const causeOfSelectedRow = () =>
    list.evaluate((element) => {
      const rows = [...element.querySelectorAll('[role=row]')]
      const above = rows.slice(0, rows.findIndex((row) => row.ariaSelected === 'true') + 1)
      return above.findLast((row) => row.ariaLevel === '1')?.querySelector('strong')?.textContent
    })
  await expect(selectedRow).toBeVisible()
  for (const row of await list.getByRole('row', { name: /×3/ }).all()) {
    await row.click()
    await page.keyboard.press('[')
    const cause = await causeOfSelectedRow()
    if (cause) await expect(diagnosis.getByRole('heading', { level: 2 })).toHaveText(cause)
  }
})

test('the focus goes with the highlight in the chain', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-retries')])
  const { selectedItem, list } = parts(page)
  await list.getByRole('row', { name: /×3/ }).first().click()
  await page.keyboard.press('c')
  for (const key of ['[', ']', 'j', 'k']) {
    await expect(selectedItem).toBeFocused()
    await page.keyboard.press('Home')
    await page.keyboard.press(key)
  }
  await expect(selectedItem).toBeFocused()
})

test('the focus stays in the chain when a file is marked', async ({ openWindow }) => {
  const page = await openWindow([logFile(traceback(KEY))])
  const { item, selectedItem } = parts(page)
  await item(/train\.py:12/)
    .last()
    .click()
  await page.getByRole('button', { name: 'Mark as library code' }).click()
  await page.getByRole('menuitem').first().click()
  await expect(page.getByRole('heading', { name: 'Your line' })).toHaveCount(0)
  await expect(selectedItem).toBeFocused()
})

test('a chosen match or file takes the focus to the log', async ({ openWindow }) => {
  const page = await openWindow([runWithLog(100).folder])
  const editor = viewerOf(page).viewer.getByRole('textbox', { name: 'Log', exact: true })
  await page.getByRole('tab', { name: 'Search' }).click()
  await page.getByRole('textbox', { name: 'Search the logs' }).fill('step 77 loss')
  await page.getByRole('tree', { name: 'Matches' }).press('End')
  await page.keyboard.press('Enter')
  await expect(editor).toBeFocused()
  await openFile(page, 'raylet.out')
  await expect(editor).toBeFocused()
})

test('a line that the merged log has left behind is still found, and is there after a reload', async ({
  openWindow,
}) => {
  const sweep = liveSweep(2)
  sweep.print(0, 300)
  const page = await openWindow([sweep.folder])
  const { viewer, lines, position } = await readLiveTrial(page)
  await goToLine(page, 'stdout:100')
  await expect(position).toHaveText('stdout:100')
  sweep.print(0, 12_000)
  await expect(viewer).toContainText('Only the end of stdout')
  await page.keyboard.press('ControlOrMeta+f')
  await page.keyboard.insertText('step 103 of')
  await expect(position).toHaveText('stdout:103')
  await expect(page).toHaveURL(/line=103$/)
  await page.reload()
  await expect(position).toHaveText('stdout:103')
  await expect(lines).toContainText('step 103 of')
})

test('a paused log takes in no lines when it is searched or filtered', async ({ openWindow }) => {
  const sweep = liveSweep(2)
  sweep.print(0, 10)
  const page = await openWindow([sweep.folder])
  const { viewer, lines } = await readLiveTrial(page)
  await page.keyboard.press('p')
  sweep.print(0, 1)
  await page.keyboard.press('ControlOrMeta+f')
  await page.keyboard.insertText('step 11 ')
  await expect(viewer).toContainText('No matches')
  await viewer.getByRole('textbox', { name: 'Find in this log' }).fill('step 9 ')
  await expect(lines.locator('.log-match')).toHaveCount(1)
  await expect(lines).not.toContainText('step 11 ')
  await page.keyboard.press('Escape')
  await page.keyboard.press('p')
  await expect(lines).toContainText('step 11 ')
})

test('the address follows a line into the file that its log was first rotated to', async ({ openWindow }) => {
  const { folder, path } = runWithLog(3000)
  const page = await openWindow([folder])
  await openFile(page, 'large.log')
  const { lines, position } = viewerOf(page)
  await goToLine(page, 1500)
  await expect(position).toHaveText('large.log:1500')
  renameSync(path, `${path}.1`)
  writeFileSync(path, 'new\n')
  await expect(page).toHaveURL(/large\.log\.1&line=1500$/)
  await page.reload()
  await expect(lines).toContainText('step 1500 ')
})
