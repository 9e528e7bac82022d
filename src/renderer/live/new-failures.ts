import type { RunDiagnosis, Time } from '../../core/protocol'
import { findTrial } from '../state/store'

interface NewFailure {
  fingerprint: string
  /** Null for a failure of the run itself. */
  trialId: string | null
  attempt?: number
  at: Time | null
}

/** Failures in `now` that `before` did not have, oldest first. A revised diagnosis is no new failure. */
export function newFailures(before: RunDiagnosis, now: RunDiagnosis): NewFailure[] {
  const found: NewFailure[] = []
  for (const trial of now.trials === before.trials ? [] : now.trials) {
    const old = findTrial(before, trial.id)
    if (old === trial) continue
    for (const { number, failure, endedAt } of trial.attempts) {
      if (!failure || old?.attempts.some((attempt) => attempt.number === number && attempt.failure)) continue
      found.push({ fingerprint: failure.fingerprint, trialId: trial.id, attempt: number, at: endedAt })
    }
  }
  for (const { fingerprint, trials, lastSeenAt } of now.causes) {
    if (trials.length > 0 || before.causes.some((cause) => cause.fingerprint === fingerprint)) continue
    found.push({ fingerprint, trialId: null, at: lastSeenAt })
  }
  return found.sort((a, b) => (a.at ?? 0) - (b.at ?? 0))
}
