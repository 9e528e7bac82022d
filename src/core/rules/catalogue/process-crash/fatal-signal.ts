import { KERNEL_LOG_STEP, lessRamStep } from '../../advice'
import { crashSite, isWorkerDeath } from '../../questions'
import type { Rule } from '../../rule'
import { fatalSignal } from '../../sample'
import { optional, workerLog } from '../../wording'

const SHELLS_WORD = /^Killed$|: line \d+: +\d+ Killed /

const MEANINGS: [RegExp, string, string][] = [
  [
    /SIGBUS|[Bb]us error/,
    'A bus error means that a memory-mapped file could not be read or written.',
    'Check `df -h /dev/shm`; in Docker raise `--shm-size`. Also check for mapped files that were changed or lie on a failing share.',
  ],
  [
    /SIGILL|[Ii]llegal instruction/,
    'An illegal instruction mostly means that a library was built for another CPU.',
    'Install a build that suits this CPU; compare the flags in `lscpu`, such as AVX, across nodes.',
  ],
  [
    /SIGFPE|[Ff]loating.point exception/,
    'This signal mostly means an integer division by zero in native code.',
    'Look for an empty batch or a size of zero in the arguments of that call.',
  ],
  [
    /SIGKILL|\bKilled\b/,
    "SIGKILL comes from outside: the kernel's OOM killer, a scheduler or a person.",
    KERNEL_LOG_STEP,
  ],
  [/stack overflow/i, 'The stack overflowed.', 'Look for recursion without end in the frames.'],
]

export default {
  id: 'fatal-signal',
  category: 'process-crash',
  title: 'A fatal signal ended the process',
  summary:
    'A bus error, illegal instruction, floating-point exception, SIGKILL or other fatal error of the interpreter.',
  knows: 'type',
  observes: ['fatal-signal'],
  signal: { line: SHELLS_WORD, endsRun: true },
  matches: (clues) =>
    clues.type === null &&
    !isWorkerDeath(clues) &&
    /Fatal Python error|Windows fatal exception|\bSIG[A-Z]{3,4}\b|\bKilled\b|[Bb]us error|Illegal instruction|floating-point exception/.test(
      clues.text,
    ),
  explain(clues) {
    const [, meaning, step] = MEANINGS.find(([pattern]) => pattern.test(clues.text)) ?? []
    const name = clues.find(/(?:Fatal Python error|fatal exception): ([\w -]{3,40})|\b(SIG[A-Z]{3,4})\b/)
    return {
      confidence: 'medium',
      title: optional`A fatal signal ended the process: ${name?.trim()}`,
      explanation: `The process was ended${crashSite(clues)}, with no Python exception.${optional` ${meaning}`}`,
      nextSteps: [
        step,
        step === KERNEL_LOG_STEP && `If it was for lack of memory: ${lessRamStep(clues)}`,
        // The shell's word on its own child stands below what that printed.
        !SHELLS_WORD.test(clues.text) && `Read what it printed last, in ${workerLog(clues)}.`,
      ],
    }
  },
  samples: [
    fatalSignal('Bus error'),
    fatalSignal('Illegal instruction'),
    'run.sh: line 12: 4711 Killed python train.py',
  ],
  nearMisses: [fatalSignal('Segmentation fault')],
} satisfies Rule
