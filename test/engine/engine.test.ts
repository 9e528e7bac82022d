import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { program, recording, scratchFolder } from '../support/folders'
import { startEngine, tracebackAt } from './client'

const eventually = { timeout: 30_000 }

test('finds the runs in the default folders, and says where it looked', async () => {
  const home = scratchFolder()
  const run = recording('2.54.0-mixed-sweep')
  cpSync(join(run, 'ray_results'), join(home, 'ray_results'), { recursive: true })
  cpSync(join(run, 'ray'), join(home, 'tmp', 'ray'), { recursive: true })
  const { engine, api } = await startEngine({ searchPlaces: true }, home)
  await engine.followPlaces()
  const { runs, places } = await api.library()
  expect(runs).toMatchObject([{ trials: 12, failed: 8, run: { ray: '2.54.0' } }])
  expect(places.map(({ path }) => path)).toEqual([join(home, 'ray_results'), join(home, 'tmp', 'ray')])
})

test('a saved place is searched at once and at the next start; a bad address is refused', async () => {
  const home = scratchFolder()
  const first = await startEngine({ searchPlaces: true }, home)
  await first.api.changeSettings({ places: [recording('2.54.0-retries')] })
  expect((await first.api.library()).runs).toHaveLength(1)
  await expect(first.api.changeSettings({ places: ['s3://my team/runs'] })).rejects.toMatchObject({
    message: expect.stringContaining('not an address'),
  })

  const second = await startEngine({ searchPlaces: true }, home)
  await second.engine.followPlaces()
  expect((await second.api.library()).runs).toHaveLength(1)
})

test('a folder that appears later is read, and each of its causes is announced once, unless muted', async () => {
  const { api, engine, newCauses } = await startEngine()
  const { runIds } = await api.open({ kind: 'paths', paths: [recording('2.54.0-mixed-sweep')] })
  const [muted, ...others] = (await api.watchRun(runIds[0]))!.causes.map(({ fingerprint }) => fingerprint)
  expect(newCauses).toEqual([])
  engine.stop()

  const later = await startEngine()
  const folder = join(scratchFolder(), 'later')
  await later.api.changeSettings({ muted: [muted] })
  await later.engine.launch({ kind: 'paths', paths: [folder] }, 1)
  expect((await later.api.library()).launched?.problems).toEqual([expect.stringContaining('no such file or folder')])
  renameSync(recording('2.54.0-mixed-sweep'), folder)
  await expect.poll(() => later.newCauses.map(({ fingerprint }) => fingerprint), eventually).toEqual(others)
  expect((await later.api.library()).launched).toEqual({ serial: 1, runIds, problems: [] })
})

test('a cause that was muted without the call that led to it stays muted with it', async () => {
  const { api } = await startEngine()
  await api.changeSettings({ muted: ['52b823e28c8f'] })
  const { runIds } = await api.open({ kind: 'paths', paths: [program('data-bad-file')] })
  const [cause] = (await api.watchRun(runIds[0]))!.causes
  expect(cause.fingerprint).not.toBe('52b823e28c8f')
  await expect.poll(async () => (await api.settings()).muted, eventually).toEqual([cause.fingerprint])
})

test('a watched run sends what changed', async () => {
  const log = join(scratchFolder(), 'console.log')
  writeFileSync(log, tracebackAt('/app/train.py'))
  const { api, updates } = await startEngine()
  const { runIds } = await api.open({ kind: 'paths', paths: [log] })
  await api.watchRun(runIds[0])
  writeFileSync(log, `\n${tracebackAt('/app/evaluate.py').replace('ValueError', 'KeyError')}`, { flag: 'a' })
  await expect.poll(() => updates.at(-1)?.causeOrder.length, eventually).toBe(2)
  expect(updates.flatMap(({ causes }) => causes.map(({ cause }) => cause.root.type))).toContain('KeyError')
})

test('marking a path as library code moves the user line', async () => {
  const text = tracebackAt('/app/train.py').replace(
    'ValueError',
    '  File "/app/vendor/lib.py", line 9, in step\nValueError',
  )
  const { api } = await startEngine()
  const { runIds } = await api.open({ kind: 'text', name: 'pasted', text })
  const userFile = async () => (await api.watchRun(runIds[0]))!.causes[0].root.userFrame?.file
  expect(await userFile()).toBe('/app/vendor/lib.py')
  await api.changeSettings({ codePaths: { own: [], library: ['/app/vendor'] } })
  expect(await userFile()).toBe('/app/train.py')
})

