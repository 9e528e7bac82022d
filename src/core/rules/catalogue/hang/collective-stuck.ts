import type { Rule } from '../../rule'
import { FLIGHT_RECORDER_STEP, stallOf, stallExplanation } from '../../stalls'

export default {
  id: 'collective-stuck',
  category: 'hang',
  title: 'A collective does not end',
  summary: 'Every rank that was seen waits in the same collective, so none of them holds the others up.',
  observes: ['collective-stuck'],
  explain: (clues) => ({
    confidence: 'low',
    explanation: stallExplanation(
      stallOf(clues),
      'None of those that were seen is behind. Either a rank that was not seen is, or the network or a GPU does not get on, or the collective is only slow.',
    ),
    nextSteps: [
      'Check that there is a stack or a dump of every rank, on every node.',
      'Run it with `NCCL_DEBUG=INFO`, and check that `NCCL_SOCKET_IFNAME` and `GLOO_SOCKET_IFNAME` name an interface on which the nodes reach each other.',
      stallOf(clues).collectives.length === 0 && FLIGHT_RECORDER_STEP,
    ],
  }),
  samples: [],
  nearMisses: [],
} satisfies Rule
