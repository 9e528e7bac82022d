import { FRAMEWORKS } from '../../../frameworks/frameworks'
import type { Framework } from '../../../frameworks/framework'
import { POINTS_ABOVE } from '../../../traceback/symptom-patterns'
import type { Clues } from '../../clues'
import type { Rule } from '../../rule'
import { fromLibrary, fromUser } from '../../sample'

const speaker = (clues: Clues): Framework | undefined => FRAMEWORKS.find(({ summaries }) => summaries?.test(clues.text))

export default {
  id: 'framework-summary',
  category: 'unknown',
  title: "Only a framework's summary of the failure is here",
  summary:
    '"Engine core initialization failed" and the like: a framework says that one of its processes failed, and not why.',
  knows: 'place',
  matches: (clues) => speaker(clues) !== undefined || (clues.situation.originLost && POINTS_ABOVE.test(clues.text)),
  explain: (clues) => ({
    confidence: 'low',
    explanation: `${(speaker(clues) ?? clues.raisedByFramework)?.name ?? 'The program'} says this whenever one of its processes fails or does not come up. That process's own error is not in this text.`,
    nextSteps: [
      'Open the whole log, or paste from the first traceback above this one. Set `RAY_DEDUP_LOGS=0` so that Ray folds no lines away.',
      'If there is none, the process was killed or never scheduled. Check `ray status`, and `dmesg -T` for a kill for lack of memory.',
    ],
  }),
  samples: [
    fromLibrary(
      'RuntimeError: Engine core initialization failed. See root cause above.',
      'vllm/v1/engine/utils.py:wait_for_engine_startup',
    ),
  ],
  nearMisses: [fromUser('RuntimeError: The rule engine failed to start')],
} satisfies Rule
