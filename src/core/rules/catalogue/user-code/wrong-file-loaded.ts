import { isUnpickling } from '../../questions'
import type { Rule } from '../../rule'
import { fromLibrary, inWorker } from '../../sample'
import { optional, userLine } from '../../wording'

export default {
  id: 'wrong-file-loaded',
  category: 'user-code',
  title: 'A file is not what its loader expects',
  summary: '"invalid load key" and its kin when your code loads a file: it is of another format, or cut short.',
  matches: (clues) =>
    !isUnpickling(clues) &&
    !clues.raisedIn(/\/zmq\//) &&
    (clues.says(
      'invalid load key',
      'Failed to interpret file … as a pickle',
      'Cannot load file containing pickled data',
      'pickle data was truncated',
      'failed finding central directory',
      'File is not a zip file',
      'Parquet magic bytes not found',
      'Parquet file size is 0 bytes',
      'Error while deserializing header',
    ) ||
      (clues.is('EOFError') && clues.says('Ran out of input'))),
  explain(clues) {
    const cut = clues.says('truncated', 'Ran out of input', 'central directory', 'size is 0', 'incomplete')
    return {
      confidence: 'medium',
      category: (cut || clues.says('Parquet', 'header')) && !clues.situation.userFrame ? 'storage' : 'user-code',
      explanation: `The file loaded${optional` in ${userLine(clues)}`} ${cut ? 'is empty or cut short' : 'is not in the format that the loader expects'}.`,
      misleading: clues.says('pickl', 'load key')
        ? "This is about a file on disk, and not about Ray's serialization."
        : undefined,
      nextSteps: [
        cut &&
          clues.through(/:(load_checkpoint|restore)$/m) &&
          'A checkpoint is cut short when saving it fails or is interrupted. Check the code that writes it, or go back to an earlier one.',
        'Check the path, and look at the size and first bytes of the file. A web page or a Git LFS pointer often stands in for a download.',
        'If several workers write that file, give each its own, or write it once before the run.',
      ],
    }
  },
  samples: [fromLibrary("_pickle.UnpicklingError: invalid load key, 'v'.", 'numpy/lib/npyio.py:load')],
  nearMisses: [
    inWorker(
      "_pickle.UnpicklingError: invalid load key, 'v'.",
      'ray/_private/serialization.py:_deserialize_pickle5_data',
    ),
  ],
} satisfies Rule
