import { plural, splitFrames, type LogLine, type StackPart } from '../../core/protocol'
import { formatSize } from './format-size'

const LEAST_FOLDED = 2

/** One line of the editor. */
export interface ShownLine {
  source: LogLine
  text: string
  /** `more`: a further line of one record. `fold`: it stands for frames that are folded away. */
  kind: 'line' | 'more' | 'fold'
  part: StackPart | null
  /** Where `text` holds what is looked for. */
  matches: [start: number, end: number][]
}

export interface Folding {
  isOn: boolean
  /** A traceback that holds one of these rows stays open. */
  opened: Set<number>
}

/** Log lines as editor lines. A folded traceback keeps its innermost frame, and the innermost of the user's. */
export function layOut(lines: LogLine[], folding: Folding): ShownLine[] {
  const shown = lines.flatMap(split)
  if (!folding.isOn) return shown
  const kept: ShownLine[] = []
  for (let at = 0; at < shown.length;) {
    let end = at + 1
    const first = shown[at] as ShownLine
    while (isFrame(first) && continues(shown[end], first)) end++
    const block = shown.slice(at, end)
    kept.push(...(block.some(({ source }) => folding.opened.has(source.row)) ? block : folded(block, shown[at - 1])))
    at = end
  }
  return kept
}

function isFrame({ part }: ShownLine): boolean {
  return part !== null && part !== 'indented' && part !== 'innermost-first'
}

function continues(line: ShownLine | undefined, first: ShownLine): boolean {
  return line?.source.file === first.source.file && (line.part === 'indented' || isFrame(line))
}

function folded(block: ShownLine[], header: ShownLine | undefined): ShownLine[] {
  const frames: ShownLine[][] = []
  for (const line of block) {
    if (frames.length === 0 || isFrame(line)) frames.push([line])
    else frames.at(-1)?.push(line)
  }
  const fromInside = header?.part === 'innermost-first' ? frames : frames.toReversed()
  const telling = [fromInside[0], fromInside.find(([head]) => head?.part === 'user')]
  return splitFrames(frames, (frame) => !telling.includes(frame)).flatMap(({ frames: stretch, folds }): ShownLine[] => {
    const source = stretch[0]?.[0]?.source
    if (!source || !folds || stretch.length < LEAST_FOLDED) return stretch.flat()
    return [{ source, kind: 'fold', text: `  ▸ ${plural(stretch.length, 'more frame')}`, part: null, matches: [] }]
  })
}

function split(source: LogLine): ShownLine[] {
  const notice = source.fullSize === undefined ? '' : `${shorteningNotice(source.fullSize)} `
  let offset = -notice.length
  return (notice + source.text).split('\n').map((text, at) => {
    const matches = (source.matches ?? [])
      .map(([start, end]): [number, number] => [start - offset, end - offset])
      .filter(([start]) => start >= 0 && start < text.length)
    offset += text.length + 1
    return { source, text, kind: at === 0 ? 'line' : 'more', part: source.stackParts?.[at] ?? null, matches }
  })
}

/** It stands in front, where it is seen without scrolling. */
export function shorteningNotice(size: number): string {
  return `[line of ${formatSize(size)}, shortened]`
}
