// The tracebacks and crashes in a program's output.
import { type WallTime, wallTimeIn } from '../model/clock'
import type { CodePaths } from '../model/facts'
import type { ChainNode } from '../model/finding'
import type { Failure, ParsedChain } from '../model/observation'
import type { PrintedChain } from '../traceback/process-reader'
import { inOrderRaised } from '../traceback/walk'
import type { ConsoleTrials } from './console-trials'
import { failureOf, inProcess, parsedChain } from './failure'
import { STEP } from './milestones'
import { Output } from './output'
import { HYDRA_LEAD, settingOf, WORKER_ENDS } from './setting'
import { RAY_STARTED } from './setup'
import { driverFinishedAfter, driverGaveUpAfter } from './went-on'

const LEAD_LINES = 3
const LEAD_DISTANCE = 30
/** A long message, or the farewell of Ray's libraries, is no sign that a process went on working. */
const LAST_LINES = 12
const LOOK_AHEAD = 300
/** PyTorch and vLLM put the level before each line of a traceback. */
const WARNING_RECORD = /\b(?:W\d{4}|WARNING \d\d-\d\d) \d\d:\d\d.*\] +(?:Traceback \(|File ")/
/** With this many lines after Ray's start, a text is that run's console, and no post that quotes a part of it. */
const LINES_OF_A_RUN = 50
/** Ray's prefix comes first; a child process of the worker may add its own. */
const PRINTER = /\((\w[^\n]{0,200}?) pid=\d/
/** Ray has caught the error that follows these words. That of a task's last attempt goes to its caller. */
const WILL_BE_RETRIED = 'so the task will be retried. Error: User exception'
const NEW_WORK = /^:(?:actor|task)_name:/
/** As rich's handler prints it in the C locale. */
const RICH_TIME = /^\[(\d\d)\/(\d\d)\/(\d\d) ([\d:]{8})\]/

export function observeTracebacks(
  output: Output,
  printed: PrintedChain[],
  { announcements, endedAt }: ConsoleTrials,
  codePaths: CodePaths,
): Failure[] {
  const taken = new Set<number>()
  const starts = new Set(printed.map(({ start }) => start))
  const rayStart = output.lines.findIndex(({ text }) => RAY_STARTED.test(text.slice(0, 200)))
  return printed.map((chain, index) => {
    const lead = leadOf(chain, output)
    const announced = lead.find(({ position }) => announcements.has(position) && !taken.has(position))?.position
    if (announced !== undefined) taken.add(announced)
    const trial = announcements.get(announced ?? -1)
    const texts = lead.map(({ text }) => text)
    const attempt = Number(/Failure # ?(\d{1,6})/.exec(texts.join('\n'))?.[1]) || undefined

    const seen = output.seenAt(chain.start)
    const parsed = parsedChain(inProcess(chain.nodes, output.writer.process), output.text, codePaths)
    const isDriver = !output.isWorkerLog && chain.speaker === ''
    const start = rayStart < 0 ? undefined : chain.start < rayStart ? ('before' as const) : ('after' as const)
    const around = { start, lead: texts, isDriver, isFolded: chain.repeated, isWorkerLog: output.isWorkerLog }
    let found = trial !== undefined || attempt ? ({ kind: 'raised' } as const) : settingOf(parsed, around)
    const ranOn = start === 'before' && isDriver && output.lines.length - rayStart > LINES_OF_A_RUN
    const isCaught =
      isOfRetriedTask(chain, output) ||
      showsCatch(parsed, output.lines[chain.start]?.text ?? '', ranOn && !HYDRA_LEAD.test(texts[1] ?? ''))
    if (isCaught) found = { ...found, kind: 'logged' }
    if (output.isWorkerLog && found.kind === 'logged' && !('setting' in found && found.setting)) {
      const from = Math.max(printed[index - 1]?.start ?? 0, chain.start - LEAD_DISTANCE)
      const before = output.lines.slice(from, chain.start + 1)
      if (before.some(({ text }) => WORKER_ENDS.test(text))) found = { kind: 'raised', setting: 'main' }
    }
    const isBesideDriver = !output.isWorkerLog && !isDriver && 'setting' in found && found.setting === 'background'
    const failure = failureOf(parsed, {
      ...seen,
      ...found,
      time: timeIn(texts.slice(0, 2)),
      trial,
      attempt,
      isDriver,
      isCaught,
      printedBy: PRINTER.exec(output.lines[chain.start]?.text.slice(0, 500) ?? '')?.[1],
      isFolded: chain.repeated,
      driverWentOn: isBesideDriver && driverFinishedAfter(output, chain.start),
      driverGaveUp: isBesideDriver && driverGaveUpAfter(output, chain.start),
      isLastOutput: (!isDriver || found.kind === 'logged') && isLastOutput(chain, output, starts),
    })
    const isLate = isDriver && trial === undefined && failure.named.length === 0 && chain.start > (endedAt ?? Infinity)
    return isLate ? { ...failure, isAfterTune: true } : failure
  })
}

/** Ray quotes only the end of a long error, which may then begin with the rest of a frame and its source. */
function isOfRetriedTask({ start, speaker, nodes }: PrintedChain, { lines }: Output): boolean {
  const isCut = /^\s*File "/.test(lines[start]?.text ?? '') && nodes.length === 1
  const before = lines.slice(Math.max(0, start - (isCut ? LEAD_LINES + 1 : 1)), start)
  return (speaker === '' || speaker.includes('raylet')) && before.some(({ text }) => text.includes(WILL_BE_RETRIED))
}

/** It is logged as a warning, or it began below a script's top level and the script then started Ray. */
function showsCatch({ chain, root, symptom }: ParsedChain, firstLine: string, ranOn: boolean): boolean {
  if (
    symptom ||
    root.type === null ||
    root.type.startsWith('ray.') ||
    chain.some(({ children }) => children.length > 0)
  )
    return false
  const [top] = chain.at(-1)?.frames ?? []
  const isScript =
    top?.function === '_run_module_as_main' || (top?.function === '<module>' && !top.file.includes('-packages'))
  return WARNING_RECORD.test(firstLine.slice(0, 600)) || (ranOn && !isScript && firstLine.includes('Traceback'))
}

/** The chain's first line and what its process printed just before, nearest first. */
function leadOf(chain: PrintedChain, output: Output): { position: number; text: string }[] {
  const lead = []
  for (let position = chain.start; position >= Math.max(0, chain.start - LEAD_DISTANCE); position--) {
    const { text, speaker } = output.stripped(position)
    // Ray prefixes only the first line of its own messages.
    const introduces = position === chain.start - 1 && speaker.includes('raylet') && text.trimEnd().endsWith(':')
    if (text === '' || (speaker !== chain.speaker && position < chain.start && !introduces)) continue
    if (position < chain.start && /^\s*File "|^[\w.]+Error: /.test(text)) break
    // Ray drops a header and frames that another worker has printed, and may leave their source lines.
    if (lead.length === 1 && /^\s*File "/.test(lead[0]?.text ?? '') && text.startsWith('    ')) continue
    if (lead.push({ position, text }) > LEAD_LINES) break
  }
  return lead
}

function timeIn(lead: string[]): WallTime | null {
  const times = lead.map((text) => wallTimeIn(text.slice(0, 100).replace(RICH_TIME, '20$3-$1-$2 $4')))
  return times.find((time) => time !== null) ?? null
}

/** Up to its next traceback or crash, the process printed little, and began no other work. */
function isLastOutput({ nodes, speaker, start }: PrintedChain, output: Output, starts: Set<number>): boolean {
  const { messageLine, endLine } = (inOrderRaised(nodes).at(-1) as ChainNode).printedAt
  let count = 0
  const after = Math.max(start, output.positionOf(messageLine ?? endLine)) + 1
  for (let position = after; position < Math.min(output.lines.length, after + LOOK_AHEAD); position++) {
    const stripped = output.stripped(position, 400)
    if ((stripped.speaker !== speaker && !output.isWorkerLog) || stripped.text === '') continue
    if (starts.has(position)) break
    if (++count > LAST_LINES || NEW_WORK.test(stripped.text) || STEP.test(stripped.text)) return false
  }
  return true
}
