import { rmSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { isolatedEnvironment, recording } from '../support/folders'
import { serve } from '../support/serve'
import { expectAccessible } from './support/accessibility'
import { expect, test } from './support/fixture'
import { viewerOf } from './support/large-log'
import { parts } from './support/parts'
import { liveSweep } from './support/sweep'

/** Monaco has empty alerts of its own. */
const banner = (page: Page) => page.getByRole('alert').filter({ hasText: /./ })

test('the log of a deleted run stays on screen', async ({ openWindow }) => {
  const sweep = liveSweep(2)
  sweep.fail(0, "KeyError: 'depth'")
  const page = await openWindow([sweep.folder])
  await page.getByRole('tab', { name: 'Logs' }).click()
  const { viewer, lines } = viewerOf(page)
  await expect(lines).toContainText('depth')
  rmSync(sweep.folder, { recursive: true })
  await expect(viewer).toContainText('no longer there')
  await expect(lines).toContainText('depth')
  await expect(viewer).not.toContainText('This log is empty')
})

test.describe('in a browser', () => {
  test.skip(({ host }) => host !== 'served', 'The desktop app has no socket and no token.')

  test('a server that was started again is said to have a new address, which keeps the place', async ({
    openWindow,
  }) => {
    test.slow()
    const page = await openWindow()
    const [paths, env] = [[recording('2.54.0-mixed-sweep')], { ...process.env, ...isolatedEnvironment() }]
    let server = await serve(paths, env)
    try {
      await page.goto(server.url)
      await parts(page).row(/00006/).click()
      await page.keyboard.press('4')
      await server.stop()
      server = await serve(paths, env, new URL(server.url).port)
      await expect(banner(page)).toContainText('has a new address')
      await expectAccessible(page)

      const opened = await page.context().newPage()
      await opened.goto(server.url)
      await page.getByLabel('New address').fill(server.url)
      await page.keyboard.press('Enter')
      await expect(banner(page)).toHaveCount(0)
      for (const each of [opened, page]) {
        await expect(parts(each).selectedRow).toContainText('00006')
        await expect(each.getByRole('tab', { selected: true })).toHaveText('Timeline')
      }
    } finally {
      await server.stop()
    }
  })

  for (const way of ['opened', 'pasted']) {
    test(`a run that was opened by its path is back once the new address is ${way}`, async ({ openWindow }) => {
      const page = await openWindow()
      const [paths, env] = [[recording('2.54.0-attribute-typo')], { ...process.env, ...isolatedEnvironment() }]
      let server = await serve(paths, env)
      try {
        await page.goto(server.url)
        await expect(parts(page).diagnosis).toContainText('learning_rte')
        await page.keyboard.press('o')
        await parts(page).dialog.getByRole('combobox').fill(recording('2.54.0-mixed-sweep'))
        await page.keyboard.press('Enter')
        await parts(page).row(/00006/).click()
        await server.stop()
        server = await serve(paths, env, new URL(server.url).port)
        await expect(banner(page)).toContainText('has a new address')
        if (way === 'opened') await page.goto(server.url)
        else {
          await page.getByLabel('New address').fill(server.url)
          await page.keyboard.press('Enter')
        }
        await expect(banner(page)).toHaveCount(0)
        await expect(parts(page).selectedRow).toContainText('00006')
      } finally {
        await server.stop()
      }
    })
  }

  test('a tunnel that stalls without closing is shown, until it answers again', async ({ openWindow }) => {
    let isStalled = false
    const prepare = (page: Page) =>
      page.routeWebSocket(/socket/, (socket) => {
        socket.connectToServer().onMessage((message) => isStalled || socket.send(message))
      })
    const page = await openWindow([liveSweep(2).folder], { prepare })
    const { header } = parts(page)
    await expect(header).toContainText('Running')
    isStalled = true
    await expect(banner(page)).toContainText('No answer', { timeout: 40_000 })
    await expect(header).toContainText('Not updating')
    isStalled = false
    await expect(banner(page)).toHaveCount(0)
  })
})
