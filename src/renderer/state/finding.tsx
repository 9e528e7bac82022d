import { createContext, use, useMemo, type ReactNode } from 'react'
import type { Finding } from '../../core/protocol'
import { engine } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { partIn } from '../units/parts'
import { useSelectedCause, useSelectedTrial, useSelectedUnit, useStore } from './store'

interface Shown {
  finding: Finding | undefined
  /** An attempt or a unit is selected, but its cause's example stands in for it. */
  standIn: 'loading' | 'unavailable' | null
}

const FindingContext = createContext<Shown>({ finding: undefined, standIn: null })

/** The finding of the selected attempt or unit, or else that of the selected cause. */
export function FindingProvider({ children }: { children: ReactNode }): ReactNode {
  const runId = useStore((state) => state.place.runId)
  const number = useStore((state) => state.place.attempt)
  const cause = useSelectedCause()
  const trial = useSelectedTrial()
  const failure = trial?.attempts.find((attempt) => attempt.number === number)?.failure
  const unit = useSelectedUnit()
  const part = unit && cause && partIn(unit, cause.fingerprint)
  const query = useQuery(
    JSON.stringify([runId, trial?.id ?? unit?.id, number ?? part?.fingerprint, Boolean(failure)]),
    async () => {
      if (runId && unit && part) return engine.unitFinding(runId, unit.id, part.fingerprint)
      return runId && trial && number && failure ? engine.attemptFinding(runId, trial.id, number) : null
    },
    // Either changes when the finding may have.
    useMemo(() => [failure, cause?.chain], [failure, cause?.chain]),
  )
  const own = query.state === 'ready' ? query.value : null
  const missing = query.state === 'loading' ? 'loading' : 'unavailable'
  const standIn = (failure ?? part) && !own ? missing : null
  const shown = useMemo<Shown>(() => ({ finding: own ?? cause, standIn }), [own, cause, standIn])
  return <FindingContext value={shown}>{children}</FindingContext>
}

export function useFinding(): Shown {
  return use(FindingContext)
}
