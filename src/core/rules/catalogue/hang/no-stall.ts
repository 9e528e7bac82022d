import type { Rule } from '../../rule'
import { stallOf, stallExplanation } from '../../stalls'

export default {
  id: 'no-stall',
  category: 'hang',
  title: 'Nothing was found to be stuck',
  summary:
    'The stacks change between samples or show no wait, and the dumps show no unfinished collective. This is never a cause.',
  observes: ['no-stall'],
  explain: (clues) => ({
    confidence: 'medium',
    explanation: stallExplanation(stallOf(clues)),
    nextSteps: [
      'If it still seems stuck, take the stacks again in a minute, on every node. A loop that never ends changes its stack too.',
      'py-spy shows no coroutine that awaits. For async actors, open the dashboard’s address, or start the program with `raycause run`.',
    ],
  }),
  samples: [],
  nearMisses: [],
} satisfies Rule
