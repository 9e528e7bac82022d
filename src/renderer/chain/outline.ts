import type { ChainNode, Evidence, Frame, Root } from '../../core/protocol'
import { frameRuns, samePlace } from './frame-runs'

interface Placed {
  key: string
  parent?: string
  level: number
  children: Item[]
  startsOpen: boolean
  /** Where it is printed. */
  file: string
  line: number
  endLine: number
}

export type Item = Placed &
  (
    | { kind: 'exception'; node: ChainNode }
    | { kind: 'run'; label: string; frames: Frame[] }
    | { kind: 'frame'; frame: Frame; isUserLine: boolean }
  )

/** The user's choices, by key, over `startsOpen`. */
export type Folds = Record<string, boolean>

/** A frame's text runs up to the next frame's, or to the message, but never past this many lines. */
const LONGEST_FRAME = 16

function frameEnds({ frames, printedAt }: ChainNode): Map<Frame, number> {
  const printed = frames.toSorted((a, b) => a.logLine - b.logLine)
  return new Map(
    printed.map((frame, index) => {
      const gap = (printed[index + 1]?.logLine ?? printedAt.messageLine ?? 0) - frame.logLine
      const more = gap >= 0 && gap <= LONGEST_FRAME ? Math.max(0, gap - 1) : Number(Boolean(frame.code))
      return [frame, frame.logLine + more]
    }),
  )
}

function frameItems(node: ChainNode, parent: string, level: number, root: Root): Item[] {
  const { file } = node.printedAt
  const ends = frameEnds(node)
  const userLine = node.frames.findLast((frame) => samePlace(root.userFrame, frame))

  function frameItem(frame: Frame, key: string, within: string, depth: number): Item {
    const isUserLine = frame === userLine
    const place = { file, line: frame.logLine, endLine: ends.get(frame) ?? frame.logLine }
    return {
      kind: 'frame',
      key,
      parent: within,
      level: depth,
      children: [],
      startsOpen: isUserLine && node.role === 'root',
      frame,
      isUserLine,
      ...place,
    }
  }

  return frameRuns(node.frames, userLine).flatMap(({ frames, label }, index): Item[] => {
    const key = `${parent}/${label ? 'run' : 'frame'}${index}`
    if (!label) return frames.map((frame) => frameItem(frame, key, parent, level))
    const children = frames.map((frame, inner) => frameItem(frame, `${key}/${inner}`, key, level + 1))
    const line = children.reduce((first, child) => Math.min(first, child.line), Infinity)
    const endLine = children.reduce((last, child) => Math.max(last, child.endLine), 0)
    return [{ kind: 'run', key, parent, level, children, startsOpen: false, label, frames, file, line, endLine }]
  })
}

/** The exception that a line of evidence names. */
export function nodeCited(chain: ChainNode[], cited: Evidence): ChainNode | undefined {
  for (const node of chain) {
    const { file, line, messageLine = line } = node.printedAt
    const found = nodeCited(node.children, cited) ?? (file === cited.file && messageLine === cited.line && node)
    if (found) return found
  }
  return undefined
}

/** The chain as the tree shows it. The root starts open, or else `opened`, and so does whatever carries it. */
export function outlineOf(chain: ChainNode[], root: Root, opened?: ChainNode, parent?: string, level = 1): Item[] {
  return chain.map((node, index) => {
    const key = `${parent ?? ''}/${index}`
    const nested = outlineOf(node.children, root, opened, key, level + 1)
    const startsOpen = (opened ? node === opened : node.role === 'root') || nested.some((item) => item.startsOpen)
    const { file, line, endLine } = node.printedAt
    const children = [...frameItems(node, key, level + 1, root), ...nested]
    return { kind: 'exception', key, parent, level, children, startsOpen, node, file, line, endLine }
  })
}

export function isOpen(item: Item, folds: Folds): boolean {
  return folds[item.key] ?? item.startsOpen
}

/** In the order shown. Without `folds`, also what is folded away. */
export function flatten(items: Item[], folds?: Folds): Item[] {
  return items.flatMap((item) => (!folds || isOpen(item, folds) ? [item, ...flatten(item.children, folds)] : [item]))
}

/** A piece of an item's main line. Lines unpacked from one JSON string share a number, and only this tells them apart. */
export function hintOf(item: Item): string {
  if (item.kind === 'exception') return item.node.type ?? ''
  const frame = item.kind === 'frame' ? item.frame : item.frames[0]
  return `${frame?.file}", line ${frame?.line},`
}

/** The innermost of these items that is printed on a line. */
export function itemAt(items: Item[], file: string, line: number, text = ''): Item | undefined {
  const around = items.filter((item) => item.file === file && item.line <= line && line <= item.endLine)
  const named = around.findLast((item) => mainLine(item) === line && text.includes(hintOf(item)))
  return named ?? around.at(-1)
}

export function isRoot(item: Item): boolean {
  return item.kind === 'exception' && item.node.role === 'root'
}

export function isUserLine(item: Item): boolean {
  return item.kind === 'frame' && item.isUserLine
}

/** The row that shows the user's line on opening: its frame, or else the first folded exception that holds it. */
export function userLineRow(outline: Item[]): { item: Item; frame: Frame } | undefined {
  const shown = flatten(outline, {})
  const frames = [...(shown.find(isRoot)?.children ?? []), ...shown].filter(isUserLine)
  for (const item of [...frames, ...shown.filter(({ startsOpen }) => !startsOpen)]) {
    const held = flatten([item]).find(isUserLine)
    if (held?.kind === 'frame') return { item, frame: held.frame }
  }
  return undefined
}

/** The line that stands for an item: an exception's is the one that names it. */
export function mainLine(item: Item): number {
  return item.kind === 'exception' ? (item.node.printedAt.messageLine ?? item.line) : item.line
}
