// Sentences that several rules share.
import type { Clues } from './clues'
import { stepFor } from './run-settings'
import { code, python } from './wording'

export const RESTORE_STEP =
  'Go on from the last checkpoints with `tune.Tuner.restore(path, trainable, resume_errored=True).fit()`.'

/** How to go on from a checkpoint, with what this run uses. */
export function resumeStep(clues: Clues): string {
  const own = clues.frameworks.find(({ resume }) => resume)?.resume
  return own ?? (clues.uses('tune') ? RESTORE_STEP : 'Start it again, from its last checkpoint if it saves any.')
}

/** How to survive the loss of a worker or node, with what this run uses. */
export function retryStep(clues: Clues): string {
  if (clues.uses('tune', 'train')) return RETRY_STEP
  if (clues.frameworks.some(({ resume }) => resume)) return resumeStep(clues)
  if (clues.uses('serve')) return 'To serve through such losses, run two or more replicas, on different nodes.'
  return 'To survive such losses, give actors `max_restarts` and tasks `max_retries`.'
}

const RETRY_STEP =
  'To survive such losses, save checkpoints and set `FailureConfig(max_failures=3)`; for plain actors, `max_restarts`.'

export const SAME_VERSIONS_STEP =
  'Compare `python --version` and `pip freeze` on the driver and on the workers: they must agree.'

export const KERNEL_LOG_STEP =
  'On that machine, look for a kill by the kernel with `dmesg -T | grep -i "killed process"`; on Kubernetes, for `OOMKilled` in `kubectl describe pod`.'

export const STOCK_GUESSES =
  'Ray lists the OOM killer, `ray stop` and SIGSEGV for every worker that dies. That list is fixed text and no finding.'

export const SHORT_TRIAL_NAMES = python(
  'tune.Tuner(',
  '    trainable,',
  '    tune_config=tune.TuneConfig(trial_dirname_creator=lambda trial: trial.trial_id),',
  ')',
)

/** What the run has many of at once. */
export function workersOf(clues: Clues): string {
  return clues.uses('tune') ? 'trials' : clues.uses('serve') ? 'replicas' : 'workers'
}

/** How to need less of a node's RAM, with what this run uses. */
export function lessRamStep(clues: Clues): string {
  const own = stepFor(clues, 'shrinkRam')
  if (own) return own
  if (clues.uses('tune'))
    return 'Run fewer trials at once: set `TuneConfig(max_concurrent_trials=...)`, or request more CPUs for each.'
  if (clues.uses('data'))
    return 'Give `map_batches` a smaller `batch_size`, and tell Ray Data what a task needs with `memory=`, so that it starts fewer at once.'
  if (clues.uses('serve'))
    return 'Lower `max_ongoing_requests`, and put fewer replicas on a node with `memory` in `ray_actor_options` or `max_replicas_per_node`.'
  return 'Run fewer tasks or actors on each node, by requesting more `num_cpus` or `memory` for each.'
}

/** How to size a node. `ray.init` raises an error for these options when it joins a cluster that is running. */
export function nodeSizeStep(clues: Clues, aim: string, ...options: string[]): string {
  const flags = options.map((option) => option.replaceAll('_', '-'))
  const onStart = code(`ray start ${flags.map((flag) => `--${flag}=...`).join(' ')}`)
  const onCluster = `${onStart}, or on KubeRay ${flags.map((flag) => code(flag)).join(' and ')} in \`rayStartParams\``
  if (clues.uses('cluster', 'kubernetes')) return `${aim} where each node starts: ${onCluster}.`
  const onInit = code(`ray.init(${options.map((option) => `${option}=...`).join(', ')})`)
  return `${aim}: ${onInit} if the program starts Ray itself. If it joins a cluster, use ${onCluster}.`
}

/** Where this run's work asks for its resources. */
export function requestPlace(clues: Clues): string {
  if (clues.uses('serve')) return "the deployment's `ray_actor_options`"
  if (clues.uses('train')) return '`ScalingConfig`'
  if (clues.uses('rllib')) return "the algorithm's config"
  if (clues.uses('tune')) return '`tune.with_resources`'
  return clues.uses('data') ? 'the arguments of `map_batches`' : '`@ray.remote` or `.options`'
}

export const WORKER_VARIABLES_STEP =
  'Workers do not see what you export in your own shell on a running cluster. Set variables in the `env_vars` of `runtime_env`, or on every node before `ray start`.'

export const AMD_VARIABLES_STEP =
  'Unset `ROCR_VISIBLE_DEVICES`, which Slurm may set, before Ray starts, and use only `HIP_VISIBLE_DEVICES`. The second counts within what the first leaves, so the same ids in both can hide every GPU.'

/** For a native crash under a framework, where there is no call of the user's to run by itself. */
export function crashInFrameworkSteps(clues: Clues): (string | false | undefined)[] {
  return [
    clues.through(/nccl|c10d|distributed\//) &&
      'It happened while ranks communicated. Rerun with `NCCL_DEBUG=INFO`, and try `NCCL_P2P_DISABLE=1` and `NCCL_CUMEM_HOST_ENABLE=0`.',
    'Check that compiled packages, such as flash-attn, Triton and the inference engine, were built for the installed `torch` and CUDA.',
    stepFor(clues, 'matchVersions'),
    stepFor(clues, 'skipCompiling'),
  ]
}
