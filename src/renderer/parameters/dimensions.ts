import {
  mainAttempt,
  varyingParameters,
  type Cause,
  type ParameterValue,
  type RunDiagnosis,
  type Suspect,
  type Trial,
} from '../../core/protocol'
import type { Outcome } from '../plot/outcomes'

const MOST_PARAMETERS = 500

/** Something in which trials differ, that can be an axis. */
export interface Dimension {
  key: string
  name: string
  kind: Suspect['kind'] | 'outcome'
  /** In the order of the run's trials. */
  values: (ParameterValue | undefined)[]
  /** The order and names of text values, where they are not simply sorted. */
  labels?: Map<string, string>
  suspects: { cause: Cause; suspect: Suspect }[]
}

export function dimensionKey(kind: Suspect['kind'], name: string): string {
  return `${kind} ${name}`
}

/** Varying parameters, with the suspected ones first; and node and time where they are suspected. */
export function dimensionsOf({
  trials,
  causes,
  recovered,
  noticed,
}: Pick<RunDiagnosis, 'trials' | 'causes' | 'recovered' | 'noticed'>): Dimension[] {
  const suspected = [...causes, ...recovered, ...noticed].flatMap((cause) =>
    cause.suspects.map((suspect) => ({ cause, suspect })),
  )
  const dimension = (name: string, kind: Suspect['kind'], values: Dimension['values']): Dimension => ({
    key: dimensionKey(kind, name),
    name,
    kind,
    values,
    suspects: suspected.filter(({ suspect }) => suspect.kind === kind && suspect.parameter === name),
  })
  const attempts = trials.map(mainAttempt)
  const circumstances = [
    dimension(
      'node',
      'node',
      attempts.map((attempt) => attempt?.node ?? undefined),
    ),
    dimension(
      'time',
      'time',
      attempts.map((attempt) => attempt?.startedAt ?? undefined),
    ),
  ]
  const rank = ({ suspects: [first] }: Dimension): number => (first ? suspected.indexOf(first) : suspected.length)
  return [
    ...varyingParameters(trials, MOST_PARAMETERS).map(({ name, values }) => dimension(name, 'parameter', values)),
    ...circumstances.filter(({ suspects }) => suspects.length > 0),
  ].sort((a, b) => rank(a) - rank(b))
}

export function outcomeDimension(trials: Trial[], outcomes: Outcome[]): Dimension {
  const keyOf = new Map(outcomes.flatMap(({ key, trials: members }) => members.map((trial) => [trial, key])))
  return {
    key: 'outcome',
    name: 'Outcome',
    kind: 'outcome',
    values: trials.map((trial) => keyOf.get(trial)),
    labels: new Map(outcomes.map(({ key, label }) => [key, label])),
    suspects: [],
  }
}
