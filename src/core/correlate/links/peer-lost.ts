// A timeout or a lost peer points back to whoever failed first.
import { groupBy } from '../../model/group-by'
import type { Incident, Link } from '../../model/incident'
import type { Failure } from '../../model/observation'
import { groupKeyOf } from '../../traceback/keys'
import { isWaitForPeer } from '../../traceback/peer-waits'
import { isOfProgram } from '../../traceback/symptoms'
import { shares } from '../incidents'
import type { Linking } from '../linking'
import { comesFirst, isAbort, isInterruption, isUnexplained } from '../questions'
import type { Workers } from '../workers'
import { fellSilent, seemsHandled } from './caught'

const WAITED: Link = { kind: 'peer-lost', confidence: 'high', reason: 'Waited for the rank that had failed.' }
const OF_GROUP: Link = {
  kind: 'peer-lost',
  confidence: 'high',
  reason: 'Its group of workers failed with the rank that failed first.',
}

export function waitedForPeer({ root }: Failure): boolean {
  return isWaitForPeer(root)
}

/** A rank that fails never reaches the operation in which the others then wait. */
export function linkLostPeers({ incidents, facts, workers }: Linking): void {
  const all = incidents.all
  const waiters = all.filter(({ origin, attempts }) => attempts.length === 0 && waitedForPeer(origin))
  if (waiters.length === 0 || facts.experiment) return
  const candidates = all.filter((incident) => !waiters.includes(incident) && mayHaveLeftPeers(incident))
  for (const waiter of waiters) {
    const { origin, trials } = waiter
    const fitting = candidates.filter((other) => {
      const isSameTrial = trials.size === 0 || other.trials.size === 0 || shares(trials, other.trials)
      const isSameJob = !origin.job || !other.origin.job || origin.job === other.origin.job
      // The rank that waits may be the first to tell the driver, so a failure that got out need not be printed first.
      const isInOrder = [other.origin, ...other.repeats].some((each) => comesFirst(each, origin) !== false)
      if (other.origin.source === 'console' && seemsHandled(other) && !isSilentPeer(other, origin, workers))
        return false
      return isSameTrial && isSameJob && (isInOrder || other.origin.setting === 'unfetched')
    })
    const cause = fitting.find(({ isFatal }) => isFatal) ?? fitting.at(-1)
    if (!cause) continue
    const isLogged = !cause.isFatal && cause.origin.kind === 'logged'
    incidents.link(cause, waiter, isLogged ? { ...WAITED, confidence: 'medium' } : WAITED)
    cause.isFatal ||= origin.kind !== 'logged'
  }
}

/** A caught error keeps others waiting only if a worker of their own kind stopped with it. */
function isSilentPeer(incident: Incident, waiter: Failure, workers: Workers): boolean {
  const [own, other] = [incident.origin, waiter].map(
    ({ root, process }) => (root.process ?? (process && workers.find(process)?.name))?.split('.', 1)[0],
  )
  return fellSilent(incident) && (!own || !other || own === other)
}

function mayHaveLeftPeers({ origin, isFatal, wentOn }: Incident): boolean {
  const { root, symptom, signal, source, setting, kind } = origin
  if (symptom || signal || wentOn !== null || setting === 'ray-helper' || isInterruption(origin)) return false
  if (root.type === null) return kind === 'crashed' && !isAbort(origin)
  const isWorkers = root.pid !== null || root.rank !== undefined || !origin.isDriver
  if (!isWorkers || !(origin.userFrame ?? isOfProgram(root))) return false
  return (
    isFatal || source === 'console' || (source === 'worker-log' && (kind === 'raised' || origin.isLastOutput === true))
  )
}

/** One failure in a Train run's group is one cause. The controller lists ranks by number, not by who failed first. */
export function linkGroups({ failures, incidents, workers, facts }: Linking): void {
  const groupOf = ({ group, process, kind }: Failure): string | undefined =>
    group ?? (process && kind === 'exited' ? workers.find(process)?.group?.name : undefined)
  for (const members of groupBy(failures, groupOf).values()) {
    const open = members.filter((member) => incidents.of(member).wentOn === null)
    const summary = open.find(({ setting }) => setting === 'gave-up')
    const told = summary && incidents.of(summary)
    const explained = open.map((member) => incidents.of(member)).filter(({ origin }) => !isUnexplained(origin))
    const raised = explained.find(({ origin }) => origin.setting !== 'gave-up' && !waitedForPeer(origin))
    const hasCrashed = told?.origin.root.type === null && explained.includes(told)
    const isSame = told && raised && groupKeyOf(told.origin) === groupKeyOf(raised.origin)
    const first = (hasCrashed || isSame ? told : raised) ?? told ?? explained[0]
    // Train reports on its own ranks, and ends them without ado when it is done.
    if (!first) for (const member of open) Object.assign(incidents.of(member), { isFatal: false, isOnFile: false })
    if (!first) continue
    for (const member of open) {
      const other = incidents.of(member)
      const isRepeat = groupKeyOf(other.origin) === groupKeyOf(first.origin)
      if (other.attempts.length > 0) continue
      if (isRepeat) incidents.merge(first, other, first.origin)
      else incidents.link(first, other, OF_GROUP)
    }
    // Until the controller has decided, it may yet start the group again.
    if (!summary && !facts.experiment) first.isFatal = first.isOnFile = facts.run.state !== 'live'
  }
}
