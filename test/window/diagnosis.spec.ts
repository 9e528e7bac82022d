import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { recording } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { parts } from './support/parts'
import { liveSweep, logFile, traceback, trialId } from './support/sweep'

test(
  'a sweep opens on its largest cause, with the root and the user’s line in view',
  { tag: '@quick' },
  async ({ openWindow }) => {
    const page = await openWindow([recording('2.54.0-mixed-sweep')])
    const { header, selectedRow, row, item, diagnosis, text } = parts(page)
    await expect(header).toContainText('12 trials · 8 failed · 3 causes')
    await expect(header).toContainText('Failed')
    await expect(selectedRow).toContainText('ValueError · loader.py:4')
    await expect(item(/Root cause/)).toBeInViewport({ ratio: 1 })
    await expect(item(/loader\.py:4.*Your line/)).toBeInViewport({ ratio: 1 })
    for (const said of [
      'User code',
      'High confidence',
      'loader.py:4',
      'Only when hp.batch_size >= 256',
      '3 of 3',
      '0 of 9',
      'Next steps',
    ]) {
      await expect(diagnosis).toContainText(said)
    }
    await expect(text).toContainText('cannot reshape array')
    await expectAccessible(page)

    await row(/KeyError/).click()
    await expect(item(/Root cause/)).toContainText('momentum')
    await expect(diagnosis).toContainText('optimizer')

    await row(/381ad_00004/).click()
    await expect(diagnosis).toContainText('ran to its end with no failure')
    await expectAccessible(page)

    await page.getByRole('img', { name: 'Outcomes of 12 trials' }).click({ position: { x: 33, y: 14 } })
    await expect(selectedRow).toContainText('381ad_00002')
    await expect(item(/Root cause/)).toContainText('FloatingPointError')

    await page.getByRole('button', { name: 'Copy the diagnosis as Markdown' }).click()
    await expect(page.getByText('Copied the diagnosis.')).toBeVisible()
    await page.getByRole('button', { name: 'Copy a brief for a coding agent' }).click()
    await expect(page.getByText('Copied the brief.')).toBeVisible()
  },
)

test('the list is filtered by parameter, exception and status', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-mixed-sweep')])
  const { row } = parts(page)
  const trials = row(/381ad_/)
  const filter = page.getByLabel('Filter causes and trials')
  await filter.fill('optimizer=adam')
  await expect(trials).toHaveText([/00003/, /00007/])
  await filter.fill('floatingpoint lr=5')
  await expect(trials).toHaveText([/00006/])
  await filter.fill('no such thing')
  await page.getByRole('button', { name: 'Clear the filter' }).click()
  await expect(trials).toHaveCount(12)
  await page.getByLabel('Status').selectOption('finished')
  await expect(trials).toHaveText([/00000/, /00004/, /00008/, /00011/])
})

test('each attempt of a trial has its own chain', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-retries')])
  const { row, item, diagnosis } = parts(page)
  await row(/a0001_00001/)
    .first()
    .click()
  await expect(item(/Root cause/)).toContainText('TypeError')
  await page.getByRole('radio', { name: /1, failed/ }).click()
  await expect(item(/Root cause/)).toContainText('TimeoutError')
  await expect(diagnosis).toContainText('Tried again')
  await page.keyboard.press(']')
  await expect(item(/Root cause/)).toContainText('KeyError')

  await row(/a0001_00000/)
    .first()
    .click()
  await expect(item(/Root cause/)).toContainText('ConnectionError')
  await page.keyboard.press(']')
  await expect(page.getByText('No exception in this attempt')).toBeVisible()
})

test('a healthy run has no cause, and says why', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-healthy-noisy')])
  await expect(parts(page).diagnosis).toContainText('No failure was found')
  await expect(parts(page).header).toContainText('0 failed · 0 causes')
  await expectAccessible(page)
})

test('a lost origin and a sweep that fails alike are said to be that', async ({ openWindow }) => {
  const cut = await openWindow([logFile(traceback(''))])
  await expect(parts(cut).diagnosis).toContainText('The original error is not in this input')
  await expect(parts(cut).item(/Root cause not shown/)).toBeVisible()
  await expectAccessible(cut)

  const sweep = liveSweep(4)
  for (const index of [0, 1, 2, 3]) sweep.fail(index, "KeyError: 'depth'")
  await expect(parts(await openWindow([sweep.folder])).diagnosis).toContainText('Every trial fails alike')
})

test('a damaged file is a warning, and the rest still shows', async ({ openWindow }) => {
  const results = join(recording('2.54.0-mixed-sweep'), 'ray_results')
  const experiment = join(results, readdirSync(results)[0])
  const state = readdirSync(experiment).find((name) => name.startsWith('experiment_state'))!
  writeFileSync(join(experiment, state), '{"trial_data": [["{')
  const page = await openWindow([results])
  await expect(parts(page).header).toContainText('12 trials · 8 failed')
  await page.getByRole('button', { name: /warning/ }).click()
  await expect(page.getByRole('dialog', { name: 'Warnings' })).toContainText(state)
})

test('a list of thousands of trials draws only those in view', async ({ openWindow }) => {
  const sweep = liveSweep(2000)
  sweep.fail(7, "KeyError: 'depth'")
  const page = await openWindow([sweep.folder])
  const { list, row, selectedRow } = parts(page)
  await row(/Running.*1,999/).click()
  await page.keyboard.press('End')
  await expect(selectedRow).toContainText(trialId(1999))
  await expect(selectedRow).toBeInViewport()
  expect(await list.getByRole('row').count()).toBeLessThan(60)
})

test('markup and control characters in a log stay text', async ({ openWindow }) => {
  const markup = `<img src=x onerror="document.title='run'"><script>document.title='run'</script> [a](javascript:1)`
  const log = traceback(`ValueError: ${markup} \u202e\u0007 ${'W'.repeat(20_000)}`, 3, '/home/user/<b>bold</b>.py')
  const page = await openWindow([logFile(log)])
  const { item, diagnosis, text } = parts(page)
  await expect(item(/Root cause/)).toContainText(markup)
  await expect(diagnosis).toContainText('<img src=x')
  await expect(text).toContainText('onerror')
  await expect(item(/Your line/)).toBeInViewport()
  await expect(page.locator('main img, main script, main a:not([href^="https://"])')).toHaveCount(0)
  await expect(page).toHaveTitle('error.txt · Raycause')
  for (const part of [item(/Root cause/), diagnosis]) {
    expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0)
  }
})
