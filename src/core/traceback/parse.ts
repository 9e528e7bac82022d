import type { Line, LogText } from '../model/text'
import { precompiled } from '../text/precompiled'
import { type PrefixReader, prefixReader, type StrippedLine } from '../text/prefixes'
import { addAbortReason } from './abort-reason'
import { CRASH_HEADLINES } from './crash-reader'
import { BARE_MESSAGE_STARTS } from './exception-line'
import { exceptionInPassing } from './in-passing'
import { isOtherOutput } from './markers'
import { type PrintedChain, ProcessReader } from './process-reader'
import { splitAtPrefixes } from './split-line'

export type { PrintedChain }

/** All that can begin a chain. Other lines are skipped unread while no chain is open, which is most of a long log. */
const MAY_BEGIN = precompiled(
  new RegExp(
    String.raw`Traceback|File\b|", line \d|Error|Exception|Exit|Interrupt|ray::|In ?\[|${'│'}|\.py(?::\d+:(?: in|$)| in\b)|> in\b|\.ipynb|Segmentation|${BARE_MESSAGE_STARTS}|${CRASH_HEADLINES}`,
  ),
)
/** Lines of other processes after which a process's chain counts as over. */
const LONGEST_SILENCE = 1000
/** A prefixed line this long may have been wrapped onto a next one, which then has no prefix. */
const NARROWEST_WRAP = 70

/**
 * The chains printed in a text, native crashes too, in the order in which they begin.
 * Roles and frame owners are left for the diagnosis to decide.
 */
export function parseTracebacks({ file, lines }: LogText): PrintedChain[] {
  const readPrefixes = prefixReader(lines)
  const found = readChains(file, lines, readPrefixes)
  for (const chain of found) addAbortReason(chain, lines, readPrefixes)
  return found.length > 0 ? found.sort((a, b) => a.start - b.start) : readInPassing(file, lines, readPrefixes)
}

function readChains(file: string, lines: Line[], readPrefixes: PrefixReader): PrintedChain[] {
  const found: PrintedChain[] = []
  const open = new Map<string, ProcessReader>()
  let previous: ProcessReader | undefined
  let continued: ProcessReader | undefined
  let wrapping: ProcessReader | undefined

  // Ray prefixes only the first line of its own messages, and people trim prefixes from some lines.
  const continuedBy = ({ speaker, text }: StrippedLine): ProcessReader | undefined => {
    if (speaker !== '' || !(continued ?? previous) || isOtherOutput(text.trim())) return undefined
    if (text.trim().startsWith('Traceback')) return continued?.awaitsFrames ? continued : undefined
    const isCutOff = previous?.awaitsFrames || previous?.hasJustBegun
    return continued ?? (isCutOff && !open.get('')?.awaitsFrames ? previous : undefined)
  }

  lines.forEach((line, index) => {
    if (open.size === 0 && !MAY_BEGIN.test(line.text)) return
    for (const part of splitAtPrefixes(line.text)) {
      const stripped = readPrefixes(part)
      continued = continuedBy(stripped)
      const wrapped = wrapping && stripped.speaker === '' && isRestOfLine(stripped.text) ? wrapping : undefined
      const reader =
        continued ?? wrapped ?? open.get(stripped.speaker) ?? new ProcessReader(stripped.speaker, file, found)
      reader.push(index, line.number, stripped)
      previous = stripped.speaker === '' ? undefined : reader
      wrapping = reader.speaker !== '' && !reader.isIdle && part.length >= NARROWEST_WRAP ? reader : undefined
      if (reader.isIdle) {
        open.delete(reader.speaker)
        continued = undefined
      } else open.set(reader.speaker, reader)
    }
    if (index % LONGEST_SILENCE === 0) closeSilent(open, index - LONGEST_SILENCE)
  })
  closeSilent(open, Infinity)
  return found
}

function isRestOfLine(text: string): boolean {
  return /^\S/.test(text) && !MAY_BEGIN.test(text) && !isOtherOutput(text)
}

function closeSilent(open: Map<string, ProcessReader>, since: number): void {
  for (const [speaker, reader] of open) {
    if (reader.index >= since) continue
    reader.finish()
    open.delete(speaker)
  }
}

function readInPassing(file: string, lines: Line[], readPrefixes: PrefixReader): PrintedChain[] {
  const start = lines.findIndex(({ text }) => exceptionInPassing(text) !== null)
  const line = lines[start]
  if (!line) return []
  const found: PrintedChain[] = []
  const stripped = readPrefixes(line.text)
  const reader = new ProcessReader(stripped.speaker, file, found)
  reader.push(start, line.number, { ...stripped, text: 'Traceback (most recent call last):' })
  reader.push(start, line.number, { ...stripped, text: exceptionInPassing(line.text) ?? '' })
  reader.finish()
  return found
}
