// What came after a driver's traceback decides whether it ended the run.
import { expect, test } from 'vitest'
import { briefly } from '../runs/support'
import { diagnose } from './support'

const STARTED = '2026-03-01 10:00:00,000\tINFO worker.py:1888 -- Started a local Ray instance.\n'
const steps = (count, prefix = '') => Array.from({ length: count }, (_, at) => `${prefix}step ${at + 1}\n`).join('')
const inScript = (line, error) => `TB:\n  File "/app/etl.py", line ${line}, in <module>\n    main()\n${error}\n`
const UNFETCHED = `2026-03-01 10:00:05,000\tERROR worker.py:420 -- Unhandled error (suppress with 'RAY_IGNORE_UNHANDLED_ERRORS=1'): ray::upload() (pid=77, ip=10.0.0.1)
  File "/app/etl.py", line 4, in upload
    send(rows)
ValueError: no rows
`
const asJob = (log) => `Job 'etl' submitted successfully\n${STARTED}${log}Job 'etl' succeeded\n`
const told = (log) => {
  const { causes, noticed } = diagnose(log)
  return { causes: briefly({ causes }), noticed: noticed.map(({ root }) => root.type) }
}

test('an error that no one fetched is noticed when the driver goes on', () => {
  expect(told(asJob(UNFETCHED + steps(5)))).toEqual({ causes: [], noticed: ['ValueError'] })
})

test('it stays a cause when only another process goes on', () => {
  expect(told(STARTED + UNFETCHED + steps(5, '(Other pid=90) ')).causes).toEqual(['ValueError etl.py:4 x0'])
})

test('a script that prints a second traceback had caught the first', () => {
  const log = STARTED + inScript(3, 'OSError: busy') + steps(5) + inScript(9, 'KeyError: 1')
  expect(told(log)).toEqual({ causes: ['KeyError etl.py:9 x0'], noticed: ['OSError'] })
})

test('output that was buffered until the script ended does not clear its traceback', () => {
  expect(told(STARTED + inScript(9, 'KeyError: 1') + steps(5)).causes).toEqual(['KeyError etl.py:9 x0'])
})

test('a job’s success and one last progress line do not clear the driver’s traceback', () => {
  expect(told(asJob(inScript(9, 'KeyError: 1') + steps(1))).causes).toEqual(['KeyError etl.py:9 x0'])
})

test('a thread that died in one actor does not explain the death of another', () => {
  const log = `${STARTED}(Logger pid=51) Exception in thread Thread-1 (flush):
(Logger pid=51) TB:
(Logger pid=51)   File "/app/log.py", line 6, in flush
(Logger pid=51)     rows.pop()
(Logger pid=51) IndexError: pop from empty list
${inScript(9, 'ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task.')}\tclass_name: Trainer
\tactor_id: 0123456789abcdef0123456701000000
\tpid: 52
\tnamespace: a
\tip: 10.0.0.1
The actor is dead because its worker process has died. Worker exit type: SYSTEM_ERROR Worker exit detail: Worker unexpectedly exits with a connection error code 2. End of file.
`
  expect(told(log)).toEqual({ causes: ['lost etl.py:9 x0'], noticed: ['IndexError'] })
})

test('a job that fails with no traceback is told by the last line that its driver printed', () => {
  const failed = (log) => diagnose(`Job 'etl' submitted successfully\n${STARTED}${log}-----\nJob 'etl' failed\n`).causes
  expect(failed('too few rows: 12\n(load pid=7) closing\n')).toMatchObject([
    { rule: 'job-failed', explanation: expect.stringContaining('`too few rows: 12`') },
  ])
  expect(failed('')).toMatchObject([{ explanation: expect.stringContaining('shows no error') }])
})

const SHUT_DOWN = 'I0000 00:00:1.4 25 chttp2_transport.cc:1182] Got goaway [2] Debug Text: Cancelling all calls\n'
function withDeadThread(error) {
  const thread = ['Exception in thread rows:', 'TB:', '  File "/app/etl.py", line 9, in load', error]
  return STARTED + thread.map((line) => `(Loader pid=51) ${line}\n`).join('')
}

test.each([
  'all done',
  'Done, no errors',
  'finished: 4/4, failed=0',
  'accuracy 0.93',
  '03/14/2026 10:00:01 - INFO - Training finished',
  'Saved to /runs/3/10',
  'Done: accuracy 930/1000',
  'Done\nevaluating\nDone',
])('a worker’s dead thread is noticed when the driver prints %j and ends by itself', (last) => {
  const log = withDeadThread('OSError: no driver')
  expect(told(`${log}a\nb\n${last}\n${SHUT_DOWN}`)).toEqual({ causes: [], noticed: ['OSError'] })
  expect(told(log + SHUT_DOWN).causes).toEqual(['OSError etl.py:9 x0'])
})

test.each([
  '1/2 rows\n'.repeat(5),
  'waiting 1 s\nwaiting 2 s\nwaiting 3 s\n',
  'a\nb\nc\nno rows, giving up\n',
  'shard done\n'.repeat(8),
  '1 s: 0/4 done\n2 s: 1/4 done\n3 s: 1/4 done\n',
  'rows 0 at 1 s\nrows 0 at 2 s\nrows 0 at 3 s\n',
  'a\nb\nTimed out after 600 s, some done\n',
  'a\nb\nFinished: 0 succeeded, 4 failed\n',
])('it stays the cause when the driver only polls or gives up: %j', (lines) => {
  const log = withDeadThread('KeyError: 1') + lines + SHUT_DOWN
  expect(told(log).causes).toEqual(['KeyError etl.py:9 x0'])
})

test('the end of a retried task’s error, cut in the middle of a frame, is no cause', () => {
  const log = `${STARTED}(raylet) Task _map_task failed. There are 3 retries remaining, so the task will be retried. Error: User exception:
_fn
    res = fn(batch)
  File "SP/ray/data/_internal/planner/plan_udf_map_op.py", line 477, in _try_wrap_udf_exception
    raise UserCodeException("UDF failed to process a data block.") from e
ray.exceptions.UserCodeException: UDF failed to process a data block.
wrote 39 rows
`
  expect(told(log).causes).toEqual([])
})
