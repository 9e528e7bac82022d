/** One line as a terminal would show it: no escapes, no overwritten progress bars, no line ending. */
export interface Line {
  /** 1-based line in the file. Lines unpacked from one JSON string share that string's number. */
  number: number
  text: string
}

/** Lines of one file, in order. They may be an excerpt, and may have gaps. */
export interface LogText {
  file: string
  lines: Line[]
}

export interface LongText extends LogText {
  /** Line numbers around each gap that cuts through repeated errors. A chain within them may be a part of one. */
  cuts?: { from: number; to: number }[]
}

export interface Evidence {
  file: string
  line: number
  text: string
  /** What this line shows, in a few words. */
  note?: string
}
