// A stall is a cause, and the signal, the timeouts and the aborts that ended it are its consequences.
import { latest, SECOND, toTime } from '../../model/clock'
import { type Incident, type Link, membersOf } from '../../model/incident'
import { className } from '../../traceback/exception-line'
import { describe } from '../hangs/describe'
import { findWaits, type FoundWaits, type RunEnd } from '../hangs/find-waits'
import { isTimeout } from '../hangs/logged-waits'
import type { WaitGraph } from '../hangs/members'
import { stalledOf, stallFailure } from '../hangs/stall-failure'
import { markWentOn, shares } from '../incidents'
import type { Linking } from '../linking'
import { isBareAbort, isInterruption, isUnexplained, reportsDeath } from '../questions'
import { endedWell, type TrialCourse } from '../trials'
import { waitedForPeer } from './peer-lost'

/** Taking all samples of a run may last this long. */
const SAMPLING_TIME = 30 * SECOND
const GAVE_UP = /^(?:GetTimeoutError|NCCLHangError|BroadcastCollectiveTimeoutError|RayChannelTimeoutError)$/

const ENDED_IT: Link = { kind: 'waited', confidence: 'high', reason: 'It only ended the wait.' }
const LEFT_THEM: Link = {
  kind: 'waited',
  confidence: 'high',
  reason: 'The others waited for the unit that had failed.',
}

/** How a run that hangs comes to its end, none of which says why it hung. */
function endsAWait({ origin }: Incident): boolean {
  const gaveUp = isTimeout(origin) || GAVE_UP.test(className(origin.root.type))
  return gaveUp || isInterruption(origin) || waitedForPeer(origin) || isUnexplained(origin) || isBareAbort(origin)
}

export function linkHangs(linking: Linking): void {
  const { facts, incidents, trials, endings } = linking
  const ofRun = incidents.fatal.filter(({ attempts }) => attempts.length === 0 || trials.length === 1)
  const timeout = ofRun.find(({ origin }) => isTimeout(origin))
  const deaths = ofRun.filter(({ origin }) => reportsDeath(origin))
  // A wait that was only logged does not explain why a worker died.
  const isShown =
    timeout !== undefined || facts.observations.some(({ kind }) => kind === 'stack' || kind === 'collectives')
  const hasFault = !ofRun.every(endsAWait) || (deaths.length > 0 && !isShown)
  const lastEnding = endings.findLast(({ unit }) => /job|program|training/.test(unit))
  const hasEndedWell = ofRun.length === 0 && (endedWell(trials) || lastEnding?.how === 'succeeded')
  const wasStopped = endings.some(
    ({ how, unit }) => unit !== 'worker' && unit !== 'call' && /stopped|vanished/.test(how),
  )
  const end: RunEnd = {
    isOver: facts.run.state !== 'live' || facts.run.kind === 'text',
    hasTimedOut: timeout !== undefined,
    wasGivenUp: ofRun.length > 0 || facts.run.state === 'dead' || wasStopped,
    mayHaveHung: !hasFault && !hasEndedWell,
  }
  const found = findWaits(linking, end)
  if (!found) return

  const { graph, dumps, silent } = found
  const described = describe(graph, found.members)
  const stalled = stalledOf(graph, described)
  const [cited] = [...stalled.evidence, ...dumps.slice(0, 1).map(({ file }) => ({ file, line: 1, text: '' }))]
  if (!cited) return
  // A timeout that is all there is stays the root, and keeps its fingerprint.
  const incident = timeout && dumps.length === 0 ? timeout : incidents.of(stallFailure(stalled, described, cited))
  incident.stalled = stalled

  const pids = new Set(graph.origin.flatMap(({ process }) => process?.pid ?? []))
  const own =
    graph.kind === 'trial-silent'
      ? silent.map(({ trial }) => trial)
      : trials.filter(({ attempts }) => pids.has(attempts.at(-1)?.pid ?? -1))
  const wentOn =
    (hasEndedWell && 'The run went on to a good end.') ||
    (hasFault && 'Another failure explains how the run ended.') ||
    (reportedSince(found, own, linking) && 'The work went on after it.') ||
    (!isStuck(found, end) && 'It may only be slow.')
  if (wentOn) return incident === timeout ? undefined : markWentOn(incident, wentOn)

  incident.isFatal = true
  for (const { id } of own) incident.trials.add(id)
  // A rank that left no stack and no record may have died, and that is why the others wait.
  const isUnheard = graph.origin.every(({ samples, record, timeout }) => samples.length === 0 && !record && !timeout)
  const fault =
    lastErrorOf(linking, graph, pids) ??
    deaths.find((death) => isUnheard && death !== incident && shares(death.pids, pids))
  const stops = linking.reserved.filter(isInterruption).map((failure) => incidents.of(failure))
  const aftermath = incidents.all.filter(
    (other) =>
      !other.isFatal && other.attempts.length === 0 && (other.origin.kind === 'crashed' || waitedForPeer(other.origin)),
  )
  for (const other of new Set([...ofRun, ...stops, ...aftermath]))
    if (other !== fault && incidents.stands(other) && endsAWait(other)) incidents.link(incident, other, ENDED_IT)
  if (fault) incidents.link(fault, incident, LEFT_THEM)
}

