import { MINUTE } from '../model/clock'
import type { Alert, RunDiagnosis, Time, Trial } from '../model/run'
import type { Quiet } from '../model/stall'

/** A trial is silent after this many of its usual gaps between results, and never within the first minute. */
const SILENT_GAPS = 10
const REPORTS_FOR_A_RHYTHM = 3
/** Any other run is quiet after this long, and this many times its longest pause so far. */
const LONG_QUIET = 3 * MINUTE
const LONGER_THAN_BEFORE = 3

function allFailing({ causes, trials }: RunDiagnosis): Alert[] {
  const cause = causes.find(({ everyTrial }) => everyTrial)
  const waiting = trials.filter(({ status }) => status === 'running' || status === 'pending').length
  if (!cause || waiting === 0) return []
  const text = `All ${cause.trials.length} trials that have ended failed the same way, with ${waiting} still to go: ${cause.title}`
  return [{ kind: 'all-failing', text, trials: cause.trials }]
}

function unschedulable({ events, trials }: RunDiagnosis): Alert[] {
  const event = events.findLast(({ kind }) => kind === 'unschedulable')
  const pending = trials.filter(({ status }) => status === 'pending').map(({ id }) => id)
  if (!event || pending.length === 0) return []
  const startedSince = trials.some(({ attempts }) => (attempts.at(-1)?.startedAt ?? 0) > event.time)
  if (startedSince) return []
  const subject = pending.length === 1 ? '1 trial is' : `${pending.length} trials are`
  return [
    {
      kind: 'unschedulable',
      text: `${subject} waiting on a request that cannot be met: ${event.text}`,
      trials: pending,
    },
  ]
}

function usualGap({ attempts, reports, lastReportAt }: Trial): number | null {
  const startedAt = attempts[0]?.startedAt ?? null
  if (startedAt === null || lastReportAt === null || reports < REPORTS_FOR_A_RHYTHM) return null
  return Math.max(0, lastReportAt - startedAt) / reports
}

function duration(milliseconds: number): string {
  return milliseconds < MINUTE ? `${Math.ceil(milliseconds / 1000)} s` : `${Math.floor(milliseconds / MINUTE)} min`
}

function silent({ trials }: RunDiagnosis, now: Time): Alert[] {
  const quiet = trials.flatMap((trial) => {
    const gap = trial.status === 'running' ? usualGap(trial) : null
    if (gap === null) return []
    // A retry starts the clock again.
    const silence = now - Math.max(trial.lastReportAt ?? 0, trial.attempts.at(-1)?.startedAt ?? 0)
    return silence > Math.max(MINUTE, SILENT_GAPS * gap) ? [{ id: trial.id, gap, silence }] : []
  })
  const [longest] = quiet.toSorted((a, b) => b.silence - a.silence)
  if (!longest) return []
  const others = quiet.length > 1 ? ` ${quiet.length - 1} more went silent too.` : ''
  const text = `Trial ${longest.id} has reported nothing for ${duration(longest.silence)}; it used to report every ${duration(longest.gap)}.${others}`
  return [{ kind: 'silent', text, trials: quiet.map(({ id }) => id) }]
}

/** A wait that may yet end, or else a silence. A hang that is certain is a cause already. */
function stalled({ causes, noticed }: RunDiagnosis, now: Time, quiet: Quiet | null): Alert[] {
  if (causes.some(({ stall }) => stall)) return []
  const wait = noticed.find(({ stall }) => stall?.samples === 0 && stall.kind !== 'no-stall')?.stall
  if (wait) return [{ kind: 'stalled', text: [wait.summary, ...wait.notes].join(' '), trials: [] }]
  if (!quiet || now - quiet.since < Math.max(LONG_QUIET, LONGER_THAN_BEFORE * quiet.longestBefore)) return []
  return [{ kind: 'stalled', text: `The run has printed nothing for ${duration(now - quiet.since)}.`, trials: [] }]
}

/** What the user of a live run should hear before it ends. */
export function findAlerts(diagnosis: RunDiagnosis, now: Time, quiet: Quiet | null = null): Alert[] {
  if (diagnosis.run.state !== 'live') return []
  return [
    ...allFailing(diagnosis),
    ...unschedulable(diagnosis),
    ...silent(diagnosis, now),
    ...stalled(diagnosis, now, quiet),
  ]
}
