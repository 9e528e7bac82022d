import { onNode } from '../../questions'
import type { Rule } from '../../rule'
import { shownFor, stepFor } from '../../run-settings'
import { fromLibrary, fromUser } from '../../sample'
import { code } from '../../wording'

export default {
  id: 'model-path-wrong',
  category: 'configuration',
  title: 'The path does not hold a model',
  summary:
    'Hugging Face finds no `config.json`, weights or tokenizer there, or takes a missing folder for the name of a repository.',
  beats: ['relative-path', 'cache-on-other-node'],
  matches: (clues) =>
    clues.is('HFValidationError') ||
    clues.chain.says('the config file at … is not a valid JSON file') ||
    clues.says(
      'Unrecognized model in … model_type',
      'Repo id must',
      'Incorrect path_or_model_id',
      'does not appear to have a file named',
      'Error no file named',
      "Can't load tokenizer for",
      "Can't load the configuration of",
      'Invalid repository ID or local directory',
      'Cannot find any model weights',
      'No supported config format found',
    ),
  explain(clues) {
    const path =
      clues.chain.find(/config file at '([^']+)'/) ??
      clues.find(
        /Unrecognized model in (\S+?)\.? Should|in directory (\S+?)\.?$|^(\S+) does not appear|(?:: |for |of |with )['`]([^'`]+)['`]/,
      )
    const isAbsent = clues.is('HFValidationError') || clues.says('Repo id must', 'Incorrect path_or_model_id')
    return {
      confidence: 'medium',
      explanation: `${code(path, 'The path of the model')} ${isAbsent ? `is no folder${onNode(clues) || ' where this ran'}` : 'lacks a file that a Hugging Face model needs'}.`,
      misleading: isAbsent
        ? 'A folder that does not exist is taken for the name of a repository, so the message speaks of that.'
        : undefined,
      nextSteps: [
        `Point ${shownFor(clues, 'model', 'the model path')} to the folder that holds \`config.json\` with its \`model_type\`, the weights and the tokenizer. Use an absolute path that every node can read.`,
        !isAbsent && stepFor(clues, 'exportCheckpoint'),
        !isAbsent && 'A training checkpoint or a LoRA adapter is no whole model. Convert or merge it first.',
      ],
    }
  },
  samples: [
    fromLibrary(
      'ValueError: Unrecognized model in /ckpt/step_40. Should have a `model_type` key in its config.json',
      'transformers/models/auto/configuration_auto.py:from_pretrained',
    ),
    fromLibrary(
      "huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/small/v2'.",
      'huggingface_hub/utils/_validators.py:validate_repo_id',
    ),
  ],
  nearMisses: [fromUser('ValueError: Unrecognized model input')],
} satisfies Rule
