// What is said of how far a failure reached, whichever rule explains it.
import { formatCount, requestCount } from '../model/counts'
import type { Serving } from '../model/observation'
import type { FailedRequests } from '../model/run'
import type { Clues } from './clues'
import { code, optional } from './wording'

/** How Ray Data and pyarrow name the file that they could not read. */
const DATA_FILE =
  /(?:Failed to read \w+ file|Could not read schema from|Could not open \w+ input source|Failed to open local file|while reading(?: file)?):? '?([^\s'<>]*?[/.][^\s'<>]*?)'?[.:,]?(?:\s|$)/

export interface Extent {
  /** `failed` counts those in which it began. */
  ranks?: { failed: number; followed: number; total: number }
  serving?: { task: Serving['task']; deployment: string | null; times: number; wasReplaced: boolean }
  requests?: FailedRequests
  operator?: string
}

export function describeExtent(clues: Clues): { sentences: string[]; steps: string[] } {
  const { ranks, serving, requests, operator } = clues.situation.observed.extent ?? {}
  const file =
    operator &&
    clues.situation.exceptions.map(({ message }) => DATA_FILE.exec(message.slice(0, 2000))?.[1]).find(Boolean)
  const sentences = [
    ranks && ofRanks(ranks),
    requests && ofRequests(requests),
    serving && ofReplicas(serving),
    operator && `It began in the Ray Data operator ${code(operator)}${optional`, at the file ${code(file)}`}.`,
  ]
  const steps = [
    requests?.ids[0] &&
      `Search the logs for the request ${code(requests.ids[0])} to follow it through every deployment.`,
    operator &&
      !clues.situation.root.frames.some((frame) => frame.function === '__init__') &&
      'If only some rows or files are bad, set `DataContext.get_current().max_errored_blocks` to skip their blocks.',
  ]
  const isSaid = (text: string | false | undefined): text is string => Boolean(text)
  return { sentences: sentences.filter(isSaid), steps: steps.filter(isSaid) }
}

function ofRanks({ failed, followed, total }: NonNullable<Extent['ranks']>): string {
  if (failed === total)
    return `${total === 2 ? 'Both' : `All ${formatCount(total)}`} ranks failed this way, which points to the code or its settings and not to one machine.`
  if (followed === 0) return ''
  return `It began in ${formatCount(failed)} of ${formatCount(total)} ranks. ${followed === 1 ? 'The error of 1 other follows' : `The errors of ${formatCount(followed)} others follow`} from it.`
}

function ofRequests(requests: FailedRequests): string {
  return `${requestCount(requests)} failed${optional` in ${code(requests.deployment)}`}.`
}

function ofReplicas({ task, deployment, times, wasReplaced }: NonNullable<Extent['serving']>): string {
  const name = deployment ? `the deployment ${code(deployment)}` : 'a deployment'
  if (task === 'start')
    return `A replica of ${name} failed to start ${times === 1 ? 'once' : `${formatCount(times)} times`}.`
  if (task === 'health-check')
    return `It failed the health check of ${name}${wasReplaced ? ', and Serve replaced the replica' : ''}.`
  return wasReplaced ? `Serve lost a replica of ${name}, and replaced it.` : ''
}
