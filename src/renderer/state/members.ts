// Stepping through the trials or other units of the selected cause, and through a trial's attempts.
import { useMemo } from 'react'
import { useCommands } from '../commands/registry'
import { touchedBy, unitNoun } from '../units/parts'
import { selectPart, selectUnit } from './actions'
import { findTrial, isNoticed, useRun, useSelectedCause, useSelectedTrial, useStore } from './store'

interface Members {
  ids: string[]
  /** Such as "trial" or "rank". */
  noun: string
  /** Of the selected one, or -1. */
  position: number
  step: (by: number) => void
}

/** As the list counts them: a cause's trials if it has several, and else its other units. */
export function useMembers(): Members {
  const run = useRun()
  const cause = useSelectedCause()
  const unitId = useStore(({ place }) => place.unitId)
  const { ids, noun } = useMemo(() => {
    // What was noticed ended no attempt, so its trials have no chain of it to step through.
    if (!cause || isNoticed(cause)) return { ids: [], noun: 'trial' }
    const units = touchedBy(run.units, cause.fingerprint).map(({ unit }) => unit)
    if (cause.trials.length > 1 || units.length === 0) return { ids: cause.trials, noun: 'trial' }
    return { ids: units.map(({ id }) => id), noun: unitNoun(units) }
  }, [run.units, cause])
  const position = unitId === null ? -1 : ids.indexOf(unitId)

  function step(by: number): void {
    const id = ids[position + by]
    if (!cause || id === undefined) return
    const attempts = findTrial(run, id)?.attempts
    if (attempts) selectUnit(id, attempts.findLast(({ failure }) => failure?.fingerprint === cause.fingerprint)?.number)
    else selectPart(id, cause.fingerprint)
  }
  return { ids, noun, position, step }
}

export function useStepCommands(): void {
  const { ids, noun, step } = useMembers()
  const trial = useSelectedTrial()

  function stepAttempt(by: number): void {
    const at = trial?.attempts.findIndex(({ number }) => number === useStore.getState().place.attempt) ?? -1
    const next = at >= 0 && trial?.attempts[at + by]
    if (trial && next) selectUnit(trial.id, next.number)
  }

  const ofCause = { group: 'Causes and trials', enabled: () => ids.length > 0 }
  const ofTrial = { group: 'Causes and trials', enabled: () => (trial?.attempts.length ?? 0) > 1 }
  useCommands([
    { ...ofCause, id: 'next-trial', title: `Next ${noun} of this cause`, shortcut: 'Shift+J', run: () => step(1) },
    {
      ...ofCause,
      id: 'previous-trial',
      title: `Previous ${noun} of this cause`,
      shortcut: 'Shift+K',
      run: () => step(-1),
    },
    { ...ofTrial, id: 'next-attempt', title: 'Next attempt', shortcut: ']', run: () => stepAttempt(1) },
    { ...ofTrial, id: 'previous-attempt', title: 'Previous attempt', shortcut: '[', run: () => stepAttempt(-1) },
  ])
}
