import { sameItems, type Cause, type RunDiagnosis, type RunUpdate, type Trial } from '../../core/protocol'
import { causeOfUnit } from '../units/parts'
import { NO_SELECTION, type Place, type Selection } from './place'
import { findCause, findTrial, findUnit } from './store'

function updatedTrials(trials: Trial[], update: RunUpdate): Trial[] {
  if (update.trials.length === 0 && update.removedTrials.length === 0) return trials
  const byId = new Map(trials.map((trial) => [trial.id, trial]))
  for (const id of update.removedTrials) byId.delete(id)
  const grows = update.trials.some(({ id }) => !byId.has(id))
  for (const trial of update.trials) byId.set(trial.id, trial)
  return grows ? [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1)) : [...byId.values()]
}

export function applyUpdate(old: RunDiagnosis, update: RunUpdate): RunDiagnosis {
  const known = new Map([...old.causes, ...old.recovered].map((cause) => [cause.fingerprint, cause]))
  for (const { cause, kept } of update.causes) {
    const { trials = [], origin = [] } = known.get(cause.fingerprint) ?? {}
    known.set(cause.fingerprint, {
      ...cause,
      trials: trials.slice(0, kept.trials).concat(cause.trials),
      origin: origin.slice(0, kept.origin).concat(cause.origin),
    })
  }
  function inOrder(fingerprints: string[], before: Cause[]): Cause[] {
    const causes = fingerprints.flatMap((fingerprint) => known.get(fingerprint) ?? [])
    return sameItems(causes, before) ? before : causes
  }
  return {
    run: update.run ?? old.run,
    trials: updatedTrials(old.trials, update),
    causes: inOrder(update.causeOrder, old.causes),
    recovered: inOrder(update.recoveredOrder, old.recovered),
    units: update.units ?? old.units,
    events: update.events ?? old.events,
    noticed: update.noticed ?? old.noticed,
    nodes: update.nodes ?? old.nodes,
    alerts: update.alerts ?? old.alerts,
    warnings: update.warnings ?? old.warnings,
  }
}

/** Keeps what the user chose. When a diagnosis is revised, its evidence or its trials lead to the cause that replaced it. */
export function carriedPlace(place: Place, before: RunDiagnosis | null, now: RunDiagnosis): Place {
  const { fingerprint, unitId, attempt } = carriedSelection(place, before, now)
  const isSame = fingerprint === place.fingerprint && unitId === place.unitId && attempt === place.attempt
  return isSame ? place : { ...place, fingerprint, unitId, attempt }
}

function carriedSelection(selection: Selection, before: RunDiagnosis | null, now: RunDiagnosis): Selection {
  const other = findUnit(now, selection.unitId)
  if (other) {
    const { fingerprint } = carriedSelection({ ...selection, unitId: null }, before, now)
    return { unitId: other.id, attempt: null, fingerprint: causeOfUnit(other, fingerprint) }
  }
  const unit = findTrial(now, selection.unitId)
  if (unit) {
    const attempt = unit.attempts.find(({ number }) => number === selection.attempt) ?? unit.attempts.at(-1)
    return { unitId: unit.id, attempt: attempt?.number ?? null, fingerprint: attempt?.failure?.fingerprint ?? null }
  }
  if (findCause(now, selection.fingerprint)) return { ...NO_SELECTION, fingerprint: selection.fingerprint }
  const former = findCause(before, selection.fingerprint)
  const [cited, formerTrials] = [former?.evidence[0], new Set(former?.trials)]
  const citesTheSame = ({ evidence: [first] }: Cause): boolean =>
    first?.file === cited?.file && first?.line === cited?.line
  const causes = [...now.causes, ...now.recovered]
  const successor =
    (cited && [...causes, ...now.noticed].find(citesTheSame)) ??
    causes.find(({ trials }) => trials.some((id) => formerTrials.has(id))) ??
    causes[0]
  return successor ? { ...NO_SELECTION, fingerprint: successor.fingerprint } : NO_SELECTION
}

/** A cause that went away keeps its place, so that no other changes colour. */
export function extendedColourOrder(order: string[], run: RunDiagnosis): string[] {
  const known = new Set(order)
  const fresh = [...run.causes, ...run.recovered].map(({ fingerprint }) => fingerprint).filter((key) => !known.has(key))
  return fresh.length > 0 ? [...order, ...fresh] : order
}
