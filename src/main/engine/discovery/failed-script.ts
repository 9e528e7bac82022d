// A script that submits jobs is none of them, so its own failure needs a run of its own.
import { baseName } from '../../../core/model/paths'
import { textFromString } from '../../../core/text/read-text'
import { parseTracebacks } from '../../../core/traceback/parse'
import { scriptOf } from '../../../core/traceback/walk'
import type { Place } from '../../readers/files/place'
import type { Program } from '../../readers/session/programs'

const END = 64 * 1024
const JOB_TOLD = /^(?!\s).*(?:\bSUCCEEDED\b|Job '\S+' s|Running entrypoint for job|Job finished successfully)/
const JOB_FAILED = /\bFAILED\b|\bSTOPPED\b|Job '\S+' failed|Job entrypoint command failed/
/** How a script says that a job failed, as against a bug of its own that happens to name one. */
const TELLS_OF_JOB =
  /^(?:SystemExit|AssertionError)|^(?:RuntimeError|ValueError|Exception|[\w.]*(?:Job|Airflow)\w*) .*(?:job|fail|status)|^subprocess\.\w+ .*\bjob\b/i

/** The script whose error ends a console, unless one of the jobs ran it or it only says that a job failed. */
export async function failedScriptIn(console: Place, jobs: Program[]): Promise<string | null> {
  const end = await console.tail(END)
  const text = textFromString(end, console.path)
  const last = parseTracebacks(text).findLast(({ speaker }) => speaker === '')
  const error = last?.nodes.at(-1)
  const script = error && scriptOf(error)
  if (!last || !error || !script || script.includes('_ray_pkg_')) return null
  // It caught an error after which it went on to tell of jobs.
  const after = text.lines.filter(({ number }) => number > (error.printedAt.messageLine ?? Infinity))
  if (after.some((line) => JOB_TOLD.test(line.text))) return null
  if (JOB_FAILED.test(end) && TELLS_OF_JOB.test(`${error.type} ${error.message}`)) return null
  for (const { console: log, entrypoint } of jobs) {
    const ranIt = log ? (await log.tail(END)).includes(`File "${script}"`) : entrypoint?.includes(baseName(script))
    if (ranIt) return null
  }
  return script
}
