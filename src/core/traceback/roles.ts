import type { ChainNode, Role } from '../model/finding'
import { className } from './exception-line'
import { isPicklingFailure, type FollowUp, followUpOf, whyHandled } from './follow-ups'
import { isCutShort, symptomOf } from './symptoms'
import { linkedRuns, type ChainRoot } from './root'
import { inOrderRaised } from './walk'

type Part = [role: Role, reason: string]

const AFTER_ROOT: Record<FollowUp, Part> = {
  restates: ['wrapper', 'Restates the error before it.'],
  reports: ['mask', 'Raised while the error before it was being reported.'],
  'cleans-up': ['mask', 'Raised while cleaning up after the error before it.'],
  'other-work': ['mask', 'Raised while the error before it was being handled, and hides it.'],
}

/** Gives each exception of the chain its role and the reason for it. `linked` has the reasons of other failures' roots. */
export function assignRoles(chain: ChainNode[], found: ChainRoot, linked: Map<ChainNode | undefined, string>): void {
  const carriers = new Set<ChainNode>()
  for (const node of inOrderRaised(chain))
    if (node.children.some((child) => child === found.root || carriers.has(child))) carriers.add(node)

  const visit = (siblings: ChainNode[]): void => {
    for (const run of linkedRuns(siblings)) {
      const rootAt = run.findIndex((node) => node === found.root || carriers.has(node))
      run.forEach((node, at) => {
        const [before, after] = [run[at - 1], run[at + 1]]
        const handled = after && (rootAt < 0 || at < rootAt) ? whyHandled(node, after) : null
        if (node === found.root) [node.role, node.reason] = ['root', rootReason(found, before, after)]
        else if (handled) [node.role, node.reason] = ['handled', handled]
        else if (at === rootAt) [node.role, node.reason] = carrierPart(node)
        else if (before && rootAt >= 0 && at > rootAt) [node.role, node.reason] = laterPart(before, node)
        else [node.role, node.reason] = otherPart(node, found.root, linked.get(node))
        visit(node.children)
      })
    }
  }
  visit(chain)
}

function rootReason({ root, symptom, originLost }: ChainRoot, before?: ChainNode, after?: ChainNode): string {
  if (isCutShort(root)) return 'The text ends before the exception is named.'
  if (originLost)
    return `The nearest to the cause that the text shows. ${symptom?.reason ?? 'What it carries is cut off.'}`
  if (root.type === null) return 'The event that ended the process; no Python exception was raised for it.'
  if (before) return 'The first real failure: what comes before it was expected and caught.'
  return after ? 'Raised first; what follows only restates it or fails in its wake.' : 'Where the failure began.'
}

function carrierPart(node: ChainNode): Part {
  const symptom = symptomOf(node)
  if (symptom?.role === 'wrapper') return ['wrapper', symptom.reason]
  if (symptom?.kind === 'death') return ['wrapper', 'Reports the death of the process in which the error happened.']
  if (className(node.type).endsWith('ExceptionGroup')) return ['wrapper', 'Groups the errors of concurrent tasks.']
  return ['wrapper', 'Carries the real error inside its message.']
}

function laterPart(before: ChainNode, node: ChainNode): Part {
  const symptom = symptomOf(node)
  if (symptom) return [symptom.role, symptom.reason]
  if (isPicklingFailure(node)) return ['mask', 'Raised while Ray pickled the real exception to send it back.']
  return before.role === 'mask' ? AFTER_ROOT.reports : AFTER_ROOT[followUpOf(before, node)]
}

function otherPart(node: ChainNode, root: ChainNode, linkReason: string | undefined): Part {
  const symptom = symptomOf(node)
  if (symptom) return [symptom.role, symptom.reason]
  if (linkReason) return ['consequence', linkReason]
  if (node.children.length > 0) return ['wrapper', 'Carries another error inside its message.']
  if (node.type !== null && className(node.type) === className(root.type))
    return ['consequence', 'The same error again, from another task or another printing.']
  return ['consequence', 'Came with or after the root cause.']
}
