import type { Rule } from '../../rule'
import { engineOption, stepFor } from '../../run-settings'
import { fromUser, inWorker } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'gpu-too-old',
  category: 'configuration',
  title: 'The GPU is too old for this data type or kernel',
  summary: '`bfloat16`, FlashAttention or a quantization needs a newer GPU than a V100 or T4.',
  matches: (clues) =>
    clues.says(
      'Bfloat16 is only supported on GPUs with compute capability',
      'FlashAttention only supports Ampere',
      'is not supported for the current GPU',
      'requires .target sm_',
      'fp8e4nv … not supported',
    ),
  explain: (clues) => ({
    confidence: 'high',
    explanation: `This GPU${optional`, of compute capability ${clues.find(/(?:has compute|Current) capability:? (\d[\d.]*\d)/)},`} lacks a feature that the run asks for.`,
    nextSteps: [
      clues.says('FlashAttention')
        ? 'Load the model with `attn_implementation="sdpa"`.'
        : clues.says('bfloat16', 'bf16')
          ? `Use \`float16\` in its place${clues.uses('vllm', 'sglang') ? `: set ${engineOption(clues, '--dtype')} to \`half\`` : ''}.`
          : 'Use weights without that quantization.',
      clues.says('FlashAttention') && stepFor(clues, 'skipFlashAttention'),
      'Or run on newer GPUs. In a mixed cluster, ask for them with `accelerator_type`.',
    ],
  }),
  samples: [
    inWorker(
      'ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0. Your Tesla T4 GPU has compute capability 7.5.',
      'vllm/worker/worker.py:_check_if_gpu_supports_dtype',
    ),
  ],
  nearMisses: [fromUser('RuntimeError: CUDA error: no kernel image is available for execution on the device')],
} satisfies Rule
