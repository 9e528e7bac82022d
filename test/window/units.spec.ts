import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Page } from '@playwright/test'
import { program } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { groupConsole } from './support/large-group'
import { viewerOf } from './support/large-log'
import { parts } from './support/parts'

const SMALL = { width: 1024, height: 640 }

const tab = (page: Page, name: string) => page.getByRole('tab', { name })

test('a group’s failure leads from its cause to the first rank’s log', { tag: '@quick' }, async ({ openWindow }) => {
  test.slow()
  const page = await openWindow([program('verl-group')])
  const { header, list, row, selectedRow, diagnosis } = parts(page)
  await expect(header).toContainText('3 ranks · 1 failed first')
  await expect(list).toContainText(/3 ranks · 1 failed first.*Shapes do not fit.*Rank 2.*Rank 0.*Rank 1/)
  await expect(diagnosis).toContainText('rank 2 of WorkerDict · pid 22578')
  await expect(page.getByRole('tab')).toHaveText(['Chain', 'Logs', 'Ranks', 'Timeline', 'Nodes', 'Search'])

  await tab(page, 'Timeline').click()
  await expect(page.getByRole('option').first()).toHaveAccessibleName(/^Rank 2, began it.*size of tensor/)
  await page.getByRole('option', { name: /^Rank 0, followed.*Timed out/ }).click()
  await expect(selectedRow).toContainText('Rank 0')

  await tab(page, 'Ranks').click()
  await page.getByRole('listbox', { name: /^Ranks by node/ }).press('End')
  await expect(page.getByRole('option', { name: 'Rank 2, began it' })).toHaveAttribute('aria-selected', 'true')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(viewerOf(page).lines).toContainText('22578')
  await expect(page.getByRole('combobox', { name: 'Log of this rank' })).toContainText('pid 22578')
  await expectAccessible(page)

  await page.reload()
  await expect(row(/Rank 2/)).toHaveAttribute('aria-selected', 'true')
  await page.getByRole('button', { name: 'Show where it is printed' }).click()
  await expect(viewerOf(page).lines).toContainText('size of tensor a')
})

test('among 1,024 ranks, the one where it began shows without a scroll', async ({ openWindow }) => {
  const page = await openWindow([groupConsole(1024, 613)], { viewport: SMALL })
  await expect(parts(page).header).toContainText('1,024 ranks · 1 failed first')
  await expect(parts(page).row(/Rank 613/)).toBeInViewport()
  await tab(page, 'Ranks').click()
  await expect(page.getByRole('list', { name: 'Parts' })).toHaveText(/1 began it.*921 followed.*102 untouched/)
  await expect(page.getByText('102 untouched')).toBeInViewport({ ratio: 1 })
  await expect(page.getByLabel('Rank 613, began it', { exact: true })).toBeInViewport()
  await tab(page, 'Timeline').click()
  await expect(page.getByRole('radio', { name: 'By time' })).toBeChecked()
  await expect(page.getByRole('option').nth(1)).toHaveText(/^Rank 0\+2(\.0)? s/)
  await page.getByRole('listbox', { name: /^Last events/ }).press('Enter')
  await expect(viewerOf(page).lines).toContainText("KeyError: 'label'")
})

test('a Serve cause counts its requests and gives their ids', async ({ openWindow }) => {
  const page = await openWindow([program('serve-requests')])
  const { diagnosis, list } = parts(page)
  await expect(diagnosis).toContainText(/5 of 20 requests failed in Embedder.*First.*Last/)
  await expect(list).toContainText(/Embedder.*Gateway/)
  await diagnosis.getByRole('button', { name: 'Copy request id' }).first().click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('357fd2d3-96a8-4e90-8eed-6a0e29afb59c')
})

test('the start page lists a bug of three jobs once, and each job’s own message', async ({ openWindow }) => {
  const page = await openWindow([program('jobs-cluster')])
  await page.getByTitle('All runs').click()
  const entry = page.getByRole('region', { name: 'Causes across runs' }).getByRole('listitem').first()
  await expect(entry).toContainText(/3 runs.*First seen.*last seen/)
  await entry.locator('summary').click()
  await expect(entry).toContainText(/etl-ctr.*'ctr'.*etl-views.*'views'.*etl-clicks-1.*'click'/)
  await expectAccessible(page)
  await entry.getByRole('button', { name: /etl-views/ }).click()
  await expect(parts(page).header).toContainText(/etl-views.*06000000 · python etl.py views/)
})

