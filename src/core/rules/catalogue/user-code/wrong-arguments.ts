import { frameworkFrame, mayBeEdited } from '../../known-facts'
import { pythonHint } from '../../near-names'
import type { Rule } from '../../rule'
import { stepFor } from '../../run-settings'
import { fromUser, inWorker } from '../../sample'
import { code, optional, packageOf, userLine } from '../../wording'

export default {
  id: 'wrong-arguments',
  category: 'user-code',
  title: 'A call does not fit the function',
  summary: '`TypeError` for a missing, extra or misspelt argument. Between two libraries it points to their versions.',
  knows: 'type',
  matches: (clues) =>
    clues.is('TypeError') &&
    clues.says(
      'unexpected keyword argument',
      'required positional argument',
      'required keyword-only argument',
      'takes … positional argument',
      'got multiple values for',
      'takes no arguments',
      'missing a required argument',
      'too many positional arguments',
    ),
  explain(clues) {
    const callee = code(clues.find(/([\w.<>]{1,120}\(\))/), 'the function')
    const keyword = clues.find(/keyword argument '(\w+)'/)
    const problem =
      optional`does not take ${code(keyword)}` ||
      optional`also needs ${clues.find(/arguments?: (.{1,120})/)?.replaceAll("'", '`')}` ||
      'takes other arguments'
    // A library that passes on the user's arguments, or calls the user's function, fails in a frame of its own.
    const keywords: string[] = clues.situation.userFrame?.code?.match(/\b\w+(?= ?=[^=])/g) ?? []
    const isUsersCall = clues.raisedByUser || (keyword !== undefined && keywords.includes(keyword))
    // People write their reward functions into a trainer's checkout.
    const isWithinCheckout = mayBeEdited(clues) && /reward|score/i.test(callee)
    const betweenLibraries =
      (keyword !== undefined || (!clues.situation.userFrame && frameworkFrame(clues) && !mayBeEdited(clues))) &&
      clues.innermost !== undefined &&
      !isUsersCall &&
      !isWithinCheckout &&
      !/\*\*/.test(clues.innermost.code ?? '')
    const caller = isUsersCall ? userLine(clues) : code(packageOf(clues.innermost))
    return {
      confidence: isUsersCall ? 'medium' : 'low',
      category: betweenLibraries ? 'dependency' : 'user-code',
      explanation: `${caller || 'The code'} calls ${callee}, which ${problem}.${optional` Did you mean ${code(pythonHint(clues))}?`}`,
      nextSteps: [
        isUsersCall
          ? `Compare the call with the signature of ${callee} in the installed version.`
          : `If ${callee} is yours, give it the signature that its caller expects. If not, install versions of the two libraries that support each other.`,
        betweenLibraries && stepFor(clues, 'matchVersions'),
        clues.through(/rllib\//) &&
          clues.says('__init__') &&
          'RLlib builds an environment with one argument: `def __init__(self, config=None)`.',
      ],
    }
  },
  samples: [
    fromUser("TypeError: build() got an unexpected keyword argument 'depht'"),
    inWorker(
      'TypeError: Maze.__init__() takes 1 positional argument but 2 were given',
      'ray/rllib/algorithms/algorithm.py:<lambda>',
    ),
  ],
  nearMisses: [fromUser("TypeError: report() got an unexpected keyword argument 'loss'")],
} satisfies Rule
