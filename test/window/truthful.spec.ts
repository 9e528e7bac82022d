import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Page } from '@playwright/test'
import { isolatedEnvironment, recording, scratchFolder } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { parts } from './support/parts'
import { liveSweep, logFile, traceback, trialId } from './support/sweep'

const SWEEP = '2.54.0-mixed-sweep'
const KEY = "KeyError: 'depth'"
const SMALL = { width: 1024, height: 640 }

async function copiedBy(page: Page, button: string) {
  await page.getByRole('button', { name: button, exact: true }).click()
  await expect(page.getByText(/^Copied the/)).toBeVisible()
  return page.evaluate(() => navigator.clipboard.readText())
}

test.describe('what is copied', () => {
  test.skip(({ host }) => host !== 'served', 'The desktop app may not read the clipboard.')

  test("the diagnosis is that of the selected trial, with that trial's config", async ({ openWindow }) => {
    const page = await openWindow([recording(SWEEP)])
    await parts(page).row(/00009/).click()
    const copied = await copiedBy(page, 'Copy the diagnosis as Markdown')
    expect(copied).toContain('(1,1024,8)')
    expect(copied).toContain('"batch_size": 1024')
    expect(copied).not.toContain('(1,256,8)')
  })

  test('the brief is that of the selected trial', async ({ openWindow }) => {
    const page = await openWindow([recording(SWEEP)])
    await parts(page).row(/00009/).click()
    const copied = await copiedBy(page, 'Copy a brief for a coding agent')
    expect(copied).toMatch(/_00009_[^]*^\| ValueError: .*\(1,1024,8\)[^]*^Your line: .*loader\.py:4/m)
    expect(copied).not.toContain('Cause 2')
  })

  test('an export is of the run as it is when it is taken', async ({ openWindow }) => {
    const sweep = liveSweep(4)
    sweep.fail(0, KEY)
    const page = await openWindow([sweep.folder])
    await page.getByRole('button', { name: 'Export' }).click()
    await expect(page.getByRole('button', { name: 'Copy', exact: true })).toBeEnabled()
    sweep.fail(1, 'ZeroDivisionError: division by zero', 30)
    await expect(page).toHaveTitle(/2 failed/)
    await expect(parts(page).dialog).toContainText('The run has changed')
    await expectAccessible(page)
    expect(await copiedBy(page, 'Copy')).toContain('ZeroDivisionError')
  })

  test('an export of one trial says that it is a part, also when it is opened again', async ({ openWindow }) => {
    const page = await openWindow([recording(SWEEP)])
    await parts(page).row(/00000/).click()
    await page.getByRole('button', { name: 'Export' }).click()
    await page.getByRole('combobox', { name: 'Scope' }).selectOption('trial')
    const whole = 'which has 12 trials (8 failed) and 3 causes'
    await expect(page.frameLocator('iframe').getByText(whole)).toBeInViewport()
    await page.getByRole('radio', { name: 'JSON' }).click()
    const report = logFile(await copiedBy(page, 'Copy'), 'report.json')
    await expect((await openWindow([report])).getByText(whole)).toBeVisible()
  })
})

test('the filter compares values, and "Plot" shows the parameter of the selected cause', async ({ openWindow }) => {
  const page = await openWindow([recording(SWEEP)], { viewport: SMALL })
  const { row, diagnosis } = parts(page)
  await row(/momentum/).click()
  await diagnosis.getByRole('button', { name: 'Plot' }).click()
  await expect(page.getByRole('region', { name: /optimizer/ }).getByRole('heading')).toBeInViewport()
  const filter = page.getByLabel('Filter causes and trials')
  await filter.fill('batch_size>=512')
  await expect(row(/381ad_/)).toHaveText([/00005/, /00009/])
  await filter.fill('loader.py:4')
  await expect(row(/381ad_/)).toHaveCount(3)
})

async function mark(page: Page, as: string) {
  await page.keyboard.press('e')
  const frame = parts(page)
    .item(/train\.py:12/)
    .last()
  if ((await frame.getAttribute('aria-expanded')) === 'false') await frame.click()
  await frame.getByRole('button', { name: `Mark as ${as}` }).click()
  await page.getByRole('menuitem', { name: 'Only train.py' }).click()
}