test('RAY_ADDRESS is offered, and contacted only when the user connects', async ({ openWindow }) => {
  let requests = 0
  const server = createServer((_, response) => (requests++, response.writeHead(404).end())).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  try {
    const page = await openWindow([], { env: { RAY_ADDRESS: address } })
    await page.getByRole('button', { name: 'Use this address' }).click()
    await expect(page.getByRole('textbox', { name: 'Dashboard address' })).toHaveValue(address)
    expect(requests).toBe(0)
    await parts(page).dialog.getByRole('button', { name: 'Connect' }).click()
    await expect.poll(() => requests).toBeGreaterThan(0)
  } finally {
    server.close()
  }
})

test('a rank that followed shows its own chain, and keys, the palette and search know ranks', async ({
  openWindow,
}) => {
  const page = await openWindow([program('verl-group')])
  const { selectedItem, selectedRow, item, text, dialog } = parts(page)
  await expect(selectedItem).toContainText('size of tensor')
  for (const rank of ['Rank 2', 'Rank 0', 'Rank 1']) {
    await page.keyboard.press('Shift+J')
    await expect(selectedRow).toContainText(rank)
  }
  await expect(selectedItem).toContainText(/Timed out waiting/)
  await expect(selectedItem).toContainText('22579')
  await expect(item(/Root cause/)).toHaveAttribute('aria-expanded', 'false')
  await expect(text).toContainText('dist.all_reduce')
  await expectAccessible(page)

  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.insertText('rank 0')
  await expect(dialog.getByRole('option').first()).toContainText('Rank 0 · followed')
  await page.keyboard.press('Enter')
  await expect(selectedItem).toContainText('22504')
  await expect(selectedItem).toBeInViewport({ ratio: 0.9 })

  await tab(page, 'Search').click()
  await expect(page.getByRole('textbox', { name: 'Search the logs' })).toBeFocused()
  await page.getByRole('textbox', { name: 'Search the logs' }).fill('is connected to')
  const groups = page.getByRole('tree', { name: 'Matches' }).getByRole('treeitem', { level: 1 })
  await expect(groups).toHaveCount(4)
  await page.getByRole('combobox', { name: 'Whose files' }).selectOption({ label: 'Rank 0' })
  await expect(groups).toHaveText([/^Rank 0/])

  await tab(page, 'Logs').click()
  await page.getByRole('radio', { name: 'All files' }).click()
  await page.getByRole('textbox', { name: 'Filter files' }).fill('rank 2')
  await expect(page.getByRole('tree', { name: 'Files' }).getByRole('treeitem', { level: 2 })).toHaveText([
    /^rank 2 · .*22578 · stderr/,
    /^rank 2 · .*22578 · stdout/,
  ])
})

test('errors that carry no times stand on the timeline by what led to what', async ({ openWindow }) => {
  const page = await openWindow([program('verl-group')])
  await tab(page, 'Timeline').click()
  const rows = page.getByRole('listbox', { name: /^Last events/ }).getByRole('option')
  await expect(rows).toHaveText([/^Rank 2/, /^Rank 0waited 15 s/, /^Rank 1waited 15 s/, /^TaskRunner/])
  const [began, peer, otherPeer, caller] = await rows
    .locator('i')
    .evaluateAll((marks) => marks.map((mark) => mark.getBoundingClientRect().x))
  expect([began < peer, peer === otherPeer, peer < caller]).toEqual([true, true, true])
})

test('an operator’s long name stays on one line of the list', async ({ openWindow }) => {
  const page = await openWindow([program('data-bad-file')], { viewport: SMALL })
  const name = parts(page).list.getByText('ReadCSV->Map(<lambda>)->Project', { exact: true })
  await expect(name).toBeInViewport({ ratio: 1 })
  expect((await name.boundingBox())?.height).toBeLessThan(26)
})

test('a driver’s run goes by its script, in the header and in the page’s title', async ({ openWindow }) => {
  const page = await openWindow([program('data-bad-file')])
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('train.py')
  await expect(page).toHaveTitle('train.py · Raycause')
})
