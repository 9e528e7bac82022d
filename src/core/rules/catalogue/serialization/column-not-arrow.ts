import { thread } from '../../docs'
import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'
import { code, optional } from '../../wording'

export default {
  id: 'column-not-arrow',
  category: 'serialization',
  title: 'A column does not fit in an Arrow table',
  summary:
    "`ArrowConversionError` and its kin: a column's values or blocks differ in type, or one block of it passes 2 GB.",
  links: [thread('ray-project/ray', 29492), thread('ray-project/ray', 51065)],
  matches: (clues) =>
    clues.is('ArrowConversionError', 'ArrowTypeError', 'ArrowCapacityError') ||
    // Ray Data passes on whatever NumPy or Arrow raised, and only its own message names the column.
    (!clues.says('memory', 'allocate') && clues.chain.says('Tried to cast column', 'ArrowConversionError')) ||
    ((clues.type ?? '').startsWith('Arrow') &&
      clues.says(
        'offset overflow',
        'has incompatible types',
        'Could not convert',
        'Unsupported cast',
        'cannot mix',
        'Schema at index',
        'Nested data conversions not implemented',
      )),
  explain: (clues) =>
    clues.is('ArrowCapacityError') || clues.says('offset overflow', 'Nested data')
      ? {
          confidence: 'medium',
          title: 'A column is too large for one Arrow array',
          explanation:
            "Arrow's ordinary strings, bytes and lists hold at most 2 GB in one array, and a block of this column has more.",
          nextSteps: [
            clues.uses('data')
              ? 'Make blocks and batches smaller, with `override_num_blocks` or `batch_size`, and upgrade Ray, which has mended several such cases.'
              : 'Write the data in smaller files or row groups.',
            'Or keep large values, such as images, in files, and only their paths in the column.',
          ],
        }
      : {
          confidence: 'medium',
          explanation: `Each column needs one type in all rows and blocks, and ${optional`the column ${code(clues.chain.find(/Field (\S+) has|(?:for|cast) column (\S+)/))}` || 'one column'} has values that differ or that Arrow cannot hold.`,
          nextSteps: [
            'Give the column the same type everywhere: the same keys in each dict, no mix of numbers and text, and NumPy arrays in place of tensors or objects.',
            clues.chain.says('Tried to cast column')
              ? 'To keep such values as they are, set `DataContext.get_current().enable_tensor_extension_casting = False`.'
              : 'If the files differ, pass one `schema` when you read them.',
          ],
        },
  samples: [
    inWorker(
      `TypeError: Expected a well-typed ndarray or an object ndarray of ndarray pointers\n\nThe above exception was the direct cause of the following exception:\n\n${inWorker('ValueError: Tried to cast column boxes to the TensorArray tensor extension type but the conversion failed.', 'ray/data/util/data_batch_conversion.py:_cast_ndarray_columns_to_tensor_extension')}`,
      'ray/data/_internal/tensor_extensions/pandas.py:__init__',
    ),
    inWorker(
      'pyarrow.lib.ArrowInvalid: Unable to merge: Field price has incompatible types: int64 vs string',
      'ray/data/_internal/arrow_ops/transform_pyarrow.py:unify_schemas',
    ),
    inWorker(
      'pyarrow.lib.ArrowInvalid: offset overflow while concatenating arrays',
      'ray/data/_internal/arrow_ops/transform_pyarrow.py:take_table',
    ),
  ],
  nearMisses: [fromUser("ValueError: could not convert string to float: 'n/a'")],
} satisfies Rule
