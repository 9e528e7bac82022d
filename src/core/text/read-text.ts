import { TEXT_LIMITS } from '../limits'
import type { Line, LogText } from '../model/text'
import { decodeText } from './decode'
import { embeddedText } from './embedded'
import { repairsFor } from './forum'
import { marginOf } from './margins'
import { isNotebook, notebookOutputs } from './notebook'
import { asTerminalShows } from './terminal'
import { joinHardWraps } from './wraps'

const SAMPLE_SIZE = 4096

export function looksBinary(bytes: Uint8Array): boolean {
  const sample = decodeText(bytes.subarray(0, SAMPLE_SIZE))
  if (sample === '') return bytes.length >= 16
  // Not 2, which is half of a box's side in UTF-16.
  const controls = sample.match(/[\x01\x03-\x06\x0e-\x19\x1c-\x1f]/g)?.length ?? 0
  return controls > 2 && controls > sample.length * 0.02
}

/** Throws only for a text past `TEXT_LIMITS.textSize`. */
export function readText(bytes: Uint8Array, file: string, firstLine = 1): LogText {
  if (bytes.length > TEXT_LIMITS.textSize) {
    const limit = TEXT_LIMITS.textSize / 2 ** 20
    throw new Error(`${file} is larger than ${limit} MiB, the most that is diagnosed as one text. Open its last part.`)
  }
  return textFromString(decodeText(bytes), file, firstLine)
}

export function textFromString(text: string, file: string, firstLine = 1): LogText {
  const repairs = repairsFor(text)
  const lines: Line[] = []
  const addLine = (number: number, raw: string): void => {
    let shown = asTerminalShows(raw.length > TEXT_LIMITS.lineLength ? shorten(raw) : raw)
    for (const repair of repairs) shown = repair(shown)
    lines.push({ number, text: shown })
  }
  const add = (number: number, raw: string): void => {
    const margin = raw.includes('{"') ? marginOf(raw) : ''
    // A table's row goes on after the record.
    const embedded = embeddedText(margin ? raw.slice(margin.length).replace(/\}[ \t\d|]+$/, '}') : raw)
    if (embedded === null) addLine(number, raw)
    else for (const part of (margin + embedded).split(/\r?\n/)) addLine(number, part)
  }

  if (isNotebook(text)) {
    for (const output of notebookOutputs(text, firstLine))
      for (const part of output.text.split(/\r?\n/)) add(output.number, part)
    return { file, lines }
  }
  const hasBreakTags = /<br ?\/?>\s{0,8}(?:&nbsp;){0,8}File /.test(text)
  splitLines(text).forEach((raw, index) => {
    if (hasBreakTags) for (const part of raw.replace(/<br ?\/?>$/, '').split(/<br ?\/?>/)) add(firstLine + index, part)
    else add(firstLine + index, raw)
  })
  return { file, lines: joinHardWraps(lines) }
}

function splitLines(text: string): string[] {
  const body = text.startsWith('\ufeff') ? text.slice(1) : text
  const endsWithReturns = body.includes('\r') && !body.trimEnd().includes('\n')
  const lines = body.split(endsWithReturns ? /\r\n?|\n/ : body.includes('\r') ? /\r?\n/ : '\n')
  if (lines.at(-1) === '') lines.pop()
  return lines
}

/** Of an overlong progress bar the end counts; of anything else, the start. */
function shorten(line: string): string {
  const redrawn = line.lastIndexOf('\r', line.length - 2)
  return line.slice(redrawn + 1, redrawn + 1 + TEXT_LIMITS.lineLength)
}
