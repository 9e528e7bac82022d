import { formatCount } from './counts'
import type { Attempt, Config, Json, Suspect, Trial } from './run'

/** A list, an empty mapping and `None` count as text, in their printed form. */
export type ParameterValue = number | string

export interface Parameter {
  name: string
  /** One for each trial, undefined where its config lacks the key. */
  values: (ParameterValue | undefined)[]
}

export const PICKLED = '<pickled>'

const flattened = new WeakMap<Config, Map<string, ParameterValue>>()

/** A config's leaves by dotted key. */
export function flattenConfig(config: Config): ReadonlyMap<string, ParameterValue> {
  let leaves = flattened.get(config)
  if (!leaves) flattened.set(config, (leaves = leavesOf(config)))
  return leaves
}

function leavesOf(config: Config): Map<string, ParameterValue> {
  const leaves = new Map<string, ParameterValue>()
  visitLeaves(config, '', (name, value) => leaves.set(name, value))
  return leaves
}

function visitLeaves(config: Config, prefix: string, visit: (name: string, value: ParameterValue) => void): void {
  for (const key in config) {
    const value = config[key] ?? null
    if (isMapping(value) && hasKeys(value)) visitLeaves(value, `${prefix}${key}.`, visit)
    else visit(prefix + key, leafValue(value))
  }
}

export function hasKeys(config: Config): boolean {
  for (const _ in config) return true
  return false
}

export function isMapping(value: Json | undefined): value is Config {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function leafValue(value: Json): ParameterValue {
  if (typeof value === 'number' || typeof value === 'string') return value
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  return value === null ? 'None' : JSON.stringify(value)
}

/** The first `limit` keys in which trials differ. A trial whose config is not known makes no difference. */
export function varyingParameters(trials: Pick<Trial, 'config'>[], limit: number): Parameter[] {
  const all = new Map<string, Parameter['values']>()
  trials.forEach(({ config }, row) => {
    visitLeaves(config, '', (name, value) => {
      let values = all.get(name)
      if (!values) all.set(name, (values = []))
      values[row] = value
    })
  })
  const known = [...trials.keys()].filter((row) => hasKeys(trials[row]!.config))
  return [...all]
    .filter(([, values]) => known.some((row) => values[row] !== values[known[0]!]))
    .slice(0, limit)
    .map(([name, values]) => ({ name, values: trials.map((_, row) => values[row]) }))
}

/** The attempt whose node and time stand for the trial's. */
export function mainAttempt(trial: Trial): Attempt | undefined {
  return trial.attempts.findLast((attempt) => attempt.outcome === 'failed') ?? trial.attempts.at(-1)
}

/** Such as "Only when" and "3 of 3 trials with this cause, against 0 of 9 others", to stand around the condition. */
export function suspectWording({ affected, others, among }: Suspect): { lead: string; counts: string } {
  const share = ({ matching, total }: Suspect['others']) => `${formatCount(matching)} of ${formatCount(total)}`
  return {
    lead: affected.matching === affected.total ? 'Only when' : 'Mostly when',
    counts: `${share(affected)} ${among ?? 'trials'} with this cause, against ${share(others)} others`,
  }
}
