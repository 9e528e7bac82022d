import { appendFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withDrivers, withLoneDrivers } from '../../src/main/readers/session/programs'
import { diagnose } from '../diagnosis/support'
import { briefly, edit, fileName, finderOf, look, onlyRun, pathsIn, program, rayFolders, runOf } from './support'

const told = (runs) =>
  Object.fromEntries(runs.map((run) => [run.run.job ?? run.run.name, [run.run.outcome, ...briefly(run)].join(', ')]))

const toldOf = async (folder) => told((await look(finderOf([folder]))).runs)

const CLUSTER = {
  'etl-clicks-1': 'failed, KeyError etl.py:7 x0',
  'etl-views': 'failed, KeyError etl.py:7 x0',
  'etl-ctr': 'failed, KeyError etl.py:7 x0',
  'etl-clicks-2': 'succeeded',
  'etl-typo': 'failed, configuration x0',
  'rollout-1': 'failed, process-crash rollout.py:8 x0',
  'sweep-1': 'failed, ZeroDivisionError sweep.py:5 x1',
  'param-server': 'stopped, interrupted x0',
}

test.each([
  ['Ray’s files', (folder) => rayFolders(folder)],
  ['them and a terminal that holds the output of several jobs', (folder) => [folder]],
])('each submitted job is a run with its own cause, from %s', async (_, pathsOf) => {
  const { runs } = await look(finderOf(pathsOf(program('jobs-cluster'))))
  expect(told(runs)).toEqual(CLUSTER)
  const views = runs.find(({ run }) => run.job === 'etl-views')
  expect(views.run).toMatchObject({ name: 'etl-views', jobId: '06000000', entrypoint: 'python etl.py views' })
  expect(views.causes[0].root.message).toBe("'views'")
})

test('jobs that ran at the same time keep their own workers, and a driver started by hand is a run', async () => {
  const { runs } = await look(finderOf(rayFolders(program('jobs-mixed'))))
  expect(told(runs)).toEqual({
    fine: 'succeeded',
    left: 'failed, KeyError work.py:12 x0',
    right: 'failed, process-crash work.py:11 x0',
    'quiet-exit': 'failed, lost x0',
    'no-env': 'failed, FileNotFoundError x0',
    'Driver 06000000': 'failed, process-crash work.py:11 x0',
  })
})

test('a job lists no other job’s logs', async () => {
  const { readers } = await look(finderOf(rayFolders(program('jobs-cluster'))))
  const files = await runOf(readers.find(({ jobNames }) => jobNames.includes('rollout-1'))).files()
  const names = files.map(({ path }) => fileName(path))
  expect(
    names.filter((name) => /^(?:job-driver|supervisor)/.test(name)).toSorted((a, b) => a.localeCompare(b)),
  ).toEqual(['job-driver-rollout-1.log', 'supervisor-rollout-1.log'])
  expect(names.filter((name) => /^worker-.*-0[24-8]000000-/.test(name))).toEqual([])
  expect(names).toContain('gcs_server.out')
})

test('a job keeps its run when a second one starts', async () => {
  const folder = program('jobs-mixed')
  const later = pathsIn(folder, /job-driver-(?!no-env)/)
  const [gcs] = pathsIn(folder, /gcs_server\.out$/)
  let drivers = ''
  edit(gcs, (text) => text.replace(/^.*Registering job\. job_id=0[2-9].*\n/gm, (line) => ((drivers += line), '')))
  for (const path of later) renameSync(path, `${path}.later`)
  const finder = finderOf(rayFolders(folder))
  const [first] = (await look(finder)).runs
  for (const path of later) renameSync(`${path}.later`, path)
  appendFileSync(gcs, drivers)
  const { runs } = await look(finder, { thorough: true })
  expect(runs).toHaveLength(6)
  expect(runs.find(({ run }) => run.job === 'no-env').run.id).toBe(first.run.id)
})

