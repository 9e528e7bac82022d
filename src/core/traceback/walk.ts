import type { CodePaths } from '../model/facts'
import type { ChainNode, Frame } from '../model/finding'
import { isInstalledRay, ownerOf } from './frame-owner'

/** Every exception in the order raised: what one carries came before it. */
export function inOrderRaised(chain: ChainNode[]): ChainNode[] {
  return addInOrder([], chain)
}

function addInOrder(list: ChainNode[], chain: ChainNode[]): ChainNode[] {
  for (const node of chain) addInOrder(list, node.children).push(node)
  return list
}

/** A copy that is free to change, in which each frame has its owner. */
export function withOwners(chain: ChainNode[], codePaths: CodePaths): ChainNode[] {
  return chain.map((node) => {
    const rayIsInstalled = node.frames.some(({ file }) => isInstalledRay(file))
    const inlineScript = isInlineScript(node.frames) ? '<string>' : null
    const frames = node.frames.map((frame): Frame => {
      if (frame.owner === 'native') return frame
      return { ...frame, owner: frame.file === inlineScript ? 'user' : ownerOf(frame.file, codePaths, rayIsInstalled) }
    })
    return { ...node, frames, children: withOwners(node.children, codePaths) }
  })
}

/** Run with `python -c`, as multiprocessing also starts its children. Elsewhere `<string>` is generated code. */
function isInlineScript([first, second]: Frame[]): boolean {
  return first?.file === '<string>' && first.function === '<module>' && !second?.file.includes('multiprocessing')
}

export function deepestOwn(frames: Frame[]): Frame | null {
  return frames.findLast(({ owner }) => owner === 'user') ?? null
}

/** The script in whose top level a traceback begins, whether by its path or by `python -m`. */
export function scriptOf({ frames }: ChainNode): string | null {
  const top = frames.find(({ file }) => !file.includes('runpy'))
  return top?.function === '<module>' ? top.file : null
}
