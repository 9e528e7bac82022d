import { DOCS, onlyWith, thread } from '../../docs'
import { failedPath } from '../../questions'
import type { Rule } from '../../rule'
import { stepFor } from '../../run-settings'
import { fromUser } from '../../sample'
import { code, optional, userLine } from '../../wording'

export default {
  id: 'disk-full',
  category: 'storage',
  title: 'The disk is full',
  summary: '"No space left on device" or a disk quota: checkpoints, logs or spilled objects have filled the disk.',
  links: [onlyWith('tune', DOCS.storage), thread('pytorch/pytorch', 76108)],
  matches: (clues) =>
    clues.saysOrAbortsWith(
      'No space left on device',
      'Disk quota exceeded',
      'not enough space on the disk',
      'database or disk is full',
      'PytorchStreamWriter failed writing file',
      'inline_container … unexpected pos',
    ),
  explain: (clues) => ({
    confidence: clues.says('PytorchStreamWriter', 'unexpected pos') ? 'medium' : 'high',
    explanation: `A write${optional` to ${code(failedPath(clues))}`}${optional` in ${userLine(clues)}`} found no room${clues.says('quota') ? ' within your quota' : ' on the disk'}. Files written from then on may be empty or cut short.`,
    nextSteps: [
      "Check `df -h` and `df -i` for the results folder and for Ray's temp folder, and remove old `session_*` folders.",
      stepFor(clues, 'keepFewerCheckpoints') ??
        (clues.uses('tune', 'train') && 'Keep fewer checkpoints, with `CheckpointConfig(num_to_keep=2)`.'),
      `Move ${clues.uses('tune', 'train') ? '`storage_path`' : 'the output'} to a larger disk, and Ray's temp folder with \`RAY_TMPDIR\`.`,
      /huggingface|\.cache/.test(clues.text + clues.trace) &&
        'Move the caches of models and data sets too, with `HF_HOME`.',
    ],
  }),
  samples: [fromUser('OSError: [Errno 28] No space left on device')],
  nearMisses: [fromUser('ValueError: no space left in the buffer')],
} satisfies Rule