test('a missing program that a healthy job prints in passing is not why it later failed', async () => {
  const folder = program('jobs-mixed')
  edit(
    pathsIn(folder, /job-driver-quiet-exit/)[0],
    (text) => `/bin/sh: 1: nvcc: not found\n${text}${'working\n'.repeat(20)}`,
  )
  expect(told((await look(finderOf([join(folder, 'ray')]))).runs)['quiet-exit']).toBe('failed, lost x0')
})

const driver = (id, startedAt, endedAt, driverPid = 1) => ({ id, driverPid, startedAt, endedAt })
const submission = (name, startedAt, endedAt, connectedAt = []) => {
  return {
    submission: name,
    jobIds: [],
    entrypoint: null,
    console: null,
    hasBegun: true,
    startedAt,
    endedAt,
    connectedAt,
  }
}

test('drivers that log nothing go to their jobs by when they ended', () => {
  const jobs = [submission('short', 0, 21_000), submission('long', 100, 26_000)]
  const programs = withDrivers(jobs, [
    driver('02', 5000, 25_000),
    driver('03', 5100, 20_000),
    driver('04', 90_000, null),
  ])
  expect(programs.map(({ jobIds }) => jobIds)).toEqual([['03'], ['02']])
})

test('a cause whose job had to be guessed says so', async () => {
  const folder = program('jobs-mixed')
  for (const log of pathsIn(folder, /job-driver-(?!no-env)/)) edit(log, (text) => text.split('\n', 2).join('\n'))
  const { runs } = await look(finderOf(rayFolders(folder)))
  const aborts = runs.flatMap(({ run, causes }) => causes.filter(({ rule }) => run.job && rule === 'abort'))
  expect(aborts).toMatchObject([{ confidence: 'medium', explanation: expect.stringContaining('another job’s') }])
})

test('a command may start one driver after another', () => {
  const [{ jobIds }] = withDrivers(
    [submission('steps', 0, 90_000, [1000, 60_000])],
    [driver('02', 1100, 50_000), driver('03', 60_100, 89_000), driver('04', 61_000, 62_000)],
  )
  expect(jobIds).toEqual(['02', '03'])
})

test('drivers that join a session which a driver started are part of that program', () => {
  const drivers = [driver('01', 0, null, 4242), driver('02', 9000, null, 4300)]
  expect(withLoneDrivers([], drivers, 'session_2026-01-31_09-00-00_000000_4242')).toHaveLength(1)
  expect(withLoneDrivers([], drivers, 'session_2026-01-31_09-00-00_000000_7')).toHaveLength(2)
})

const without = (name, pattern, change = () => {}) => {
  const folder = program(name)
  for (const path of pathsIn(folder, pattern)) rmSync(path, { recursive: true, force: true })
  change(folder)
  return look(finderOf([join(folder, 'ray')])).then(({ runs }) => told(runs))
}

test.each([
  ['an actor', () => {}],
  [
    'a task',
    (folder) => edit(pathsIn(folder, /gcs_server\.out$/)[0], (text) => text.replace(/^.*gcs_actor_.*\n/gm, '')),
  ],
])('with the head’s logs alone, the death of %s counts once, and for its own job', async (_, change) => {
  expect(await without('jobs-mixed', /^ray\/node2$/, change)).toMatchObject({
    fine: 'succeeded',
    left: 'failed, KeyError work.py:12 x0',
    right: 'failed, process-crash work.py:11 x0',
    'Driver 06000000': 'failed, lost x0',
  })
})

test.each([
  ['its console', /job-driver-(?:left|fine)/],
  ['any console or supervisor’s log', /job-driver-|\/jobs$/],
])('a job that Ray reports as failed has a cause without %s', async (_, pattern) => {
  expect(await without('jobs-mixed', pattern)).toMatchObject({ left: 'failed, lost x0', fine: 'succeeded' })
})

