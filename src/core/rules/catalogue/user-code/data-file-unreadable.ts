import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'
import { code, optional } from '../../wording'

/** Ray Data often drops the parser's own error, and leaves only these. */
const RAYS_OWN_WORDS = ['Failed to read CSV file', 'Failed to read JSON file', 'load image file at path']

export default {
  id: 'data-file-unreadable',
  category: 'user-code',
  title: 'Ray Data cannot parse one of the files',
  summary: 'A CSV, JSON or image file that `ray.data.read_*` was given is damaged, or of another kind.',
  links: [{ title: 'Loading data', url: 'https://docs.ray.io/en/latest/data/loading-data.html' }],
  matches: (clues) =>
    clues.through(/ray\/data\/.*(?:csv|json|image)_datasource\.py/) &&
    (clues.is('ArrowInvalid', 'UnidentifiedImageError', 'JSONDecodeError', 'UnicodeDecodeError') ||
      (clues.is('ValueError') && clues.says(...RAYS_OWN_WORDS))),
  explain: (clues) => ({
    confidence: clues.chain.says(...RAYS_OWN_WORDS) ? 'high' : 'medium',
    explanation: `${code(clues.chain.find(/(?:CSV|JSON) file: (.+?)\. Please|at path '([^']+)'/), 'A file')} is not what the reader expects${clues.is('ValueError') ? '' : optional`: ${code(clues.text)}`}.`,
    nextSteps: [
      clues.says('straddling object')
        ? 'One record is larger than a block. Pass `read_options=pyarrow.json.ReadOptions(block_size=…)` with a larger size.'
        : 'If the folder holds files of other kinds, pick yours with `file_extensions`. Otherwise mend or remove that file.',
      clues.says('CSV') &&
        'For another delimiter or line breaks inside values, pass `parse_options`. For a column that changes type, pass `convert_options`.',
    ],
  }),
  samples: [
    inWorker(
      'pyarrow.lib.ArrowInvalid: CSV parse error: Expected 3 columns, got 4',
      'ray/data/_internal/datasource/csv_datasource.py:_read_stream',
    ),
    inWorker(
      'ValueError: Failed to read CSV file: rows/part-2.csv. Please check the CSV file has correct format.',
      'ray/data/_internal/datasource/csv_datasource.py:_read_stream',
    ),
  ],
  nearMisses: [fromUser('json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)')],
} satisfies Rule
