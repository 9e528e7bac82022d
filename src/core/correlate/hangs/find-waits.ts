// Asks each kind of evidence who waits for whom.
import { latest, toTime } from '../../model/clock'
import { isFailure } from '../../model/observation'
import type { CollectiveRecord, MissingRanks, StackSample } from '../../model/waits'
import { deepestOwn } from '../../traceback/walk'
import type { Linking } from '../linking'
import { isBareAbort } from '../questions'
import { pythonFrames, standOf } from './activity'
import { collectiveWaits } from './collective-waits'
import { glooTimeoutOf, missingRankWaits, timeoutWaits, worldSizeOf } from './logged-waits'
import { type Member, Members, type WaitGraph } from './members'
import { withRasLimits } from './ras-waits'
import { isUnmet, resourceWaits } from './resource-waits'
import { endOf, type SilentTrial, silentTrials, trialWaits } from './silent-trials'
import { stackWaits } from './stack-waits'
import { taskWaits } from './task-waits'

const STEPS_AFTER = 3
/** From a dashboard, each worker's log is a download. */
const MOST_ASKED = 64

/** What the other links have found of the run's end. */
export interface RunEnd {
  isOver: boolean
  hasTimedOut: boolean
  /** It was stopped or killed, or gave up by itself. */
  wasGivenUp: boolean
  /** Neither a good end nor another failure rules a hang out. */
  mayHaveHung: boolean
}

export interface FoundWaits {
  graph: WaitGraph
  members: Member[]
  /** What was taken or dumped, as against what was logged. */
  dumps: (StackSample | CollectiveRecord)[]
  silent: SilentTrial[]
  missing: MissingRanks | undefined
}

export function findWaits(
  linking: Linking,
  { isOver, hasTimedOut, wasGivenUp, mayHaveHung }: RunEnd,
): FoundWaits | null {
  const { facts, failures, workers, trials } = linking
  const { observations, experiment, session } = facts
  const samples = observations.filter((each) => each.kind === 'stack')
  const records = observations.filter((each) => each.kind === 'collectives')
  const tasks = observations.filter((each) => each.kind === 'open-task')
  const members = new Members(workers)
  members.addSamples(samples)
  members.addRecords(records.filter(({ form }) => form !== 'timeout' || hasTimedOut))
  if (hasTimedOut) members.addRecords(failures.flatMap((failure) => glooTimeoutOf(failure, workers)))
  // Only its own log gives the rank of a plain actor.
  const unranked = members.all.flatMap(
    ({ rank, process, kind }) => (rank === null && kind !== 'driver' && process) || [],
  )
  if (unranked.length <= MOST_ASKED && members.all.some(({ stand }) => stand?.activity === 'collective'))
    for (const process of unranked) workers.needProcess(process)
  const isSuspected = (wasGivenUp && isOver) || samples.length > 0
  // Ray's files show Ctrl+C only as an orderly end, like that of a program that was done.
  const mayBeStopped = isOver && !experiment
  if (
    session &&
    mayHaveHung &&
    (isSuspected || mayBeStopped || observations.some(({ kind }) => kind === 'missing-ranks'))
  )
    workers.need('waits')

  const missing = mayHaveHung ? lastingWait(linking) : undefined
  const sampledAt = toTime(latest(samples.map(({ time }) => time)), facts.zoneOffset)
  const silent = mayHaveHung && experiment ? silentTrials(trials, isOver ? endOf(facts) : sampledAt) : []
  // Beside a silent trial, the stack of one that still reports shows only its step.
  const silentOnes = new Set(silent.map(({ trial }) => trial))
  const reporting = new Set(
    silent.length === 0
      ? []
      : trials.flatMap((trial) => (silentOnes.has(trial) ? [] : (trial.attempts.at(-1)?.pid ?? []))),
  )
  const demand = observations
    .filter((each) => each.kind === 'pending-demand')
    .findLast((each) => isUnmet(each, session?.endedAt ?? null))
  const isStarved =
    demand &&
    mayHaveHung &&
    (isSuspected || mayBeStopped) &&
    members.all.every(({ stand, hasMoved }) => hasMoved || /get|idle/.test(stand?.activity ?? 'idle')) &&
    // Tune keeps the placement groups of its next trials pending for as long as others run.
    (!experiment || (silent.length > 0 && demand.requests.every(({ kind }) => kind !== 'placement group')))

  // From the source that shows most to the one that shows least. The first that names an origin decides.
  const sources: (() => WaitGraph | null | false | undefined)[] = [
    () => taskWaits(tasks, members),
    () => withRasLimits(collectiveWaits(members, hasTimedOut), members),
    () =>
      isStarved &&
      !members.all.some(({ hasMoved, kind }) => hasMoved && kind !== 'driver') &&
      resourceWaits(demand, members, workers, isSuspected),
    () =>
      stackWaits(
        members.all.filter(({ process }) => !reporting.has(process?.pid ?? -1)),
        { ranks: worldSizeOf(workers), nodes: facts.nodes.length },
      ),
    () => missing && missingRankWaits(missing, members, workers),
    () => timeoutWaits(members, workers),
    () => silent.length > 0 && isOver && trialWaits(silent, members),
  ]
  let graph: WaitGraph | undefined
  for (const source of sources) {
    const found = source()
    if (found && (!graph || graph.kind === 'no-stall' || found.origin.length > 0)) graph = found
    if (graph?.origin.length || graph?.kind === 'resources-held') break
  }
  if (!graph) return null
  members.placeRanks()
  if (graph.kind === 'held-up' && wasGivenUp) for (const member of graph.origin) placeByAbort(member, linking)
  const dumps = [...samples, ...records.filter(({ form }) => form !== 'timeout')]
  return { graph, members: members.all, dumps, silent, missing }
}

/** A worker that aborts as the run is torn down prints where it had been standing. */
function placeByAbort(member: Member, { facts }: Linking): void {
  if (member.stand || !member.process) return
  const abort = facts.observations
    .filter(isFailure)
    .findLast((each) => each.root.pid === member.process?.pid && isBareAbort(each))
  const frame = abort && deepestOwn(abort.root.frames)
  if (!frame) return
  member.stand = standOf({ threads: [{ name: null, isActive: null, frames: pythonFrames(abort.root.frames) }] })
  member.doing = undefined
  const text = abort.text.lines.find(({ number }) => number === frame.logLine)?.text.trim() ?? frame.file
  member.evidence.push({ file: abort.root.printedAt.file, line: frame.logLine, text })
}

/** The last call that ranks were missing from, unless the run went on after it. */
function lastingWait({ facts, progress }: Linking): MissingRanks | undefined {
  const waits = facts.observations.filter((each) => each.kind === 'missing-ranks')
  const reportedAt = latest(
    progress.map(({ sign, time, source }) => (sign === 'train-report' && source === 'library-log' ? time : null)),
  )
  const silence = (facts.session?.endedAt ?? Infinity) - (reportedAt ?? -Infinity)
  const wentOn = waits.some(({ file, position, waited }) => {
    const later = progress.filter(
      (each) => each.file === file && each.position > position && each.sign !== 'trial-report',
    )
    // The bar of an upload or an evaluation goes on while the others wait.
    const steps = new Set(later.flatMap(({ sign, mark }) => (sign === 'step' && !mark.includes('%') ? mark : [])))
    // A worker's lines reach the console late, so one may be printed after a warning that it came before.
    return later.filter(({ sign }) => sign !== 'step').length > 1 || steps.size >= STEPS_AFTER || silence < waited
  })
  return wentOn ? undefined : waits.toSorted((a, b) => b.waited - a.waited)[0]
}
