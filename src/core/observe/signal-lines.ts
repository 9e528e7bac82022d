// The failures in a program's output that are lines and no exception.
import { groupBy } from '../model/group-by'
import type { Failure } from '../model/observation'
import type { Line } from '../model/text'
import { findSignals, type Signal } from '../rules/signals'
import { eventNode } from '../traceback/event-node'
import { messageShape } from '../traceback/keys'
import type { PrintedChain } from '../traceback/process-reader'
import { findRoot } from '../traceback/root'
import { inOrderRaised } from '../traceback/walk'
import type { ReadingContext } from './context'
import { type FailureFields, failureOf } from './failure'
import { LINES_THAT_SHOW_WORK, Output } from './output'
import { scriptPrintedAfter } from './went-on'

export const SIGTERM_RECEIVED = '*** SIGTERM received'

const NATIVE_FRAME = /@ +(?:0x[\da-f]+|\.\.\.)/
const AUTOSCALER = /\(autoscaler \+/
const MOST_WORDINGS_OF_A_RULE = 10
/** Room for the banner with which `ray job submit` reports a failure. */
const LAST_LINES = 12

/** The first signal of each wording that is not just a part of some exception's message. */
export function observeSignals(output: Output, printed: PrintedChain[], context: ReadingContext): Failure[] {
  const signals = findSignals(output.lines, context.rules)
  if (signals.length === 0) return []
  const quoted = quotedLines(printed, output)
  const unquoted = signals.filter(({ rule, lines }) => {
    return !findSignals(quoted.get(lines[0]?.number ?? 0) ?? [], context.rules).some((other) => other.rule === rule)
  })
  return [...groupBy(unquoted, ({ rule }) => rule).values()].flatMap((ofRule) => {
    const wordings = groupBy(ofRule, ({ position }) => messageShape(output.stripped(position).text.trim()).slice(0, 60))
    return [...wordings.values()].slice(0, MOST_WORDINGS_OF_A_RULE).map((alike) => {
      const { lines, position, ...signal } = alike[0] as Signal
      const repeats = { count: alike.length, lastPosition: alike.at(-1)?.position ?? position }
      const kind = !signal.endsRun ? 'logged' : signal.category === 'interrupted' ? 'stopped' : 'crashed'
      const late =
        signal.needsFailedEnd &&
        ({
          setting: 'last-line',
          isLastOutput: isJobsLastOutput(output, position, repeats.lastPosition),
          scriptPrintedOn: scriptPrintedAfter(output, repeats.lastPosition),
        } as const)
      const driverWentOn =
        AUTOSCALER.test(lines[0]?.text ?? '') && output.driversLinesAfter(position).length >= LINES_THAT_SHOW_WORK
      return lineFailure(output, position, lines.length, { kind, signal, repeats, driverWentOn, ...late })
    })
  })
}

function isJobsLastOutput(output: Output, first: number, last: number): boolean {
  const soonAfter = last + LAST_LINES
  return soonAfter >= output.lines.length || output.jobAt(soonAfter) !== output.jobAt(first)
}

/** The driver's SIGTERM. Ray ends healthy workers that way too, so a worker's counts only in a text of nothing else. */
export function observeTermination(output: Output): Failure[] {
  const { lines } = output
  const banners = [...lines.keys()].filter((position) => lines[position]?.text.includes(SIGTERM_RECEIVED))
  if (banners.length === 0) return []
  // With no frames in the text, a launcher's prefix before Ray's own is not learnt.
  const speakerOf = (position: number): string =>
    /\bpid=\d{1,10}(?=[,)])/.exec(lines[position]?.text.slice(0, 300) ?? '')?.[0] ?? output.stripped(position).speaker
  const isAlone = (): boolean =>
    new Set([...lines.keys()].filter((position) => lines[position]?.text.trim()).map(speakerOf)).size === 1
  const position = banners.find((each) => speakerOf(each) === '') ?? (isAlone() ? banners[0] : undefined)
  if (position === undefined) return []
  const failure = lineFailure(output, position, 1, { kind: 'stopped', setting: 'last-line' })
  failure.root.message = failure.root.message.slice(failure.root.message.indexOf(SIGTERM_RECEIVED))
  return [failure]
}

/** Some libraries abort in their handler of SIGTERM, and the shell then reports that and not the signal. */
export function abortsOnTermination(output: Output, { kind, root, position, isDriver }: Failure): boolean {
  if (kind !== 'crashed' || !isDriver || !/^.*\bAborted +\(core dumped\).*$/.test(root.message)) return false
  let at = position - 1
  while (at >= 0 && NATIVE_FRAME.test(output.lines[at]?.text.slice(0, 300) ?? '')) at--
  const { text, speaker } = output.stripped(at)
  return speaker === '' && text.includes(SIGTERM_RECEIVED)
}

export function lineFailure(
  output: Output,
  position: number,
  length: number,
  fields: Omit<FailureFields, 'source'>,
): Failure {
  const seen = output.seenAt(position)
  const lines = output.lines
    .slice(position, position + length)
    .map(({ number }, offset) => ({ number, text: output.stripped(position + offset, Infinity).text.trim() }))
  const chain = [eventNode({ file: seen.file, lines }, seen.process?.pid)]
  const named = seen.process ? [{ ...seen.process, dead: false }] : []
  const isDriver = seen.process === null
  return failureOf({ chain, text: output.text, ...findRoot(chain) }, { ...seen, isDriver, named, ...fields })
}

/** By line number: what exceptions print there, as source or as the line that names them. */
function quotedLines(printed: PrintedChain[], output: Output): Map<number, Line[]> {
  const quoted = new Map<number, Line[]>()
  const add = (number: number, text: string | undefined): void => {
    if (text?.trim() && (quoted.get(number)?.length ?? 0) < 50)
      quoted.set(number, [...(quoted.get(number) ?? []), { number, text }])
  }
  for (const node of printed.flatMap(({ nodes }) => inOrderRaised(nodes))) {
    const { messageLine } = node.printedAt
    if (messageLine === undefined || (node.type === null && !node.message.startsWith('A worker died'))) continue
    const isRays = node.type?.startsWith('ray.') ?? true
    // Lines that were escaped into one share a number.
    const step = node.printedAt.line === node.printedAt.endLine ? 0 : 1
    node.message
      .split('\n', isRays ? 50 : 1)
      .forEach((text, offset) => add(output.numberAfter(messageLine, offset * step), text))
    for (const frame of node.frames) add(output.numberAfter(frame.logLine), frame.code)
  }
  return quoted
}
