import { create } from 'zustand'
import type { Cause, Library, Noticed, RunDiagnosis, Settings, Trial, Unit } from '../../core/protocol'
import { START_PAGE, type Place } from './place'

export type DialogName = 'open' | 'paste' | 'connect' | 'export' | 'compare' | 'settings' | 'palette' | 'shortcuts'

export interface State {
  library: Library | null
  settings: Settings | null
  /** Changed only through `actions.ts`, and by an update that revises what is selected. */
  place: Place
  /** How often the user has moved, and how often a log was asked for. */
  steps: number
  logOpenings: number
  /** Null while the place's run loads. Unchanged trials and causes keep their identity across updates. */
  run: RunDiagnosis | null
  runError: string | null
  /** Fingerprints in the order first shown, so that a cause keeps its colour while the run grows. */
  colourOrder: string[]
  dialog: DialogName | null
  /** Why the last thing opened, or part of it, could not be read. */
  problems: string[]
}

export const useStore = create<State>(() => ({
  library: null,
  settings: null,
  place: START_PAGE,
  steps: 0,
  logOpenings: 0,
  run: null,
  runError: null,
  colourOrder: [],
  dialog: null,
  problems: [],
}))

const trialIndexes = new WeakMap<Trial[], Map<string, Trial>>()

export function findTrial(run: RunDiagnosis | null, id: string | null): Trial | undefined {
  if (!run || id === null) return undefined
  let index = trialIndexes.get(run.trials)
  if (!index) trialIndexes.set(run.trials, (index = new Map(run.trials.map((trial) => [trial.id, trial]))))
  return index.get(id)
}

/** A place's `unitId` names either a trial or one of these. */
export function findUnit(run: RunDiagnosis | null, id: string | null): Unit | undefined {
  return id === null ? undefined : run?.units.find((unit) => unit.id === id)
}

export function isNoticed(cause: Cause): cause is Noticed {
  return 'summary' in cause
}

/** Also finds what was noticed, which is selected and shown as a cause is. */
export function findCause(run: RunDiagnosis | null, fingerprint: string | null | undefined): Cause | undefined {
  const matches = (cause: Cause): boolean => cause.fingerprint === fingerprint
  return run?.causes.find(matches) ?? run?.recovered.find(matches) ?? run?.noticed.find(matches)
}

/** The open run, for panes and dialogs of the run view, which are mounted only while there is one. */
export function useRun(): RunDiagnosis {
  const run = useStore((state) => state.run)
  if (!run) throw new Error('No run is open.')
  return run
}

/** A saved report comes without its logs. */
export function useHasLogs(): boolean {
  return useStore((state) => state.run?.run.kind !== 'report')
}

export function useSelectedTrial(): Trial | undefined {
  return useStore((state) => findTrial(state.run, state.place.unitId))
}

export function useSelectedUnit(): Unit | undefined {
  return useStore((state) => findUnit(state.run, state.place.unitId))
}

export function useSelectedCause(): Cause | undefined {
  return useStore((state) => findCause(state.run, state.place.fingerprint))
}

export function useSelectedNoticed(): Noticed | undefined {
  const cause = useSelectedCause()
  return cause && isNoticed(cause) ? cause : undefined
}
