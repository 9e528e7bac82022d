// Each case in logs/*.txt is a `## name` line, one `=> root | part of the message` line per cause, and a log.
import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { describeFinding, diagnose } from './support'

const folder = new URL('logs/', import.meta.url)

describe.each(readdirSync(folder))('%s', (file) => {
  const cases = readFileSync(new URL(file, folder), 'utf8').split(/^## /m).slice(1)
  for (const [name, ...lines] of cases.map((text) => text.split('\n'))) {
    test(name, () => {
      const wanted = lines.filter((line) => line.startsWith('=> ')).map((line) => line.slice(3).split(' | '))
      const { causes } = diagnose(lines.slice(wanted.length).join('\n'))
      expect(causes.map((cause) => describeFinding(cause, cause.trials))).toEqual(wanted.map(([root]) => root))
      wanted.forEach(([, words = ''], index) => expect(causes[index].root.message).toContain(words))
    })
  }
})

test('an import that a library gave up on before Ray started is no cause of the run that followed', () => {
  const log = `Traceback (most recent call last):
  File "/env/site-packages/plots/backends.py", line 3, in <module>
    import fastdraw
ModuleNotFoundError: No module named 'fastdraw'
2026-03-01 10:00:00,000\tINFO worker.py:1888 -- Started a local Ray instance.
${'(Worker pid=51) loading\n'.repeat(60)}`
  const { causes, noticed } = diagnose(log)
  expect([causes.length, noticed.length]).toEqual([0, 1])
})

test('a traceback in a JSON record does not take the next record into its message', () => {
  const failed = {
    msg: 'failed',
    trace: 'TB:\n  File "/app/run.py", line 3, in <module>\n    go()\nValueError: bad row',
  }
  const { causes } = diagnose(`${JSON.stringify(failed)}\n${JSON.stringify({ msg: 'cleaning up' })}\n`)
  expect(causes.map(({ root }) => root.message)).toEqual(['bad row'])
})

test.each(['Segmentation fault (core dumped)', 'Fatal Python error: Aborted', 'run.sh: line 3: 41 Killed python a.py'])(
  '"%s" is no failure where an INFO line quotes it, and one where the line only passes it on',
  (words) => {
    const causesOf = (text) => diagnose(`2026-03-01 10:00:00,000 INFO ${text}\n`).causes
    expect([causesOf(`query='${words}' hits=3`).length, causesOf(`- ${words}`).length]).toEqual([0, 1])
  },
)

test.each([
  `{'title': 'Segmentation fault (core dumped)'}`,
  `{"title":"Fatal Python error: Aborted"}`,
  `{'prompt': 'Segmentation fault (core dumped)', 'error': None}`,
  `{"reason": "stop", "output": "Fatal Python error: Aborted"}`,
  `{'passed': False, 'traceback': 'Fatal Python error: Aborted'}`,
  `{'stderr': 'Segmentation fault (core dumped)', 'reward': 0.0}`,
])('a printed row is no crash: %s', (row) => expect(diagnose(`${row}\n`).causes).toEqual([]))

test('nor is a traceback in a row that also holds a message', () => {
  const row = `{'turns': [{'message': 'hi'}], 'answer': 'Traceback (most recent call last): File "a.py", line 1, in <module> KeyError: 3'}`
  expect(diagnose(`Job 'a' submitted successfully\n${row}\nstep 1\nJob 'a' succeeded\n`).causes).toEqual([])
})

test('a job’s last words are its cause, also where another job follows it', () => {
  const log = `Job 'pack' submitted successfully
pack.sh: line 4: BUCKET: unbound variable
Job 'pack' failed
Job 'count' submitted successfully
${'counting\n'.repeat(20)}Job 'count' succeeded`
  expect(diagnose(log).causes).toMatchObject([{ rule: 'shell-script-error' }])
})

test('a command that a shell script missed is no cause if the script went on', () => {
  const rulesOf = (after) =>
    diagnose(`run.sh: line 3: nvidia-smi: command not found\n${after}Job 'a' failed\n`).causes.map(({ rule }) => rule)
  expect([rulesOf(''), rulesOf('accuracy too low\n')]).toEqual([['command-not-found'], ['job-failed']])
})

test.each([
  ['torchrun: command not found', 'Cleaning up', 127, 'command-not-found'],
  ['./train: Permission denied', '+ exit 126', 126, 'command-not-found'],
  ['torchrun: command not found', 'Failed to run job', 1, 'command-not-found'],
  ['MODEL_DIR: unbound variable', 'Cleaning up', 1, 'shell-script-error'],
  ['nvidia-smi: command not found', 'starting job', 1, 'job-failed'],
])('a script’s "%s", then "%s" and the status %i, is %s', (complaint, next, status, rule) => {
  const lines = `run.sh: line 3: ${complaint}\n${next}\n`
  const message = `Status message: Job entrypoint command failed with exit code ${status}, last available logs (truncated to 20,000 chars):`
  const log = `Job 'a' submitted successfully\n${lines}Job 'a' failed\n${message}\n${lines}`
  expect(diagnose(log).causes).toMatchObject([{ rule }])
})

test('a printed dict that reports a failure is read', () => {
  expect(diagnose(`{'status': 'FAILED', 'error': 'Segmentation fault (core dumped)'}\n`).causes).toHaveLength(1)
})
