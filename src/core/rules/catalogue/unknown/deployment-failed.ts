import { DOCS } from '../../docs'
import type { Rule } from '../../rule'
import { fromLibrary, fromUser } from '../../sample'

export default {
  id: 'deployment-failed',
  category: 'unknown',
  title: "Only Serve's word that a deployment failed is here",
  summary: '"Deploying application … failed" or `DeploymentUnavailableError`, without the error of the replica.',
  knows: 'place',
  links: [DOCS.rayService],
  matches: (clues) =>
    clues.situation.originLost &&
    (clues.is('DeploymentUnavailableError') || clues.says('Deploying application … failed')),
  explain: () => ({
    confidence: 'low',
    explanation: "Serve gave up starting a deployment's replicas. Their own error is not in this text.",
    nextSteps: ['Run `serve status`, or open the Ray session: `logs/serve/controller_*.log` holds the error.'],
  }),
  samples: [
    fromLibrary(
      "RuntimeError: Deploying application default failed: Failed to update the deployments ['Ranker'].",
      'ray/serve/api.py:run',
    ),
  ],
  nearMisses: [fromUser('RuntimeError: the deployment script failed')],
} satisfies Rule
