import { settingsLike } from '../../questions'
import type { Rule } from '../../rule'
import { fromLibrary, fromUser } from '../../sample'
import { optional, userLine } from '../../wording'

const NOT_FINITE =
  /\b(?:contains?|is|are|was|were|became|becomes|got|has|had|have|found|detected|encountered|returned|produced|float)\W{1,3}(?:a |infs or )?(?:nans?|inf|infinity|infinite|non-finite|not finite)\b|\b(?:nans?|non-finite)\b.{0,20}\b(?:loss|gradient|detected|encountered|found|in)\b|\bdiverged\b/i

export default {
  id: 'not-finite',
  category: 'numerical',
  title: 'A number overflowed or became NaN',
  summary:
    '`FloatingPointError`, `OverflowError`, a singular matrix, or any error that reports NaN, infinity or divergence.',
  knows: 'type',
  matches: (clues) =>
    clues.says('loss scale already at minimum') ||
    clues.is('FloatingPointError', 'OverflowError', 'LinAlgError', '_LinAlgError', 'NotPSDError', 'NanError') ||
    (clues.is('ValueError', 'RuntimeError', 'AssertionError', 'InvalidArgumentError', 'Exception', 'ArithmeticError') &&
      clues.says('nan', 'inf', 'finite', 'diverged') &&
      NOT_FINITE.test(clues.text.slice(0, 200))),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `A computation${optional` in ${userLine(clues)}`} met a value that is not finite, too large or singular. The value usually goes wrong some steps before it is noticed.`,
    nextSteps: [
      `If training diverged, lower the learning rate${optional` (${settingsLike(clues, /^lr$|learning_rate/i)})`} and clip gradients.`,
      clues.says('loss scale') && 'Train in `bfloat16` where the GPUs allow it: `float16` overflows much sooner.',
      'Check the inputs for NaN and infinity, and guard divisions, logarithms and exponentials.',
    ],
  }),
  samples: [
    fromUser('FloatingPointError: overflow encountered in exp'),
    fromLibrary('ValueError: Input X contains NaN.', 'sklearn/utils/validation.py:_assert_all_finite'),
  ],
  nearMisses: [fromUser('ValueError: the file is in nanoseconds')],
} satisfies Rule
