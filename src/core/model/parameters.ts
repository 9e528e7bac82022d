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
  if (!leaves) flattened.set(config, (leaves = addLeaves(new Map(), config, '')))
  return leaves
}

function addLeaves(leaves: Map<string, ParameterValue>, config: Config, prefix: string) {
  for (const [key, value] of Object.entries(config)) {
    if (isMapping(value) && Object.keys(value).length > 0) addLeaves(leaves, value, `${prefix}${key}.`)
    else leaves.set(prefix + key, leafValue(value))
  }
  return leaves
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
  const configs = trials.map((trial) => flattenConfig(trial.config))
  const known = configs.filter((config) => config.size > 0)
  const seen = new Map<string, { first: ParameterValue; alike: number }>()
  for (const config of known) {
    for (const [name, value] of config) {
      const entry = seen.get(name)
      if (!entry) seen.set(name, { first: value, alike: 1 })
      else if (entry.first === value) entry.alike++
    }
  }
  return [...seen]
    .filter(([, { alike }]) => alike < known.length)
    .slice(0, limit)
    .map(([name]) => ({ name, values: configs.map((config) => config.get(name)) }))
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
