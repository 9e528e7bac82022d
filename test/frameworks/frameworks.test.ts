import { describe, expect, test } from 'vitest'
import { frameworkOf } from '../../src/core/frameworks/frameworks'
import { setupIn } from '../../src/core/observe/setup'
import { Clues } from '../../src/core/rules/clues'
import { settingFor, settingNamed, shownSetting } from '../../src/core/rules/run-settings'
import { textFromString } from '../../src/core/text/read-text'
import { ownerOf } from '../../src/core/traceback/frame-owner'
import { diagnose, situationOf } from '../rules/support'

const setupOf = (log) => setupIn(textFromString(log, 'log.txt').lines)
const cluesOf = (log) => new Clues({ ...situationOf(diagnose(log)), hasTrials: false, setup: setupOf(log) })

describe('whose file it is', () => {
  test.each([
    ['/work/verl/verl/workers/fsdp_workers.py', 'verl'],
    ['/work/fork/verl/third_party/vllm/worker/model.py', 'verl'],
    ['/tmp/ray/s/runtime_resources/working_dir_files/_ray_pkg_1/verl/trainer/main_ppo.py', 'verl'],
    ['/env/lib/python3.12/site-packages/vllm/anything.py', 'vllm'],
    ['/env/lib/python3.12/site-packages/vllm-0.6.5-py3.12.egg/vllm/config.py', 'vllm'],
    ['/sgl-workspace/sglang/python/sglang/srt/managers/scheduler.py', 'sglang'],
    ['/opt/Megatron-LM/megatron/core/parallel_state.py', 'megatron'],
    ['C:\\code\\OpenRLHF\\openrlhf\\cli\\train_ppo_ray.py', 'openrlhf'],
    ['/work/SkyRL/skyrl/train/utils/utils.py', 'skyrl'],
    ['/work/SkyRL/skyrl/backends/skyrl_train/workers/worker.py', 'skyrl'],
    ['/work/skyrl/skyrl-train/skyrl_train/trainer.py', 'skyrl-train'],
    ['/work/skyrl/examples/train/mine/main.py', undefined],
    ['/opt/nemo-rl/nemo_rl/weight_sync/factory.py', 'nemo-rl'],
    ['/root/slime/slime/agent/loop.py', 'slime'],
    ['/work/verl/my_reward.py', undefined],
    ['/work/verl/recipe/mine/main.py', undefined],
    ['/work/verl/utils/.venv/lib/python3.12/site-packages/torch/cuda/memory.py', undefined],
  ])('%s', (file, id) => expect(frameworkOf(file)?.id).toBe(id))

  test('a checkout is the user’s only once it is marked', () => {
    const file = '/work/verl/verl/workers/fsdp_workers.py'
    expect(ownerOf(file, { own: [], library: [] })).toBe('library')
    expect(ownerOf(file, { own: ['/work/verl'], library: [] })).toBe('user')
  })
})

describe('settings', () => {
  const failure = `Traceback (most recent call last):
  File "/work/verl/verl/trainer/main_ppo.py", line 9, in main
  File "/env/site-packages/vllm/config.py", line 3, in verify
ValueError: too little`
  const overrides = `Error executing job with overrides: ['data.train_batch_size=8', '+trainer.logger=[console,wandb]', 'actor_rollout_ref.rollout.gpu_memory_utilization=0.3']\n`

  test.each([
    [overrides, { 'data.train_batch_size': '8', 'trainer.logger': '[console,wandb]' }],
    ['+ python3 -m verl.trainer.main_ppo trainer.nnodes=2 data.seed=1', { 'trainer.nnodes': '2', 'data.seed': '1' }],
    ['python train.py --colocate --max_len 512 --lr=0.1', { '--colocate': '', '--max_len': '512', '--lr': '0.1' }],
    ["INFO non-default args: {'model': 'a/b', 'max_model_len': 4096}", { model: 'a/b', max_model_len: '4096' }],
    ["(APIServer pid=1) INFO non-default args: {'max_model_len': 4096}", { '--max-model-len': '4096' }],
  ])('are read from %s', (line, settings) => expect(setupOf(line).settings).toMatchObject(settings))

  test('have the name that the outermost framework gives them', () => {
    expect(shownSetting(settingFor(cluesOf(overrides + failure), 'gpuMemoryShare'))).toBe(
      '`actor_rollout_ref.rollout.gpu_memory_utilization` (now `0.3`)',
    )
    expect(settingFor(cluesOf(failure.replace(/.*verl.*\n/, '')), 'gpuMemoryShare')?.name).toBe(
      'gpu_memory_utilization',
    )
  })

  test.each([
    ['/work/SkyRL/skyrl/backends/skyrl_train/workers/worker.py', 'generator.inference_engine.gpu_memory_utilization'],
    ['/work/SkyRL/skyrl-train/skyrl_train/workers/worker.py', 'generator.gpu_memory_utilization'],
    ['/env/site-packages/ray/llm/_internal/serve/engines/vllm/vllm_engine.py', 'engine_kwargs.gpu_memory_utilization'],
    ['/env/site-packages/ray/llm/_internal/batch/stages/vllm_engine_stage.py', 'engine_kwargs.gpu_memory_utilization'],
  ])('have the name that %s takes', (file, name) => {
    const log = failure.replace('/work/verl/verl/trainer/main_ppo.py', file)
    expect(settingFor(cluesOf(log), 'gpuMemoryShare')?.name).toBe(name)
  })

  test('are placed by full_key', () => {
    expect(settingNamed(cluesOf(`${failure}\nfull_key: critic.optim`), 'decay')?.name).toBe('critic.optim.decay')
  })

  test('a run uses only what it shows', () => {
    expect(setupOf(overrides + failure).uses).toEqual(['hydra', 'verl', 'vllm'])
  })
})

describe('an engine’s options are named as its user types them', () => {
  const failure = `  File "/env/site-packages/vllm/v1/worker/gpu_worker.py", line 3, in init_device
ValueError: Free memory on device (4.0/22.0 GiB) on startup is less than desired GPU memory utilization (0.9, 19.8 GiB).`
  const adviceAfter = (caller) =>
    diagnose(
      `non-default args: {'gpu_memory_utilization': 0.9}\nTraceback (most recent call last):\n  File "${caller}", line 9, in main\n${failure}`,
    ).nextSteps.join()

  test('flags for its server', () =>
    expect(adviceAfter('/env/site-packages/vllm/entrypoints/openai/api_server.py')).toContain(
      '`--gpu-memory-utilization` (now `0.9`)',
    ))
  test('keywords for a call from Python', () =>
    expect(adviceAfter('/env/site-packages/vllm/entrypoints/llm.py')).toContain('`gpu_memory_utilization` (now `0.9`)'))
})
