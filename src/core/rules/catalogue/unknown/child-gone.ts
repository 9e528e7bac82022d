import { CHILD_GONE } from '../../../traceback/symptom-patterns'
import { symptomOf } from '../../../traceback/symptoms'
import type { Rule } from '../../rule'
import { fromLibrary, fromUser } from '../../sample'

export default {
  id: 'child-gone',
  category: 'unknown',
  title: 'A child process ended, and its reason is not here',
  summary: 'An `EOFError` from a pipe of `multiprocessing`, or "worker died": the process at the other end is gone.',
  links: [
    {
      title: "Python's connections between processes",
      url: 'https://docs.python.org/3/library/multiprocessing.html#multiprocessing.connection.Connection.recv',
    },
  ],
  matches: (clues) => symptomOf(clues.situation.root)?.reason === CHILD_GONE.reason,
  explain: () => ({
    confidence: 'low',
    explanation: 'This process waited for a child that had already ended. The child left no error in this text.',
    nextSteps: [
      'Look for a traceback or a crash above this one, or in the log of that child.',
      'If there is none, it was killed. Check `dmesg -T` for a kill for lack of memory.',
    ],
  }),
  samples: [fromLibrary('EOFError', '/usr/lib/python3.11/multiprocessing/connection.py:_recv')],
  nearMisses: [fromUser('EOFError: Ran out of input', 'state = pickle.load(file)')],
} satisfies Rule
