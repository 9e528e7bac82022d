import { REPORT_LIMITS } from '../limits'
import { hasKeys, PICKLED, mainAttempt, varyingParameters, type ParameterValue } from '../model/parameters'
import type { Suspect, Trial } from '../model/run'
import { sameItems } from '../model/same-items'
import { isSecretKey } from '../report/privacy/secret-keys'

export const NOT_SET = null
export type Level = ParameterValue | typeof NOT_SET

/** One thing in which units differ. */
export interface Column {
  name: string
  kind: Suspect['kind']
  /** Its distinct values: the first `numeric` are numbers, ascending. */
  levels: Level[]
  numeric: number
  /** For each unit the index of its level, or -1 where it is not known. */
  levelOf: Int32Array
}

// Every cause of a run is compared with the same trials.
const lastBuilt = new WeakMap<Trial, { trials: Trial[]; columns: Column[] }>()

export function columnsOf(trials: Trial[]): Column[] {
  const [first] = trials
  if (!first) return []
  const built = lastBuilt.get(first)
  if (built && sameItems(built.trials, trials)) return built.columns
  const nodes = trials.map((trial) => mainAttempt(trial)?.node ?? undefined)
  const columns = [
    ...parameterColumns(trials),
    toColumn('node', 'node', nodes),
    toColumn('time', 'time', startTimes(trials)),
  ].filter((column) => column.levels.length > 1)
  lastBuilt.set(first, { trials: [...trials], columns })
  return columns
}

function parameterColumns(trials: Trial[]): Column[] {
  const known = trials.map((trial) => hasKeys(trial.config))
  return varyingParameters(trials, REPORT_LIMITS.suspectParameters)
    .filter(({ name }) => !isSecretKey(name))
    .map(({ name, values }) => {
      const levels = values.map((value, index) => (known[index] && value !== PICKLED ? (value ?? NOT_SET) : undefined))
      return toColumn(name, 'parameter', levels)
    })
}

/**
 * In whole seconds. Failures end sooner than successes, so among the trials that started after one that has not
 * ended, the ended ones are no fair sample: they are left out.
 */
function startTimes(trials: Trial[]): (number | undefined)[] {
  let fairUntil = Infinity
  for (const { status, attempts } of trials) {
    if (status === 'running' || status === 'unfinished') {
      fairUntil = Math.min(fairUntil, attempts.at(-1)?.startedAt ?? Infinity)
    }
  }
  return trials.map((trial) => {
    const start = mainAttempt(trial)?.startedAt ?? null
    return start === null || start > fairUntil ? undefined : Math.floor(start / 1000) * 1000
  })
}

export function toColumn(name: string, kind: Column['kind'], values: (Level | undefined)[]): Column {
  const distinct = [...new Set(values)].filter((value) => value !== undefined)
  const numbers = Float64Array.from(distinct.filter((value) => typeof value === 'number')).sort()
  const levels = [...numbers, ...distinct.filter((value) => typeof value !== 'number')]
  const indexes = new Map<Level | undefined, number>(levels.map((level, index) => [level, index]))
  const levelOf = new Int32Array(values.map((value) => indexes.get(value) ?? -1))
  return { name, kind, levels, numeric: numbers.length, levelOf }
}
