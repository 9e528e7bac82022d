import { foldLabel, splitFrames, type Frame } from '../../core/protocol'

/** Frames that fold into one row, or with no label a frame that stands alone. */
interface FrameRun {
  frames: Frame[]
  label?: string
}

const LONGEST_CYCLE = 8
const LEAST_RECURSION = 3
/** Rows kept above the user's line, so that it shows without a scroll. */
const ROWS_BEFORE_USER_LINE = 4

export function samePlace(
  a: Pick<Frame, 'file' | 'line'> | undefined | null,
  b: Pick<Frame, 'file' | 'line'> | undefined,
): boolean {
  return a !== undefined && a !== null && a.file === b?.file && a.line === b.line
}

function runOf(frames: Frame[], kind?: string): FrameRun {
  return { frames, label: foldLabel(frames, kind) }
}

/** How many frames from `start` are turns of a cycle that comes once more after them. */
function recursionAt(frames: Frame[], start: number): number {
  for (let period = 1; period <= LONGEST_CYCLE; period++) {
    let length = 0
    while (samePlace(frames[start + length], frames[start + length + period])) length++
    if (length >= period * (LEAST_RECURSION - 1)) return length
  }
  return 0
}

/** The indexes of the frames in cycles that start in the user's code. A cycle may pass through a library. */
function recursiveIndexes(frames: Frame[]): Set<number> {
  const indexes = new Set<number>()
  for (let start = 0; start < frames.length;) {
    const length = frames[start]?.owner === 'user' ? recursionAt(frames, start) : 0
    for (let at = start; at < start + length; at++) indexes.add(at)
    start += length || 1
  }
  return indexes
}

function runsByOwner(stack: Frame[]): FrameRun[] {
  return splitFrames(stack, ({ owner }) => owner !== 'user').flatMap(({ frames, folds }) =>
    folds ? [runOf(frames)] : frames.map((frame) => ({ frames: [frame] })),
  )
}

export function frameRuns(stack: Frame[], userLine: Frame | undefined): FrameRun[] {
  const recursive = recursiveIndexes(stack)
  const runs = splitFrames(stack, (_, index) => recursive.has(index)).flatMap(({ frames, folds }) =>
    folds ? [runOf(frames, 'recursive')] : runsByOwner(frames),
  )
  const surplus = runs.findIndex(({ frames: [first] }) => first === userLine) - ROWS_BEFORE_USER_LINE
  if (surplus > 0) {
    const outer = runs.splice(0, surplus + 1).flatMap((run) => run.frames)
    runs.unshift(runOf(outer, 'outer'))
  }
  return runs
}
