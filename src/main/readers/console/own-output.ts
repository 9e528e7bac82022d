import type { RunFacts } from '../../../core/model/facts'
import { isFailure, type Observation } from '../../../core/model/observation'
import { baseName } from '../../../core/model/paths'
import type { Program } from '../session/programs'

type Printed = Pick<RunFacts, 'consoles' | 'observations' | 'workers'>

/**
 * A terminal may hold the output of several jobs, which have their own logs and their own runs. A script that submits
 * them quotes their logs as it likes, so a job whose own log is at hand takes from there only what is known to be its.
 */
export function withoutOtherJobs<Facts extends Printed>(printed: Facts, own?: Program, others: Program[] = []): Facts {
  const foreign = new Set(others.flatMap(({ submission }) => submission ?? []))
  if (foreign.size === 0) return printed
  const isForeign = (seen: Observation): boolean =>
    seen.job === undefined ? Boolean(own?.console) && !isOfAnotherScript(seen, others) : foreign.has(seen.job)
  const shared = new Set(printed.observations.filter(isForeign).map(({ file }) => file))
  if (shared.size === 0) return printed
  return {
    ...printed,
    consoles: printed.consoles.map((each) => (shared.has(each.file) ? { ...each, trials: [] } : each)),
    observations: printed.observations.filter((each) => !isForeign(each)),
  }
}

/** It ended a script that none of the jobs runs, such as the one that submitted them. */
function isOfAnotherScript(seen: Observation, jobs: Program[]): boolean {
  const top = isFailure(seen) && seen.isDriver ? seen.chain.at(-1)?.frames[0] : undefined
  if (top?.function !== '<module>' || top.file.includes('_ray_pkg_')) return false
  return !jobs.some(({ submission, entrypoint }) => submission !== null && entrypoint?.includes(baseName(top.file)))
}
