import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, type Page } from '@playwright/test'
import { CHANNELS } from '../../src/core/desktop-channels'
import { recording, scratchFolder } from '../support/folders'
import { skipWithoutBrowser, test } from './desktop-app'

skipWithoutBrowser()

function diagnosis(page: Page) {
  return page.getByRole('complementary', { name: 'Diagnosis' })
}

test('opens a path from the command line in a sandboxed window, and quits with it', async ({ launch }) => {
  const app = launch(['--some-chromium-switch', recording('2.54.0-mixed-sweep')])
  await expect(diagnosis(await app.page())).toContainText('loader.py:4')
  expect(app.seen.schemes).toMatchObject([{ scheme: 'raycause', privileges: { standard: true, secure: true } }])
  expect(app.seen.windows[0].options).toMatchObject({
    windowStatePersistence: true,
    webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
  })
  app.seen.windows[0].destroy()
  expect(app.seen.quit, 'before the engine has stopped').toBe(false)
  await expect.poll(() => app.seen.quit).toBe(process.platform !== 'darwin')
})

test('opens a folder by menu and dialog, and offers it as recent at the next start', async ({ launch }) => {
  const folder = recording('2.54.0-attribute-typo')
  const first = launch()
  first.answers.open = [folder]
  const page = await first.page()
  await first.clickMenu('Open Folder…')
  await expect(diagnosis(page)).toContainText('learning_rte')
  expect(first.seen.dialogs).toMatchObject([{ properties: ['openDirectory', 'multiSelections'] }])
  await expect.poll(() => JSON.stringify(first.seen.menu)).toContain('attribute-typo')
  first.electron.app.quit()

  const second = launch()
  await second.clickMenu(folder)
  await expect(diagnosis(await second.page())).toContainText('learning_rte')
})

test('goes back and forward by the menu, the header and the mouse', async ({ launch }) => {
  const app = launch([recording('2.54.0-mixed-sweep')])
  const page = await app.page()
  const tab = page.getByRole('tab', { selected: true })
  for (const name of ['Timeline', 'Nodes']) await page.getByRole('tab', { name }).click()
  await app.clickMenu('Back')
  await expect(tab).toHaveText('Timeline')
  await page.getByRole('button', { name: 'Back' }).click()
  await expect(tab).toHaveText('Chain')
  await app.clickMenu('Forward')
  await expect(tab).toHaveText('Timeline')
  await page.getByRole('main').dispatchEvent('mouseup', { button: 4 })
  await expect(tab).toHaveText('Nodes')
  await page.getByRole('main').dispatchEvent('mouseup', { button: 3 })
  await expect(tab).toHaveText('Timeline')
})

test('opens a dropped folder by its path', async ({ launch }) => {
  const page = await launch().page()
  const dataTransfer = await page.evaluateHandle((standInPath) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([], 'run'))
    Object.assign(transfer.files[0], { standInPath })
    return transfer
  }, recording('2.54.0-attribute-typo'))
  for (const type of ['dragenter', 'dragover', 'drop'])
    await page.getByRole('main').dispatchEvent(type, { dataTransfer })
  await expect(diagnosis(page)).toContainText('learning_rte')
})

test('a page whose process was killed comes back with its run', async ({ launch }) => {
  const app = launch([recording('2.54.0-attribute-typo')])
  const page = await app.page()
  await expect(diagnosis(page)).toContainText('learning_rte')
  const reloaded = page.waitForEvent('load')
  app.seen.windows[0].webContents.emit('render-process-gone', {}, { reason: 'killed' })
  await reloaded
  await expect(diagnosis(page)).toContainText('learning_rte')
})

test('a second launch hands its paths to the first and quits', async ({ launch }) => {
  const first = launch()
  const page = await first.page()
  const second = launch([recording('2.54.0-attribute-typo')], { firstInstance: false })
  expect(second.seen).toMatchObject({ quit: true, windows: [] })
  first.electron.app.emit('second-instance', {}, [], '/', second.seen.lockData)
  await expect(diagnosis(page)).toContainText('learning_rte')
  expect(first.seen.windows).toHaveLength(1)
})

test("a second launch's rules count for what is open, and a broken file is named", async ({ launch }) => {
  const first = launch([recording('2.54.0-attribute-typo')])
  const page = await first.page()
  await expect(diagnosis(page)).toContainText('learning_rte')
  const file = join(scratchFolder(), 'team.json')
  const rule = { id: 'ours', category: 'user-code', title: 'Ask the platform team', match: { type: 'AttributeError' } }
  const launchAgain = (text: string) => {
    writeFileSync(file, text)
    const second = launch([`--rules=${file}`], { firstInstance: false })
    first.electron.app.emit('second-instance', {}, [], '/', second.seen.lockData)
  }
  launchAgain(
    JSON.stringify({
      version: 1,
      rules: [{ ...rule, explanation: 'Ours.', nextSteps: ['Ask.'], samples: ['AttributeError: x'] }],
    }),
  )
  await expect(diagnosis(page)).toContainText('Ask the platform team')
  launchAgain('{')
  await expect(diagnosis(page)).not.toContainText('Ask the platform team')
  await first.clickMenu('All Runs')
  await expect(page.getByText('team.json').first()).toBeVisible()
})

