import type { Rule } from '../../rule'
import { fromUser } from '../../sample'
import { code, optional } from '../../wording'

export default {
  id: 'job-failed',
  category: 'unknown',
  title: 'The job failed, and its error is not here',
  summary: 'Ray reports that a job failed or that its driver raised, and nothing at hand shows the error.',
  observes: ['job-failed', 'driver-raised'],
  explain(clues) {
    if (clues.states('driver-raised')) {
      return {
        confidence: 'low',
        title: 'The driver raised an exception',
        explanation:
          'Ray records that the driver ended with an uncaught exception, but not which. No task of its failed just before.',
        nextSteps: ["Read the end of the driver's console. With `ray job submit`, Ray keeps it."],
      }
    }
    const { subject, lastLine } = clues.situation.observed
    const failed = `The command failed${optional` with exit status ${subject}`}`
    if (lastLine) {
      return {
        confidence: 'low',
        title: 'The job exited without a traceback',
        explanation: `${failed}, and the last that it printed was ${code(lastLine.text)}. Neither \`sys.exit\` nor a kill prints a traceback.`,
        nextSteps: ['Search your code for that line, and for a `sys.exit` that prints it or comes after it.'],
      }
    }
    return {
      confidence: 'low',
      explanation: `${failed}, and the text at hand shows no error. Ray's status message quotes only the last lines of a job's log, and neither \`sys.exit\` nor a kill prints anything.`,
      nextSteps: [
        'Open the whole log: `ray job logs JOB_ID`, or `logs/job-driver-JOB_ID.log` in the Ray session on the head node.',
      ],
    }
  },
  samples: ["Job 'raysubmit_8Zq' failed"],
  nearMisses: [`${fromUser('KeyError: 3')}\n\nJob 'raysubmit_8Zq' failed`],
} satisfies Rule
