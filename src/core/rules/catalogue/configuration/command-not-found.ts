import type { Rule } from '../../rule'
import { fromUser } from '../../sample'
import { code } from '../../wording'

const OF_SHELL =
  /^(?:\S{0,60}\/)?(?:ba|da|z|[\w.-]{1,60}\.)?sh: (?:(?:line )?\d+: )?(?:exec: )?(\S{1,300}): (?:(?:command )?not found|No such file or directory|Permission denied)$/m
const OF_PYTHON = /python[\d.]*: (?:can.t open file ['‘]([^'’]{1,300})['’]|No module named (\S{1,300})$)/m

export default {
  id: 'command-not-found',
  category: 'configuration',
  title: 'The command could not be started',
  summary: 'The shell or Python does not find the program, script or module that a job’s command names.',
  signal: { line: new RegExp(`${OF_SHELL.source}|${OF_PYTHON.source}`), endsRun: false, needsFailedEnd: true },
  matches: (clues) => clues.type === null && (OF_SHELL.test(clues.text) || OF_PYTHON.test(clues.text)),
  explain(clues) {
    const [, script, module] = OF_PYTHON.exec(clues.text) ?? []
    const name = code(script ?? module ?? OF_SHELL.exec(clues.text)?.[1])
    const isRefused = clues.says('Permission denied')
    return {
      confidence: 'high',
      explanation: isRefused
        ? `${name} may not be run, so the program never started.`
        : `${script || module ? 'Python' : 'The shell'} did not find ${name}, so the program never started.`,
      nextSteps: [
        isRefused
          ? 'Start it through its interpreter, as in `bash run.sh` or `python train.py`.'
          : `Check the spelling of ${name} in the entrypoint.`,
        script || module
          ? 'A submitted job runs on the cluster, not where you submit it. Send your files along with `ray job submit --working-dir .`, and name the script relative to that folder.'
          : !isRefused && 'The entrypoint runs on the head node: install the program there, or give its full path.',
      ],
    }
  },
  samples: [
    '/bin/sh: 1: pytohn: not found',
    '/bin/bash: line 1: torchrun: command not found',
    'scripts/launch.sh: line 7: deepspeed: command not found',
    "python: can't open file '/home/ray/trian.py': [Errno 2] No such file or directory",
    '/opt/conda/bin/python3: No module named trainer.main',
  ].map((line) => `${line}\n\nJob 'nightly' failed`),
  nearMisses: [
    "/bin/sh: 1: nvcc: not found\n\nJob 'nightly' succeeded",
    fromUser("FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'"),
  ],
} satisfies Rule
