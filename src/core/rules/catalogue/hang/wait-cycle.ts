import type { Rule } from '../../rule'
import {
  confidenceOf,
  ONLY_ENDED_IT,
  originGroups,
  stallOf,
  stallExplanation,
  TAKE_STACKS_STEP,
  wasEnded,
} from '../../stalls'

export default {
  id: 'wait-cycle',
  category: 'hang',
  title: 'Actors or tasks wait for each other',
  summary: 'A cycle of `ray.get`: each waits for a call that cannot start until the waiting one has returned.',
  observes: ['wait-cycle'],
  explain(clues) {
    const stall = stallOf(clues)
    const isAsync = originGroups(stall).every(({ operation }) => operation === 'await')
    return {
      confidence: confidenceOf(stall),
      explanation: stallExplanation(
        stall,
        !isAsync && 'An actor runs one call at a time, so a cycle of such waits is a deadlock.',
      ),
      misleading: wasEnded(clues) ? ONLY_ENDED_IT : undefined,
      nextSteps: [
        'Break the cycle: pass the value as an argument, or return the `ObjectRef` and let the driver call `ray.get`.',
        isAsync
          ? 'Release a lock or a semaphore before you `await` an actor that may call back, and leave room in `max_concurrency` for that call.'
          : 'Or let the actor take another call while it waits: make its methods `async` and `await` the result, or raise `max_concurrency`.',
        stall.samples === 0 && TAKE_STACKS_STEP,
      ],
    }
  },
  samples: [],
  nearMisses: [],
} satisfies Rule
