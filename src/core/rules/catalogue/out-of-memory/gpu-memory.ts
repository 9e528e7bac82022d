import type { Phase } from '../../../frameworks/framework'
import { requestPlace, workersOf } from '../../advice'
import type { Clues } from '../../clues'
import { DOCS, onlyWith, SOURCES, thread } from '../../docs'
import { onNode, settingsLike } from '../../questions'
import type { Advice, Rule } from '../../rule'
import { shownFor, stepFor } from '../../run-settings'
import { fromLibrary, fromUser, inWorker } from '../../sample'
import { optional, python, userLine } from '../../wording'

/** In the order in which they are told apart: waking happens inside a rollout. */
const PHASES: Record<Phase, string> = {
  waking: ' as the inference engine took its memory back after training',
  update: ' during the update of the model',
  logProbs: ' while log-probabilities or values were computed',
  rollout: ' in the inference engine',
}

function phaseOf(clues: Clues): Phase | undefined {
  if (clues.says('cumem_allocator')) return 'waking'
  return (['waking', 'update', 'logProbs', 'rollout'] as const).find((phase) =>
    clues.frameworks.some(({ phases }) => phases?.[phase] && clues.chainThrough(phases[phase])),
  )
}

function stepsInFramework(clues: Clues, phase: Phase | undefined): Advice['nextSteps'] {
  const share = shownFor(clues, 'gpuMemoryShare')
  const freeGpu = stepFor(clues, 'freeGpu')
  const spread = optional`Spread the engine over more GPUs with ${shownFor(clues, 'tensorParallel')}.`
  const lengths = optional`, or shorten sequences with ${shownFor(clues, 'responseLength')}`
  const microBatch = shownFor(clues, 'microBatch')
  const update = [microBatch && `Lower ${microBatch}${lengths}.`, stepFor(clues, 'shrinkUpdate')]
  if (phase === 'update') return [...update, freeGpu]
  if (phase === 'logProbs')
    return [
      `Lower ${shownFor(clues, 'logProbBatch', 'the batch size of forward passes')}${lengths}. The logits of a batch take its tokens times the size of the vocabulary.`,
      stepFor(clues, 'shrinkLogProbs'),
      freeGpu,
    ]
  if (phase === 'waking')
    return [
      optional`Lower ${share}: what training still holds and the engine's share must fit together.`,
      freeGpu,
      spread,
    ]
  if (phase === 'rollout')
    return [
      optional`Lower ${share}, which leaves more room beside the KV cache.`,
      optional`Run fewer sequences at once with ${shownFor(clues, 'concurrentSequences')}, or save the memory of CUDA graphs with ${shownFor(clues, 'eager')}.`,
      spread,
      freeGpu,
    ]
  if (clues.through(/:(?:load_model|create_weights)$/m))
    return [spread, 'The weights alone do not fit. A quantized or smaller model also helps.', freeGpu]
  return [...update, optional`Lower ${share}, the share of the GPU that the inference engine takes.`, freeGpu]
}

function ownSteps(clues: Clues): Advice['nextSteps'] {
  return [
    `Lower the batch size or model size${optional` (here ${settingsLike(clues, /batch|hidden|width|layers|seq/i)})`}, or use mixed precision${clues.uses('serve', 'data') ? '' : ' or gradient accumulation'}.`,
    clues.uses('serve') &&
      'Bound what a replica works on at once, with `max_ongoing_requests` and the `max_batch_size` of `@serve.batch`.',
    `Ray does not limit the memory of a fractional GPU. If ${workersOf(clues)} share one, request a larger share in ${requestPlace(clues)}.`,
    'If it fails only after a while, look for tensors kept between steps, such as a sum of losses without `.item()`.',
  ]
}

export default {
  id: 'gpu-memory',
  category: 'out-of-memory',
  title: 'The GPU ran out of memory',
  summary:
    '"CUDA out of memory" and its kin. In RL on language models, the advice follows the phase: rollout, waking the engine, log-probabilities or update.',
  links: [
    onlyWith('tune', DOCS.tuneResources),
    SOURCES.verlTuning,
    onlyWith('verl', thread('verl-project/verl', 302)),
    SOURCES.openRlhf,
    SOURCES.nemoTips,
  ],
  beats: ['cuda-failure', 'nccl-error'],
  matches: (clues) =>
    clues.saysOrAbortsWith(
      'CUDA out of memory',
      'CUDA error: out of memory',
      'cuda runtime error (2)',
      'HIP out of memory',
      'HIP error: out of memory',
      'MPS backend out of memory',
      'XPU out of memory',
      'NPU out of memory',
      'nrt_tensor_allocate … Allocation Failure',
      'CUDA_ERROR_OUT_OF_MEMORY',
      'cudaErrorMemoryAllocation',
      'CUBLAS_STATUS_ALLOC_FAILED',
      'CUDNN_STATUS_ALLOC_FAILED',
      'RESOURCE_EXHAUSTED: Out of memory',
      'Cuda failure … out of memory',
      'Failed to CUDA calloc',
      'failed with error out of memory',
      'Triton Error [CUDA]: out of memory',
      'on GPU … Status: out of memory',
    ) || /^(torch|cupy)\..*OutOfMemoryError$/.test(clues.situation.root.type ?? ''),
  explain(clues) {
    const size = (pattern: string): string | undefined =>
      clues.find(new RegExp(pattern.replaceAll('SIZE', '(\\d[\\d.]{0,9} (?:[KMG]iB|bytes))')))
    const total = size('total capac\\w+ of SIZE|SIZE total capacity')
    const phase = phaseOf(clues)
    const steps = clues.frameworks.length > 0 ? stepsInFramework(clues, phase).filter(Boolean) : []
    return {
      confidence: 'high',
      explanation: `The GPU${onNode(clues)} could not give ${size('allocate SIZE') ?? 'more memory'}${phase ? PHASES[phase] : optional` to ${userLine(clues)}`}${optional`: ${size('SIZE (?:is )?free')} of its ${total} was free`}.${optional` PyTorch in this process held ${size('SIZE (?:is allocated by PyTorch|already allocated)')}.`} This is the GPU's memory, not the node's RAM.`,
      misleading:
        clues.says('expandable_segments') &&
        clues.uses('vllm', 'sglang') &&
        clues.frameworks.some(({ resume }) => resume)
          ? 'The message offers `expandable_segments:True`. Do not set it for the whole run: an engine that sleeps between rollouts may refuse it.'
          : undefined,
      nextSteps: [
        ...(steps.length > 0 ? steps : ownSteps(clues)),
        'Check with `nvidia-smi` whether other processes use the same GPU.',
      ],
      snippet:
        clues.uses('tune') && !clues.uses('train', 'rllib')
          ? python('trainable = tune.with_resources(trainable, {"gpu": 1})')
          : undefined,
    }
  },
  samples: [
    fromLibrary(
      'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 15.77 GiB of which 310.00 MiB is free.',
      'torch/nn/modules/linear.py:forward',
    ),
    fromUser('RuntimeError: CUDA error: out of memory'),
    inWorker(
      'torch.OutOfMemoryError: CUDA out of memory.',
      'verl/workers/fsdp_workers.py:update_actor',
      'torch/_tensor.py:backward',
    ),
    inWorker(
      'RuntimeError: CUDA Error: out of memory at csrc/cumem_allocator.cpp:62',
      'vllm/device_allocator/cumem.py:wake_up',
    ),
  ],
  nearMisses: [fromUser('RuntimeError: CUDA error: invalid device ordinal')],
} satisfies Rule
