import { endsOf } from './join-experiments'

/** For each key, trials of the experiment that has it. One map for all inputs, since the engine tells runs apart by id. */
const owners = new Map<string, Set<string>>()

/**
 * An experiment's name and start second, as its key. Two sweeps can share those, though never a trial: the first one
 * seen keeps the key, and the other gets none and goes by its first trial. `copies` are the trials of each folder.
 */
export function startKey(name: string, stateFile: string, copies: string[][]): string[] {
  const key = `${name}/${stateFile}`
  const known = owners.get(key) ?? new Set()
  const filled = copies.filter((trials) => trials.length > 0)
  const isKnown = filled.some((trials) => trials.some((trial) => known.has(trial)))
  if (known.size > 0 && filled.length > 0 && !isKnown) return []
  for (const trials of filled) for (const trial of endsOf(trials)) known.add(trial)
  owners.set(key, known)
  return [key]
}
