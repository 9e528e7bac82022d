// Which exception of a chain is the root, and which line of the user's led to it.
import type { ChainNode, Frame } from '../model/finding'
import { className } from './exception-line'
import { framesToHandler, isLibrarysProbe, whyHandled } from './follow-ups'
import { isWaitForPeer } from './peer-waits'
import { isCutShort, sharedMask, type Symptom, symptomOf } from './symptoms'
import { deepestOwn } from './walk'

export interface ChainRoot {
  root: ChainNode
  /** What the root is known as, where it only stands for another failure. */
  symptom: Symptom | null
  originLost: boolean
  userFrame: Frame | null
}

/** `chain` is not empty, and its frames have their owners. */
export function findRoot(chain: ChainNode[]): ChainRoot {
  const runs = linkedRuns(chain)
  const roots = runs.map(rootOfRun)
  const isBetter = (a: ChainRoot, b: ChainRoot): boolean =>
    strength(a) === strength(b) ? isWaitForPeer(b.root) && !isWaitForPeer(a.root) : strength(a) > strength(b)
  const best = roots.reduce((a, b) => (isBetter(b, a) ? b : a))
  // What reports a failure from another process shows the call that the failure came through.
  const reporter = roots.find((other) => other.symptom && other.userFrame)
  return { ...best, userFrame: best.userFrame ?? reporter?.userFrame ?? null }
}

/** How much a root says: a real failure most, a bare summary or frames with no exception least. */
export function strength({ root, symptom, originLost }: ChainRoot): number {
  if (isCutShort(root)) return root.type === null ? 0 : 2
  if (symptom?.kind === 'summary') return 1
  if (originLost && symptom?.role === 'mask') return root.message.includes('Failed to unpickle') ? 4 : 5
  if (originLost) return root.type === null ? 2 : 3
  return symptom ? 6 : 7
}

/** The user's line is in the root's own traceback, and so is not just a caller that one printing shows. */
export function isPlaced({ root, userFrame }: ChainRoot): boolean {
  return userFrame !== null && root.frames.includes(userFrame)
}

/** Siblings with no link between them are separate failures: members of a group, ranks, other processes. */
export function linkedRuns(siblings: ChainNode[]): ChainNode[][] {
  const runs: ChainNode[][] = []
  for (const node of siblings) {
    const run = node.link === null ? undefined : runs.at(-1)
    if (run) run.push(node)
    else runs.push([node])
  }
  return runs
}

function rootOfRun(run: ChainNode[]): ChainRoot {
  let at = 0
  while (at + 1 < run.length && givesWay(run[at] as ChainNode, run[at + 1] as ChainNode)) at++
  let found = rootOfNode(run[at] as ChainNode)
  const next = run[at + 1]
  const mask = next && found.root === run[at] ? sharedMask(found.root, next) : null
  if (mask) found = { ...found, symptom: mask, originLost: true }
  if (found.originLost) {
    const recovered = run.findIndex((node, index) => index > at && node.children.length > 0)
    const other = recovered < 0 ? null : rootOfNode(run[recovered] as ChainNode)
    if (other && !other.originLost) [found, at] = [other, recovered]
  }
  for (; found.userFrame === null && at + 1 < run.length; at++) {
    const frames = framesToHandler(run[at] as ChainNode, run[at + 1] as ChainNode)
    found = { ...found, userFrame: deepestOwn(frames) }
  }
  return found
}

function givesWay(earlier: ChainNode, later: ChainNode): boolean {
  if (isCutShort(later)) return isLibrarysProbe(earlier) && later.link === 'during-handling'
  // Ray Data raises its own errors `from` an empty marker, which is then printed first.
  if (earlier.message === '' && earlier.frames.length === 0 && className(earlier.type) === 'SystemException')
    return true
  return (isCutShort(earlier) && earlier.type === null) || whyHandled(earlier, later) !== null
}

function rootOfNode(node: ChainNode): ChainRoot {
  const inner = node.children.length > 0 ? findRoot(node.children) : null
  const userFrame = inner?.userFrame ?? deepestOwn(node.frames)
  const symptom = symptomOf(node)
  const isOnlyItsEffect =
    !symptom && inner?.symptom?.role === 'consequence' && inner.symptom.kind !== 'death' && !isCutShort(inner.root)
  if (isOnlyItsEffect)
    return { root: node, symptom, originLost: false, userFrame: deepestOwn(node.frames) ?? userFrame }
  if (inner && strength(inner) > 0) return { ...inner, userFrame }
  return { root: node, symptom, originLost: symptom ? !symptom.informative : inner !== null, userFrame }
}
