import { onlyWith, thread } from '../../docs'
import type { Rule } from '../../rule'
import { engineOption } from '../../run-settings'
import { fromUser, inWorker } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'gpu-lacks-feature',
  category: 'resources',
  title: 'A kernel needs more than these GPUs offer',
  summary: 'Triton\'s "out of resource: shared memory", or "peer access is not supported between these two devices".',
  links: [thread('triton-lang/triton', 8182), onlyWith('sglang', thread('sgl-project/sglang', 552))],
  matches: (clues) => clues.says('out of resource: shared memory', 'peer access is not supported'),
  explain: (clues) =>
    clues.says('peer access')
      ? {
          confidence: 'medium',
          title: 'These GPUs cannot reach each other’s memory',
          explanation:
            'A library used memory of one GPU from another. GeForce cards and some PCIe machines do not allow that.',
          nextSteps: [
            'See which pairs can with `nvidia-smi topo -p2p r`.',
            clues.uses('vllm', 'sglang') &&
              `Turn on ${engineOption(clues, '--disable-custom-all-reduce')}, or give each engine one GPU.`,
          ],
        }
      : {
          confidence: 'medium',
          explanation: `A Triton kernel needs${optional` ${clues.find(/Required: (\d+)/)} bytes,`} more on-chip memory than this GPU has${optional` (${clues.find(/limit: (\d+)/)})`}. It was tuned for another GPU.`,
          misleading: "This is neither the GPU's main memory nor `/dev/shm`, so a smaller batch seldom helps.",
          nextSteps: [
            'In a kernel of your own, lower the block sizes or `num_stages`.',
            "For a library's kernel, try its newest release, another attention backend or another quantization.",
          ],
        },
  samples: [
    inWorker(
      'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 65536.',
      'triton/compiler/compiler.py:_init_handles',
    ),
    fromUser('RuntimeError: CUDA error: peer access is not supported between these two devices'),
  ],
  nearMisses: [fromUser('RuntimeError: the pool is out of resources')],
} satisfies Rule
