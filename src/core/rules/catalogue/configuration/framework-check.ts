import { firstLine } from '../../../model/strings'
import type { Clues } from '../../clues'
import { requestSteps, whereRaised } from '../../known-facts'
import type { Rule } from '../../rule'
import { settingsMentioned, shownSetting } from '../../run-settings'
import { fromUser, raisedAt } from '../../sample'
import { code, optional, place } from '../../wording'

/** Python's own `ValueError`s, which a line whose source is not printed may have raised as well. */
const OF_AN_OPERATION = ['values to unpack', 'invalid literal', 'could not convert', 'is not in list', 'empty sequence']

function isCheck(clues: Clues): boolean {
  if (clues.is('AssertionError', 'NotImplementedError')) return true
  const statement = clues.innermost?.code
  return clues.is('ValueError') && (statement ? /^raise \w+\(|^\)/.test(statement) : !clues.says(...OF_AN_OPERATION))
}

export default {
  id: 'framework-check',
  category: 'configuration',
  title: "A framework's own check failed",
  summary:
    'An `assert` or a `raise` in the code of verl, vLLM or another known framework. It names the settings that the check is about, as they are typed.',
  knows: 'type',
  matches: (clues) => clues.raisedByFramework !== undefined && !clues.situation.originLost && isCheck(clues),
  explain(clues) {
    const name = clues.raisedByFramework?.name ?? 'A framework'
    const settings = settingsMentioned(clues).map((setting) => shownSetting(setting))
    const said = code(firstLine(clues.situation.root.message))
    const condition = /^assert\b/.test(clues.innermost?.code ?? '') && code(clues.innermost?.code)
    const reason = optional`: ${said}.` || `, and gave no message${optional`. Its condition is ${condition}`}.`
    return {
      confidence: settings.length > 0 ? 'medium' : 'low',
      title: `A check in ${name} failed`,
      explanation: `${name} refused its settings or input${optional` in ${place(clues.innermost)}`}${reason}${optional` ${whereRaised(clues)}`}`,
      nextSteps: [
        optional`Change ${settings.join(' or ')} so that the check holds.`,
        ...requestSteps(clues),
        `Read ${optional`${code(clues.innermost?.function)} in ${place(clues.innermost)}` || 'the check'} to see which values it accepts, and compare them with your settings and data.`,
      ],
    }
  },
  samples: [
    raisedAt(
      'AssertionError: clip_ratio_c must exceed 1',
      '/work/verl/verl/trainer/ppo/core_algos.py',
      'assert clip_ratio_c > 1.0, (',
    ),
    raisedAt('ValueError: Unknown scheduling policy: lifo', '/work/vllm/vllm/core/scheduler.py', 'raise ValueError('),
  ],
  nearMisses: [
    fromUser('AssertionError: width must be even', 'assert width % 2 == 0'),
    raisedAt('ValueError: too many values to unpack', '/work/vllm/vllm/core/scheduler.py', 'first, second = queues'),
  ],
} satisfies Rule
