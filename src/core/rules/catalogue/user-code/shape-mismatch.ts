import type { Clues } from '../../clues'
import { settingsLike } from '../../questions'
import type { Rule } from '../../rule'
import { fromLibrary, fromUser } from '../../sample'
import { code, optional, userLine } from '../../wording'

const SHAPE =
  /\(\d+x\d+ and \d+x\d+\)|size \d+ into shape \([\d, -]+\)|size \d+ is different from \d+|shapes \([\d, ]+\) (?:and )?\([\d, ]+\)|are \d+ and \d+|a \(\d+\) must match the size of tensor b \(\d+\)|shape '\[[\d, -]+\]' is invalid for input of size \d+/

/** A smaller batch changes only the first dimension: of two tensors that are combined, or of a reshape to a fixed size. */
function mayBeLastBatch(clues: Clues): boolean {
  if (clues.says('to match target batch_size') || /non-singleton dimension 0\b/.test(clues.text)) return true
  const [shape, size] = clues.groups(/shape '\[([\d, ]+)\]' is invalid for input of size (\d+)/)
  const [arraySize = size, arrayShape = shape] = clues.groups(/size (\d+) into shape \(([\d, ]+)\)/)
  const [rows = 0, ...rest] = arrayShape?.split(',').filter(Boolean).map(Number) ?? []
  const rowsGiven = Number(arraySize) / rest.reduce((product, length) => product * length, 1)
  return rest.length > 0 && Number.isInteger(rowsGiven) && rowsGiven < rows
}

export default {
  id: 'shape-mismatch',
  category: 'user-code',
  title: 'Shapes do not fit together',
  summary: '"mat1 and mat2 shapes cannot be multiplied", "Dimensions must be equal", a failed reshape or broadcast.',
  matches: (clues) =>
    clues.says(
      'shapes cannot be multiplied',
      'Dimensions must be equal',
      'cannot reshape array',
      'has a mismatch in its core dimension',
      'could not be broadcast together',
      'could not broadcast input array',
      'must match the size of tensor',
      'is invalid for input of size',
      'The expanded size of the tensor',
      'shape mismatch: value tensor',
      'does not match the shape of the indexed tensor',
      'Expected size for first two dimensions',
      'size mismatch, m1',
      'size mismatch for',
      'mat1 dim 1 must match',
      'Incompatible shapes',
      'Expected output shape of',
      'is incompatible with the layer',
      'is incompatible with layer',
      'Matrix size-incompatible',
      'Cannot feed value of shape',
      'Sizes of tensors must match',
      'stack expects each tensor to be equal size',
      'to match target batch_size',
      'Given groups= … expected input',
      'all input arrays must have the same shape',
      'Negative dimension size caused by',
      "Kernel size can't be greater than",
    ) || /^shapes .{1,80} not aligned/.test(clues.text),
  explain: (clues) => ({
    confidence: clues.situation.userFrame ? 'high' : 'medium',
    explanation: `An operation${optional` ${clues.raisedByUser ? 'in' : 'under'} ${userLine(clues)}`} got arrays whose shapes do not fit${optional`: ${code(clues.find(SHAPE)?.replace(/^are /, ''))}`}.`,
    nextSteps: [
      clues.says('state_dict')
        ? 'Build the model with the config that saved this checkpoint.'
        : !clues.situation.userFrame && clues.frameworks[0]
          ? `None of your code is on the way to it. Check that the installed ${clues.frameworks[0].name} and \`transformers\` support this model, with these sequence lengths and parallel sizes.`
          : `Print the shapes just before it. Derive sizes from the data and the config${optional` (${settingsLike(clues, /batch|hidden|width|dim|size|units/i)})`} instead of fixing them.`,
      clues.through(/rllib\//) &&
        "Check that the model's input matches the observation space after RLlib has flattened it.",
      mayBeLastBatch(clues) && 'Mind the last batch, which can be smaller than the rest.',
    ],
  }),
  samples: [
    fromLibrary(
      'RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x128 and 64x10)',
      'torch/nn/modules/linear.py:forward',
    ),
    fromUser('ValueError: cannot reshape array of size 100 into shape (8,16)'),
  ],
  nearMisses: [fromUser('ValueError: unknown shape "hexagon"')],
} satisfies Rule
