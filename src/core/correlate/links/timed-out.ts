// A wait that gave up points back to a task or thread that had failed unseen, in whichever process.
import type { Incident, Link } from '../../model/incident'
import type { Linking } from '../linking'
import { areOfTwoJobs, comesFirst } from '../questions'
import { waitedForHelper } from './same-process'

const TIMED_OUT: Link = {
  kind: 'came-after',
  confidence: 'medium',
  reason: 'Timed out after a task or thread had failed unseen.',
  doubt: 'It ended a task or a thread whose result nobody fetched, and a wait then timed out.',
}

export function linkTimeouts({ incidents, facts }: Linking): void {
  if (facts.experiment) return
  const waiters = incidents.fatal.filter(({ origin, trials }) => trials.size === 0 && waitedForHelper(origin))
  const unseen = waiters.length > 0 ? incidents.all.filter(failedUnseen) : []
  for (const waiter of waiters) {
    const cause = unseen.findLast(({ origin, repeats }) =>
      [origin, ...repeats].every(
        // Ray reports an unfetched error only once its result is dropped, which may be at the exit.
        (each) =>
          !areOfTwoJobs(each, waiter.origin) &&
          (each.setting === 'unfetched' || comesFirst(each, waiter.origin) !== false),
      ),
    )
    if (cause) incidents.link(cause, waiter, TIMED_OUT)
  }
}

function failedUnseen({ origin, repeats, wentOn, trials }: Incident): boolean {
  if (wentOn !== null || trials.size > 0 || !origin.userFrame || origin.symptom || waitedForHelper(origin)) return false
  return [origin, ...repeats].some(({ setting }) => setting === 'unfetched' || setting === 'background')
}
