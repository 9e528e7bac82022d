import type { Rule } from '../../rule'
import { shownFor } from '../../run-settings'
import { fromLibrary, fromUser } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'chat-template-missing',
  category: 'configuration',
  title: 'The tokenizer has no chat template',
  summary: '"tokenizer.chat_template is not set": messages are given to a base model.',
  matches: (clues) =>
    clues.says(
      'chat_template is not set',
      'default chat template is no longer allowed',
      'does not have a chat template',
    ),
  explain: (clues) => ({
    confidence: 'high',
    explanation:
      'The prompts are lists of messages, and this tokenizer does not say how to turn them into text. Base models often have no template.',
    nextSteps: [
      `Use the instruct version of the model${optional` in ${shownFor(clues, 'model')}`}, or give it a \`chat_template\` in \`tokenizer_config.json\`.`,
      clues.uses('data')
        ? "Or send plain text, and turn off `chat_template_stage` in the processor's config (`apply_chat_template` in older Ray)."
        : 'Or send plain text instead of messages.',
      'If the model has a `chat_template.jinja`, check that the file was copied with it, and upgrade `transformers`.',
    ],
  }),
  samples: [
    fromLibrary(
      'ValueError: Cannot use chat template functions because tokenizer.chat_template is not set and no template argument was passed!',
      'transformers/tokenization_utils_base.py:get_chat_template',
    ),
  ],
  nearMisses: [fromUser('ValueError: the mail template is not set')],
} satisfies Rule
