import { describe, expect, test } from 'vitest'
import { BUILT_IN_RULES } from '../../src/core/rules/catalogue'
import { actorDied, fromLibrary, fromUser, inWorker } from '../../src/core/rules/sample'
import { diagnose, sentencesOf } from './support'

function adviceOf(log) {
  const finding = diagnose(log)
  const links = (finding.links ?? []).map(({ url }) => url)
  return [...sentencesOf(finding), finding.snippet?.code, ...links].join('\n')
}

const JOINED = 'INFO worker.py:1771 -- Connecting to existing Ray cluster at address: 10.0.0.5:6379...\n'
const IN_TUNE = 'INFO tune.py:253 -- Initializing Ray automatically.\n'

describe('advice follows what the run uses', () => {
  // These failures happen only in Tune, or in RLlib, which registers its environments there.
  const ONLY_IN_TUNE = /^(?:env-not-registered|search-space-not-sampled|result-not-a-dict|no-best-trial|stop-signal)$/
  const samples = BUILT_IN_RULES.filter(({ id }) => !ONLY_IN_TUNE.test(id)).flatMap(({ id, samples }) =>
    samples.filter((sample) => !/tune|trial|tfevents|ImplicitFunc/i.test(sample)).map((sample) => [id, sample]),
  )

  test.each(samples)('%s says nothing of Tune elsewhere', (_, sample) => {
    expect(adviceOf(sample)).not.toMatch(/\bTune|\btune[./]|\btrials?\b|trainable|param_space|FailureConfig/)
  })

  test.each([
    [IN_TUNE, 'max_concurrent_trials'],
    ['INFO streaming_executor.py:108 -- Starting execution of Dataset.\n', 'batch_size'],
    ['(ServeController pid=310) INFO Deploying app.\n', 'max_ongoing_requests'],
    ['python3 -m verl.trainer.main_ppo trainer.nnodes=1\n', 'optimizer_offload'],
    ['', 'num_cpus'],
  ])('a lack of RAM after %j names %s', (start, setting) => {
    expect(adviceOf(start + fromUser('MemoryError'))).toContain(setting)
  })

  test.each([
    'slurmstepd: error: Detected 1 oom-kill event(s) in StepId=7.batch.',
    fromUser("RuntimeError: can't start new thread"),
    fromLibrary('ray.exceptions.ObjectStoreFullError: no room', 'ray/_private/worker.py:put'),
    fromLibrary('Exception: The current node timed out during startup.', 'ray/_private/node.py:__init__'),
  ])('a node of a running cluster is not sized in ray.init: %#', (log) => {
    expect(adviceOf(JOINED + log)).toMatch(/ray start --.*rayStartParams/)
    expect(adviceOf(JOINED + log)).not.toContain('ray.init(')
    expect(adviceOf(log)).toMatch(/ray\.init\(.*ray start --/)
  })
})

describe('advice fits the message', () => {
  test.each([
    ['Container ray-head exceeded its local ephemeral storage limit "8Gi".', /limit of 8Gi.*resources\.limits/s],
    [
      'Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.',
      /limit of 1Gi.*resources\.limits/s,
    ],
    ['Usage of EmptyDir volume "spill" exceeds the limit "500Mi".', /`spill`.*500Mi.*sizeLimit/s],
  ])('%s', (message, expected) => {
    expect(diagnose(`Message: ${message}`).category).toBe('storage')
    expect(adviceOf(`Message: ${message}`)).toMatch(expected)
  })

  test.each([
    ['ray/tune/integration/pytorch_lightning.py', true],
    ['ray/air/integrations/keras.py', false],
    ['ray/train/xgboost/_xgboost_utils.py', false],
  ])('`on=` for %s: %s', (file, expected) => {
    expect(adviceOf(fromLibrary("KeyError: 'loss'", `${file}:report`)).includes('`on=')).toBe(expected)
  })

  test.each([
    ["RuntimeError: shape '[32, 10]' is invalid for input of size 80", true],
    ['ValueError: cannot reshape array of size 48 into shape (8,16)', true],
    ['RuntimeError: The size of tensor a (8) must match the size of tensor b (32) at non-singleton dimension 0', true],
    ['RuntimeError: The size of tensor a (8) must match the size of tensor b (32) at non-singleton dimension 1', false],
    ['ValueError: cannot reshape array of size 100 into shape (8,16)', false],
    ["RuntimeError: shape '[-1, 400]' is invalid for input of size 800", false],
    ['RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x128 and 64x10)', false],
  ])('the last batch for %s: %s', (error, expected) => {
    expect(adviceOf(fromUser(error)).includes('last batch')).toBe(expected)
  })

  test('an exception that cannot be pickled is sought in the log, and not among the arguments', () => {
    const advice = adviceOf(actorDied('Unexpected exception raised in task execution handler: cannot pickle a lock'))
    expect(advice).toContain('worker-*-4711.err')
    expect(advice).not.toContain('inspect_serializability')
  })
})

describe('a lack of GPU memory names the setting of its phase', () => {
  const STARTED =
    'python3 -m verl.trainer.main_ppo actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu=16 actor_rollout_ref.rollout.gpu_memory_utilization=0.8\n'
  test.each([
    [['verl/workers/fsdp_workers.py:update_actor'], 'ppo_micro_batch_size_per_gpu` (now `16`)'],
    [['verl/workers/fsdp_workers.py:compute_ref_log_prob'], 'log_prob_micro_batch_size_per_gpu'],
    [
      ['verl/workers/fsdp_workers.py:generate_sequences', 'vllm/device_allocator/cumem.py:wake_up'],
      'gpu_memory_utilization` (now `0.8`): what training still holds',
    ],
    [
      ['verl/workers/fsdp_workers.py:generate_sequences'],
      'gpu_memory_utilization` (now `0.8`), which leaves more room',
    ],
  ])('%s', (frames, expected) => {
    const { nextSteps } = diagnose(STARTED + inWorker('torch.OutOfMemoryError: CUDA out of memory.', ...frames))
    expect(nextSteps[0]).toContain(expected)
  })
})

describe('advice names what the user must change', () => {
  const VERL =
    'python3 -m verl.trainer.main_ppo data.max_prompt_length=1024 trainer.n_gpus_per_node=8 trainer.nnodes=2\n'
  const SITE = '/opt/env/lib/python3.11/site-packages'
  test.each([
    [
      inWorker(
        `ImportError: ${SITE}/flash_attn_2_cuda.cpython-311.so: undefined symbol: _ZN3c105Error`,
        'flash_attn/__init__.py:<module>',
      ),
      /^flash-attn was built for/,
    ],
    [
      inWorker(
        `ImportError: ${SITE}/vllm/_C.abi3.so: undefined symbol: _ZN5torch3jit`,
        'vllm/platforms/cuda.py:<module>',
      ),
      /Reinstall `vllm`/,
    ],
    [
      inWorker(`ImportError: ${SITE}/deep_ep_cpp.so: undefined symbol: _ZN3c104cuda`, 'deep_ep/__init__.py:<module>'),
      /Reinstall `deep_ep/,
    ],
    [
      VERL +
        inWorker(
          'NotImplementedError: sequence_length=1311 is larger than max_length=1024',
          'verl/utils/torch_functional.py:pad',
        ),
      /Raise `data.max_prompt_length` \(now `1024`\)/,
    ],
    [
      VERL +
        inWorker(
          'ValueError: Total available GPUs 8.0 is less than total desired GPUs 16',
          'verl/trainer/ppo/ray_trainer.py:check',
        ),
      /16 GPUs, and Ray has 8 free.*`trainer.nnodes` \(now `2`\)/s,
    ],
    [
      VERL +
        inWorker(
          'ValueError: Total number of attention heads (14) must be divisible by tensor parallel size (4).',
          'vllm/config.py:verify',
        ),
      /Choose `actor_rollout_ref.rollout.tensor_model_parallel_size`/,
    ],
    [
      VERL +
        inWorker(
          'AssertionError: real_train_batch_size (20) must be divisible by minimal possible batch size (16)',
          'verl/utils/config.py:validate_config',
        ),
      /Make `data.train_batch_size` a multiple/,
    ],
    [
      inWorker(
        'ValueError: Free memory on device (30.00/80.00 GiB) on startup is less than desired GPU memory utilization',
        'vllm/v1/worker/gpu_worker.py:init_device',
      ),
      /lower `gpu_memory_utilization` below 0.37/,
    ],
    [
      inWorker('ValueError: No available memory for the cache blocks.', 'vllm/v1/core/kv_cache_utils.py:check'),
      /Raise `gpu_memory_utilization`/,
    ],
    [
      inWorker('RuntimeError: CUDA error: uncorrectable ECC error encountered', 'torch/cuda/streams.py:synchronize'),
      /on node `10.0.0.5`/,
    ],
    [
      `python3 -m openrlhf.cli.train_ppo_ray --train.micro_batch_size 8\n${inWorker('torch.OutOfMemoryError: CUDA out of memory.', 'openrlhf/trainer/ray/ppo_actor.py:training_step')}`,
      /Lower `--train.micro_batch_size` \(now `8`\)/,
    ],
    ["Could not override 'trainer.epoch'.\nTo append to your config use +trainer.epoch=3", /sets `trainer.epoch`/],
  ])('%#', (log, expected) => {
    expect(adviceOf(log)).toMatch(expected)
  })
})

test.each([
  ['requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: http://llm/v1', /HTTP 401.*key or token/s],
  ['urllib.error.HTTPError: HTTP Error 429: Too Many Requests', /HTTP 429.*fewer requests/s],
  ['requests.exceptions.HTTPError: 503 Server Error: Busy for url: http://llm/v1', /HTTP 503.*own log/s],
])('a service that answered is not said to be unreachable: %s', (error, wanted) => {
  const finding = diagnose(fromLibrary(error, 'requests/models.py:raise_for_status'))
  expect([finding.title, ...finding.nextSteps].join('\n')).toMatch(wanted)
  expect(finding.nextSteps.join()).not.toContain('DNS')
})

test('a script that the shell reports as killed is not sent to a worker’s log', () => {
  expect(adviceOf('run.sh: line 12: 4711 Killed python train.py')).not.toContain('worker-')
})
