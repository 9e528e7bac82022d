import type { Rule } from '../../rule'
import { confidenceOf, ONLY_ENDED_IT, SAME_COLLECTIVES_STEP, stallOf, stallExplanation, wasEnded } from '../../stalls'

export default {
  id: 'ranks-diverged',
  category: 'hang',
  title: 'Ranks wait in different collectives',
  summary:
    'Each rank waits in a collective, or in `report`, that the others are not in: some took a branch that the others did not.',
  observes: ['ranks-diverged'],
  explain: (clues) => ({
    confidence: confidenceOf(stallOf(clues)),
    explanation: stallExplanation(stallOf(clues), 'None of these calls can end until all ranks make it.'),
    misleading: wasEnded(clues) ? ONLY_ENDED_IT : undefined,
    nextSteps: [
      'Look above those calls for a branch that only some ranks take, such as one on the rank, the loss or the batch.',
      SAME_COLLECTIVES_STEP,
      'With `TORCH_DISTRIBUTED_DEBUG=DETAIL`, PyTorch raises an error at the first collective that differs.',
    ],
  }),
  samples: [],
  nearMisses: [],
} satisfies Rule
