import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { RULE_LIMITS } from '../../src/core/limits'
import { BUILT_IN_RULES } from '../../src/core/rules/catalogue'
import { classify } from '../../src/core/rules/classify'
import { actorDied, fatalSignal, fromLibrary, fromUser, inWorker } from '../../src/core/rules/sample'
import { diagnose, explainStatement, sentencesOf, situationOf } from './support'

const sampleOf = (id) => BUILT_IN_RULES.find((rule) => rule.id === id).samples[0]
const said = (log, options) => sentencesOf(diagnose(log, options)).join('\n')

describe('near names', () => {
  const config = { optimizer: { learning_rate: 0.1, momentum: 0.9 }, layer1: 8 }

  test.each([
    ["AttributeError: 'Tensor' object has no attribute 'numpu'", 'numpy'],
    ["AttributeError: 'numpy.ndarray' object has no attribute 'rehsape'", 'reshape'],
    ["AttributeError: module 'torch.nn' has no attribute 'Relu'", 'ReLU'],
    ["AttributeError: 'Adam' object has no attribute 'zero_gard'", 'zero_grad'],
    ["AttributeError: 'Net' object has no attribute 'learning_rte'", 'learning_rate'],
    ["KeyError: 'momentun'", 'momentum'],
    ["NameError: name 'pritn' is not defined", 'print'],
  ])('%s suggests %s', (error, name) => {
    expect(said(fromUser(error), { config })).toContain(`Did you mean \`${name}\`?`)
  })

  test.each(["KeyError: 'layer2'", "KeyError: 'lr'", "AttributeError: 'Tensor' object has no attribute 'items'"])(
    '%s suggests nothing',
    (error) => expect(said(fromUser(error), { config })).not.toContain('Did you mean'),
  )

  test('a key that lies deeper in the config is pointed out', () => {
    expect(said(fromUser("KeyError: 'momentum'"), { config })).toContain('`optimizer.momentum`')
  })
})

test.each([
  ['gpu-memory', ['2.00 GiB', '310.00 MiB', '15.77 GiB', '`train.py:42`']],
  ['memory-monitor', ['30.50GB of 31.25GB', '`Sim.step`', '`python train.py` with 12.40 GB']],
  ['collective-timeout', ['Rank 2', '600 seconds', '`ALLREDUCE`']],
  ['metric-not-reported', ['`val_acc`', 'Did you mean `val_accuracy`?']],
  ['version-mismatch', ['Ray 2.37.0 on Python 3.10.12', 'Ray 2.54.0 on Python 3.11.9']],
  ['observation-outside-space', ['`float64`', '`float32`']],
  ['abort', ['`double free or corruption (out)`', '`fastsim`']],
  ['class-not-rebuilt', ['`ray.cloudpickle` dumps and loads round trip', 'importable module']],
  ['exception-lost', ['`QuotaError`', 'only the unpickling failure', 'logs/worker-']],
  ['actor-import-cut-off', ['stops before the cause']],
  ['cannot-deep-copy', ['RLlib deep-copies', 'an open file']],
  ['keras-3', ['Keras 2', 'does not apply']],
  ['process-vanished', ['worker-*-4711.err', 'fixed text']],
])('%s tells its failure by its own values', (id, parts) => {
  for (const part of parts) expect(said(sampleOf(id))).toContain(part)
})

test('an early end says that Ray stores no driver errors, and how to keep them', () => {
  expect(sentencesOf(explainStatement('driver-shut-down')).join()).toMatch(
    /Ray stores no driver errors[^]*raycause run -- python/,
  )
})

test('the reason that a library prints before it aborts decides the rule', () => {
  const finding = diagnose(`terminate called after throwing an instance of 'std::bad_alloc'\n${fatalSignal('Aborted')}`)
  expect(finding.category).toBe('out-of-memory')
})

test('a worker that is sent SIGTERM is a dead process, and the driver an interrupted run', () => {
  expect(diagnose(actorDied('Worker exit detail: The process receives a SIGTERM.')).category).toBe('process-crash')
  expect(diagnose('*** SIGTERM received at time=1772445601 on cpu 3 ***').category).toBe('interrupted')
})

