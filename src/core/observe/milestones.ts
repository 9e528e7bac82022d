// The lines of a program's output that tell of a start, of progress, of a retry or of an end.
import { anyOf } from '../frameworks/frameworks'
import type { Beginning, Ending, Failure, Headway, Retry } from '../model/observation'
import { inOrderRaised } from '../traceback/walk'
import { entrypointIn, jobLineIn } from './job-lines'
import { kindOf } from './line-kind'
import { Output } from './output'
import { RAY_STARTED } from './setup'

/** A program's own count of its work: steps, epochs, a progress bar or a request that was served. */
export const STEP =
  /(?:\b|_)(?:step|epoch|iter(?:ation)?|episode)["']?[ :=]{1,3}\d+|\b\d{1,3}%\||\S{8} -- [A-Z]+ \S+ (?:200|OK) [\d.]+ms/i

/** Every other milestone holds one of these, so the excerpts of a long log keep them. */
export const MILESTONE_HINT =
  'Job \\W|entrypoint command|Training completed|Training started|local Ray instance|to Ray cluster|Process finished|Got goaway|Trial |TERMINATED|Reporting training|FailurePolicy|training worker group|up process group for|execution of Dataset|execution finished|execution failed|Restored on|Gloo. Rank|failed health check'

const MAY_BE_MILESTONE = new RegExp(MILESTONE_HINT)

/** `ray job` prints its word alone, or after its logger's prefix. A program may quote it of another job. */
const SAID_BY_RAY = /^(?:.*cli\.py:\d+ -- |[^a-z]*)Job ['‘]/
const JOB_EXIT = /Job entrypoint command failed with exit code (-?\d{1,4})/
const PROGRAM_END = /Process finished with exit code (-?\d{1,10})/
const TASK_RETRIED = /Task (\S{1,200}) failed\. There are \S{1,20} retries remaining, so the task will be retried/
const TRAIN_STEP = /\[FailurePolicy\] (RETRY|RAISE)|(Started) training worker group/
const WORKERS_STARTED = /Started training worker group|Setting up process group for/
const DATASET = /Starting execution of Dataset|Dataset (?:\S+ )?execution (finished|failed)/
const TRIAL_FINISHED = /Trial \S{1,300} completed\b|[|│ ] TERMINATED /
/** gRPC says this when the driver shuts Ray down. */
const SHUT_DOWN = /Got goaway .{0,200}Cancelling all calls/
const FINISHED = anyOf('finishes')
/** Lines at a console's end in which a framework's word that it is done is sought. */
const CLOSING_LINES = 2000

type Milestone = Retry | Headway | Beginning | Ending

/** Steps count only after a failure or a wait for ranks, and never inside a traceback. */
export function observeMilestones(output: Output, failures: Failure[], waitedAt = Infinity): Milestone[] {
  const found: Milestone[] = []
  const countFrom = failures.reduce((first, { position }) => Math.min(first, position), waitedAt)
  const inFailure = linesOf(failures, output)
  let isRetrying = false
  output.lines.forEach(({ number, text: whole }, position) => {
    const text = whole.slice(0, 1000)
    const isMilestone = MAY_BE_MILESTONE.test(text) || text.includes('will be retried')
    const milestone = isMilestone ? milestoneAt(output, position, text) : null
    const [, decision, started] = (isMilestone && TRAIN_STEP.exec(text)) || []
    if (started && isRetrying) found.push({ ...output.seenAt(position), kind: 'retried', unit: 'group' })
    if (isMilestone && WORKERS_STARTED.test(text))
      found.push({ ...output.seenAt(position), kind: 'progress', sign: 'workers-started', mark: '' })
    if (decision === 'RAISE') found.push(ending(output, position, { unit: 'training', how: 'failed' }))
    if (decision ?? started) isRetrying = decision === 'RETRY'

    const mark = !milestone && position > countFrom && !inFailure.has(number) && STEP.exec(text)?.[0]
    if (milestone) found.push(milestone)
    else if (mark && !/^(?:error|warning|trace)$/.test(kindOf(text) ?? '')) {
      const sign = /\b(?:Trial \S+|Training) (?:finished|errored)|training_iteration/.test(text)
        ? 'trial-report'
        : 'step'
      found.push({ ...output.seenAt(position), kind: 'progress', sign, mark })
    }
  })
  return [...found, ...frameworkEnd(output)]
}

/** A script may run one training after another, so only the last one's end counts. */
function frameworkEnd(output: Output): Ending[] {
  const closing = output.isWorkerLog ? [] : output.lines.slice(-CLOSING_LINES).map(({ text }) => text.slice(0, 300))
  const at = closing.findLastIndex((text) => FINISHED.test(text) || RAY_STARTED.test(text))
  // A traceback may quote the statement that prints it.
  if (!FINISHED.test(closing[at] ?? '') || /print\(/.test(closing[at] ?? '')) return []
  const position = output.lines.length - closing.length + at
  return [{ ...ending(output, position, { unit: 'training', how: 'succeeded' }), process: null }]
}

function milestoneAt(output: Output, position: number, text: string): Milestone | null {
  const seen = output.seenAt(position)
  const [, name] = TASK_RETRIED.exec(text) ?? []
  if (name) return { ...seen, kind: 'retried', unit: 'task', name }
  if (/Restored on \S+ from checkpoint/.test(text)) return { ...seen, kind: 'retried', unit: 'trial' }
  if (TRIAL_FINISHED.test(text))
    return { ...seen, kind: 'progress', sign: 'trial-finished', mark: '', evidence: output.cite(position) }
  const dataset = DATASET.exec(text)
  if (dataset) return { ...seen, kind: 'progress', sign: 'dataset', mark: dataset[1] ?? 'began' }
  if (text.includes('Reporting training result')) return { ...seen, kind: 'progress', sign: 'train-report', mark: '' }
  // A worker prints what its own child programs do.
  if (output.isWorkerLog) return null
  if (SHUT_DOWN.test(text)) return ending(output, position, { unit: 'driver', how: 'shut-down' })
  if (seen.process) return null

  const { job, state } = jobLineIn(text) ?? {}
  const began =
    state === 'submitted'
      ? 'job'
      : RAY_STARTED.test(text)
        ? 'driver'
        : text.includes('Training started with') && 'training'
  if (began) return { ...seen, kind: 'began', unit: began, evidence: output.cite(position) }

  if (state === 'succeeded' && !SAID_BY_RAY.test(output.stripped(position).text)) return null
  if (state && state !== 'submitted')
    return {
      ...ending(output, position, { unit: 'job', job, how: state }),
      entrypoint: entrypointBefore(output, position),
      lastLine: output.lastLine(position),
    }
  const [, jobStatus] = JOB_EXIT.exec(text) ?? []
  if (jobStatus) return ending(output, position, { unit: 'job', how: 'failed', status: jobStatus })
  const [, status] = PROGRAM_END.exec(text) ?? []
  if (status) return ending(output, position, { unit: 'program', how: status === '0' ? 'succeeded' : 'failed', status })
  const isTrained = text.includes('Training completed after')
  return isTrained ? ending(output, position, { unit: 'training', how: 'succeeded' }) : null
}

function entrypointBefore({ lines }: Output, position: number): string | undefined {
  for (let at = position - 1; at >= 0 && !jobLineIn(lines[at]!.text); at--) {
    const command = entrypointIn(lines[at]!.text)?.command
    if (command) return command
  }
  return undefined
}

function ending(output: Output, position: number, fields: Pick<Ending, 'unit' | 'how' | 'status' | 'job'>): Ending {
  return { ...output.seenAt(position), kind: 'ended', evidence: output.cite(position), ...fields }
}

function linesOf(failures: Failure[], output: Output): Set<number> {
  const numbers = new Set<number>()
  for (const { printedAt, frames } of failures.flatMap(({ chain }) => inOrderRaised(chain))) {
    numbers.add(printedAt.messageLine ?? printedAt.line)
    for (const { logLine } of frames) numbers.add(output.numberAfter(logLine))
  }
  return numbers
}
