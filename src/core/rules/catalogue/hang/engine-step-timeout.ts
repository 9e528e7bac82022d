import type { Clues } from '../../clues'
import { onlyWith, SOURCES, thread } from '../../docs'
import type { Rule } from '../../rule'
import { engineOption, shownFor } from '../../run-settings'
import { fromUser, inWorker } from '../../sample'

const isIteration = (clues: Clues): boolean =>
  clues.says('Engine iteration timed out') ||
  (clues.is('TimeoutError') && clues.through(/async_llm_engine\.py:run_engine_loop$/m))

export default {
  id: 'engine-step-timeout',
  category: 'hang',
  title: "The inference engine's workers did not finish a step",
  summary: 'vLLM\'s "RPC call to execute_model timed out", or SGLang\'s "Watchdog timeout".',
  signal: { line: /Watchdog timeout \(self\.watchdog_timeout=/, endsRun: true },
  links: [onlyWith('vllm', thread('vllm-project/vllm', 19544)), SOURCES.vllmTroubles],
  matches: (clues) =>
    isIteration(clues) ||
    /RPC call to \w+ timed out/.test(clues.text) ||
    clues.says('Watchdog timeout (self.watchdog_timeout'),
  explain: (clues) => ({
    confidence: 'medium',
    explanation:
      'The engine gave up waiting for its GPU workers. One of them is stuck, has failed, or is still compiling kernels.',
    nextSteps: [
      "Look in the workers' output for an earlier error, and take their stacks while they wait, with `py-spy dump`.",
      `If the step is only slow, raise ${clues.says('Watchdog') ? engineOption(clues, '--watchdog-timeout') : isIteration(clues) ? '`VLLM_ENGINE_ITERATION_TIMEOUT_S`' : '`VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS`'}.`,
      `If they wait for each other, try ${shownFor(clues, 'eager', 'no CUDA graphs')}, ${engineOption(clues, '--disable-custom-all-reduce')} and \`NCCL_P2P_DISABLE=1\`, one at a time.`,
    ],
  }),
  samples: [
    inWorker(
      'TimeoutError',
      'vllm/engine/async_llm_engine.py:run_engine_loop',
      'vllm/engine/async_timeout.py:_do_exit',
    ),
    inWorker(
      'TimeoutError: RPC call to execute_model timed out.',
      'vllm/v1/executor/multiproc_executor.py:collective_rpc',
    ),
    '[2026-03-02 10:00:01 TP0] Watchdog timeout (self.watchdog_timeout=300)',
  ],
  nearMisses: [fromUser('TimeoutError: the call to the scorer timed out')],
} satisfies Rule