/** A wait that may be a slow step counts where someone thought the run stuck, or a second sign agrees. */
function isStuck({ graph, dumps, silent, missing }: FoundWaits, { isOver, hasTimedOut }: RunEnd): boolean {
  if (graph.kind === 'no-stall' || graph.mayBeSlow) return false
  const isHandedIn = dumps.some(({ source }) => source !== 'recorder')
  const wasLoggedToTheEnd = isOver && (missing !== undefined || dumps.length === 0)
  const isLongCycle = graph.kind === 'wait-cycle' && dumps.length === 0
  const wasStarvedToTheEnd = isOver && graph.kind === 'resources-held'
  return (
    graph.isCertain ||
    isHandedIn ||
    hasTimedOut ||
    silent.length > 0 ||
    wasLoggedToTheEnd ||
    isLongCycle ||
    wasStarvedToTheEnd
  )
}

/** Stacks that were taken earlier are kept, and what they show may have passed. */
function reportedSince({ dumps }: FoundWaits, trials: TrialCourse[], { facts, progress }: Linking): boolean {
  const sampledAt = toTime(
    latest(dumps.map(({ time, source }) => (source === 'recorder' ? time : null))),
    facts.zoneOffset,
  )
  const trainedAt = toTime(
    latest(progress.map(({ sign, time }) => (sign === 'train-report' ? time : null))),
    facts.zoneOffset,
  )
  const reportedAt = latest([facts.experiment ? null : trainedAt, ...trials.map(({ lastReportAt }) => lastReportAt)])
  return (reportedAt ?? 0) > (sampledAt ?? Infinity) + SAMPLING_TIME
}

/** An error after which the awaited unit did nothing more is why the others wait. */
function lastErrorOf({ incidents }: Linking, { origin }: WaitGraph, pids: Set<number>): Incident | undefined {
  if (origin.some(({ stand }) => stand && !/^(?:idle|queue|child|data)$/.test(stand.activity))) return undefined
  const ranks = new Set(origin.map(({ rank }) => rank))
  return incidents.all.findLast((other) => {
    const { root, kind, signal, setting } = other.origin
    const isOfOrigin = pids.has(root.pid ?? -1) || ranks.has(root.rank ?? -1)
    const isLast = membersOf(other).some((each) => each.isLastOutput) || kind !== 'logged'
    return (
      isOfOrigin &&
      isLast &&
      !other.isFatal &&
      !signal &&
      other.wentOn === null &&
      setting !== 'ray-helper' &&
      !endsAWait(other)
    )
  })
}
