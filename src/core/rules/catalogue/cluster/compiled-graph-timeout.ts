import { DOCS, onlyWith, thread } from '../../docs'
import type { Rule } from '../../rule'
import { engineOption } from '../../run-settings'
import { fromLibrary, fromUser } from '../../sample'
import { optional } from '../../wording'

export default {
  id: 'compiled-graph-timeout',
  category: 'cluster',
  title: 'A compiled graph gave no result in time',
  summary:
    "`RayChannelTimeoutError`: an actor of a compiled graph, such as a worker of vLLM's, is slow, stuck or dead.",
  links: [DOCS.compiledGraphs, onlyWith('vllm', thread('vllm-project/vllm', 15102))],
  matches: (clues) => clues.is('RayChannelTimeoutError') || clues.says('increase RAY_CGRAPH_get_timeout'),
  explain: (clues) => ({
    confidence: 'medium',
    explanation: `The caller waited${optional` ${clues.chain.find(/currently (\d+) seconds/)} seconds`} for the actors of a compiled graph, and one did not answer. This error does not say which, or why.`,
    misleading: 'Errors about closed channels or NCCL after it come from taking the graph down.',
    nextSteps: [
      'If a step can really take that long, raise `RAY_CGRAPH_get_timeout` and `RAY_CGRAPH_submit_timeout`, in seconds, before the program starts.',
      "If not, look in the workers' logs for an earlier error, and take their stacks while they wait, with `ray stack` or `py-spy dump`.",
      'Across nodes, a transfer can hang on the wrong interface. Check `NCCL_SOCKET_IFNAME`, with `NCCL_DEBUG=INFO`.',
      clues.uses('vllm')
        ? `Keep tensor parallelism within a node and use pipeline parallelism across nodes. On a single node, set ${engineOption(clues, '--distributed-executor-backend')} to \`mp\`, which needs no compiled graph.`
        : 'Delete or copy NumPy arrays from earlier results: they hold the buffer that the next result needs.',
    ],
  }),
  samples: [
    fromLibrary(
      'ray.exceptions.RayChannelTimeoutError: System error: Timed out waiting for object available to read.',
      'ray/experimental/channel/shared_memory_channel.py:read',
    ),
  ],
  nearMisses: [fromUser('TimeoutError: the channel timed out')],
} satisfies Rule
