import type { Rule } from '../../rule'
import { fromUser, fromLibrary } from '../../sample'
import { code, optional } from '../../wording'

export default {
  id: 'peer-lost',
  category: 'cluster',
  title: 'A rank lost its connection to another',
  summary:
    'Gloo\'s "Connection closed by peer" or a timeout in `torch.distributed`: a peer died first, or ranks cannot reach each other.',
  signal: {
    line: /Timed out waiting \d+ms for (?:recv|send) operation|\[c10d\] The client socket has timed out/,
    endsRun: false,
  },
  matches: (clues) =>
    !clues.says('Address already in use', 'NCCL error', 'Watchdog caught') &&
    (clues.is('DistNetworkError', 'DistStoreError') ||
      /Connection closed by peer \[/.test(clues.text) ||
      (clues.type !== null && clues.says('gloo/transport')) ||
      clues.says(
        'connectFullMesh',
        'Application timeout caused pair closure',
        'Timed out waiting … ms for recv',
        'Timed out waiting … ms for send',
        'Timed out initializing process group',
        'waiting for clients',
        'client socket has timed out',
        'Horovod has been shut down',
      ) ||
      (clues.through(/torch\/(distributed|nn\/parallel)\//) &&
        clues.says(
          'Connection closed by peer',
          'Connection reset',
          'Socket Timeout',
          'Connection refused',
          'Broken pipe',
          'timed out',
        ))),
  explain(clues) {
    const starting =
      clues.through(/:(init_process_group|_setup_torch_process_group)$/m) || clues.says('connectFullMesh')
    return {
      confidence: 'medium',
      explanation: `This rank lost touch with a peer${optional` at ${code(clues.find(/\[?(\d{1,3}(?:\.\d{1,3}){3})\]?:\d+/))}`}${starting ? ' while the process group was forming, so the ranks probably cannot reach each other.' : '. Most often that peer failed first, and this error only follows from it.'}`,
      nextSteps: [
        "Find the rank that failed first: open the whole Ray session, or compare the times in the ranks' logs.",
        'If none did, open the ports between the nodes and name the right interface in `GLOO_SOCKET_IFNAME` and `NCCL_SOCKET_IFNAME`.',
      ],
    }
  },
  samples: [
    fromLibrary(
      'RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.6]:40112',
      'torch/distributed/distributed_c10d.py:all_reduce',
    ),
    'WARNING trainer.py:40 -- [gloo/transport/tcp/unbound_buffer.cc:81] Timed out waiting 30000ms for recv operation to complete',
  ],
  nearMisses: [fromUser('ConnectionResetError: [Errno 104] Connection reset by peer')],
} satisfies Rule