test('a script that uses the best trial when there is none is not blamed for it', () => {
  const stumble = fromUser("AttributeError: 'NoneType' object has no attribute 'config'", 'print(best.config)')
  expect(diagnose(`WARNING experiment_analysis.py:558 -- Could not find best trial.\n${stumble}`)).toMatchObject({
    rule: 'no-best-trial',
    category: 'unknown',
  })
})

test('a phrase survives a wrap inside a word', () => {
  expect(diagnose(fromUser('RuntimeError: CUDA out of mem\nory.')).rule).toBe('gpu-memory')
})

test('a lost origin is never of high confidence, and names the command that would keep it', () => {
  const situation = situationOf(diagnose(sampleOf('disk-full')))
  expect(classify(situation, []).confidence).toBe('high')
  expect(classify({ ...situation, originLost: true }, [])).toMatchObject({
    confidence: 'medium',
    nextSteps: expect.arrayContaining([expect.stringContaining('raycause run -- python')]),
  })
})

test.each([
  ['user-code', 'medium', fromUser('lab.MemoryBankError: slot 3 is taken')],
  ['user-code', 'medium', fromLibrary('ValueError: bins must increase', 'numpy/lib/histograms.py:histogram')],
  ['dependency', 'low', fromLibrary("TypeError: 'type' object is not subscriptable", 'plots/__init__.py:<module>')],
  ['storage', 'low', inWorker('TimeoutError: the upload did not finish', 'ray/train/_internal/syncer.py:wait')],
  [
    'cluster',
    'low',
    fromLibrary('ray.exceptions.RaySystemError: System error: Broken pipe', 'ray/_private/worker.py:get'),
  ],
  ['user-code', 'low', inWorker("KeyError: 'agent_3'", 'ray/rllib/env/multi_agent_env.py:poll')],
  ['configuration', 'low', inWorker("KeyError: 'main'", 'ray/rllib/policy/policy_map.py:__getitem__')],
  ['unknown', 'low', inWorker('RuntimeError', 'ray/rllib/utils/actor_manager.py:fetch')],
])('an unknown exception is %s with %s confidence: %#', (category, confidence, log) => {
  expect(diagnose(log)).toMatchObject({ rule: 'unrecognised', category, confidence })
})

test('a huge message is read at both ends, and values from it are shortened', () => {
  const situation = situationOf(diagnose(fromUser('OSError: x')))
  situation.root.message = `${'noise '.repeat(RULE_LIMITS.messageLength)}No space left on device: '/${'d'.repeat(900)}'`
  const { rule, explanation } = classify(situation, [])
  expect(rule).toBe('disk-full')
  expect(explanation).toMatch(new RegExp(`\`/d+…d{${RULE_LIMITS.valueLength / 2}}\``))
})

test('a message cut anywhere, with or without frames, still gets whole sentences', () => {
  const situations = BUILT_IN_RULES.flatMap((rule) => rule.samples).map((sample) => situationOf(diagnose(sample)))
  const cut = fc.property(fc.constantFrom(...situations), fc.nat(300), fc.boolean(), (whole, length, framed) => {
    const root = {
      ...whole.root,
      message: whole.root.message.slice(0, length),
      frames: framed ? whole.root.frames : [],
    }
    const explanation = classify({ ...whole, root, exceptions: [root], userFrame: framed ? whole.userFrame : null }, [])
    expect(explanation.nextSteps).not.toEqual([])
    for (const sentence of sentencesOf(explanation))
      expect(sentence).not.toMatch(/undefined|\bnull\b|``|^ | {2}| [,.](?: |$)/)
  })
  const examples = situations.flatMap((whole) => [true, false].map((framed) => [whole, 0, framed]))
  fc.assert(cut, { seed: 1, numRuns: 5000, examples })
})

test("an error in a callback is said to end the experiment, and one in a trial isn't", () => {
  const callback = ['ray/tune/execution/tune_controller.py:step', '/home/ada/project/hooks.py:on_trial_result']
  expect(said(fromLibrary("KeyError: 'accuracy'", ...callback))).toContain('ended the whole experiment')
  expect(said(fromUser("KeyError: 'accuracy'"))).not.toContain('ended the whole experiment')
})

test("PyTorch's stock line on device-side assertions is no sign that one failed", () => {
  const stock = 'Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.'
  expect(said(fromUser(`RuntimeError: CUDA error: misaligned address\n${stock}`))).not.toContain('A check inside')
})
