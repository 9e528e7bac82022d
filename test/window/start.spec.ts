import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ENGINE_LIMITS } from '../../src/core/limits'
import { scratchFolder } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { parts } from './support/parts'
import { logFile, traceback } from './support/sweep'

function sweepIn(folder: string, index: number, minute = index) {
  const trial = join(folder, `train_${String(index).padStart(5, 'a')}_00000_0_2026-01-01_00-00-00`)
  mkdirSync(trial, { recursive: true })
  writeFileSync(join(trial, 'error.txt'), traceback(`KeyError: 'key${index}'`))
  const start = `2026-01-01_00-${String(minute).padStart(2, '0')}-00`
  writeFileSync(join(folder, `experiment_state-${start}.json`), '{"trial_data": [], "stats": {}}')
}

function homeWithPlace(place: string) {
  const home = scratchFolder()
  mkdirSync(join(home, 'raycause/config'), { recursive: true })
  writeFileSync(join(home, 'raycause/config/settings.json'), JSON.stringify({ version: 1, places: [place] }))
  return home
}

test('a typed path is completed, and opens a log', async ({ openWindow }) => {
  const home = scratchFolder()
  mkdirSync(join(home, 'jobs'))
  for (const name of ['slurm-1.out', 'slurm-2.out', 'slurm.pem'])
    writeFileSync(join(home, 'jobs', name), traceback(`KeyError: '${name}'`))
  const page = await openWindow([], { home })
  const { dialog, item } = parts(page)
  await expect(page.getByText('No Ray runs found')).toBeVisible()
  await page.keyboard.press('o')
  const path = dialog.getByRole('combobox', { name: 'Path' })
  await path.fill('~/jo')
  await expect(dialog.getByRole('option')).toHaveText(['jobs'])
  await path.press('Tab')
  await expect(dialog.getByRole('option')).toHaveText(['slurm-1.out', 'slurm-2.out'])
  await path.press('ArrowUp')
  await expectAccessible(page)
  await path.press('Enter')
  await expect(path).toHaveValue('~/jobs/slurm-2.out')
  await path.press('Enter')
  await expect(item(/Root cause/)).toContainText('slurm-2.out')
})

test('a saved place is listed beside a given path, and its older runs are counted and can be read', async ({
  openWindow,
}) => {
  const place = scratchFolder()
  for (let index = 0; index < ENGINE_LIMITS.recentRuns + 3; index++) sweepIn(join(place, `sweep-${index}x`), index)
  const page = await openWindow([scratchFolder()], { home: homeWithPlace(place) })
  const runs = page.getByRole('region', { name: 'Recent runs' })
  await runs.getByLabel('Filter runs').fill('failed SWEEP-0x')
  await expect(runs.getByRole('status')).toContainText('No run matches')
  await expectAccessible(page)
  await runs.getByRole('button', { name: /3 older runs/ }).click()
  await expect(runs.getByRole('listitem')).toHaveText([/sweep-0x/])
  await runs.getByLabel('Filter runs').clear()
  await expect(runs.getByRole('listitem')).toHaveCount(ENGINE_LIMITS.recentRuns + 3)
  await expect(runs.getByRole('button', { name: /older run/ })).toHaveCount(0)
})

test('runs of one name are told apart by their folders', async ({ openWindow }) => {
  const place = scratchFolder()
  for (const [index, name] of ['monday', 'tuesday'].entries()) sweepIn(join(place, name, 'results', 'sweep'), index)
  const page = await openWindow([], { home: homeWithPlace(place) })
  await expect(page.getByRole('region', { name: 'Recent runs' }).getByRole('listitem')).toHaveText([
    /^sweeptuesday/,
    /^sweepmonday/,
  ])
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('sweep mon')
  await expect(page.getByRole('option')).toHaveText(['sweep · monday · Failed · 1 cause'])
  await page.keyboard.press('Escape')
  await expectAccessible(page)
})

test('two runs of one name and start second are two rows', async ({ openWindow }) => {
  const place = scratchFolder()
  sweepIn(join(place, 'one', 'sweep'), 1)
  sweepIn(join(place, 'other', 'sweep'), 2, 1)
  const page = await openWindow([], { home: homeWithPlace(place) })
  const rows = page.getByRole('region', { name: 'Recent runs' }).getByRole('listitem')
  await expect(rows).toHaveCount(2)
  await rows.filter({ hasText: 'sweepother' }).getByRole('button').first().click()
  await expect(parts(page).item(/Root cause/)).toContainText('key2')
  // A run that starts later shows that the place has been searched again.
  sweepIn(join(place, 'later'), 3)
  await expect(page.getByRole('button', { name: '3 runs' })).toBeVisible()
  await expect(parts(page).item(/Root cause/)).toContainText('key2')
})

test('a checkout stands for a folder of another machine, and a changed line is flagged', async ({ openWindow }) => {
  const home = scratchFolder()
  mkdirSync(join(home, 'checkout'))
  writeFileSync(join(home, 'checkout/train.py'), 'def step():\n    loss = model(other)\n')
  const page = await openWindow([logFile(traceback("KeyError: 'a'", 2, '/remote/app/train.py'))], { home })
  const { tree, item, dialog, diagnosis } = parts(page)
  await item(/train\.py:2/).click()
  await tree.getByRole('button', { name: 'Find source' }).click()
  await page.keyboard.type('~/absent')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('alert')).toContainText('no such folder')
  await dialog.getByRole('combobox').fill('~/ch')
  await expect(dialog.getByRole('option')).toHaveText(['checkout'])
  await expectAccessible(page)
  for (const key of ['ArrowDown', 'Enter', 'Enter']) await page.keyboard.press(key)
  await expect(tree).toContainText(/differs from the one that ran: loss = model\(batch\).*model\(other\)/)
  await expect(tree.getByRole('button', { name: 'Open in editor' })).toBeFocused()
  await expectAccessible(page)

  await page.keyboard.press('ControlOrMeta+,')
  await dialog.getByRole('button', { name: /Remove .remote.app/ }).click()
  await page.keyboard.press('Escape')
  await expect(diagnosis.getByRole('button', { name: 'Find source' })).toBeVisible()
})

test('a stray paste and an opened file can be closed', async ({ openWindow }) => {
  const file = logFile(traceback("KeyError: 'kept'"))
  const page = await openWindow([file])
  await expect(parts(page).item(/Root cause/)).toBeVisible()
  await page.evaluate(() => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', 'see you at lunch')
    document.body.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData }))
  })
  await page.getByRole('button', { name: '2 runs' }).click()
  await page.getByRole('menuitem', { name: 'All 2 runs' }).click()
  const rows = page.getByRole('region', { name: 'Recent runs' }).getByRole('listitem')
  await expect(rows).toHaveCount(2)
  await expectAccessible(page)
  await rows.filter({ hasText: 'Pasted log' }).getByRole('button', { name: 'Close this run' }).click()
  await expect(rows).toHaveText([/error\.txt/])
  await expect(page.getByRole('button', { name: `Always look in ${file}` })).toHaveCount(0)
  await page.getByRole('button', { name: `Close ${file}` }).click()
  await expect(page.getByText('No Ray runs found')).toBeVisible()
})