test('an exported report opens again by upload, and compares with its run', async () => {
  const { api } = await startEngine()
  const [runId] = (await api.open({ kind: 'paths', paths: [recording('2.54.0-mixed-sweep')] })).runIds
  const { content } = await api.exportReport(runId, { format: 'json', scope: { kind: 'run' }, anonymize: false })
  const { causes } = await api.compare(runId, { kind: 'report', name: 'before.json', text: content })
  expect(causes.map(({ status }) => status)).toEqual(['still-there', 'still-there', 'still-there'])

  const other = await startEngine()
  const base64 = Buffer.from(`\ufeff${content}`, 'utf16le').toString('base64')
  const { runIds } = await other.api.open({ kind: 'upload', files: [{ name: 'report.json', base64 }] })
  const [cause] = (await other.api.watchRun(runIds[0]))!.causes
  expect((await other.api.attemptFinding(runIds[0], cause.trials[1], 1))?.chain).toEqual(cause.chain)
})

test('an opened report is shown as one, beside its run, and exports as it was saved', async () => {
  const { api } = await startEngine()
  const request = { format: 'json', scope: { kind: 'run' }, anonymize: false } as const
  const [runId] = (await api.open({ kind: 'paths', paths: [recording('2.54.0-attribute-typo')] })).runIds
  const { content } = await api.exportReport(runId, request)
  const [reportId] = (await api.open({ kind: 'text', name: 'report.json', text: content })).runIds
  expect((await api.watchRun(reportId))?.run.kind).toBe('report')
  expect((await api.watchRun(runId))?.run.kind).toBe('tune')
  expect(JSON.parse((await api.exportReport(reportId, request)).content).runs).toEqual(JSON.parse(content).runs)
})

test('calls with wrong arguments, and names that are no calls, are refused', async () => {
  const { api } = await startEngine()
  await expect(api.open({ kind: 'paths', paths: [7] } as never)).rejects.toEqual({
    message: 'The arguments of open are not valid.',
  })
  await expect(api.$call('constructor' as never)).rejects.toMatchObject({
    message: expect.stringContaining('not found'),
  })
})

describe('source context', () => {
  async function openLogNaming(file: (project: string, outside: string) => string) {
    const [project, outside] = [join(scratchFolder(), 'project'), scratchFolder()]
    mkdirSync(project)
    writeFileSync(join(project, 'train.py'), 'def train():\r\n    step()\r\n')
    writeFileSync(join(project, 'other.py'), 'x = 1\ny = 2\n')
    writeFileSync(join(project, 'keys.txt'), 'secret\nsecret\n')
    writeFileSync(join(outside, 'private.py'), 'secret\nsecret\n')
    symlinkSync(join(outside, 'private.py'), join(project, 'link.py'))
    symlinkSync(join(project, 'keys.txt'), join(project, 'keys.py'))
    const named = file(project, outside)
    const { api } = await startEngine()
    const [runId] = (await api.open({ kind: 'text', name: 'log', text: tracebackAt(named) })).runIds
    const approve = () => api.changeSettings({ approvedFolders: [project] })
    return { project, approve, context: (path = named) => api.sourceContext(runId, path, 2) }
  }

  test('is shown once its folder is approved', async () => {
    const { project, approve, context } = await openLogNaming((project) => join(project, 'train.py'))
    expect(await context()).toEqual({ state: 'needs-approval', folder: project })
    await approve()
    expect(await context()).toMatchObject({
      firstLine: 1,
      lines: readFileSync(join(project, 'train.py'), 'utf8').split('\r\n'),
      editorUrl: expect.stringMatching(/^vscode:\/\/file\/.*\/train\.py:2$/),
    })
    expect(await context(join(project, 'other.py'))).toMatchObject({ reason: 'No frame of this run names that file.' })
  })

  test.each([
    ['a file that is no Python', (project: string) => join(project, 'keys.txt')],
    ['a link to one', (project: string) => join(project, 'keys.py')],
    ['a link out of the folder', (project: string) => join(project, 'link.py')],
    ['a path that climbs out', (project: string, outside: string) => `${project}/../../..${outside}/private.py`],
  ])('a log cannot make it show %s', async (_, file) => {
    const { approve, context } = await openLogNaming(file)
    await approve()
    expect((await context()).state).not.toBe('shown')
  })
})
