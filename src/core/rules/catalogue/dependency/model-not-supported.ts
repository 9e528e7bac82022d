import { frameworkOf } from '../../../frameworks/frameworks'
import { SOURCES } from '../../docs'
import { frameworkFrame } from '../../known-facts'
import type { Rule } from '../../rule'
import { stepFor } from '../../run-settings'
import { fromLibrary, fromUser, inWorker } from '../../sample'
import { code } from '../../wording'

export default {
  id: 'model-not-supported',
  category: 'dependency',
  title: 'The installed libraries do not know this model',
  summary:
    'Transformers, vLLM or SGLang does not recognise the architecture, mostly because the model is newer than they are.',
  links: [SOURCES.vllmTroubles],
  matches: (clues) =>
    clues.says(
      'Transformers does not recognize this architecture',
      'Model architectures … are not supported',
      'Model architectures … failed to be inspected',
      'Unsupported architectures',
      'has no SGLang implementation',
      'has no vLLM implementation',
      'Unrecognized configuration class',
    ) ||
    (/^'\w+Config' object has no attribute/.test(clues.text) &&
      clues.raisedIn(/transformers\/configuration_utils\.py/) &&
      frameworkFrame(clues) !== undefined) ||
    (clues.is('KeyError') && clues.raisedIn(/auto\/configuration_auto\.py:__getitem__/)),
  explain(clues) {
    const name = code(
      clues.chain.find(
        /model type `?([\w-]+)|rchitectures:? \['(\w+)|configuration class <class '[\w.-]*\.(\w+)'|'(\w+)Config' object/,
      ),
      'this model',
    )
    const library =
      (clues.is('AttributeError') ? frameworkOf(frameworkFrame(clues)?.file ?? '') : clues.raisedByFramework)?.name ??
      '`transformers`'
    if (clues.says('failed to be inspected'))
      return {
        confidence: 'medium',
        title: "vLLM could not import the model's code",
        explanation: `vLLM knows ${name}, but importing its code in a child process failed. That is mostly a missing or mismatched package.`,
        nextSteps: [
          'Read the traceback after "Error in inspecting model architecture", above this one.',
          'Install vLLM afresh, with the `torch`, `transformers` and `numpy` that it pins.',
        ],
      }
    return {
      confidence: 'medium',
      explanation: `The installed ${library} has no implementation of ${name} for this use.`,
      nextSteps: [
        `Upgrade ${library} on every node, to the version that the model's page asks for.`,
        stepFor(clues, 'matchVersions'),
        "Check `model_type` and `architectures` in the model's `config.json`, and that it is loaded with the right class. A model with code of its own needs `trust_remote_code=True`.",
      ],
    }
  },
  samples: [
    fromLibrary(
      'ValueError: The checkpoint you are trying to load has model type `lab3` but Transformers does not recognize this architecture.',
      'transformers/models/auto/configuration_auto.py:from_pretrained',
    ),
    inWorker(
      "ValueError: Model architectures ['LabForCausalLM'] failed to be inspected.",
      'vllm/model_executor/models/registry.py:_raise_for_unsupported',
    ),
  ],
  nearMisses: [fromUser('ValueError: this CPU architecture is not supported')],
} satisfies Rule
