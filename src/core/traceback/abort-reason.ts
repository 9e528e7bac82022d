import type { Line } from '../model/text'
import type { PrefixReader } from '../text/prefixes'
import { ROUTINE } from './in-passing'
import type { PrintedChain } from './process-reader'

const ABORT = /Aborted|SIGABRT/
const COMPLAINT = /error|fail|invalid|assert|cannot|unable|\.(?:cc|cpp|h):\d/i
const STACK_LINE = /logging\.cc:\d+: +(?:@|PC: |Stack trace)|\[0x[\da-f]+\]/
const LINES_BEFORE = 8

/** Native code says why it aborts in the line before the signal. */
export function addAbortReason(chain: PrintedChain, lines: Line[], readPrefixes: PrefixReader): void {
  const [crash] = chain.nodes
  if (crash?.type !== null || !ABORT.test(crash.message)) return
  const before = lines.slice(Math.max(0, chain.start - LINES_BEFORE), chain.start).reverse()
  for (const line of before) {
    const { text, speaker } = readPrefixes(line.text)
    if (speaker !== chain.speaker || text === '') continue
    if (COMPLAINT.test(text) && !ROUTINE.test(text) && !STACK_LINE.test(text)) {
      crash.message += `\n${text.trim()}`
      crash.printedAt.line = Math.min(crash.printedAt.line, line.number)
    }
    return
  }
}
