import type { ChainNode, Frame } from '../model/finding'
import { foldLabel, splitFrames } from '../model/frame-folds'

/** A chain in reading order, each exception before those that it carries. */
export function flattenChain(chain: ChainNode[], depth = 0): { node: ChainNode; depth: number }[] {
  return chain.flatMap((node) => [{ node, depth }, ...flattenChain(node.children, depth + 1)])
}

/** Such as "ImplicitFunc.train(), rank 1, pid 4689". */
export function processText({ process, rank, pid, node }: ChainNode): string {
  return [process, rank !== undefined && `rank ${rank}`, pid !== null && `pid ${pid}`, node].filter(Boolean).join(', ')
}

interface FrameGroup {
  frames: Frame[]
  /** Set for frames that are not the user's, such as "11 Ray frames". */
  foldedAs: string | null
}

/** The user's frames and the frame that raised stay in view; the stretches between them can fold. */
export function groupFrames(frames: Frame[]): FrameGroup[] {
  return splitFrames(frames, ({ owner }, index) => owner !== 'user' && index < frames.length - 1).map((stretch) => ({
    frames: stretch.frames,
    foldedAs: stretch.folds ? foldLabel(stretch.frames) : null,
  }))
}
