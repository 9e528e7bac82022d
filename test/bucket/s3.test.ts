import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { create } from 'tar'
import { describe, expect, test, vi } from 'vitest'
import { openBucket } from '../../src/main/sources/bucket/connect'
import { KUBERAY_LAYOUTS, kubeRayHistory } from '../cluster/kuberay-history'
import { startEngine, tracebackAt } from '../engine/client'
import { diagnosePaths } from '../report/diagnose-recording'
import { diagnoseJson, runCli, startCli } from '../support/cli'
import { recordingNames, scratchFolder } from '../support/folders'
import { canServeS3, placeless, refuse, useS3, WITH_S3 } from './support'

const SWEEP = '2.54.0-mixed-sweep'

describe.runIf(canServeS3)(`a real S3 server (${WITH_S3})`, () => {
  const s3 = useS3()
  const write = (key: string, text: string) => {
    mkdirSync(join(s3.folder, key, '..'), { recursive: true })
    writeFileSync(join(s3.folder, key), text)
  }
  const urls = () => s3.proxy.requests.map(({ url }) => decodeURIComponent(url))

  describe('with every recording', () => {
    test.each(recordingNames())('gives the diagnosis of %s that the disk gives', async (name) => {
      const { path, url } = s3.put(name, `all/${name}`)
      await expect.poll(async () => (await openBucket(url)).stat, { interval: 20, timeout: 20_000 }).not.toBeNull()
      const fromDisk = await diagnosePaths([path])
      expect(fromDisk).not.toEqual([])
      expect(placeless(await diagnosePaths([url]), url)).toEqual(placeless(fromDisk, path))
    })
  })

  /** The server keeps its listings for a moment. */
  const settled = () => sleep(300)

  test('is only sent GET requests: delimited listings outside checkpoints, and ranges', async () => {
    const { url } = s3.put(SWEEP, 'gentle')
    write('gentle/ray_results/checkpoint_000001/weights/raylet.out', 'x')
    await settled()
    let [open, most] = [0, 0]
    s3.proxy.intercept = (incoming, outgoing) => {
      most = Math.max(most, ++open)
      outgoing.on('close', () => open--)
      expect(incoming.url!.includes('delimiter=%2F') || incoming.headers.range).toBeTruthy()
      return false
    }
    const { status, report, stderr } = await diagnoseJson([url])
    expect([status, report.causes.length, stderr]).toEqual([1, 3, ''])
    expect(new Set(s3.proxy.requests.map(({ method }) => method))).toEqual(new Set(['GET']))
    expect(urls().filter((each) => each.includes('checkpoint_'))).toEqual([])
    expect(most).toBeGreaterThan(1)
    expect(most).toBeLessThanOrEqual(32)
  })

  test('lists a folder of several pages, and reads odd names and parts of a large file', async () => {
    const odd = ['a b+c%20.txt', 'ü=1,x&y#z?.txt']
    for (let index = 0; index < 1100; index++) write(`many/${index}.txt`, '')
    for (const name of odd) write(`many/${name}`, name)
    write('many/large', `${'x'.repeat(3_000_000)}the end`)
    await settled()
    const { source, path } = (await openBucket('S3://runs//many/')).location
    expect(await source.list(path)).toHaveLength(1103)
    for (const name of odd) expect(String(await source.read(source.join(path, name), 0, 99))).toBe(name)
    s3.proxy.bytes = 0
    expect(String(await source.read('s3://runs/many/large', 3_000_000, 4_000_000))).toBe('the end')
    expect(s3.proxy.bytes).toBe(7)
    expect(await source.stat('s3://runs/many/absent/file')).toBeNull()
  })

  test('opens one log, an archive, a saved report and a baseline', async () => {
    const { path } = s3.put(SWEEP, 'single/run')
    write('single/out.log', tracebackAt('/app/train.py'))
    await create({ file: join(s3.folder, 'single/run.tar.gz'), gzip: true, cwd: path }, ['.'])
    await runCli(['diagnose', path, '--output', join(s3.folder, 'single/before.json')])
    await settled()
    const [log] = await diagnosePaths(['s3://runs/single/out.log'])
    expect(log.causes[0].evidence[0].file).toBe('s3://runs/single/out.log')
    for (const name of ['run.tar.gz', 'before.json'])
      expect((await diagnosePaths([`s3://runs/single/${name}`]))[0].causes).toHaveLength(3)
    const { report } = await diagnoseJson([path, '--baseline', 's3://runs/single/before.json'])
    expect(report.comparison.causes.map(({ status }) => status)).toEqual(Array(3).fill('still-there'))
  })

  test('joins results in the bucket with logs on this machine', async () => {
    const { path, url } = s3.put('2.54.0-process-deaths', 'joined')
    const [whole] = await diagnosePaths([join(path, 'ray_results'), join(path, 'ray')])
    const logs = join(scratchFolder(), 'ray')
    renameSync(join(path, 'ray'), logs)
    await settled()
    const runs = await diagnosePaths([`${url}/ray_results`, logs])
    expect(runs).toHaveLength(1)
    expect(runs[0].causes.map(({ fingerprint }) => fingerprint)).toEqual(whole.causes.map((each) => each.fingerprint))
  })

  test.each(KUBERAY_LAYOUTS)('finds a dead cluster in the history of KubeRay %s', async (layout) => {
    const { top } = kubeRayHistory('2.54.0-segfault', layout, join(s3.folder, `kuberay-${layout}`))
    await settled()
    const url = `s3://runs/kuberay-${layout}`
    const runs = await diagnosePaths([url])
    expect(runs).toMatchObject([{ causes: [{ category: 'process-crash', originLost: false }] }])
    expect(placeless(runs, url)).toEqual(placeless(await diagnosePaths([top]), top))
  })

  /** Holds back the answers to some requests, which only ends if that many are under way at once. */
  function holdUntil(count: number, isHeld: RegExp) {
    const held: (() => void)[] = []
    s3.proxy.intercept = ({ url = '' }, outgoing) => {
      if (held.length >= count || !isHeld.test(decodeURIComponent(url))) return false
      held.push(() => refuse(outgoing, 503, 'SlowDown'))
      if (held.length === count) for (const answer of held) answer()
      return true
    }
  }

  test.each([
    // The first few are looked at by themselves, to see whether such files hold stacks.
    ['consoles', (index) => `slurm-${index}.out`, /slurm-[4-8]/],
    ['nodes', (index) => `session_2026-01-01_00-00-00_000000_1/${String(index).repeat(56)}/logs/raylet.out`, /raylet/],
    ['runs', (index) => `sweep${index}/experiment_state-2026-01-0${index}_00-00-00.json`, /experiment_state/],
  ])('does not read its %s one after another', async (folder, keyOf, isHeld) => {
    for (const index of [1, 2, 3, 4, 5, 6, 7, 8]) write(`${folder}/${keyOf(index)}`, 'Started a local Ray instance.\n')
    await settled()
    holdUntil(5, isHeld)
    await runCli(['diagnose', `s3://runs/${folder}`])
    const asked = urls().filter((url) => isHeld.test(url))
    expect(new Set(asked.slice(0, 5)).size).toBe(5)
  })

  test('is a saved place whose logs the window reads and searches, and is left alone once the run has ended', async () => {
    const { path, url } = s3.put(SWEEP, 'place')
    await settled()
    const [{ run }] = await diagnosePaths([path])
    const place = run.paths[0].replace(path, url)
    const { api } = await startEngine()
    await api.changeSettings({ places: [place] })
    const { runs, places } = await api.library()
    expect(places).toEqual([{ path: `${place}/`, origin: 'saved', exists: true }])
    const runId = runs[0].run.id
    const { file, line, text } = (await api.watchRun(runId))!.causes[0].evidence[0]
    const request = { at: { file, line }, before: 0, after: 1, level: null, readable: false }
    expect((await api.readLog({ kind: 'file', runId, path: file }, request)).lines[0].text).toContain(text)
    const query = { pattern: 'momentum', regex: false, matchCase: true, context: 0, trialId: null, level: null }
    const outcome = await api.search(runId, 1, { ...query, kinds: ['error'], path: null })
    expect(outcome).toEqual({ state: 'complete', files: 8, problems: [] })

    s3.proxy.requests = []
    await sleep(6500)
    expect(urls()).toEqual([])
  })

  test('a served window opens a single file only under what it was started on', async () => {
    write('served/private.log', tracebackAt('/app/train.py'))
    await settled()
    const { api, engine } = await startEngine({ served: true })
    const request = { kind: 'paths', paths: ['s3://runs/served/private.log'] } as const
    expect(await api.open(request)).toMatchObject({ runIds: [], problems: [expect.stringContaining('no such')] })
    await engine.launch({ kind: 'paths', paths: ['s3://runs/served'] }, 1)
    expect((await api.open(request)).runIds).toHaveLength(1)
  })

  test('--watch waits for a run that is not there yet, and polls it gently', async ({ onTestFinished }) => {
    const watch = startCli(['diagnose', '--watch', '--format', 'json', 's3://runs/later'])
    onTestFinished(() => watch.stop().then(() => undefined))
    await vi.waitFor(() => expect(watch.output.stderr).toContain('Waiting for it'), 30_000)
    write('later/console.log', `Started a local Ray instance.\n${tracebackAt('/app/train.py')}`)
    expect(JSON.parse(await watch.firstLine).root.type).toBe('ValueError')
    expect(s3.proxy.requests.length).toBeLessThan(12)
  })

  test('takes credentials and the endpoint from a profile', async () => {
    const home = scratchFolder()
    write('profile/out.log', tracebackAt('/app/train.py'))
    mkdirSync(join(home, '.aws'))
    const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret } = process.env
    writeFileSync(
      join(home, '.aws/config'),
      `[profile lab]\nendpoint_url=${s3.proxy.endpoint.replace('127.0.0.1', 'localhost')}\naws_access_key_id=${id}\naws_secret_access_key=${secret}\n`,
    )
    await settled()
    const unset = ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY', 'AWS_ENDPOINT_URL', 'AWS_ENDPOINT_URL_S3']
    const env = { HOME: home, AWS_PROFILE: 'lab', ...Object.fromEntries(unset.map((name) => [name, undefined])) }
    const { status, stdout } = await runCli(['diagnose', '--format=json', 's3://runs/profile/out.log'], { env })
    expect(status).toBe(1)
    expect(stdout).not.toContain(secret)
  })
})
