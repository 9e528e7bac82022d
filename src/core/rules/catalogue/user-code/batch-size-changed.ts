import type { Rule } from '../../rule'
import { fromLibrary } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'batch-size-changed',
  category: 'user-code',
  title: 'A batched method returned the wrong number of results',
  summary: '"Batched function doesn\'t preserve batch size": a `@serve.batch` method owes one result to each request.',
  links: [
    { title: 'Batching in Serve', url: 'https://docs.ray.io/en/latest/serve/advanced-guides/dyn-req-batch.html' },
  ],
  matches: (clues) => clues.says("Batched function doesn't preserve batch size"),
  explain(clues) {
    const [given, returned] = [clues.find(/input list has length (\d+)/), clues.find(/returned list has length (\d+)/)]
    return {
      confidence: 'high',
      explanation: `A method under \`@serve.batch\` must return one result for each request, in their order.${optional` It was given ${given} and returned ${returned}, so the whole batch failed.`} Its own line is in no traceback, because it had already returned.`,
      nextSteps: [
        'Look in that method for what filters, joins or drops inputs, and return a placeholder for each that has no result.',
      ],
    }
  },
  samples: [
    fromLibrary(
      "ray.serve.exceptions.RayServeException: Batched function doesn't preserve batch size. The input list has length 8 but the returned list has length 1.",
      'ray/serve/batching.py:_validate_results',
    ),
  ],
  nearMisses: [
    fromLibrary(
      'ValueError: Expected input batch_size (8) to match target batch_size (4).',
      'torch/nn/functional.py:cross_entropy',
    ),
  ],
} satisfies Rule
