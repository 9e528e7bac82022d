import type { Rule } from '../../rule'
import { fromUser } from '../../sample'
import { code, optional, userLine } from '../../wording'

export default {
  id: 'attribute-missing',
  category: 'user-code',
  title: 'An object lacks an attribute',
  summary: 'Any other `AttributeError` in your code: the object is of another type than expected, or is `None`.',
  knows: 'type',
  matches: (clues) => clues.is('AttributeError') && clues.says('has no attribute') && clues.raisedByUser,
  explain(clues) {
    const [owner, name] = clues.groups(/'([\w.]+)' (?:object )?has no attribute '(\w+)'/)
    const none = owner === 'NoneType'
    return {
      confidence: 'medium',
      title: none ? 'A value is None' : undefined,
      explanation: `${userLine(clues, 'Your code')} asks for ${code(name, 'an attribute')} of ${none ? '`None`' : optional`a ${code(owner)}` || 'an object'}, which has no such attribute.`,
      nextSteps: [
        none
          ? 'Find where the value comes from: a function that returns nothing, a lookup that failed, or a checkpoint that does not exist yet.'
          : 'Check that the object is of the type that you expect, and that the attribute is set before this line runs.',
        /function/.test(owner ?? '') &&
          'The name stands for a function here. An import such as `from time import time` hides the module of that name.',
        owner === 'dict' && 'A dict, such as a config or a row in Ray Data, is read with `value["key"]`.',
      ],
    }
  },
  samples: [
    fromUser("AttributeError: 'dict' object has no attribute 'lower'"),
    fromUser("AttributeError: 'NoneType' object has no attribute 'path'"),
  ],
  nearMisses: [fromUser("AttributeError: 'list' object has no attribute 'apend'")],
} satisfies Rule