test.each([
  ['the GCS’s log', /gcs_server\.out$/],
  ['any of the head’s own logs', /gcs_server\.out$|job-driver-|\/(?:jobs|events)$/],
])('without %s, the names of logs keep drivers’ crashes apart', async (_, pattern) => {
  const runs = Object.values(await without('jobs-mixed', pattern))
  expect(runs.filter((each) => each === 'failed, process-crash work.py:11 x0')).toHaveLength(2)
})

test('a job that never began takes no later driver, though nothing records its end', async () => {
  expect(await without('jobs-mixed', /\/(?:jobs|events)$/)).toMatchObject({
    'no-env': 'failed, FileNotFoundError x0',
    'Driver 06000000': 'failed, process-crash work.py:11 x0',
  })
})

test('in a terminal that holds several jobs, no job’s failure hides another’s', async () => {
  const { causes } = await onlyRun([join(program('jobs-cluster'), 'console.txt')])
  expect(briefly({ causes })).toEqual([
    'KeyError etl.py:7 x0',
    'KeyError etl.py:7 x0',
    'ZeroDivisionError sweep.py:5 x1',
    'configuration x0',
    'process-crash rollout.py:8 x0',
  ])
})

test('a job’s success does not clear the failure of an earlier one with the same id', () => {
  const submitted = "Job 'etl' submitted successfully\n"
  const raised = 'TB:\n  File "/app/etl.py", line 9, in <module>\n    main()\nKeyError: 1\n\n'
  const log = `${submitted}${raised}Job 'etl' failed\n${submitted}step 1\nJob 'etl' succeeded\n`
  expect(briefly(diagnose(log))).toEqual(['KeyError etl.py:9 x0'])
})

const BY_SCRIPT = {
  'backfill-eu': 'succeeded',
  'backfill-us': 'failed, ValueError backfill.py:13 x0',
  reindex: 'failed, process-crash x0',
  'score-v2': 'failed, FileNotFoundError x0',
}

test('what a submitting script quotes of its jobs stays with each job, in any words', async () => {
  const folder = program('jobs-by-script')
  expect(await toldOf(folder)).toEqual(BY_SCRIPT)
  edit(join(folder, 'console.txt'), (text) =>
    text.replace(/^Job (\S+) finished with status (\w+).*/gm, '$2 <- $1').replace(/^2026.*/gm, ''),
  )
  const { runs } = await look(finderOf([join(folder, 'console.txt'), join(folder, 'ray')]))
  expect(told(runs)).toEqual(BY_SCRIPT)
})

const endScript = (folder, error) =>
  appendFileSync(
    join(folder, 'console.txt'),
    `Traceback (most recent call last):\n  File "/ci/submit.py", line 4, in <module>\n${error}\n`,
  )

test.each(['jobs-by-script', 'jobs-node-lost'])('the submitting script’s own error is a run: %s', async (name) => {
  const folder = program(name)
  const jobs = await toldOf(folder)
  endScript(folder, "KeyError: 'status'")
  const { runs } = await look(finderOf([folder]))
  expect(told(runs)).toEqual({ ...jobs, 'console.txt': 'failed, KeyError submit.py:4 x0' })
})

test.each([
  "AttributeError: 'JobDetails' object has no attribute 'code'",
  "FileNotFoundError: [Errno 2] No such file or directory: 'jobs.csv'",
  "FileNotFoundError: [Errno 2] No such file or directory: '/ci/backfill-eu/metrics.json'",
  "AttributeError: 'Job' object has no attribute 'failed'",
  "subprocess.CalledProcessError: Command 'aws s3 cp a b' returned non-zero exit status 1.",
])('so is %s, under `python -m`', async (error) => {
  const folder = program('jobs-by-script')
  endScript(folder, error)
  const runpy = '  File "<frozen runpy>", line 198, in _run_module_as_main\n'
  edit(join(folder, 'console.txt'), (text) => text.replace('  File "/ci/submit.py"', `${runpy}$&`))
  expect((await toldOf(folder))['console.txt']).toMatch(/^failed, \w+Error submit.py:4 x0$/)
})

