import { thread } from '../../docs'
import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'

export default {
  id: 'no-attention-backend',
  category: 'dependency',
  title: 'Transformer Engine has no attention kernel for this model',
  summary:
    '"No dot product attention backend is available": FlashAttention, cuDNN and the plain kernel were all ruled out.',
  links: [thread('NVIDIA/TransformerEngine', 1821), thread('NVIDIA/TransformerEngine', 2285)],
  matches: (clues) => clues.says('No dot product attention backend is available'),
  explain: () => ({
    confidence: 'medium',
    explanation:
      'Packed sequences rule out the plain kernel, and neither the installed FlashAttention nor cuDNN serves these head sizes on this GPU.',
    nextSteps: [
      'Set `NVTE_DEBUG=1` and `NVTE_DEBUG_LEVEL=2` for the workers. They then print why each backend is ruled out.',
      'If that calls `flash-attn` not installed though it is, install a version that this Transformer Engine supports.',
      'FlashAttention 2 does not serve MLA, as in DeepSeek. Allow the fused backend, with `NVTE_FUSED_ATTN=1` and a recent cuDNN.',
    ],
  }),
  samples: [
    inWorker(
      'ValueError: No dot product attention backend is available for the provided inputs.',
      'transformer_engine/pytorch/attention.py:forward',
    ),
  ],
  nearMisses: [fromUser('ValueError: No plotting backend is available')],
} satisfies Rule
