import { useMemo } from 'react'
import { withoutBackticks, type RunDiagnosis, type Trial, type TrialStatus } from '../../core/protocol'
import { isNoticed } from '../state/store'
import { NOTICED_COLOUR, STATUS_LABELS, statusColour, useCauseColour } from '../theme/colours'

const NAMED_CAUSES = 8
const STATUSES: TrialStatus[] = ['failed', 'unfinished', 'recovered', 'finished', 'running', 'pending']

/** Trials that ended alike: by one cause, or else with one status. */
export interface Outcome {
  key: string
  label: string
  colour: string
  /** Which of the causes it is, or null for a status. */
  causeIndex: number | null
  trials: Trial[]
}

export function useOutcomes({ causes, noticed, trials }: RunDiagnosis): Outcome[] {
  const causeColour = useCauseColour()
  return useMemo(() => {
    // What was noticed sets trials apart only where a parameter goes with it, and never hides their cause.
    const named = [
      ...causes.filter((cause) => cause.trials.length > 0),
      ...noticed.filter(({ suspects }) => suspects.length > 0),
    ].slice(0, NAMED_CAUSES)
    const keyOf = new Map(named.toReversed().flatMap((cause) => cause.trials.map((id) => [id, cause.fingerprint])))
    const membersOf = (key: string): Trial[] => trials.filter((trial) => (keyOf.get(trial.id) ?? trial.status) === key)
    return [
      ...named.map((cause, causeIndex) => ({
        key: cause.fingerprint,
        label: withoutBackticks(cause.title),
        colour: isNoticed(cause) ? NOTICED_COLOUR : causeColour(cause.fingerprint),
        causeIndex,
        trials: membersOf(cause.fingerprint),
      })),
      ...STATUSES.map((status) => ({
        key: status,
        label: status === 'failed' ? 'Other causes' : STATUS_LABELS[status],
        colour: status === 'failed' ? 'var(--text-muted)' : statusColour(status),
        causeIndex: null,
        trials: membersOf(status),
      })),
    ].filter((outcome) => outcome.trials.length > 0)
  }, [causes, noticed, trials, causeColour])
}
