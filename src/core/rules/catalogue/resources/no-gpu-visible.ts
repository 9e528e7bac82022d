import { requestPlace } from '../../advice'
import type { Clues } from '../../clues'
import { DOCS, onlyWith, thread } from '../../docs'
import { onNode } from '../../questions'
import type { Rule } from '../../rule'
import { fromLibrary, fromUser } from '../../sample'
import { python, userLine } from '../../wording'

/** Later releases leave the GPUs visible to work that requests none. */
const LAST_TO_HIDE = 54

function whyHidden({ situation: { rayVersion } }: Clues): string {
  const minor = Number(/^2\.(\d+)/.exec(rayVersion ?? '')?.[1] ?? 0)
  return minor > LAST_TO_HIDE
    ? 'Work that requests no GPU can be placed on a node that has none. Ray after 2.54 hides the GPUs from it only with `RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO=1`.'
    : 'Ray up to 2.54 hides the GPUs from work that requests none, and any release can place such work on a node that has none.'
}

export default {
  id: 'no-gpu-visible',
  category: 'resources',
  title: 'The process sees no GPU',
  summary: '"No CUDA GPUs are available": the work requested none, or its node or container has none.',
  links: [
    thread('ray-project/ray', 62492),
    onlyWith('tune', DOCS.tuneResources),
    onlyWith('vllm', thread('ray-project/ray', 51242)),
  ],
  beats: ['cuda-failure'],
  matches: (clues) =>
    clues.says(
      'No CUDA GPUs are available',
      'no CUDA-capable device',
      'CUDA_ERROR_NO_DEVICE',
      'No supported gpu backend found',
      'But your machine only has: []',
      'GPUs were assigned to this worker by Ray, but',
      'Found 0 GPUs on your machine',
      'no GPUs found',
      'not able to find enough GPU IDs',
      'Found no NVIDIA driver',
      'CUDAAccelerator can not run on your system',
      'GPUAccelerator can not run on your system',
      'No visible GPU is found',
      'Failed to infer device type',
      'ProcessGroupNCCL is only supported with GPUs',
      '0 active drivers',
      'No accelerator … is available',
      'GPUs, but CUDA_VISIBLE_DEVICES contains',
    ) ||
    (clues.is('IndexError') &&
      clues.raisedIn(/rllib\/policy\//) &&
      /self\.devices\[0\]/.test(clues.innermost?.code ?? '')),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `${userLine(clues, 'The code')} needs a GPU, and this process${onNode(clues)} sees none. ${whyHidden(clues)}`,
    nextSteps: [
      `Request a GPU for the work that runs this code, in ${requestPlace(clues)}${clues.uses('train', 'tune', 'rllib') ? '' : ', with `num_gpus`'}.`,
      clues.uses('vllm', 'sglang') &&
        'The process that creates the engine, or only imports it, may need to see a GPU too. Keep it off a head node that has none, and for Ray up to 2.54 set `RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO=0`.',
      'If it is requested, run `nvidia-smi` in the same container, and check that your framework was installed with CUDA support.',
    ],
    snippet:
      clues.uses('tune') && !clues.uses('train', 'rllib')
        ? python('trainable = tune.with_resources(trainable, {"cpu": 2, "gpu": 1})')
        : undefined,
  }),
  samples: [fromLibrary('RuntimeError: No CUDA GPUs are available', 'torch/cuda/__init__.py:_lazy_init')],
  nearMisses: [fromUser('RuntimeError: CUDA error: invalid device ordinal')],
} satisfies Rule
