import { appendFileSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cause, diagnosis, rendered, soakedIn, trial } from '../report/samples'
import { projectRoot, recording, scratchFolder } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'

const SWEEP = '2.54.0-mixed-sweep'

async function savedReport(run: ReturnType<typeof diagnosis>) {
  const file = join(scratchFolder(), 'report.json')
  writeFileSync(file, await rendered(run, 'json'))
  return file
}

test('Parameters marks the suspects, and the keyboard picks a trial from a plot', async ({ openWindow }) => {
  const page = await openWindow([recording(SWEEP)])
  await page.getByRole('tab', { name: 'Parameters' }).click()
  const batchSize = page.getByRole('region', { name: 'hp.batch_size' })
  await expect(batchSize).toContainText('Only when hp.batch_size >= 256: 3 of 3')
  await batchSize.getByRole('group').press('End')
  await expect(page.getByRole('tooltip')).toContainText('hp.batch_size: 1024')
  await expect(page.getByRole('complementary', { name: 'Diagnosis' })).toContainText('loader.py')
  await expectAccessible(page)
  await page.getByRole('combobox', { name: 'Plot against' }).selectOption({ label: 'hp.lr' })
  await expect(page.getByRole('group', { name: 'Trials by hp.batch_size and hp.lr' })).toBeVisible()
})

test('a bar of the timeline opens its attempt, by mouse and by keyboard', async ({ openWindow }) => {
  const page = await openWindow([recording(SWEEP)])
  const chain = page.getByRole('tree', { name: 'Exception chain' })
  await page.getByRole('tab', { name: 'Timeline' }).click()
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(12)
  await expectAccessible(page)
  await page.getByRole('option', { name: '381ad_00003' }).getByTitle('Attempt 1').click()
  await expect(chain).toContainText('KeyError')

  await page.getByRole('tab', { name: 'Timeline' }).click()
  await page.getByRole('listbox').press('End')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('group', { name: 'Trial details' })).toContainText('381ad_00011')
})

test('the timeline of 4,800 trials draws only the rows in view', async ({ openWindow }) => {
  const trials = Array.from({ length: 4800 }, (_, index) =>
    trial(index, { lr: index }, index === 0 ? cause() : undefined),
  )
  const page = await openWindow([await savedReport(diagnosis({ trials }))])
  await page.getByRole('tab', { name: 'Timeline' }).click()
  await page.getByRole('listbox').press('End')
  await expect(page.getByRole('option', { name: 'train_t_4799' })).toBeInViewport()
  expect(await page.getByRole('option').count()).toBeLessThan(60)
})

test('a failed trial shows where its loss became NaN, its config and how to rerun it', async ({ openWindow }) => {
  const results = join(recording(SWEEP), 'ray_results')
  const folder = readdirSync(results, { recursive: true, encoding: 'utf8' }).find((path) =>
    /381ad_00003[^/\\]*$/.test(path),
  )!
  const losses = ['2.5', '40', 'NaN'].map((loss, index) => `{"loss": ${loss}, "training_iteration": ${index + 1}}\n`)
  appendFileSync(join(results, folder, 'result.json'), losses.join(''))
  const page = await openWindow([results])
  await page.getByRole('tab', { name: 'Timeline' }).click()
  await page.getByRole('option', { name: '381ad_00003' }).getByText('381ad_00003').click()
  await page.getByRole('tab', { name: 'Trial' }).click()
  await expect(page.getByRole('region', { name: 'Metrics up to the failure' })).toContainText(
    'NaN first at iteration 3',
  )
  await expect(page.getByRole('region', { name: 'Config' })).toContainText('"optimizer": "adam",')
  await page.getByRole('radio', { name: 'From scratch' }).click()
  await expect(page.getByRole('region', { name: 'Rerun' })).toContainText(
    /trainable=train_model,.*restart_errored=True/s,
  )
  await expectAccessible(page)
})

test('a copied config keeps its floats', async ({ openWindow }) => {
  const page = await openWindow([recording(SWEEP)])
  await page.getByRole('row', { name: '381ad_00002' }).click()
  await page.getByRole('tab', { name: 'Trial' }).click()
  await expect(page.getByRole('region', { name: 'Config' })).toContainText(/"lr": 3\.0,\s+"batch_size": 16,/)
})

test('an attempt that failed at once is not covered by the next', async ({ openWindow }) => {
  const page = await openWindow([join(projectRoot, 'resources/example/sweep')])
  await page.getByRole('tab', { name: 'Timeline' }).click()
  await page
    .getByRole('option', { name: /Recovered/ })
    .getByTitle('Attempt 1')
    .click()
  await expect(page.getByRole('tree', { name: 'Exception chain' })).toContainText('ConnectionResetError')
})

test('markup from a log stays text in these panes', async ({ openWindow }) => {
  const page = await openWindow([await savedReport(soakedIn('<b id="out">x</b>'))])
  for (const name of ['Trial', 'Timeline', 'Parameters']) {
    await page.getByRole('tab', { name }).click()
    await expect(page.getByRole('tabpanel', { name })).toContainText('<b id="out">')
  }
  await expect(page.locator('#out')).toHaveCount(0)
})

test('a checkpoint that Ray did not report is not offered', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-disk-full')])
  await page.getByRole('tab', { name: 'Trial' }).click()
  const section = page.getByRole('region', { name: 'Last checkpoint' })
  await expect(section).toContainText(/Ray reported none.*checkpoint_000000.*may be half written/)
  await expect(section.getByRole('button')).toHaveCount(0)
  await expectAccessible(page)
})

test('a retried trial shows all its results, and not the waits as its attempts', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-retries')])
  await page.getByRole('tab', { name: 'Trial' }).click()
  await expect(page.getByRole('group', { name: 'Trial details' })).toContainText('Failed · 3 results')
  await expect(page.getByRole('list', { name: 'Attempts' }).getByRole('listitem')).toHaveText(
    Array(3).fill(/under 1 s/),
  )
})
