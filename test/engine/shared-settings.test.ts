// Several windows and servers share one settings file and one folder of records.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { cannotRun, python } from '../capture/support'
import { runCli, startCli } from '../support/cli'
import { isolatedEnvironment, scratchFolder } from '../support/folders'
import { socketClient, startEngine } from './client'

test('two windows keep each other’s places, and a removal stays one', async () => {
  const [home, a, b, c] = [scratchFolder(), scratchFolder(), scratchFolder(), scratchFolder()]
  const [first, second] = [await startEngine({}, home), await startEngine({}, home)]
  await first.api.changeSettings({ places: [a] })
  expect((await second.api.changeSettings({ places: [b] })).places).toEqual([b, a])
  await second.api.changeSettings({ places: [b] })
  expect((await first.api.changeSettings({ places: [a, c] })).places).toEqual([c, b])
})

test('a cause that another window has muted keeps its title', async () => {
  const { api } = await startEngine()
  const seen = await api.settings()
  await api.changeSettings({ muted: ['a'], mutedTitles: { a: 'A typo' } }, seen)
  const both = await api.changeSettings({ muted: ['b'], mutedTitles: { b: 'A hang' } }, seen)
  expect(both.mutedTitles).toEqual({ a: 'A typo', b: 'A hang' })
  const { mutedTitles } = await api.changeSettings({ muted: ['b'], mutedTitles: { b: 'A hang' } }, both)
  expect(mutedTitles).toEqual({ b: 'A hang' })
})

test('a change made from settings that have changed since loses nothing', async () => {
  const { api } = await startEngine()
  const seen = await api.settings()
  await api.changeSettings({ codePaths: { own: ['/a'], library: [] } }, seen)
  const { codePaths } = await api.changeSettings({ codePaths: { own: [], library: ['/b'] } }, seen)
  expect(codePaths).toEqual({ own: ['/a'], library: ['/b'] })
})

test('two servers that save at the same moment lose nothing', async () => {
  const env = isolatedEnvironment(scratchFolder())
  const servers = [0, 1].map(() => startCli(['serve', '--port', '0', '--no-open'], { env }))
  onTestFinished(async () => {
    for (const server of servers) await server.stop()
  })
  const clients = await Promise.all(servers.map(async ({ firstLine }) => socketClient(await firstLine)))
  for (let round = 0; round < 15; round++) {
    await Promise.all(
      clients.map(async ({ api }, index) =>
        api.changeSettings({ muted: [...(await api.settings()).muted, `${index} ${round}`] }),
      ),
    )
  }
  expect(JSON.parse(readFileSync(join(env.RAYCAUSE_HOME, 'config', 'settings.json'), 'utf8')).muted).toHaveLength(30)
})

test.skipIf(cannotRun)('an open window finds a program that fails before Ray starts', async () => {
  const home = scratchFolder()
  const { engine, newCauses } = await startEngine({ searchPlaces: true }, home)
  await engine.followPlaces()
  await runCli(['run', '--', python, '-c', '1 / 0'], { env: isolatedEnvironment(home) })
  await vi.waitUntil(() => newCauses.length > 0, { timeout: 30_000 })
  expect(engine.library().runs).toMatchObject([
    { run: { outcome: 'failed' }, causes: [{ category: expect.any(String) }] },
  ])
})
