import { onlyWith, SOURCES, thread } from '../../docs'
import type { Rule } from '../../rule'
import { shownFor, stepFor } from '../../run-settings'
import { fromUser, inWorker } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'kv-cache-too-small',
  category: 'out-of-memory',
  title: 'No room is left for the KV cache',
  summary:
    "After the weights, the inference engine's share of the GPU cannot hold the KV cache for one sequence of full length.",
  links: [SOURCES.verlPractices, thread('QwenLM/Qwen3', 12), onlyWith('sglang', thread('sgl-project/sglang', 23181))],
  matches: (clues) =>
    clues.says(
      'No available memory for the cache blocks',
      'larger than the maximum number of tokens that can be stored in KV cache',
      'larger than the available KV cache memory',
      'Not enough … memory … increase --mem-fraction-static',
    ),
  explain(clues) {
    const fits = clues.find(/maximum model length is (\d+)|stored in KV cache \((\d+)\)/)
    const share = `Raise ${shownFor(clues, 'gpuMemoryShare', clues.says('mem-fraction') ? '`--mem-fraction-static`' : '`gpu_memory_utilization`')}, as far as what else runs on that GPU allows.`
    const length = `Lower ${shownFor(clues, 'contextLength', '`max_model_len`')}${optional` to ${fits} or less`}.`
    return {
      confidence: 'high',
      explanation: `The inference engine may use only a set share of the GPU. After the weights and its working memory, that leaves ${fits ? `room for ${fits} tokens` : 'too little'} for the KV cache${optional`, and one sequence may have ${clues.find(/max seq len \((\d+)\)/)}`}.`,
      misleading: 'The usual cure for a lack of GPU memory, a lower share, makes this worse.',
      nextSteps: [
        ...(fits ? [length, share] : [share, length]),
        `Split the weights over more GPUs with ${shownFor(clues, 'tensorParallel', '`tensor_parallel_size`')}.`,
        stepFor(clues, 'freeGpu'),
      ],
    }
  },
  samples: [
    inWorker(
      "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (9120).",
      'vllm/worker/worker.py:raise_if_cache_size_invalid',
    ),
    inWorker(
      'ValueError: No available memory for the cache blocks.',
      'vllm/v1/core/kv_cache_utils.py:check_enough_kv_cache_memory',
    ),
    inWorker(
      'RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.',
      'sglang/srt/model_executor/model_runner.py:init_memory_pool',
    ),
  ],
  nearMisses: [fromUser('RuntimeError: the feature cache has no blocks left')],
} satisfies Rule
