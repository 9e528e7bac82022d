// Stacks as py-spy, `ray stack`, faulthandler and Ray Train's hang detector print them.
import { TEXT_LIMITS } from '../limits'
import type { CodePaths } from '../model/facts'
import type { CodeLocation } from '../model/finding'
import { memoize } from '../model/memoize'
import type { Seen } from '../model/observation'
import type { Line } from '../model/text'
import { rankIn } from '../model/unit-names'
import type { StackSample, ThreadStack } from '../model/waits'
import type { StrippedLine } from '../text/prefixes'
import { isCrashHeadline } from '../traceback/crash-reader'
import { readFrame } from '../traceback/frame-line'
import { frameAt } from './frames'

/** Each dump has a line that holds one of these. */
export const STACK_HINT = 'Thread [0-9]|hread 0x'

const MAY_BE_THREAD = new RegExp(STACK_HINT)
const PROCESS = /^Process (\d{1,10}): ?(.*)/
const SPY_THREAD = /^Thread (0x[\dA-Fa-f]+|\d+)(?: \((idle|active)?\+?(?:gil)?\))?(?:: ["“](.*)["”])?$/
const HANDLER_THREAD = /^(Current thread|Thread) 0x[\da-f]+(?: \[(.{0,80})\])? \(most recent call first\):?$/
const PLAIN_THREAD = /^# Thread(?:ID)?:? \d+$/
const SPY_FRAME = /^(\S.*?) \(([^()\s][^()]*?)(?::(\d{1,9}))?\)$/
const SPY_LOCALS = /^(?:Arguments|Locals):$|^\w+: /
/** What people write beside a frame that they paste. */
const REMARK = /(?<=:\d{1,9}\))\s+(?:<[-=]|[#←]|\/\/).*/
const FILLER = /^(?:Python v\d|Parent Process \d|<no Python frame>|\.\.\.$|Garbage-collecting|0x[\da-f]+ \(\?\))/
const LONGEST_NAME = 120
const MOST_KNOWN_LINES = 2000
/** Lines of one process, between a crash's headline or a rank's heading and the stacks that belong to it. */
const LEAD_LINES = 8

type Style = 'py-spy' | 'faulthandler' | 'plain'

/** A dump that is being read. */
interface Draft {
  sample: StackSample
  style: Style | null
  positions: number[]
  threadIds: Set<string>
  isCrash: boolean
}

/** One of the processes whose lines are mixed in the text. */
interface Speaker {
  draft: Draft | null
  /** Its latest lines that are no part of a dump. */
  lead: string[]
}

export interface StackInput {
  lines: Line[]
  stripped(position: number): Pick<StrippedLine, 'text' | 'speaker' | 'rank' | 'process'>
  seenAt(position: number): Seen
}

export interface PrintedStacks {
  samples: StackSample[]
  /** The positions of their lines. */
  positions: Set<number>
}

export function isThreadHeading(text: string): boolean {
  return SPY_THREAD.test(text) || HANDLER_THREAD.test(text) || PLAIN_THREAD.test(text)
}

/** The stacks of a crash belong to that crash, and are left out. */
export function readStacks(input: StackInput, codePaths: CodePaths): PrintedStacks {
  const { lines } = input
  if (!lines.some(({ text }) => MAY_BE_THREAD.test(text))) return { samples: [], positions: new Set() }
  const drafts: Draft[] = []
  const speakers = new Map<string, Speaker>()

  function begin(speaker: Speaker, position: number, pid?: number, title?: string): Draft {
    const seen = input.seenAt(position)
    const stripped = input.stripped(position)
    const heading = speaker.lead.at(-1) ?? ''
    const sample: StackSample = {
      kind: 'stack',
      ...seen,
      process: pid === undefined ? seen.process : { pid, node: seen.process?.node ?? null },
      rank: stripped.rank ?? rankIn(title ?? stripped.process ?? '') ?? (heading.length < 80 ? rankIn(heading) : null),
      title: title?.trim().slice(0, LONGEST_NAME) ?? (stripped.process ? `ray::${stripped.process}` : null),
      threads: [],
      text: { file: seen.file, lines: [] },
    }
    const isCrash = speaker.lead.some(isCrashHeadline) || (speaker.draft?.isCrash ?? false)
    speaker.lead = []
    drafts.push((speaker.draft = { sample, style: null, positions: [], threadIds: new Set(), isCrash }))
    return speaker.draft
  }

  /** Adds a line to its process's dump. False if it is no part of one. */
  function take(speaker: Speaker, text: string, position: number): boolean {
    let match = PROCESS.exec(text)
    if (match) {
      begin(speaker, position, Number(match[1]), match[2])
      return true
    }
    if (isThreadHeading(text)) {
      match = SPY_THREAD.exec(text)
      const style = match ? 'py-spy' : text.startsWith('#') ? 'plain' : 'faulthandler'
      const id = /0x\w+|\d+/.exec(text)?.[0] ?? ''
      // With no line that names the process, a thread that comes again starts the next dump.
      const goesOn = speaker.draft && !speaker.draft.threadIds.has(id) && (speaker.draft.style ?? style) === style
      const draft = (goesOn && speaker.draft) || begin(speaker, position)
      draft.style = style
      draft.threadIds.add(id)
      const name = match ? match[3] : HANDLER_THREAD.exec(text)?.[2]
      const isActive = match?.[2] ? match[2] === 'active' : null
      draft.sample.threads.push({ id, name: name ?? null, isActive, frames: [] })
      return true
    }
    const { draft } = speaker
    if (!draft) return false
    const thread = draft.sample.threads.at(-1)
    if (FILLER.test(text)) return true
    if (!thread) return false
    const location = draft.style === 'py-spy' ? spyFrame(text) : text.startsWith('File ') ? readFrame(text) : null
    if (location) {
      if (thread.frames.length < TEXT_LIMITS.frames)
        thread.frames.push(frameAt(location, lines[position]?.number ?? 0, codePaths))
      return true
    }
    if (draft.style === 'py-spy') return SPY_LOCALS.test(text)
    const last = thread.frames.at(-1)
    const isCode = last?.logLine === (lines[position]?.number ?? 0) - 1 && /^ {4}/.test(input.stripped(position).text)
    if (last && isCode) last.code = text
    return isCode
  }

  for (let position = 0; position < lines.length; position++) {
    const stripped = input.stripped(position)
    const text = stripped.text.trim()
    if (text === '') continue
    const speaker = speakers.get(stripped.speaker) ?? { draft: null, lead: [] }
    speakers.set(stripped.speaker, speaker)
    if (take(speaker, text, position)) speaker.draft?.positions.push(position)
    else {
      // Only a crash lists these.
      if (speaker.draft && text.startsWith('Extension modules:')) speaker.draft.isCrash = true
      speaker.draft = null
      speaker.lead = [...speaker.lead.slice(1 - LEAD_LINES), text.slice(0, 300)]
    }
  }

  const whole = drafts.filter(
    ({ sample, style, isCrash }) => !(isCrash && style === 'faulthandler') && sample.threads.some(hasFrames),
  )
  const taken = new Set<number>()
  for (const { sample, style, positions } of whole) {
    for (const position of positions) taken.add(position)
    if (style !== 'plain') for (const { frames } of sample.threads) frames.reverse()
    sample.text.lines = positions.map((position) => lines[position] as Line)
  }
  return { samples: whole.map(({ sample }) => sample), positions: taken }
}

function hasFrames({ frames }: ThreadStack): boolean {
  return frames.length > 0
}

/** Thousands of ranks print the same few lines. */
const spyFrame = memoize(MOST_KNOWN_LINES, readSpyFrame)

function readSpyFrame(printed: string): CodeLocation | null {
  const text = printed.replace(REMARK, '')
  const start = text.endsWith(')') ? text.lastIndexOf(' (') : -1
  if (start <= 0 || SPY_LOCALS.test(text)) return null
  // A C++ symbol can be thousands of characters long.
  const [, name, file, line = 0] =
    SPY_FRAME.exec(text.slice(0, Math.min(start, LONGEST_NAME)) + text.slice(start)) ?? []
  return name && file ? { file, line: Number(line), function: name } : null
}
