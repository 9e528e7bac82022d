import type { RunFacts } from '../../../core/model/facts'
import { isFailure, type Observation } from '../../../core/model/observation'
import { scriptOf } from '../../../core/traceback/walk'
import type { Program } from '../session/programs'

type Printed = Pick<RunFacts, 'consoles' | 'observations' | 'workers'>

/**
 * A terminal may hold the output of several jobs, which have their own logs and their own runs. A script that submits
 * them quotes their logs as it likes, so a job whose own log is at hand takes from there only what is known to be its.
 */
export function withoutOtherJobs<Facts extends Printed>(printed: Facts, own?: Program, others: Program[] = []): Facts {
  const foreign = new Set(others.flatMap(({ submission }) => submission ?? []))
  if (foreign.size === 0) return printed
  const isForeign = ({ job }: Observation): boolean =>
    own?.console ? job !== own.submission : job !== undefined && foreign.has(job)
  const shared = new Set(printed.observations.filter(isForeign).map(({ file }) => file))
  return shared.size === 0 ? printed : without(printed, isForeign, (file) => shared.has(file))
}

/** What a script that submitted jobs printed itself. Its own traceback may stand right after a log that it quotes. */
export function withoutQuotedJobs(printed: Printed, script: string): Printed {
  const isScripts = (seen: Observation): boolean =>
    isFailure(seen) && seen.chain.some((node) => scriptOf(node) === script)
  const observations = printed.observations.map((each) => (isScripts(each) ? { ...each, job: undefined } : each))
  return without(
    { ...printed, observations, workers: [] },
    ({ job }) => job !== undefined,
    () => true,
  )
}

function without<Facts extends Printed>(
  printed: Facts,
  isForeign: (seen: Observation) => boolean,
  isShared: (file: string) => boolean,
): Facts {
  return {
    ...printed,
    consoles: printed.consoles.map((each) => (isShared(each.file) ? { ...each, trials: [] } : each)),
    observations: printed.observations.filter((each) => !isForeign(each)),
  }
}
