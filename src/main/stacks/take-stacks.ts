// The answer to "why is it stuck?": takes a live run's stacks and keeps them, where its readers then find them.
import { CONFIRMING_SAMPLES } from '../../core/correlate/hangs/stack-waits'
import { SECOND } from '../../core/model/clock'
import type { RunDiagnosis } from '../../core/model/run'
import type { RefreshOptions } from '../readers/run-reader'
import { keepStacks } from './keep-stacks'
import { type Sampler, Sampling } from './sampling'

const FIRST_PAUSES = [0, 3 * SECOND]
const CONFIRMING_PAUSES = Array.from({ length: CONFIRMING_SAMPLES - FIRST_PAUSES.length }, () => 300)

/** The origin itself only waits or idles. Two samples of a busy run can look like that by chance. */
function needsConfirming({ noticed }: RunDiagnosis): boolean {
  return noticed.some(({ stall }) =>
    stall?.groups.some(({ role, state }) => role === 'origin' && /collective|report|get|idle/.test(state)),
  )
}

/** Throws an error that says why, if no stack at all could be taken. */
export async function takeStacks(
  sampler: Sampler,
  diagnose: () => Promise<RunDiagnosis>,
  options: RefreshOptions,
): Promise<void> {
  const { run } = await diagnose()
  const session = run.sessions.at(-1)
  if (run.state !== 'live') throw new Error(`${run.name} has ended, so there are no stacks to take.`)
  const targets = session ? await sampler.targets() : []
  if (!session || targets.length === 0)
    throw new Error(
      `No process of ${run.name} was found on this machine. Open its Ray session as the user who started it, or give its dashboard’s address.`,
    )

  const sampling = new Sampling(targets)
  await sampling.take(FIRST_PAUSES, options)
  if (sampling.dumps.size === 0)
    throw new Error(sampling.problems.join(' ') || `The processes of ${run.name} gave no stacks.`)
  const about = { jobId: run.jobId ?? null, tasks: (await sampler.tasks?.()) ?? [] }
  await keepStacks(sampling, session, about)
  if (!needsConfirming(await diagnose())) return
  await sampling.take(CONFIRMING_PAUSES, options)
  await keepStacks(sampling, session, about)
}
