// What can be said of any exception: who raised it, who called that, where it ran, and what its message asks for.
import { frameworkOf } from '../frameworks/frameworks'
import type { ChainNode, Frame } from '../model/finding'
import { bareType, type Clues } from './clues'
import { code, optional, packageOf, place, userLine } from './wording'

const REQUEST =
  /^(?:please|try|consider|make sure|ensure|check|set|use|pass|install|upgrade|run|increase|decrease|reduce|lower|specify|provide|to (?:fix|avoid|resolve|use|enable|disable))\b|\b(?:you (?:must|should|can|could|may|need|have to|might)|please|try (?:to|\w+ing))\b/i
/** Printed with every error of its kind, or asks only for a report. */
const STOCK_REQUEST =
  /CUDA_LAUNCH_BLOCKING|TORCH_USE_CUDA_DSA|TORCH_?(?:DYNAMO|_LOGS)|HYDRA_FULL_ERROR|(?:open|file|create|submit|raise) an? (?:new )?(?:issue|bug)|report (?:this|an?|it)|stack ?trace|traceback/i
const MOST_REQUESTS = 2
const LONGEST_SENTENCE = 300

/** The library or framework of a frame, as people name it. */
export function libraryOf(frame: Frame | undefined): string {
  if (!frame || frame.owner === 'user') return ''
  return frame.owner === 'ray' ? 'Ray' : (frameworkOf(frame.file)?.name ?? code(packageOf(frame)))
}

/** The deepest frame of a framework's own code below the user's. */
export function frameworkFrame(clues: Clues): Frame | undefined {
  return clues.framesBelowUser.findLast(({ owner, file }) => owner === 'library' && frameworkOf(file))
}

/** It was raised in the checkout of a framework that people change. */
export function mayBeEdited({ raisedByFramework, innermost }: Clues): boolean {
  return raisedByFramework?.isOftenEdited === true && !innermost?.file.includes('-packages')
}

/** Such as "`torch` raised `RuntimeError` in `linear.py:12`, called from verl's `dp_actor.py:80`." */
export function whoRaised(clues: Clues): string {
  const { innermost } = clues
  const type = code(clues.type)
  if (clues.raisedByUser)
    return `Your code raised ${type} in ${userLine(clues)}${optional`, at ${code(innermost?.code)}`}.`
  const library = libraryOf(innermost)
  const between = frameworkFrame(clues)
  const callers = [
    libraryOf(between) !== library && optional`${libraryOf(between)}'s ${place(between)}`,
    optional`your ${userLine(clues)}`.replace('your line', 'line'),
  ].filter(Boolean)
  const raised = library ? `${library} raised ${type}` : `${type} was raised`
  return `${raised}${optional` in ${place(innermost)}`}${optional`, called from ${callers.join(' and from ')}`}.`
}

/** The processes in which it was raised, where the text names any. */
export function whereRaised({ situation: { root } }: Clues): string {
  const which = [optional`rank ${root.rank}`, optional`pid ${root.pid}`, optional`node ${code(root.node)}`]
  const details = which.filter(Boolean).join(', ')
  const name = root.process ? code(root.process) + optional` (${details})` : details
  return optional`It happened in ${name}.`
}

/** What the code that caught the root said of it in its own words. */
export function restatement(clues: Clues): string {
  const [outer] = restating(clues)
  return optional`It was passed on as ${outer && code(bareType(outer))}: ${code(outer?.message.split('\n', 1)[0])}.`
}

/** Steps that quote what the messages themselves ask the reader to do. */
export function requestSteps(clues: Clues): string[] {
  const sentences = [clues.situation.root, ...restating(clues)]
    .flatMap(({ message }) => message.slice(0, 2000).split(/(?<=[.!?])\s+(?=[A-Z])|\n/))
    .map((sentence) => sentence.replace(/\s+/g, ' ').replaceAll('`', "'").trim())
    .filter(
      (sentence) => sentence.length <= LONGEST_SENTENCE && REQUEST.test(sentence) && !STOCK_REQUEST.test(sentence),
    )
  return [...new Set(sentences)].slice(0, MOST_REQUESTS).map((sentence) => `The message asks: \`${sentence}\``)
}

function restating({ situation: { root, exceptions } }: Clues): ChainNode[] {
  return exceptions.filter(
    ({ role, link, children, message, type }) =>
      role === 'wrapper' &&
      link !== null &&
      children.length === 0 &&
      message !== '' &&
      message !== root.message &&
      !type?.startsWith('ray.'),
  )
}
