import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { version } from '../../package.json'
import { pathsIn } from '../runs/support'
import { diagnoseJson, runCli, startCli } from '../support/cli'
import { isolatedEnvironment, recording, scratchFolder } from '../support/folders'

const TRACEBACK =
  'Traceback (most recent call last):\n  File "/app/train.py", line 3, in train\n    go()\nKeyError: 7\n'
let sweep: string

beforeAll(() => {
  sweep = recording('2.54.0-mixed-sweep')
})

test('a run with causes ends with 1, a healthy one with 0', async () => {
  const { status, report } = await diagnoseJson([sweep])
  expect(status).toBe(1)
  expect(report).toMatchObject({
    schemaVersion: 1,
    summary: { trials: 12, failed: 8 },
    runs: [{ ray: '2.54.0', state: 'finished' }],
  })
  expect(report.causes.map((cause) => cause.trials.length)).toEqual([3, 3, 2])
  expect(await diagnoseJson([recording('2.54.0-healthy-noisy')])).toMatchObject({ status: 0, report: { causes: [] } })
})

test('--strict ends with 3 only where there is no cause and an outcome is unknown', async () => {
  const status = async (words: string[], input?: string) => (await runCli(['diagnose', ...words], { input })).status
  expect(await status(['-'], 'epoch 1\n')).toBe(0)
  expect(await status(['-', '--strict'], 'epoch 1\n')).toBe(3)
  expect(await status(['-', '--strict', sweep], 'epoch 1\n')).toBe(1)
  expect(await diagnoseJson([recording('2.54.0-healthy-noisy'), '--strict'])).toMatchObject({
    status: 0,
    report: { noticed: [{ count: 2 }] },
  })
})

test('a broken run without its console does not make its cause gone', async () => {
  const [folder, saved] = [recording('2.54.0-core-task'), join(scratchFolder(), 'before.json')]
  await runCli(['diagnose', folder, '--output', saved])
  rmSync(join(folder, 'console.txt'))
  const { report } = await diagnoseJson([folder, '--baseline', saved])
  expect(report).toMatchObject({ runs: [{ outcome: 'unknown' }], comparison: { causes: [{ status: 'unknown' }] } })
})

test('the diagnosis that `run` prints has the outcome', async () => {
  const script = `console.error(${JSON.stringify(TRACEBACK)}); process.exitCode = 1`
  const { status, stderr } = await runCli(['run', '--', process.execPath, '-e', script])
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Failed\. .*console\.txt:\d/ms)])
})

test('text is coloured only when asked', async () => {
  const text = async (env: Record<string, string>) => (await runCli(['diagnose', sweep], { env })).stdout
  expect(await text({})).toMatch(/^[^\x1b]*12 trials[^\x1b]*8 failed[^\x1b]*3 causes[^\x1b]*$/)
  expect(await text({ FORCE_COLOR: '1' })).toContain('\x1b[')
  expect(await text({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\x1b')
})

test('several runs are all covered, newest first; with no path, the newest alone', async () => {
  const home = scratchFolder()
  for (const run of [sweep, recording('2.54.0-retries')]) {
    cpSync(join(run, 'ray_results'), join(home, 'ray_results'), { recursive: true })
  }
  const { runs } = (await diagnoseJson([join(home, 'ray_results')])).report
  expect(runs).toHaveLength(2)
  expect(runs[0].startedAt).toBeGreaterThan(runs[1].startedAt)
  expect((await diagnoseJson([], { env: isolatedEnvironment(home) })).report.runs).toMatchObject([{ id: runs[0].id }])
})

test('- reads a log or a saved report from stdin', async () => {
  const { report } = await diagnoseJson(['-'], { input: TRACEBACK })
  expect(report.causes).toMatchObject([{ root: { type: 'KeyError', userFrame: { line: 3 } } }])
  const { runs, causes } = (await diagnoseJson(['-'], { input: JSON.stringify(report) })).report
  expect([runs, causes]).toEqual([report.runs, report.causes])
})

test('--output picks the format by its ending, and --baseline compares with it', async () => {
  const saved = join(scratchFolder(), 'before.json')
  expect(await runCli(['diagnose', sweep, '--output', saved])).toEqual({ status: 1, stdout: '', stderr: '' })
  const { report } = await diagnoseJson(['-', '--baseline', saved], { input: TRACEBACK })
  expect(report.comparison.causes.map(({ status }) => status).sort()).toEqual(['gone', 'gone', 'gone', 'new'])
})

test.skipIf(process.platform === 'win32')('a failed write says why and leaves the earlier file whole', async () => {
  const folder = scratchFolder()
  // The temporary file's longer name is what fails here.
  const output = join(folder, 'r'.repeat(250))
  writeFileSync(output, 'earlier')
  const { status, stderr } = await runCli(['diagnose', sweep, '--output', output])
  expect([status, stderr]).toEqual([2, `raycause: Cannot write ${output}: the name is too long.\n`])
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['earlier'])
})

test('a reader that closes the pipe gets no error', async () => {
  const cli = startCli(['diagnose', sweep, '--format', 'json'])
  cli.child.stdout.destroy()
  expect(await cli.finished).toMatchObject({ status: 1, stderr: '' })
})

test('--version and --help', async () => {
  expect(await runCli(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` })
  expect(await runCli(['diagnose', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/3 with --strict.*Examples:/s),
  })
})

describe('bad input ends with 2 and the reason', () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'photos'))
  writeFileSync(join(folder, 'empty.txt'), '')
  writeFileSync(join(folder, 'model.bin'), Buffer.from(Array.from({ length: 4096 }, (_, index) => (index * 7) % 256)))
  writeFileSync(join(folder, 'future.json'), '{"schemaVersion": 99}')
  writeFileSync(join(folder, 'rules.yaml'), 'rules: [')

  test.each([
    [['absent'], /absent: no such file or folder/],
    [['photos'], /photos.*no Ray/i],
    [['empty.txt'], /empty\.txt.*empty/],
    [['model.bin'], /model\.bin is not a text file/],
    [['future.json'], /future\.json.*newer/],
    [['s3://key:se/cret@team/runs'], /s3:\/\/team\/runs: credentials in an address/],
    [['--format', 'pdf'], /Allowed choices/],
    [['--nonsense'], /unknown option/],
    [['empty.txt', '--baseline', 'absent.json'], /absent\.json.*no such file/],
    [['empty.txt', '--rules', 'rules.yaml'], /rules\.yaml/],
    [['empty.txt', '--rules', './rules.yaml'], /rules\.yaml/],
    [[], /No Ray run was found in .*ray_results/],
  ])('%j', async (words, reason) => {
    expect(await runCli(['diagnose', ...words], { cwd: folder })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(reason),
    })
  })

  test('and the other inputs still show', async () => {
    const { status, report } = await diagnoseJson([sweep, join(folder, 'absent')])
    expect([status, report.causes.length]).toEqual([2, 3])
    expect(report.warnings).toContainEqual(expect.stringContaining('absent'))
  })
})

test('megabytes of NULs are read also where V8 has stopped optimizing patterns', async () => {
  const folder = recording('2.54.0-mixed-sweep')
  for (const path of pathsIn(folder, /experiment_state.*json$/)) rmSync(path)
  for (const path of pathsIn(folder, /_00000_.*result\.json$/)) truncateSync(path, 60e6)
  const { report } = await diagnoseJson([folder], { nodeFlags: ['--no-regexp-optimization'] })
  expect(report.causes.map((cause) => cause.trials.length)).toEqual([3, 3, 2])
})
