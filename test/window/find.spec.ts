import { writeFileSync } from 'node:fs'
import { recording } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { goToLine, openFile, runWithLog, viewerOf } from './support/large-log'
import { logFile, traceback } from './support/sweep'

const CRASH = [
  'Fatal Python error: Segmentation fault',
  '',
  'Stack (most recent call first):',
  ...['inner', 'helper', 'middle', 'outer'].map((name) => `  File "/home/user/${name}.py", line 1 in f`),
]

test('F8 and the Errors filter find an exception of any name, and keep a crash stack whole', async ({ openWindow }) => {
  const text = ['started', traceback('SchemaMismatch: column 3'), 'plain output', ...CRASH, ''].join('\n')
  const page = await openWindow([logFile(text, 'console.log')])
  await page.getByRole('tab', { name: 'Logs' }).click()
  const { viewer, lines, position } = viewerOf(page)
  await expect(viewer).toContainText('2 errors')
  await goToLine(page, 1)
  await expect(position).toHaveText('console.log:1')
  await page.keyboard.press('F8')
  await expect(position).toHaveText('console.log:7')
  await viewer.getByRole('combobox', { name: 'Level' }).selectOption('error')
  await expect(lines).not.toContainText('plain output')
  for (const kept of ['SchemaMismatch', 'most recent call first', 'inner.py']) await expect(lines).toContainText(kept)
  await expect(lines).not.toContainText('outer.py')

  for (let press = 0; press < 3; press++) await page.keyboard.press('Shift+F8')
  await expect(page.getByText('No error before this line.')).toHaveCount(1)
})

test('"With errors" keeps the files with an exception of any name, and no others', async ({ openWindow }) => {
  const { folder, path } = runWithLog(10)
  const texts = { bare: traceback('Timeout'), capitals: traceback('OOM: 3 GB short'), calm: 'Timeout\nOOM: none\n' }
  for (const [name, text] of Object.entries(texts)) writeFileSync(path.replace('large', `own-${name}`), text)
  const page = await openWindow([folder])
  await openFile(page, 'own-calm.log')
  await page.getByRole('textbox', { name: 'Filter files' }).fill('own-')
  await page.getByRole('checkbox', { name: 'With errors' }).check()
  await expect(page.getByRole('tree', { name: 'Files' }).getByRole('treeitem')).toHaveText([
    /2 files.*2 errors/,
    /own-bare\.log.*1 error/,
    /own-capitals\.log.*1 error/,
  ])
})

test('Ctrl+F and Ctrl+G work on what a merged log shows, and leave the search of the run alone', async ({
  openWindow,
}) => {
  const page = await openWindow([recording('2.54.0-process-deaths')])
  await page.getByRole('tab', { name: 'Logs' }).click()
  const { viewer, lines, position } = viewerOf(page)
  await expect(lines).toContainText('The actor died')
  await page.keyboard.press('ControlOrMeta+f')
  // Only the readable form of a result has this text, and only Ray's own log the next.
  await page.keyboard.insertText('training_iteration=1')
  await expect(lines.locator('.log-match').first()).toBeInViewport()
  await expect(position).toContainText('result.json')
  await viewer.getByRole('textbox', { name: 'Find in this log' }).fill('Disconnecting')
  await expect(position).toContainText('raylet.out')
  await expectAccessible(page)
  await viewer.getByRole('textbox', { name: 'Find in this log' }).fill('nowhere at all')
  await expect(viewer).toContainText('No matches')
  await page.keyboard.press('Escape')

  await page.keyboard.press('ControlOrMeta+g')
  await page.keyboard.insertText('error.txt:2')
  await page.keyboard.press('Enter')
  await expect(position).toHaveText('error.txt:2')
  await goToLine(page, 1)
  await expect(position).toHaveText('error.txt:1')
  await goToLine(page, 'nowhere.log:3')
  await expect(page.getByText('This log has no file called nowhere.log.').first()).toBeVisible()
  await expect(position).toHaveText('error.txt:1')
  await page.keyboard.press('ControlOrMeta+Shift+F')
  await expect(page.getByRole('combobox', { name: 'Trial', exact: true })).toHaveValue('')
})

test("a match is marked and brought into view, and the next ones go past a file's first thousand", async ({
  openWindow,
}) => {
  const page = await openWindow([logFile(`${'hay '.repeat(80)}needle\n`.repeat(1200), 'console.log')])
  await page.getByRole('tab', { name: 'Search' }).click()
  await page.getByRole('textbox', { name: 'Search the logs' }).fill('needle')
  await expect(page.getByText(/There are more/)).toBeVisible()
  await page.getByRole('tree', { name: 'Matches' }).press('End')
  await page.keyboard.press('Enter')
  const { lines, position } = viewerOf(page)
  await expect(position).toHaveText('console.log:1001')
  await expect(lines.locator('.log-match').nth(3)).toBeInViewport()
  await page.keyboard.press('F3')
  await expect(position).toHaveText('console.log:1002')
  await page.getByRole('button', { name: 'Previous match' }).click()
  await expect(position).toHaveText('console.log:1001')
})

test("a rotated log's size is that of all its parts", async ({ openWindow }) => {
  const { folder, path } = runWithLog(10)
  writeFileSync(`${path}.1`, 'old\n'.repeat(500_000))
  const page = await openWindow([folder])
  await openFile(page, 'large.log')
  await expect(page.getByRole('tree', { name: 'Files' }).getByRole('treeitem', { selected: true })).toContainText(
    '5.0 MB',
  )
})
