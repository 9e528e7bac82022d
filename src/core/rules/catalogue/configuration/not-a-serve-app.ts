import { DOCS } from '../../docs'
import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'
import { code } from '../../wording'

export default {
  id: 'not-a-serve-app',
  category: 'configuration',
  title: 'The import path does not lead to a Serve application',
  summary: "Serve's `import_path` names something that is missing, or a deployment that was not bound.",
  links: [DOCS.rayService],
  beats: ['library-api-changed'],
  matches: (clues) =>
    clues.says('Expected a built Serve application') ||
    (clues.is('AttributeError') && clues.raisedIn(/\/ray\/.*:import_attr$/) && clues.through(/ray\/serve\//)),
  explain: (clues) => ({
    confidence: 'high',
    explanation: `Serve imported the module, and ${clues.is('AttributeError') ? `it has no ${code(clues.find(/attribute '(\w+)'/), 'such name')}` : 'what the path names is no application'}.`,
    nextSteps: [
      'Write `import_path` as `module:name`, where the module sets `name = MyDeployment.bind()` at its top level.',
      'Check that the image or `working_dir` holds the present version of that module, and that no installed package has its name.',
    ],
  }),
  samples: [
    inWorker(
      "AttributeError: module 'shop' has no attribute 'app'",
      'ray/serve/_private/application_state.py:build_serve_application',
      'ray/_common/utils.py:import_attr',
    ),
  ],
  nearMisses: [fromUser("AttributeError: module 'shop' has no attribute 'app'")],
} satisfies Rule
