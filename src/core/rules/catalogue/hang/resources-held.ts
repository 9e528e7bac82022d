import type { Rule } from '../../rule'
import { confidenceOf, ONLY_ENDED_IT, stallOf, stallExplanation, wasEnded } from '../../stalls'

export default {
  id: 'resources-held',
  category: 'hang',
  title: 'Work waited for resources that never came free',
  summary: 'The autoscaler listed the same actors or placement groups as pending until the run was stopped.',
  observes: ['resources-held'],
  explain: (clues) => ({
    confidence: confidenceOf(stallOf(clues)),
    explanation: stallExplanation(stallOf(clues), 'Ray raises no error for this: it waits for ever.'),
    misleading: wasEnded(clues) ? ONLY_ENDED_IT : undefined,
    nextSteps: [
      'Add up what the run asks for, and compare it with `ray status`. A placement group or an actor keeps its resources while idle.',
      'Free them first with `remove_placement_group` or `ray.kill`, share one placement group, ask for less, or add a node.',
      'To fail instead of waiting, give the wait a timeout: `ray.get(group.ready(), timeout=120)`.',
    ],
  }),
  samples: [],
  nearMisses: [],
} satisfies Rule