test('so is one after which a job’s status is printed once more', async () => {
  const folder = program('jobs-by-script')
  endScript(folder, "KeyError: 'total'\nJob backfill-eu: SUCCEEDED")
  expect((await toldOf(folder))['console.txt']).toBe('failed, KeyError submit.py:4 x0')
})

test.each(['ConnectionError: refused', 'OSError: [Errno 113] No route to host\nretrying in 5 s'])(
  'an error that it caught before its first job is not: %j',
  async (error) => {
    const folder = program('jobs-by-script')
    const caught = `Traceback (most recent call last):\n  File "/ci/submit.py", line 2, in <module>\n${error}\n`
    edit(join(folder, 'console.txt'), (text) => caught + text.slice(0, text.indexOf('Job backfill-us')))
    expect(await toldOf(folder)).toEqual(BY_SCRIPT)
  },
)

test.each([
  'RuntimeError: 3 of 4 jobs did not succeed',
  'PipelineError: a job has failed',
  "subprocess.CalledProcessError: Command 'bash submit.sh reindex' returned non-zero exit status 1.",
])('nor is its word that a job failed: %s', async (error) => {
  const folder = program('jobs-by-script')
  endScript(folder, error)
  expect(await toldOf(folder)).toEqual(BY_SCRIPT)
})

test.each(['Job $1 finished with status $2: ', 'ERROR:root:$1 $2: ', 'Job ended: ', '=== $1 ===\n'])(
  'a submitting script’s output alone gives each job’s cause, after "%s"',
  async (words) => {
    const path = join(program('jobs-by-script'), 'console.txt')
    edit(path, (text) => text.replace(/^Job (\S+) finished with status (\w+): /gm, words))
    const { run, causes } = await onlyRun([path])
    expect(JSON.stringify([run, causes])).not.toContain('job at ')
    expect(briefly({ causes })).toEqual(['FileNotFoundError x0', 'ValueError x0', 'process-crash x0'])
    expect(causes.filter(({ root }) => root.message.includes('\n'))).toEqual([])
  },
)

test('an earlier job’s error in the last lines of a dead raylet is no cause', async () => {
  const folder = program('jobs-node-lost')
  for (const paths of [[folder], rayFolders(folder)])
    expect(told((await look(finderOf(paths))).runs)).toEqual({
      'build-vocab': 'succeeded',
      'eval-holdout': 'failed, FileNotFoundError evaluate.py:7 x0',
      'embed-corpus': expect.stringMatching(/^failed, cluster \S* ?x0$/),
    })
})

test('a request that no node can meet is the cause of the job that waits, and not of one that works on', async () => {
  const runs = told((await look(finderOf(rayFolders(program('jobs-one-waits'))))).runs)
  expect(runs['autolabel-0412']).toBe('failed, hang x0')
  expect(runs['watch-uploads']).toMatch(/^stopped, interrupted/)
})

test('a job that prints while it waits keeps its request, where no other job can have made it', async () => {
  const runs = told((await look(finderOf(rayFolders(program('jobs-own-request'))))).runs)
  expect(runs.embed).toMatch(/^failed, (?:resources|hang)/)
})

test('it keeps it too beside a job that runs longer and succeeds', async () => {
  const folder = program('jobs-own-request')
  for (const path of pathsIn(folder, /event_JOBS\.log$|\/jobs\/.*\.log$/))
    edit(path, (text) => text.replace('1798694696', '1798694730').replace('05:24:55,870', '05:25:30,870'))
  const runs = told((await look(finderOf(rayFolders(folder)))).runs)
  expect(runs).toEqual({ embed: expect.stringMatching(/^failed, (?:resources|hang)/), prep: 'succeeded' })
})
