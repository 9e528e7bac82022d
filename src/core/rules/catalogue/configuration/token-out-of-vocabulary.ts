import { onlyWith, thread } from '../../docs'
import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'token-out-of-vocabulary',
  category: 'configuration',
  title: 'A token is outside the vocabulary of the tokenizer',
  summary:
    'vLLM\'s "Token id … is out of vocabulary": the model sampled a padding token, which a later turn passed back.',
  links: [
    thread('vllm-project/vllm', 13175),
    onlyWith('verl', thread('verl-project/verl', 1398)),
    onlyWith('openrlhf', thread('OpenRLHF/OpenRLHF', 1117)),
  ],
  matches: (clues) => clues.says('Token id … is out of vocabulary'),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `A prompt holds a token${optional`, ${clues.find(/Token id (\d+)/)},`} that the tokenizer does not know. Models such as Qwen have more output rows than tokens, and now and then sample one of the spare ones.`,
    nextSteps: [
      "If it fails at the first request, check that the tokenizer and the chat template are the model's own.",
      'If it fails at random, mask the ids from `len(tokenizer)` on when sampling, or drop them before an answer goes into the next prompt. A `top_p` below 1 makes them rarer.',
      'With prompts that are already token ids, `skip_tokenizer_init=True` turns the check off.',
    ],
  }),
  samples: [
    inWorker('ValueError: Token id 151900 is out of vocabulary', 'vllm/v1/engine/processor.py:_validate_model_input'),
  ],
  nearMisses: [fromUser('KeyError: the word is out of vocabulary')],
} satisfies Rule
