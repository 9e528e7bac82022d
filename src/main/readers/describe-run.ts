import { RUN_LIMITS } from '../../core/limits'
import { toTime } from '../../core/model/clock'
import type { RunFacts } from '../../core/model/facts'
import { isFailure } from '../../core/model/observation'
import { baseName } from '../../core/model/paths'
import type { RayNode, RunDescription, RunEvent, RunState } from '../../core/model/run'
import { platformIn } from '../../core/observe/platform'
import { programStart, type RunPlan } from '../engine/discovery/plans'
import { OutputFile } from './files/output-file'
import { runEvents } from './session/run-events'
import type { Session } from './session/session'
import type { Experiment } from './tune/experiment'
import { isDuring, type RunVitals } from './vitals'

interface Run {
  id: string
  plan: RunPlan
  experiment: Experiment | null
  consoles: OutputFile[]
  state: RunState
  vitals: RunVitals
  zoneOffset: number | null
  gone: string[]
  /** Files that could not be read. */
  problems: string[]
}

/** Ray's files do not name a driver's script. A dashboard does, and so does a traceback that ended it. */
function scriptOf({ job }: RunPlan, consoles: OutputFile[]): string | undefined {
  const started = job?.program.entrypoint?.split(' ').find((word) => /^[^=]+\.py$/.test(word))
  const printed = (job?.others.length ? [] : consoles)
    .flatMap(({ observed }) => observed?.observations.filter(isFailure) ?? [])
    .flatMap(({ isDriver, chain }) => (isDriver ? chain.flatMap(({ frames }) => frames[0] ?? []) : []))
    .findLast((frame) => frame.function === '<module>' && frame.owner === 'user' && frame.file.endsWith('.py'))
  const path = started ?? printed?.file
  return path && baseName(path)
}

function infoOf({ id, plan, experiment, consoles, state, vitals, zoneOffset, gone }: Run): RunDescription {
  const session = plan.sessions.at(-1)
  const trials = [...(experiment?.trials.values() ?? [])]
  const trainable = trials.find(({ saved }) => saved)?.saved?.trainable
  const { program, others = [] } = plan.job ?? {}
  const trained = session?.train.filter(({ jobId }) => others.length === 0 || program?.jobIds.includes(jobId ?? ''))
  const trainRuns = experiment ? [] : [...new Set(trained?.map(({ runName }) => runName))].filter(Boolean)
  const errorText = trials.find(({ blocks }) => blocks.length > 0)?.blocks[0]?.text ?? ''
  const platforms = [
    session?.monitor,
    ...consoles.map(({ observed }) => observed?.platform),
    { ...platformIn(errorText.slice(0, 4096)), ray: null },
  ]
  const told = (fact: 'ray' | 'python' | 'os'): string | null =>
    platforms.map((each) => each?.[fact]).find(Boolean) ?? null
  const experimentPath =
    experiment?.states.experimentPath ??
    plan.experiment?.copies.findLast(({ folder }) => folder.name !== 'driver_artifacts')?.folder.path
  const script = !experiment && !program?.submission && trainRuns.length !== 1 && scriptOf(plan, consoles)
  return {
    id,
    name: (trainRuns.length === 1 && !program?.submission && trainRuns[0]) || plan.name,
    job: program?.submission ?? null,
    ...(program?.jobIds[0] && { jobId: program.jobIds[0] }),
    ...(program?.entrypoint && { entrypoint: program.entrypoint }),
    ...(script && { script }),
    kind: trainRuns.length > 0 || trainable?.endsWith('Trainer') ? 'train' : experiment ? 'tune' : 'session',
    state,
    ray: told('ray'),
    python: told('python'),
    os: told('os'),
    startedAt: experiment?.states.startedAt ?? toTime(plan.experimentStarts[0] ?? programStart(plan), zoneOffset),
    updatedAt: vitals.updatedAt,
    paths: [...new Set([...plan.paths, ...plan.consoles].map(({ path }) => path))],
    sessions: plan.sessions.map(({ name }) => name),
    ...(experimentPath && { experimentPath }),
    ...(trainable && { trainable }),
    ...(gone.length > 0 && { gone }),
  }
}

function nodesOf(session: Session | undefined, state: RunState): RayNode[] {
  const raylets = session?.nodes.flatMap((logs) => logs.raylets) ?? []
  const withLogs = new Set(session?.nodes.flatMap(({ addresses }) => addresses))
  const nodes = new Map<string, RayNode>()
  const add = (address: string, id: string | null, hasDied: boolean): void => {
    const hostname = raylets.find((raylet) => raylet.address === address)?.hostname ?? null
    const hasLogs = withLogs.has(address) || (withLogs.size === 0 && session?.gcs.nodes.length === 1)
    nodes.set(address, {
      address,
      id,
      hostname,
      state: hasDied ? 'dead' : state === 'live' ? 'alive' : 'unknown',
      hasLogs,
    })
  }
  for (const address of withLogs) add(address, raylets.find((raylet) => raylet.address === address)?.id ?? null, false)
  for (const { address, id, death } of session?.gcs.nodes ?? []) add(address, id, death !== null)
  return [...nodes.values()]
}

function eventsOf({ plan, vitals, zoneOffset }: Run): RunEvent[] {
  return plan.sessions.flatMap((session) => {
    const isOwn = ({ time }: { time: number | null }): boolean =>
      session !== plan.sessions.at(-1) || isDuring(vitals.jobs, time)
    const { nodes, exits } = session.gcs
    return runEvents(
      { nodes, exits: exits.filter(isOwn), unmetRequests: session.monitor.unmetRequests.filter(isOwn) },
      zoneOffset,
    )
  })
}

function warningsOf({ experiment, state, problems }: Run): string[] {
  // Ray rewrites the state file in place, so while it runs half a file is no news.
  const damaged = state === 'live' ? [] : (experiment?.states.damaged ?? [])
  const warnings = damaged.map(
    ({ path }) =>
      `${path} is empty, cut off or not JSON. Trials were read from what is left of it and from their folders.`,
  )
  for (const { saved, blocks, copies } of state === 'live' ? [] : (experiment?.trials.values() ?? [])) {
    const path = saved?.status === 'ERROR' && blocks.length === 0 && copies.at(-1)?.child('error.txt').path
    if (path && !problems.some((problem) => problem.startsWith(path)))
      warnings.push(`${path} is missing or empty, though its trial failed.`)
  }
  const unlisted = warnings.splice(RUN_LIMITS.warnings).length
  if (unlisted > 0)
    warnings.push(`${unlisted} more files are missing or damaged. Only ${RUN_LIMITS.warnings} are listed.`)
  return [...problems, ...warnings]
}

/** All that is said of a run besides its units and observations. */
export function describeRun(run: Run): Pick<RunFacts, 'run' | 'events' | 'nodes' | 'warnings'> {
  return {
    run: infoOf(run),
    events: eventsOf(run),
    nodes: nodesOf(run.plan.sessions.at(-1), run.state),
    warnings: warningsOf(run),
  }
}
