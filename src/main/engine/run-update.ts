import { groupCauses } from '../../core/model/cause-groups'
import type { Cause, RunDiagnosis, RunInfo } from '../../core/model/run'
import { runTitle } from '../../core/model/run-title'
import { sameFields } from '../../core/model/same-items'
import type { CauseEntry, CauseUpdate, NewCause, RunSummary, RunUpdate } from '../../core/protocol'
import { errorLine } from '../../core/report/runs-outline'

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b)
}

function allCauses({ causes, recovered }: RunDiagnosis): Cause[] {
  return [...causes, ...recovered]
}

function changed<Value>(before: Value, now: Value): Value | undefined {
  return sameJson(before, now) ? undefined : now
}

function sharedStart<Item>(before: Item[], now: Item[]): number {
  const first = now.findIndex((item, at) => !sameFields(item, before[at]))
  return first < 0 ? now.length : first
}

function causeUpdate(before: Cause | undefined, now: Cause): CauseUpdate | [] {
  if (before === now) return []
  const kept = {
    trials: sharedStart(before?.trials ?? [], now.trials),
    origin: sharedStart(before?.origin ?? [], now.origin),
  }
  const rest = (cause: Cause): Cause => ({
    ...cause,
    trials: cause.trials.slice(kept.trials),
    origin: cause.origin.slice(kept.origin),
  })
  return before && sameJson(rest(before), rest(now)) ? [] : { cause: rest(now), kept }
}

/** What a window that has `before` needs in order to have `now`. */
export function updateBetween(before: RunDiagnosis, now: RunDiagnosis): RunUpdate {
  const oldTrials = new Map(before.trials.map((trial) => [trial.id, trial]))
  const oldCauses = new Map(allCauses(before).map((cause) => [cause.fingerprint, cause]))
  const trials = now.trials.filter((trial) => !sameJson(oldTrials.get(trial.id), trial))
  for (const { id } of now.trials) oldTrials.delete(id)
  return {
    runId: now.run.id,
    run: changed(before.run, now.run),
    units: changed(before.units, now.units),
    noticed: changed(before.noticed, now.noticed),
    events: changed(before.events, now.events),
    nodes: changed(before.nodes, now.nodes),
    alerts: changed(before.alerts, now.alerts),
    warnings: changed(before.warnings, now.warnings),
    trials,
    removedTrials: [...oldTrials.keys()],
    causes: allCauses(now).flatMap((cause) => causeUpdate(oldCauses.get(cause.fingerprint), cause)),
    causeOrder: now.causes.map(({ fingerprint }) => fingerprint),
    recoveredOrder: now.recovered.map(({ fingerprint }) => fingerprint),
  }
}

export function summaryOf({ run, trials, causes }: RunDiagnosis): RunSummary {
  return {
    run,
    trials: trials.length,
    failed: trials.filter(({ status }) => status === 'failed').length,
    causes: causes.map(({ fingerprint, title, category, trials }) => ({
      fingerprint,
      title,
      category,
      trials: trials.length,
    })),
  }
}

export function causeEntriesOf(runs: RunDiagnosis[]): CauseEntry[] {
  return groupCauses(runs, ({ causes }) => causes).map((group) => ({
    ...group,
    title: group.occurrences[0].cause.title,
    occurrences: group.occurrences.map(({ diagnosis, cause }) => ({
      runId: diagnosis.run.id,
      fingerprint: cause.fingerprint,
      error: group.isEarlyEnd ? '' : errorLine(cause),
      seenAt: cause.lastSeenAt,
    })),
  }))
}

export function newCauseOf(cause: Cause, run: RunInfo): NewCause {
  const { fingerprint, title } = cause
  return { runId: run.id, runName: runTitle(run), fingerprint, title, message: errorLine(cause) }
}
