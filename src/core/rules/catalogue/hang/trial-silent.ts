import type { Rule } from '../../rule'
import { ONLY_ENDED_IT, stallOf, stallExplanation, TAKE_STACKS_STEP, wasEnded } from '../../stalls'

export default {
  id: 'trial-silent',
  category: 'hang',
  title: 'A trial stopped reporting long before the run ended',
  summary: 'A running trial reported nothing for at least 25 seconds and ten of its usual steps, up to the run’s end.',
  observes: ['trial-silent'],
  explain: (clues) => ({
    confidence: 'medium',
    explanation: stallExplanation(stallOf(clues), 'Without its stack, this cannot be told from one very slow step.'),
    misleading: wasEnded(clues) ? ONLY_ENDED_IT : undefined,
    nextSteps: [
      'Look at what the trial does after that result and not before: an evaluation, a checkpoint, a lock, or a branch on its parameters.',
      TAKE_STACKS_STEP,
    ],
  }),
  samples: [],
  nearMisses: [],
} satisfies Rule
