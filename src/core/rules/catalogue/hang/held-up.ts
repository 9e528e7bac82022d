import type { Rule } from '../../rule'
import {
  BY_ACTIVITY,
  confidenceOf,
  ONLY_ENDED_IT,
  originGroups,
  SAME_COLLECTIVES_STEP,
  stallOf,
  stallExplanation,
  TAKE_STACKS_STEP,
  wasEnded,
} from '../../stalls'
import { sentenceCase } from '../../wording'

export default {
  id: 'held-up',
  category: 'hang',
  title: 'One unit holds the run up',
  summary:
    'Stacks, Flight Recorder dumps, timeouts or Ray Train’s warnings lead to units that wait for nobody else. Any others wait for those.',
  observes: ['held-up'],
  explain(clues) {
    const stall = stallOf(clues)
    const origin = originGroups(stall)
    const [first] = origin
    const [ending = 'did not come to the call that the others wait in', ...steps] =
      BY_ACTIVITY[first?.state ?? 'unknown'] ?? []
    const isOne = origin.length === 1 && first?.count === 1
    const count = origin.reduce((sum, group) => sum + group.count, 0)
    const mayBeSlow = !stall.isCertain && stall.samples > 0
    return {
      confidence: confidenceOf(stall),
      title:
        first &&
        (isOne
          ? `${sentenceCase(first.label)} ${ending}`
          : origin.length === 1
            ? `${sentenceCase(first.label)} hold the run up`
            : `${count} units hold the run up`),
      explanation: stallExplanation(stall, mayBeSlow && 'Stacks alone cannot tell this from a slow step.'),
      misleading: wasEnded(clues) ? ONLY_ENDED_IT : undefined,
      nextSteps: [
        ...steps,
        mayBeSlow && 'Take the stacks again after longer than a step should take. If they are the same, it is stuck.',
        steps.length === 0 &&
          'Read the last lines of that rank’s own log, for an error or for the step that it had reached.',
        steps.length === 0 && SAME_COLLECTIVES_STEP,
        stall.samples === 0 && TAKE_STACKS_STEP,
      ],
    }
  },
  samples: [
    'Process 4711: ray::Trainer.step\nThread 4711 (idle): "MainThread"\n    PyThread_acquire_lock_timed (python3.11)\n    evict (cache.py:9)\n    step (train.py:42)',
    'The workers have been waiting for 120.02 s for the following ranks to join the `ray.train.report` call: [2].',
  ],
  nearMisses: [],
} satisfies Rule
