import { liveSession, LOCK_LINE } from '../hangs/live-session'
import { stuckJob, writeFiles } from '../hangs/made-up'
import { recordedHang } from '../hangs/recordings'
import { recording, scratchFolder } from '../support/folders'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'

test('the merged stacks are open at the line of the rank that is stuck', { tag: '@quick' }, async ({ openWindow }) => {
  const page = await openWindow([recordedHang('rank-stacks')])
  await page.getByRole('tab', { name: 'Stacks' }).click()
  const tree = page.getByRole('tree', { name: 'Merged stacks' })
  await expect(tree.getByRole('treeitem').first()).toContainText('ranks 0–2')
  await expect(tree.getByRole('treeitem', { selected: true })).toContainText(/cache\.py:9 in evict.*Your line/)
  await expect(page.getByRole('region', { name: 'Last collectives' })).toContainText(/1 Behind/)
  await expectAccessible(page)

  await page.getByRole('button', { name: /^ranks 0 and 2 wait in all_reduce.*held up by rank 1/ }).click()
  await tree.getByRole('treeitem', { selected: true }).filter({ hasText: 'train.py:21' }).click()
  await expect(page.getByRole('tab', { name: 'Logs' })).toHaveAttribute('aria-selected', 'true')
})

test('dumps alone show the waits across groups', async ({ openWindow }) => {
  const page = await openWindow([writeFiles(scratchFolder(), stuckJob(16, [9]))])
  await page.getByRole('tab', { name: 'Stacks' }).click()
  await expect(page.getByRole('list', { name: 'Who waits for whom' }).locator('strong')).toHaveText([
    'ranks 0–7 and 12–15',
    'ranks 8, 10, 11',
    'rank 9',
  ])
})

test('a run that has ended has no tab for stacks, and a link to it says how to get them', async ({ openWindow }) => {
  const page = await openWindow([recording('2.54.0-healthy-noisy')])
  await expect(page).toHaveURL(/tab=chain/)
  await expect(page.getByRole('tab').last()).toHaveText('Search')
  await page.evaluate(() => (location.hash = location.hash.replace('tab=chain', 'tab=stacks')))
  await expect(page.getByText('Open py-spy dumps or Flight Recorder dumps')).toBeVisible()
  await expect(page.getByRole('button', { name: 'Why is it stuck?' })).toHaveCount(0)
})

test('one button takes the stacks of a live run', async ({ openWindow }) => {
  test.skip(process.platform !== 'linux', 'the stand-in worker is found through /proc')
  const { path, worker } = await liveSession('stuck')
  try {
    const page = await openWindow([path])
    await page.getByRole('button', { name: 'Why is it stuck?' }).click()
    await expect(page.getByText('Taking stacks…').first()).toBeVisible()
    await expect(page.getByRole('complementary', { name: 'Diagnosis' })).toContainText('is stuck on a lock', {
      timeout: 20_000,
    })
    await expect(page.getByRole('tree', { name: 'Merged stacks' })).toContainText(`worker.py:${LOCK_LINE}`)
  } finally {
    worker.kill()
  }
})
