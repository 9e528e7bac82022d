import type { RunState, Time } from './run'
import { MINUTE, SECOND, timeApart } from './clock'

/** Ray's monitor writes to its log every 5 seconds. */
const QUIET_WITH_HEARTBEAT = 40 * SECOND
const QUIET_WITHOUT_HEARTBEAT = 5 * MINUTE
const MISSED_REPORTS = 3

export interface Vitals {
  now: Time
  /** The newest time inside the run's files, or at which one of them was seen to grow. */
  activeAt: Time | null
  driver: 'running' | 'ended' | 'unknown'
  /** Whether some log grows for as long as Ray is up. */
  hasHeartbeat: boolean
  /** The longest time that an unfinished trial took over its latest report. */
  reportInterval: number
  hasUnfinishedWork: boolean
}

export function runState(vitals: Vitals): RunState {
  const ended = vitals.hasUnfinishedWork ? 'dead' : 'finished'
  if (vitals.driver === 'ended') return ended
  if (vitals.driver === 'running' && vitals.hasUnfinishedWork) return 'live'
  const longestQuiet =
    vitals.hasHeartbeat || !vitals.hasUnfinishedWork
      ? QUIET_WITH_HEARTBEAT
      : Math.max(QUIET_WITHOUT_HEARTBEAT, MISSED_REPORTS * vitals.reportInterval)
  // A time far in the future comes from another zone, and shows nothing.
  return vitals.activeAt !== null && timeApart(vitals.now, vitals.activeAt) < longestQuiet ? 'live' : ended
}