test('says so when the system refuses a notification, and flashes until the window has the focus', async ({
  launch,
}) => {
  const app = launch()
  const page = await app.page()
  await expect(page.getByRole('main')).toBeVisible()
  const [window] = app.seen.windows
  const cause = { runId: 'a', runName: 'a', fingerprint: 'a', title: 'a', message: 'a' }
  app.electron.ipcMain.emit(CHANNELS.notify, window.eventFrom('raycause://app/'), cause)
  app.seen.notifications[0].emit('failed', {}, 'not allowed')
  await expect(page.getByText('did not show a notification (not allowed)').first()).toBeVisible()
  expect(app.seen.isFlashing).toBe(true)
  window.emit('focus')
  expect(app.seen.isFlashing).toBe(false)
})

test('fills in the About box, which has no defaults on Linux', async ({ launch }) => {
  const app = launch()
  await app.page()
  expect(app.seen.about).toMatchObject({
    applicationName: 'Raycause',
    applicationVersion: expect.stringMatching(/^\d/),
  })
  expect(existsSync(app.seen.about.iconPath)).toBe(true)
})

test('saves a report as a PDF, and says why a save failed', async ({ launch }) => {
  const app = launch([recording('2.54.0-mixed-sweep')])
  const page = await app.page()
  await expect(diagnosis(page)).toBeVisible()
  await app.clickMenu('Export Report…')
  const savePdf = page.getByRole('dialog').getByRole('button', { name: /PDF/ })

  app.answers.save = join(scratchFolder(), 'absent', 'report.pdf')
  await savePdf.click()
  await expect(page.getByText('no such file or folder').first()).toBeVisible()

  app.answers.save = join(scratchFolder(), 'report.pdf')
  await savePdf.click()
  await expect(() => expect(readFileSync(app.answers.save, 'latin1')).toMatch(/^%PDF/)).toPass()
  expect(app.seen.dialogs.at(-1)?.defaultPath).toMatch(/\.pdf$/)
  expect(app.seen.windows.at(-1)?.options.webPreferences.session?.permits(null, 'media')).toBe(false)
  expect(app.seen.quit).toBe(false)
})

test('notifies once per new cause, counts on the icon, and opens the cause on a click', async ({ launch }) => {
  const results = scratchFolder()
  renameSync(recording('2.54.0-healthy-noisy'), join(results, 'earlier'))
  const app = launch([results])
  const page = await app.page()
  await expect(page.getByText('2 trials').first()).toBeVisible()
  renameSync(recording('2.54.0-mixed-sweep'), join(results, 'later'))
  await expect.poll(() => app.seen.notifications.length).toBe(3)
  if (process.platform !== 'win32') await expect.poll(() => app.seen.badge).toBeGreaterThan(0)
  app.seen.notifications.find(({ options }) => options.body.includes('momentum'))!.emit('click')
  await expect(diagnosis(page)).toContainText('schedule.py:10')
})

test('answers only its own top frame, and lets nothing else out', async ({ launch }) => {
  const app = launch()
  const { electron, seen } = app
  await app.page()
  const [window] = seen.windows
  const choosePaths = electron.ipcMain.invokeHandlers.get(CHANNELS.choosePaths)!
  const strangers = [
    window.eventFrom('https://other.example/'),
    window.eventFrom('raycause://app.other.example/'),
    window.eventFrom('raycause://app/', {}),
    { sender: window.webContents, senderFrame: null },
  ]
  for (const event of strangers) {
    expect(() => choosePaths(event, 'file')).toThrow('own page')
    electron.ipcMain.emit(CHANNELS.openLink, event, 'https://docs.ray.io/')
  }
  const own = window.eventFrom('raycause://app/')
  expect(() => choosePaths(own, 'everything')).toThrow()
  const allowed = ['https://docs.ray.io/', 'vscode://file/home/user/train.py:9']
  for (const url of ['file:///bin/sh', 'smb://host/x', 'vscode://vscode.git/clone?url=x', ...allowed]) {
    electron.ipcMain.emit(CHANNELS.openLink, own, url)
  }
  expect(seen).toMatchObject({ links: allowed, dialogs: [] })

  let prevented = false
  window.webContents.emit('will-navigate', { url: 'https://other.example/', preventDefault: () => (prevented = true) })
  expect(prevented).toBe(true)
  expect(window.webContents.openHandler({ url: 'about:blank' })).toEqual({ action: 'deny' })
  const { defaultSession } = electron.session
  expect(defaultSession.permits(null, 'media')).toBe(false)
  const outside = await defaultSession.handlers.get('raycause')!({
    url: 'raycause://app/assets/..%2f..%2fmain/cli.cjs',
  })
  expect(outside.status).toBe(404)
})
