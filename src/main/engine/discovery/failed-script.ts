// A script that submits jobs is none of them, so its own failure needs a run of its own.
import { baseName } from '../../../core/model/paths'
import { wordsIn } from '../../../core/observe/job-lines'
import { textFromString } from '../../../core/text/read-text'
import { parseTracebacks } from '../../../core/traceback/parse'
import { scriptOf } from '../../../core/traceback/walk'
import type { Place } from '../../readers/files/place'
import type { RunPlan } from './plans'

const END = 64 * 1024
const JOB_TOLD = /^(?!\s).*(?:\bSUCCEEDED\b|Job '\S+' s|Running entrypoint for job|Job finished successfully)/
const JOB_FAILED = /\bFAILED\b|\bSTOPPED\b|Job '\S+' failed|Job entrypoint command failed/
/** How a script says that a job failed, as against a bug of its own that happens to name one. */
const TELLS_OF_JOB =
  /^(?:SystemExit|AssertionError)|^(?:RuntimeError|ValueError|Exception|[\w.]*(?:Job|Airflow)\w*) .*(?:job|fail|status)|^subprocess\.\w+ .*\bjob\b|\bjobs?\b.*\bfailed\b/i
const OWN_BUG = /^(?:Key|Index|Attribute|Type|Name|UnboundLocal|FileNotFound|Permission)Error$/
const TRIES_AGAIN = /\bretry|\btrying again/i

/** The script whose error ends a console, unless one of the jobs ran it or it only says that a job failed. */
export async function failedScriptIn(console: Place, owner?: RunPlan['job']): Promise<string | null> {
  if (!owner?.program.console) return null
  const jobs = [owner.program, ...owner.others.filter(({ submission }) => submission !== null)]
  const end = await console.tail(END)
  const text = textFromString(end, console.path)
  const error = parseTracebacks(text)
    .findLast(({ speaker }) => speaker === '')
    ?.nodes.at(-1)
  const script = error && scriptOf(error)
  if (!error || !script || script.includes('_ray_pkg_')) return null
  // It got through to the cluster in the end. Other errors may be fatal, since buffered output can follow them.
  const firstJob = text.lines.find((line) => JOB_TOLD.test(line.text))?.number ?? 0
  const line = error.printedAt.messageLine ?? Infinity
  const triedAgain = text.lines.some(({ number, text }) => number === line + 1 && TRIES_AGAIN.test(text))
  if (firstJob > line && (triedAgain || /Connect|Timeout/.test(error.type ?? ''))) return null
  const words = new Set(wordsIn(error.message))
  const tellsOfJob =
    !OWN_BUG.test(error.type ?? '') &&
    (TELLS_OF_JOB.test(`${error.type} ${error.message}`) || jobs.some(({ submission }) => words.has(submission ?? '')))
  if (tellsOfJob && JOB_FAILED.test(end)) return null
  for (const { console: log, entrypoint } of jobs) {
    const ranIt = log ? (await log.tail(END)).includes(`File "${script}"`) : entrypoint?.includes(baseName(script))
    if (ranIt) return null
  }
  return script
}
