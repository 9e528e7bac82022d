import type { Rule } from '../../rule'
import { fromUser, fromLibrary } from '../../sample'
import { codeList, optional, userLine } from '../../wording'

export default {
  id: 'dtype-mismatch',
  category: 'user-code',
  title: 'Tensors have different dtypes',
  summary: '"expected scalar type Float but found Double" and its kin.',
  matches: (clues) =>
    clues.says(
      'expected scalar type … but found',
      'must have the same dtype',
      'Found dtype … but expected',
      'Expected object of scalar type',
      'FlashAttention only support fp16 and bf16',
      'was expected to be a … tensor but is a',
    ),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `An operation${optional` under ${userLine(clues)}`} got tensors of dtypes that it cannot combine${optional`: ${codeList([...new Set(clues.text.match(/\b(?:Float|Double|Half|Long|Int|Byte|BFloat16)\b/g))])}`}.`,
    nextSteps: [
      clues.says('FlashAttention')
        ? 'Run the model in `bfloat16` or `float16`, or under `torch.autocast`, or load it with `attn_implementation="sdpa"`.'
        : "Convert the input to the model's dtype: NumPy makes `float64` by default, and models use `float32`. Class labels must be `long`.",
    ],
  }),
  samples: [
    fromLibrary(
      'RuntimeError: mat1 and mat2 must have the same dtype, but got Double and Float',
      'torch/nn/modules/linear.py:forward',
    ),
  ],
  nearMisses: [fromUser('TypeError: expected a scalar')],
} satisfies Rule
