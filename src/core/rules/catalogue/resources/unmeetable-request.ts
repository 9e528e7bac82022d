import { requestPlace } from '../../advice'
import { DOCS, onlyWith, SOURCES } from '../../docs'
import type { Rule } from '../../rule'
import { shownFor } from '../../run-settings'
import { fromUser } from '../../sample'
import { code, optional } from '../../wording'

export default {
  id: 'unmeetable-request',
  category: 'resources',
  title: 'No node can meet the resource request',
  summary: 'Work stays pending and Ray logs "No available node types can fulfill resource request" or the like.',
  signal: {
    line: /No available node types can fulfill|cannot be scheduled right now|but the cluster only has [\d.]+ (?:CPU|cpu)|infeasible resource requests/,
    endsRun: false,
  },
  links: [DOCS.placementGroups, onlyWith('tune', DOCS.tuneResources), SOURCES.vllmCluster],
  matches: (clues) =>
    !clues.says('Insufficient cluster resources') &&
    (clues.is('TaskUnschedulableError', 'ActorUnschedulableError') ||
      clues.says(
        'No available node types can fulfill',
        'cannot be scheduled right now',
        'is not schedulable … not enough resources',
        'You asked for … but the cluster only has',
        'infeasible resource request',
        'Placement group creation timed out',
        'worker group startup timed out',
        'No trial is running and no new trial',
      )),
  explain(clues) {
    const request = clues.find(/(\{['"]?[\w:./-]+['"]?: [\d.]+[^{}]{0,150}\})|asked for (.{1,40}?)(?: per trial|, but)/)
    const busy = clues.says('cannot be scheduled right now')
    return {
      confidence: 'medium',
      title: busy ? 'The requested resources are not free' : undefined,
      explanation: `The work asks for ${code(request, 'resources')}, which ${busy ? 'no node has free' : 'no node offers'}${optional`; the cluster has ${clues.find(/cluster only has (.{1,40}?)(?: available|\. )/)}`}. Ray waits for a node that fits, for ever if none comes.`,
      nextSteps: [
        'Compare the request with `ray status`. Each bundle must fit on a single node.',
        busy &&
          `Look for actors and placement groups that hold the resources, with \`ray list actors\` and \`ray list placement-groups\`.${clues.uses('tune') ? ' A trial that starts tasks or actors must reserve room for them with `tune.PlacementGroupFactory`.' : ''}`,
        /node:/.test(request ?? '') &&
          'The request names one node by its address, which must be the one in `ray list nodes`. For vLLM, set `VLLM_HOST_IP` on each node to that address.',
        `Lower it in ${shownFor(clues, 'gpusPerNode') || shownFor(clues, 'tensorParallel') || requestPlace(clues)}, or add a node that is large enough.`,
        /gpu/i.test(request ?? '') &&
          'If the machine has a GPU that Ray does not list, check `nvidia-smi` and `CUDA_VISIBLE_DEVICES` where Ray was started.',
      ],
    }
  },
  samples: [
    "(autoscaler +12s) Error: No available node types can fulfill resource request {'CPU': 2.0, 'GPU': 4.0}. Add suitable node types to this cluster to resolve this issue.",
  ],
  nearMisses: [fromUser('RuntimeError: no available seats can fulfill the booking')],
} satisfies Rule