test('marking keeps a cause muted, and marking back leaves no mark', async ({ openWindow }) => {
  test.slow()
  const home = scratchFolder()
  const page = await openWindow([logFile(traceback(KEY))], { home })
  const { row, dialog } = parts(page)
  const yourLine = page.getByRole('heading', { name: 'Your line' })
  await page.getByRole('button', { name: 'Mute this cause' }).click()
  await mark(page, 'library code')
  await expect(yourLine).toHaveCount(0)
  await expect(row(/Muted/)).toBeVisible()
  await mark(page, 'my code')
  await expect(yourLine).toBeVisible()
  await expect(row(/Muted/)).toBeVisible()
  await page.getByRole('button', { name: 'Settings' }).click()
  await expect(dialog.getByRole('button', { name: /^Remove/ })).toHaveCount(1)
  await page.close()

  const later = await openWindow([], { home })
  await later.getByRole('button', { name: 'Settings' }).click()
  await expect(later.getByRole('region', { name: 'Muted causes' })).toContainText('depth')
})

test('a code path may start with ~', async ({ openWindow }) => {
  const home = scratchFolder()
  const page = await openWindow([logFile(traceback(KEY, 12, join(home, 'vendor', 'train.py')))], { home })
  await expect(parts(page).row(/train\.py:12/)).toBeVisible()
  await page.getByRole('button', { name: 'Settings' }).click()
  await page.getByLabel('Add a path of library code').fill('~/vendor')
  await page.keyboard.press('Enter')
  await page.keyboard.press('Escape')
  await expect(parts(page).row(/KeyError/)).not.toContainText('train.py:12')
})

test('settings that cannot be saved get a sentence', async ({ openWindow }) => {
  const home = scratchFolder()
  const folder = join(isolatedEnvironment(home).RAYCAUSE_HOME, 'config')
  mkdirSync(dirname(folder), { recursive: true })
  writeFileSync(folder, 'mine')
  const page = await openWindow([], { home })
  await page.getByRole('button', { name: 'Settings' }).click()
  await page.getByRole('radio', { name: 'Dark' }).click()
  await expect(page.getByText(`The settings cannot be saved in ${folder}: a file is in the way.`)).toBeVisible()
  expect(readFileSync(folder, 'utf8')).toBe('mine')
})

test('a small window shows the values in the list, and no button under another', async ({ openWindow }) => {
  const sweep = liveSweep(12)
  for (let index = 0; index < 12; index++) for (const attempt of [1, 2, 3]) sweep.fail(index, KEY, 12, attempt)
  const page = await openWindow([sweep.folder], { viewport: SMALL })
  const { row } = parts(page)
  await row(new RegExp(trialId(3)))
    .first()
    .click()
  await expect(page.getByRole('radio', { name: /Attempt 3/ })).toBeVisible()
  const next = await page.getByRole('button', { name: 'Next trial of this cause' }).boundingBox()
  const unfold = await page.getByRole('button', { name: 'Unfold everything' }).boundingBox()
  expect(next!.x + next!.width).toBeLessThanOrEqual(unfold!.x)

  const other = await openWindow([recording(SWEEP)], { viewport: SMALL })
  await expect(parts(other).row(/00009/).getByText('=1024')).toBeInViewport({ ratio: 0.95 })
  const shortName = parts(other).row(/00000/).getByText('lr', { exact: true })
  expect(await shortName.evaluate((name) => name.scrollWidth - name.clientWidth)).toBe(0)
})

test('the original text is never seen unfolded', async ({ openWindow }) => {
  const prepare = (page: Page) =>
    page.addInitScript(`
      window.seenUnfolded = false
      ;(function look() {
        const lines = document.querySelector('[aria-label="Original text"] .view-lines')
        const isDrawn = lines?.textContent && lines.checkVisibility({ opacityProperty: true })
        if (isDrawn && lines.textContent.includes('self.step()')) window.seenUnfolded = true
        requestAnimationFrame(look)
      })()`)
  const page = await openWindow([logFile(traceback(KEY))], { prepare })
  await expect(parts(page).text.locator('.chain-fold-label')).toBeVisible()
  expect(await page.evaluate('seenUnfolded')).toBe(false)
})

test('the root’s line stays in view in the original text when the window shrinks', async ({ openWindow }) => {
  const page = await openWindow([recording(SWEEP)])
  const rootLine = parts(page).text.locator('.view-line', { hasText: 'ValueError' })
  await expect(rootLine).toBeInViewport()
  await page.setViewportSize(SMALL)
  await expect.poll(async () => (await rootLine.boundingBox())?.width ?? Infinity).toBeLessThan(450)
  await expect(rootLine).toBeInViewport()
})
