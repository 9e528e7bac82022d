import { isConnectionFailure } from '../../questions'
import type { Rule } from '../../rule'
import { fromLibrary } from '../../sample'
import { code, optional, userLine } from '../../wording'

const STATUS =
  /\b([45]\d\d) (?:Client|Server) Error|HTTP Error ([45]\d\d)|(?:Client|Server) error '([45]\d\d)|^([45]\d\d), message=/
const STEPS_BY_STATUS: [RegExp, string][] = [
  [
    /40[137]/,
    "Check the key or token in the process that sends the request. On a cluster, workers get only those of the driver's environment variables that `runtime_env` lists.",
  ],
  [/404|410/, 'Check the address and the names in it.'],
  [/408|429/, 'Send fewer requests at once, and retry with a pause.'],
  [/^4/, "Compare the request with what the service expects. The answer's body usually says what is wrong."],
  [/^5/, "Read the service's own log for that time, and retry with a pause."],
]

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
    const status = clues.find(STATUS)
    const [, step] = STEPS_BY_STATUS.find(([statuses]) => statuses.test(status ?? '')) ?? []
    if (step && !rayOwn) {
      return {
        confidence: clues.situation.userFrame ? 'medium' : 'low',
        title: `A service answered with HTTP ${status}`,
        explanation: `${code(host, 'The service')} was reached, and answered a request${optional` from ${userLine(clues)}`} with status ${status}.`,
        nextSteps: [step],
      }
    }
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
    fromLibrary(
      'requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: http://10.0.0.4:8000/v1/completions',
      'requests/models.py:raise_for_status',
    ),
  ],
  nearMisses: [
    fromLibrary(
      'ConnectionError: Could not find any running Ray instance.',
      'ray/_private/services.py:canonicalize_bootstrap_address',
    ),
  ],
} satisfies Rule
