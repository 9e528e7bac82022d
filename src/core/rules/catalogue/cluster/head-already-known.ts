import { DOCS } from '../../docs'
import type { Rule } from '../../rule'
import { fromUser, inWorker } from '../../sample'

export default {
  id: 'head-already-known',
  category: 'cluster',
  title: "A new head node met another cluster's state",
  summary: '"Session name … does not match persisted value": an earlier head still runs, or Redis holds its state.',
  links: [DOCS.gcsFaults],
  matches: (clues) => clues.says('Session name … does not match persisted value'),
  explain: () => ({
    confidence: 'medium',
    explanation: "The head node connected to a GCS that already belongs to another of Ray's sessions.",
    misleading: 'The message blames Redis even where none is used.',
    nextSteps: [
      'Without Redis, an earlier head still holds the port. End it with `ray stop`, or start this one with another `--port`.',
      'With Redis, check its address and password, and give each cluster its own `RAY_external_storage_namespace`.',
    ],
  }),
  samples: [
    inWorker(
      "AssertionError: Session name session_2 does not match persisted value b'session_1'.",
      'ray/_private/node.py:_write_cluster_info_to_kv',
    ),
  ],
  nearMisses: [fromUser('AssertionError: the session name does not match the user')],
} satisfies Rule
