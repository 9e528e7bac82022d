import type { Failure, Observation } from '../model/observation'
import { NO_SETUP, type Setup } from '../model/setup'
import type { Evidence, LongText } from '../model/text'
import type { PrintedTrial, WorkerUnit } from '../model/unit'
import { readStacks } from '../stacks/stack-text'
import { streamsOf } from '../text/streams'
import { parseTracebacks, type PrintedChain } from '../traceback/parse'
import { type ConsoleTrials, readConsoleTrials } from './console-trials'
import type { ReadingContext } from './context'
import { SUMMARY } from './failure'
import { mergeStreams } from './merge-streams'
import { observeMilestones } from './milestones'
import { isQuotedFromRaylet } from './quotes'
import { Output } from './output'
import { type Platform, platformIn } from './platform'
import { observeReplacements } from './serve-lines'
import { setupIn } from './setup'
import { lineFailure, abortsOnTermination, observeSignals, observeTermination } from './signal-lines'
import { observeTracebacks } from './tracebacks'
import { observeWaits } from './wait-lines'
import { observeWorkers } from './workers'

const BANNER_LINES = 200

export interface ObservedOutput {
  /** In the order printed. */
  observations: Observation[]
  trials: PrintedTrial[]
  workers: WorkerUnit[]
  platform: Platform
  setup: Setup
  lastLine: Evidence | null
}

/** All that a console, a pasted log or a worker's own log shows. */
export function observeOutput(text: LongText, writer: Output['writer'], context: ReadingContext): ObservedOutput {
  const streams = writer.source === 'worker-log' ? [{ lines: text.lines }] : streamsOf(text.lines)
  return mergeStreams(streams, ({ lines }) => observeStream(new Output({ ...text, lines }, writer), context))
}

function observeStream(output: Output, context: ReadingContext): ObservedOutput {
  const { text, lines, isWorkerLog } = output
  const told = readConsoleTrials(isWorkerLog ? [] : lines)
  const stacks = readStacks(output, context.codePaths)
  // The frames of a dump would pass for a traceback that was cut short.
  const others =
    stacks.samples.length === 0
      ? lines
      : lines.map((line, at) => (stacks.positions.has(at) ? { ...line, text: '' } : line))
  const printed = parseTracebacks({ file: text.file, lines: others })
  const isCut = ({ start, end }: PrintedChain): boolean =>
    text.cuts?.some(({ from, to }) => lines[start]!.number >= from && lines[end]!.number <= to) ?? false
  const whole = printed.filter((chain) => !isCut(chain) && !isQuotedFromRaylet(chain, output))
  const failures = [
    ...observeTracebacks(output, whole, told, context.codePaths).filter((each) => !abortsOnTermination(output, each)),
    ...observeSignals(output, printed, context),
  ]
  const lastLines = isWorkerLog ? [] : [...observeTermination(output), ...failedTrial(output, told)]
  const waits = observeWaits(output)
  const observations = [
    ...failures,
    ...observeReplacements(output),
    ...observeMilestones(output, failures, waits.find(({ kind }) => kind === 'missing-ranks')?.position),
    ...stacks.samples,
    ...waits,
    ...lastLines,
  ]
  const start = failures.find(({ kind }) => kind !== 'logged')?.position ?? failures[0]?.position ?? 0
  const banners = isWorkerLog ? [] : [...lines.slice(0, BANNER_LINES), ...lines.slice(start, start + BANNER_LINES)]
  return {
    observations: observations.sort((a, b) => a.position - b.position),
    trials: told.trials,
    workers: observeWorkers(output, failures),
    platform: platformIn(banners.map((line) => line.text.slice(0, 400)).join('\n')),
    setup: isWorkerLog ? NO_SETUP : setupIn(lines),
    lastLine: output.lastLine(),
  }
}

/** The last line that says that a trial failed. */
function failedTrial(output: Output, { lastFailure }: ConsoleTrials): Failure[] {
  if (lastFailure === null) return []
  const failure = lineFailure(output, lastFailure, 1, { kind: 'raised', setting: 'last-line' })
  return [{ ...failure, symptom: SUMMARY, originLost: true }]
}
