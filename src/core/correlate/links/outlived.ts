// What Ray's own word on a dataset or a group of workers says of the errors that a console shows around it.
import { groupBy } from '../../model/group-by'
import { membersOf } from '../../model/incident'
import type { Failure, Headway } from '../../model/observation'
import { operatorNamed } from '../../model/unit-names'
import { className } from '../../traceback/exception-line'
import { markWentOn } from '../incidents'
import type { Linking } from '../linking'

const DATASET_FINISHED = 'Ray Data finished the dataset all the same.'
const WORKERS_STARTED = 'Train tried again, and its workers started.'

export function markOutlived({ incidents, progress }: Linking): void {
  const words = groupBy(
    progress.filter(({ sign }) => sign === 'dataset' || sign === 'workers-started'),
    ({ sign, file }) => `${sign} ${file}`,
  )
  if (words.size === 0) return
  for (const incident of incidents.all) {
    if (incident.isOnFile || incident.trials.size > 0 || incident.wentOn !== null) continue
    const members = membersOf(incident)
    if (members.some(({ isDriver, source }) => isDriver || source !== 'console')) continue
    if (members.every((each) => wasSurvived(each, words.get(`dataset ${each.file}`) ?? [])))
      markWentOn(incident, DATASET_FINISHED)
    else if (members.every((each) => wasWaitedOut(each, words.get(`workers-started ${each.file}`) ?? [])))
      markWentOn(incident, WORKERS_STARTED)
  }
}

/** An operator's task that fails for good fails its dataset. After the last dataset, operators are only shutting down. */
function wasSurvived({ printedBy, position }: Failure, datasets: Headway[]): boolean {
  if (operatorNamed(printedBy) === null) return false
  const next = datasets.find((each) => each.position > position && each.mark !== 'began')
  const last = datasets.findLast((each) => each.position < position)
  return next ? next.mark === 'finished' : last?.mark === 'finished'
}

function wasWaitedOut({ chain, position, repeats }: Failure, starts: Headway[]): boolean {
  const timedOut = chain.some(
    ({ type, message }) =>
      className(type) === 'WorkerGroupStartupTimeoutError' || message.includes('worker group startup timed out'),
  )
  return timedOut && starts.some((each) => each.position > (repeats?.lastPosition ?? position))
}
