import { flattenConfig, varyingParameters, type ParameterValue, type Trial } from '../../core/protocol'

const TRIALS_SAMPLED = 50
const KEYS_SHOWN = 6

/** A float that is rounded keeps its last zeros, so that 0.01004 does not read as 0.01. */
export function valueText(value: ParameterValue): string {
  if (typeof value === 'string' || Number.isInteger(value)) return String(value)
  const rounded = Math.abs(value) < 99.9 ? value.toPrecision(3) : value.toFixed(1)
  return Number(rounded) === value ? String(value) : rounded
}

/** A trial's config by dotted key, with short values. */
export function parametersOf({ config }: Trial): [string, string][] {
  return Array.from(flattenConfig(config), ([key, value]) => [key, valueText(value)])
}

/** The keys that tell trials apart, judged on a sample. */
export function varyingKeys(trials: Trial[]): string[] {
  const stride = Math.ceil(trials.length / TRIALS_SAMPLED)
  const sample = trials.filter((_, index) => index < TRIALS_SAMPLED || index % stride === 0)
  return varyingParameters(sample, KEYS_SHOWN).map(({ name }) => name)
}

/** The last part of each key that the trial has, with its short value. */
export function namedValues({ config }: Trial, keys: string[]): { key: string; name: string; value: string }[] {
  const parameters = flattenConfig(config)
  return [...new Set(keys)].flatMap((key) => {
    const value = parameters.get(key)
    return value === undefined ? [] : { key, name: key.split('.').at(-1) ?? key, value: valueText(value) }
  })
}
