// Neither size nor number nor damage may hide a failure, or pass for success.
import { rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { disk } from '../../src/main/sources/disk'
import { diagnose, expand } from '../diagnosis/support'
import { recording, scratchFolder } from '../support/folders'
import { briefly, finderOf, look, onlyRun, rayFolders } from './support'

const FATAL = expand('TB:\n  File "/app/fit.py", line 9, in <module>\n    main()\nKeyError: \'lr\'\n')
const STARTED = '2026-01-31 09:00:00,000\tINFO worker.py:1 -- Started a local Ray instance.\n'
const chatter = (megabytes) =>
  'loading the next shard of the training set from the local cache\n'.repeat(megabytes << 14)

function written(content, name = 'console.txt', folder = scratchFolder()) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

test('an NCCL timeout in the middle of a long log', async () => {
  const timeout =
    '[rank3]:[E131 09:10:00.000000 ProcessGroupNCCL.cpp:616] [Rank 3] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=7, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600010 milliseconds before timing out.\n'
  const { causes } = await onlyRun([written(chatter(2) + timeout + chatter(2))])
  expect(causes.map(({ evidence }) => evidence[0].line)).toEqual([(2 << 14) + 1])
})

test('the fatal error after hundreds of different caught ones', () => {
  const caught = Array.from(
    { length: 700 },
    (_, at) =>
      `WARNING: skipping a sample\nTB:\n  File "/app/load.py", line ${at + 1}, in read\nValueError: bad sample\n`,
  )
  expect(briefly(diagnose(caught.join('') + FATAL))).toEqual(['KeyError fit.py:9 x0'])
})

describe('ranks that print the same errors over and over', () => {
  const printed = (rank, frames, error) =>
    [
      'Traceback (most recent call last):',
      ...frames.flatMap((name) => [`  File "/app/${name}.py", line 7, in ${name}`, '    step()']),
      error,
    ].map((line) => `(Worker pid=${100 + rank}) [rank${rank}]: ${line}\n`)
  const round = (at) =>
    [0, 1, 2].map((rank) => [
      ...printed(rank, ['fit', 'load'], `KeyError: 'column ${at}'`),
      ...printed(rank, ['fit', 'model', 'head'], `ValueError: a batch of ${at} rows`),
    ])
  const inTurn = (ranks) => ranks.flat().join('')
  const mixed = (ranks) => ranks[0].map((_, line) => ranks.map((lines) => lines[line]).join('')).join('')
  const rounds = (count, join) => Array.from({ length: count }, (_, at) => join(round(at))).join('')
  const found = ({ causes, noticed }) =>
    [...causes, ...noticed].map(({ root }) => `${root.type} ${root.userFrame?.file}`).sort()

  test.each([inTurn, mixed])('hide no other error, and no cut makes up a new one', async (join) => {
    const once = printed(1, ['fit', 'save'], 'ZeroDivisionError: division by zero').join('')
    const long = await onlyRun([written(STARTED + rounds(1100, join) + once + rounds(301, join))])
    const short = await onlyRun([written(STARTED + rounds(3, join) + once + rounds(3, join))])
    expect(found(long)).toEqual(found(short))
    expect(found(long)).toEqual(['KeyError /app/load.py', 'ValueError /app/head.py', 'ZeroDivisionError /app/save.py'])
    expect(long.warnings).toEqual([expect.stringContaining('over 2 MiB of errors')])
  })
})

test('the last of 300 logs in a folder', async () => {
  const folder = scratchFolder()
  for (let at = 100; at < 400; at++) written(STARTED + (at === 399 ? FATAL : ''), `slurm-${at}.out`, folder)
  expect((await look(finderOf([folder]))).runs.flatMap(briefly)).toEqual(['KeyError fit.py:9 x0'])
})

test('an error at the end of a UTF-16 log of over 128 MiB', async () => {
  const bytes = Buffer.from(`\ufeff${chatter(65)}${FATAL}`, 'utf16le')
  expect(briefly(await onlyRun([written(bytes)]))).toEqual(['KeyError fit.py:9 x0'])
}, 60_000)

test.each([
  ['cut short', (path) => truncateSync(path, 0)],
  ['deleted', (path) => rmSync(path, { force: true })],
])('a log that is %s while it is read is no success, and says so', async (_, befall) => {
  const path = written(`${chatter(12)}${FATAL}`)
  const read = (file, start, end) => (start > 1 << 20 && befall(path), disk.read(file, start, end))
  const { run, warnings } = await onlyRun([path], { source: { ...disk, read } })
  expect(run.outcome).toBe('unknown')
  expect(warnings).toEqual([expect.stringContaining('while it was read')])
})

test('a run whose files are all unreadable has an unknown outcome, and names them', async () => {
  const read = () => Promise.reject(new Error('permission denied'))
  const { runs } = await look(finderOf(rayFolders(recording('2.54.0-healthy-noisy')), { source: { ...disk, read } }))
  expect(new Set(runs.map(({ run }) => run.outcome))).toEqual(new Set(['unknown']))
  expect(runs[0].warnings.join()).toContain('permission denied')
})

test('a bare abort gives way to the check that failed before it', () => {
  const { causes } = diagnose(
    [
      '(Engine pid=7) [2026-01-31 09:00:00,000 C 7 7] task_receiver.cc:90:  Check failed: objects_valid',
      '(Engine pid=7) *** SIGABRT received at time=1769850000 on cpu 1 ***',
      '(Engine pid=7) Fatal Python error: Aborted',
    ].join('\n'),
  )
  expect(causes.map(({ rule }) => rule)).toEqual(['ray-check-failed'])
})

const SUBMITTED = (job) => `Job '${job}' submitted successfully\n`
const SUCCEEDED = (job) => `Job '${job}' succeeded\n`
const TRAINING = 'Training started without custom configuration.\n'
const TRAINED = 'Training completed after 3 iterations at 2026-01-31 09:01:00.\n'
const SWEEP = 'Trial fit_1a2b3_00000 completed after 3 iterations at 2026-01-31 09:01:00.\n'

test.each([
  ['a second job', SUBMITTED('a') + SUCCEEDED('a') + SUBMITTED('b'), SUCCEEDED('b')],
  ['a job that was not waited for', SUBMITTED('b') + SUBMITTED('a') + SUCCEEDED('a'), SUCCEEDED('b')],
  ['a job whose training completed', SUBMITTED('a') + STARTED + TRAINING + TRAINED, SUCCEEDED('a')],
  ['a second training', STARTED + TRAINING + TRAINED + TRAINING, TRAINED],
  ['a second driver', STARTED + SWEEP + STARTED, 'Process finished with exit code 0\n'],
  ['a program that quotes a job’s end', `${STARTED}upstream says: ${SUCCEEDED('a')}`, TRAINED],
])('%s has succeeded only once its own end is shown', (_, log, end) => {
  expect(diagnose(log).run.outcome).toBe('unknown')
  expect(diagnose(log + end).run.outcome).toBe('succeeded')
})
