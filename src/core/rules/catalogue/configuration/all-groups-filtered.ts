import { onlyWith, thread } from '../../docs'
import type { Rule } from '../../rule'
import { stepFor } from '../../run-settings'
import { fromUser } from '../../sample'

export default {
  id: 'all-groups-filtered',
  category: 'configuration',
  title: 'Too few prompts have answers with different rewards',
  summary: 'DAPO\'s "Generated too many": dynamic sampling could not fill a batch.',
  links: [onlyWith('verl', thread('verl-project/verl', 1108)), thread('BytedTsinghua-SIA/DAPO', 28)],
  matches: (clues) =>
    clues.says('max_num_gen_batches … Generated too many', 'Dynamic sampling has reached the maximum'),
  explain: (clues) => ({
    confidence: 'high',
    explanation:
      'Dynamic sampling drops each prompt whose answers all get the same reward, and ran out of tries before the batch was full.',
    nextSteps: [
      'Look at the rewards. If all are the lowest, the data is too hard for this model, answers are cut short, or the reward function cannot parse them.',
      stepFor(clues, 'sampleLonger') ??
        'If they are right, allow more batches for each step, or sample more answers for each prompt.',
    ],
  }),
  samples: [
    fromUser('ValueError: num_gen_batches=10 >= max_num_gen_batches=10. Generated too many. Please check your data.'),
  ],
  nearMisses: [fromUser('ValueError: Generated too many names')],
} satisfies Rule
