import type { Rule } from '../../rule'
import { code } from '../../wording'

const COMPLAINT =
  /^(\S{0,200}sh): (?:line )?(\d+): (?:([\w$]{1,100}): (?:unbound variable|parameter (?:null or )?not set)|[Ss]yntax error|.{0,200}[Bb]ad substitution|unexpected EOF)/

export default {
  id: 'shell-script-error',
  category: 'user-code',
  title: 'A shell script failed',
  summary: 'The shell stops a job’s script at a variable that is not set, or at a line that it cannot read.',
  signal: { line: COMPLAINT, endsRun: false, needsFailedEnd: true },
  matches: (clues) => clues.type === null && COMPLAINT.test(clues.text),
  explain(clues) {
    const [, script, line, variable] = COMPLAINT.exec(clues.text) ?? []
    const place = code(`${script}:${line}`)
    return {
      confidence: 'medium',
      explanation: variable ? `${place} uses ${code(variable)}, which is not set.` : `The shell cannot read ${place}.`,
      nextSteps: [
        /^\$?\d+$/.test(variable ?? '')
          ? 'Give the script that argument in the entrypoint.'
          : variable
            ? 'A submitted job does not get the variables of the shell that submits it. Set this one under `env_vars` in `runtime_env`.'
            : 'Check the script with `bash -n`. Run it with `bash` if it uses more than plain `sh`, and save it with Unix line endings.',
      ],
    }
  },
  samples: [
    'launch.sh: line 4: MODEL_DIR: unbound variable',
    'launch.sh: line 2: $1: unbound variable',
    '/bin/sh: 1: MODEL_DIR: parameter not set',
    'launch.sh: 9: Syntax error: "(" unexpected',
  ].map((line) => `${line}\n\nJob 'nightly' failed`),
  nearMisses: ["launch.sh: line 4: torchrun: command not found\n\nJob 'nightly' failed"],
} satisfies Rule
