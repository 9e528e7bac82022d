import type { Clues } from '../../clues'
import { onlyWith, SOURCES, thread } from '../../docs'
import { onNode } from '../../questions'
import type { Advice, Rule } from '../../rule'
import { shownFor, stepFor } from '../../run-settings'
import { fromUser, inWorker } from '../../sample'
import { code, optional } from '../../wording'

function assertion(clues: Clues): Advice {
  return {
    confidence: 'medium',
    explanation: 'A check inside a GPU kernel failed, most often for a label or embedding index that is out of range.',
    nextSteps: [
      'Read the `Assertion … failed` line that the kernel printed before the traceback.',
      clues.frameworks.length > 0 &&
        "Check that the tokenizer is the model's own, so that no token id passes its vocabulary, and that no sequence is longer than the model allows. A failed check on probabilities means NaN logits.",
      'Rerun with `CUDA_LAUNCH_BLOCKING=1`, or on the CPU, to get the true line.',
    ],
  }
}

function unusable(clues: Clues): Advice {
  return {
    confidence: 'low',
    category: 'resources',
    title: 'The GPU could not be set up',
    explanation: `CUDA could not start on the GPU${onNode(clues)}: it is full or faulty, its driver is not ready, or the process was forked after it had used CUDA.`,
    nextSteps: [
      'Check `nvidia-smi` and `dmesg` on that node.',
      clues.says('system not yet initialized') &&
        'On a machine with NVSwitch, start `nvidia-fabricmanager`, in the same version as the driver.',
    ],
  }
}

function kernelFault(clues: Clues): Advice {
  const inEngine = clues.uses('vllm', 'sglang') && !clues.through(/:backward$/m)
  const checkNode = `Look for \`Xid\` in \`dmesg\`${onNode(clues) || ' on that node'}. If it always fails on the same GPU, keep the run off that node.`
  const mayBeHardware = clues.says('unspecified launch failure', 'unknown error')
  return {
    confidence: 'low',
    category: 'process-crash',
    explanation: `A call to the GPU failed${optional` with ${code((clues.says('CUDA') ? clues : clues.log).find(/(?:(?<!Python )error|\[CUDA\]): ([\w -]{3,60}?)(?= CUDA kernel| Compile with| For debugging| Search for| HIP kernel| when|[^\w -]|$)/))}`}. A bug in a kernel, bad indices, a lack of GPU memory, and a faulty driver or card can all do this.`,
    nextSteps: [
      mayBeHardware && checkNode,
      inEngine && clues.says('illegal memory access') && stepFor(clues, 'avoidKernelFault'),
      inEngine &&
        `Turn off CUDA graphs with ${shownFor(clues, 'eager')}. If it still fails, try another attention backend, no prefix caching, and the newest release of the engine.`,
      'Rerun with `CUDA_LAUNCH_BLOCKING=1` to get the true line.',
      !mayBeHardware && checkNode,
    ],
  }
}

export default {
  id: 'cuda-failure',
  category: 'user-code',
  title: 'A GPU kernel failed',
  summary: '"device-side assert triggered", an illegal memory access, or another CUDA, HIP, cuBLAS or cuDNN error.',
  knows: 'place',
  links: [SOURCES.vllmTroubles, onlyWith('vllm', thread('vllm-project/vllm', 5376))],
  beats: ['abort'],
  matches: (clues) =>
    (clues.says(
      'CUDA error:',
      'cuDNN error',
      'device-side assert triggered',
      'Triton Error [CUDA]',
      'CUDA unknown error',
      'Unexpected error from cudaGetDeviceCount',
    ) &&
      /CUDA|cuDNN|cuda/.test(clues.text)) ||
    /\bHIP error: /.test(clues.text) ||
    clues.saysOrAbortsWith('watchdog thread terminated with exception: CUDA error'),
  explain(clues) {
    if (
      clues.says(
        'initialization error',
        'NOT_INITIALIZED',
        'cudaGetDeviceCount',
        'system not yet initialized',
        'CUDA unknown error',
      )
    )
      return unusable(clues)
    return {
      ...(clues.says('device-side assert triggered') ? assertion(clues) : kernelFault(clues)),
      misleading: 'Kernels run asynchronously, so the traceback may show a later line than the one that failed.',
    }
  },
  samples: [
    fromUser('RuntimeError: CUDA error: device-side assert triggered'),
    inWorker(
      'RuntimeError: CUDA error: an illegal memory access was encountered',
      'vllm/worker/model_runner.py:execute_model',
    ),
    fromUser('RuntimeError: CUDA error: initialization error'),
  ],
  nearMisses: [fromUser('RuntimeError: CUDA error: out of memory')],
} satisfies Rule
