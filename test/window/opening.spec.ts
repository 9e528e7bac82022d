import { cpSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { UPLOAD_LIMITS } from '../../src/core/limits'
import { recording, scratchFolder } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { parts } from './support/parts'
import { logFile, traceback } from './support/sweep'

function transfer(page: Page, event: 'drop' | 'paste', text: string) {
  return page.evaluate(
    ([type, content]) => {
      const data = new DataTransfer()
      if (type === 'paste') data.setData('text/plain', content)
      else data.items.add(new File([content], 'dropped.txt'))
      const options = { bubbles: true, clipboardData: data, dataTransfer: data }
      document.body.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, options) : new DragEvent(type, options))
    },
    [event, text],
  )
}

test('with no runs, the start page says where it looked and offers the example', async ({ openWindow }) => {
  const home = scratchFolder()
  const page = await openWindow([], { home })
  await expect(page.getByText('No Ray runs found')).toBeVisible()
  await expect(page.getByRole('listitem').filter({ hasText: join(home, 'ray_results') })).toContainText('not there yet')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Open an example' }).click()
  await expect(parts(page).item(/Root cause/)).toBeInViewport()
})

test('the start page offers a sweep, a failed rank and a hang', async ({ openWindow }) => {
  const page = await openWindow([], { home: scratchFolder() })
  for (const [name, cause] of [
    ['A failed sweep', 'A misspelt attribute'],
    ['A failed rank', 'rank 2 of WorkerDict'],
    ['A hang', 'Rank 1 is stuck on a lock'],
  ]) {
    await page.getByRole('group', { name: 'Examples' }).getByRole('button', { name }).click()
    await expect(page.getByRole('complementary', { name: 'Diagnosis' })).toContainText(cause)
    await page.keyboard.press('r')
  }
})

test('runs in the default places are listed, and an added place is kept', async ({ openWindow }) => {
  const home = scratchFolder()
  cpSync(join(recording('2.54.0-mixed-sweep'), 'ray_results'), join(home, 'ray_results'), { recursive: true })
  const first = await openWindow([], { home })
  await expect(first.getByRole('button', { name: /train_model.*8 failed of 12 trials/ })).toBeVisible()
  const place = first.getByLabel('Add a place')
  await place.fill('s3://my bucket/results')
  await place.press('Enter')
  await expect(first.getByRole('alert')).toContainText('not an address')
  await place.fill(join(recording('2.54.0-retries'), 'ray_results'))
  await place.press('Enter')
  await expect(first.getByRole('button', { name: /with_retries/ })).toBeVisible()
  await expectAccessible(first)
  await first.close()

  const second = await openWindow([], { home })
  await second.getByRole('button', { name: /with_retries/ }).click()
  await expect(parts(second).header).toContainText('2 trials · 1 failed')
  await second.getByRole('button', { name: '2 runs' }).click()
  await second.getByRole('menuitem', { name: /train_model/ }).click()
  await expect(parts(second).header).toContainText('12 trials')
  await second.reload()
  await expect(parts(second).header).toContainText('12 trials')
})

test('a log can be pasted, in the dialog or anywhere, or dropped', async ({ openWindow }) => {
  const page = await openWindow()
  const { item, header, dialog } = parts(page)
  await page.getByRole('button', { name: /Paste a log/ }).click()
  await page.getByLabel('Log text').fill(traceback("KeyError: 'typed'"))
  await expectAccessible(page)
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(item(/Root cause/)).toContainText('typed')
  await expect(dialog).toHaveCount(0)
  await transfer(page, 'paste', traceback("KeyError: 'pasted'"))
  await expect(item(/Root cause/)).toContainText('pasted')
  await transfer(page, 'drop', traceback("KeyError: 'dropped'"))
  await expect(item(/Root cause/)).toContainText('dropped')
  await expect(header).toContainText('dropped.txt')

  await transfer(page, 'drop', '\0\0\0\x01\x02'.repeat(100))
  await expect(page.getByRole('alert').filter({ hasText: 'dropped.txt' })).toContainText('not a text file')
  await expect(item(/Root cause/)).toContainText('dropped')
})

test('what cannot be opened is named, and what was typed stays', async ({ openWindow }) => {
  const missing = join(scratchFolder(), 'gone')
  const page = await openWindow([missing])
  const { dialog } = parts(page)
  await expect(page.getByRole('alert').filter({ hasText: missing })).toContainText('no such file')

  const empty = scratchFolder()
  await page.keyboard.press('o')
  await dialog.getByLabel('Path').fill(`"${empty}"`)
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('alert')).toContainText(empty)
  await expect(dialog.getByLabel('Path')).toHaveValue(`"${empty}"`)
  await expectAccessible(page)
})

test('a dropped folder is read with all that is in it', async ({ openWindow }) => {
  const page = await openWindow()
  await expect(page.getByText('No Ray runs found')).toBeVisible()
  const devTools = await page.context().newCDPSession(page)
  const data = { items: [], files: [join(recording('2.54.0-mixed-sweep'), 'ray_results')], dragOperationsMask: 1 }
  const drag = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    devTools.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data })
  await drag('dragEnter')
  await drag('dragOver')
  await expect(page.getByText('Drop to open')).toBeVisible()
  await drag('drop')
  await expect(parts(page).header).toContainText('12 trials · 8 failed · 3 causes')
  await expect(page.getByText('Drop to open')).toHaveCount(0)
})

test('a file too large for a browser to send is refused, and the open run stays', async ({
  openWindow,
  servedBrowser,
}) => {
  test.skip(!servedBrowser, 'The desktop app reads a file by its path.')
  const large = logFile('', 'large.log')
  truncateSync(large, UPLOAD_LIMITS.size + 1)
  const page = await openWindow([logFile(traceback("KeyError: 'kept'"))])
  const { item, dialog } = parts(page)
  await expect(item(/Root cause/)).toBeVisible()
  await page.keyboard.press('o')
  await dialog.locator('input[type=file]').setInputFiles(large)
  await expect(page.getByRole('alert').filter({ hasText: 'can send up to' })).toContainText('Open it by its path')
  await expect(item(/Root cause/)).toContainText('kept')
})
