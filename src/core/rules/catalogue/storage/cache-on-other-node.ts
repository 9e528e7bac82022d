import { failedPath } from '../../questions'
import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'
import { code } from '../../wording'

export default {
  id: 'cache-on-other-node',
  category: 'storage',
  title: 'A cached data set file is not on this node',
  summary:
    '`FileNotFoundError` in a cache folder: a data set was loaded on the driver, and only the path to its files reached the worker.',
  knows: 'place',
  beats: ['value-not-rebuilt', 'class-not-rebuilt', 'relative-path'],
  matches: (clues) =>
    clues.is('FileNotFoundError', 'OSError') &&
    clues.says('Failed to open local file', 'No such file') &&
    clues.through(/:(?:__setstate__|_?deserialize_objects?)$|datasets\/table\.py/m) &&
    /cache|huggingface/i.test(failedPath(clues) ?? ''),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `${code(failedPath(clues))} is not on this machine. Memory-mapped data sets are pickled as paths into a local cache, which other nodes do not have.`,
    nextSteps: [
      'Load the data set inside the training function, or pass `keep_in_memory=True` when loading it on the driver.',
      'Or put the cache on shared storage, for Hugging Face with `HF_HOME`.',
    ],
  }),
  samples: [
    inWorker(
      "FileNotFoundError: [Errno 2] Failed to open local file '/home/ada/.cache/huggingface/datasets/reviews/train.arrow'. Detail: [errno 2] No such file or directory",
      'ray/_private/serialization.py:deserialize_objects',
      'datasets/table.py:__setstate__',
    ),
  ],
  nearMisses: [
    fromUser("FileNotFoundError: [Errno 2] No such file or directory: '/data/train.arrow'"),
    fromUser("FileNotFoundError: [Errno 2] No such file or directory: '/work/cache/vocab.json'", 'words = open(path)'),
  ],
} satisfies Rule
