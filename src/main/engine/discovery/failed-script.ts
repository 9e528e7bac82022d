// A script that submits jobs is none of them, so its own failure needs a run of its own.
import { baseName } from '../../../core/model/paths'
import { textFromString } from '../../../core/text/read-text'
import { parseTracebacks } from '../../../core/traceback/parse'
import type { Place } from '../../readers/files/place'
import type { Program } from '../../readers/session/programs'

const END = 64 * 1024
const JOB_FAILED = /\bFAILED\b|\bSTOPPED\b|Job '\S+' failed|Job entrypoint command failed/
const TELLS_OF_JOB = /^(?:subprocess\.CalledProcessError|SystemExit|AssertionError)|^(?!KeyError).*(?:job|fail|status)/i

/** The script whose error ends a console, unless one of the jobs ran it or it only says that a job failed. */
export async function failedScriptIn(console: Place, jobs: Program[]): Promise<string | null> {
  const end = await console.tail(END)
  const last = parseTracebacks(textFromString(end, console.path)).findLast(({ speaker }) => speaker === '')
  const error = last?.nodes.at(-1)
  const top = error?.frames[0]
  if (!error || top?.function !== '<module>' || top.file.includes('_ray_pkg_')) return null
  if (JOB_FAILED.test(end) && TELLS_OF_JOB.test(`${error.type} ${error.message}`)) return null
  if (jobs.some(({ entrypoint }) => entrypoint?.split(/[\s/]/).includes(baseName(top.file)))) return null
  // A job's command may be a shell script, and then only its log names the Python one.
  for (const job of jobs) if ((await job.console?.tail(END))?.includes(`File "${top.file}"`)) return null
  return top.file
}
