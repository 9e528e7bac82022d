import { expect, test } from 'vitest'
import { fromLibrary, inWorker, raisedAt } from '../../src/core/rules/sample'
import { diagnose, sentencesOf } from './support'

const TRAINER = '/work/verl/verl/trainer/ppo/ray_trainer.py'
const said = (log) => sentencesOf(diagnose(log)).join('\n')

test('it names the library, its caller and the process', () => {
  const log = inWorker('RuntimeError: odd state', `${TRAINER}:fit`, 'tables/read.py:load')
  expect(diagnose(log).explanation).toContain(
    "`tables` raised `RuntimeError` in `read.py:120`, called from verl's `ray_trainer.py:120`. It says `odd state`. It happened in `Trainer.train()` (pid 4711, node `10.0.0.5`).",
  )
})

test('it quotes what the message asks for, and not a request for a bug report', () => {
  const text = said(
    fromLibrary('LookupError: No codec. Try `codec="raw"`. Please file an issue.', 'tables/read.py:load'),
  )
  expect(text).toContain('The message asks: `Try \'codec="raw"\'.`')
  expect(text).not.toContain('asks: `Please')
})

test('it says that a message is empty, and does not send the reader to it', () => {
  const text = said(fromLibrary('LookupError', 'tables/read.py:load'))
  expect(text).toContain('It has no message')
  expect(text).not.toMatch(/Read the message|message asks/)
})

test.each([
  ['cluster', 'TimeoutError: no reply'],
  ['out-of-memory', 'RuntimeError: the pool ran out of memory'],
  ['configuration', 'RuntimeError: odd state'],
])('under a framework it guesses %s for %s', (category, error) => {
  expect(diagnose(inWorker(error, `${TRAINER}:fit`, 'tables/read.py:load'))).toMatchObject({
    category,
    confidence: 'low',
  })
})

test("a framework's check names the setting as it was typed, with its value", () => {
  const overrides = "Error executing job with overrides: ['actor_rollout_ref.actor.clip_ratio_c=0.5']\n"
  const finding = diagnose(overrides + raisedAt('AssertionError: clip_ratio_c must exceed 1', TRAINER, 'assert c > 1'))
  expect(finding).toMatchObject({ category: 'configuration', root: { userFrame: null } })
  expect(finding.nextSteps[0]).toContain('`actor_rollout_ref.actor.clip_ratio_c` (now `0.5`)')
})

test('a wrong call from Serve’s router to Python’s own library is not blamed on a setting', () => {
  const log = [
    'Traceback (most recent call last):',
    '  File "/opt/lib/python3.11/site-packages/ray/serve/_private/router.py", line 404, in choose_two_replicas',
    '    chosen_ids = random.sample(',
    '  File "/opt/lib/python3.11/random.py", line 436, in sample',
    '    raise TypeError("Population must be a sequence.")',
    'TypeError: Population must be a sequence.',
  ]
  expect(diagnose(log.join('\n'))).toMatchObject({ category: 'dependency', confidence: 'low' })
})

test('a plain bug in Serve’s controller is not blamed on a setting', () => {
  const { category, nextSteps } = diagnose(
    inWorker(
      "KeyError: 'a1b2'",
      'ray/serve/_private/controller.py:run_control_loop',
      'ray/serve/_private/deployment_state.py:update',
    ),
  )
  expect(category).toBe('dependency')
  expect(nextSteps.join()).toContain('newest release')
})

test('a call with too many arguments between a framework and a library points to their versions', () => {
  const error = 'TypeError: varlen() takes 14 positional arguments but 15 were given'
  expect(diagnose(inWorker(error, 'vllm/attention/layer.py:forward', 'kernels/ops.py:apply')).category).toBe(
    'dependency',
  )
})
