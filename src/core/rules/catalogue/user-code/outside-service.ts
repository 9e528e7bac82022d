import { isConnectionFailure } from '../../questions'
import type { Rule } from '../../rule'
import { fromLibrary } from '../../sample'
import { code, optional, userLine } from '../../wording'

export default {
  id: 'outside-service',
  category: 'user-code',
  title: 'A service outside the cluster failed',
  summary: 'A timeout, a refused or broken connection, an HTTP error or a failed name lookup under your own code.',
  knows: 'type',
  matches: (clues) => isConnectionFailure(clues) && !clues.raisedIn(/\/ray\//),
  explain(clues) {
    const host = clues.chain.find(/host='([^']+)'|resolve '([^']+)'|https?:\/\/([\w.-]+)/)
    const rayOwn = clues.situation.root.frames
      .findLast((frame) => frame.owner === 'user' || frame.owner === 'ray')
      ?.file.match(/dashboard|[\\/]_private[\\/](?:services|node)|autoscaler/)
    return {
      confidence: clues.situation.userFrame && !rayOwn ? 'medium' : 'low',
      category: rayOwn ? 'cluster' : 'user-code',
      title: rayOwn
        ? "One of Ray's services did not answer"
        : clues.situation.userFrame
          ? 'A connection from your code failed'
          : 'A connection failed',
      explanation: `A request to ${code(host, 'another service')}${optional` from ${userLine(clues)}`} failed with ${code(clues.type)}.${rayOwn ? '' : " This is not one of Ray's own connections."}`,
      nextSteps: [
        'Check that the service is up and that this node can reach it: DNS, proxy and credentials.',
        /^(?:localhost|127\.|0\.0\.0\.0|10\.|192\.168\.)/.test(host ?? '') &&
          'The address is a local one. Look for an earlier error of that server, and if a proxy is set, list the address in `no_proxy`.',
        !rayOwn && 'Retry with a pause, and download data and models once before the run, not in every worker at once.',
      ],
    }
  },
  samples: [
    fromLibrary(
      'http.client.RemoteDisconnected: Remote end closed connection',
      '/home/ray/anaconda3/lib/python3.12/http/client.py:_read_status',
    ),
    fromLibrary(
      "requests.exceptions.ReadTimeout: HTTPSConnectionPool(host='models.example.org', port=443): Read timed out.",
      'requests/adapters.py:send',
    ),
  ],
  nearMisses: [
    fromLibrary(
      'ConnectionError: Could not find any running Ray instance.',
      'ray/_private/services.py:canonicalize_bootstrap_address',
    ),
  ],
} satisfies Rule
