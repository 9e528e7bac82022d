// The recorder of `raycause run` sees an error as it is raised, before Ray cuts, copies or loses it.
import type { ChainNode } from '../../model/finding'
import { groupBy } from '../../model/group-by'
import type { Incident, Link } from '../../model/incident'
import type { Failure } from '../../model/observation'
import { firstLine } from '../../model/strings'
import { exactly, statedFailure } from '../../observe/failure'
import { className } from '../../traceback/exception-line'
import { groupKeyOf } from '../../traceback/keys'
import { findRoot } from '../../traceback/root'
import { symptomOf } from '../../traceback/symptoms'
import { inOrderRaised } from '../../traceback/walk'
import { markWentOn } from '../incidents'
import type { Linking } from '../linking'
import { isUnexplained, reportsDeath } from '../questions'
import type { AttemptCourse, TrialCourse } from '../trials'

/** Ray's words for a worker whose connection just broke, whatever ended it. */
const VANISHED = /connection error|died unexpectedly|died or was killed/
const EXPLAINED_EXIT = /exit code|by a signal|SIGTERM|memory monitor|low on memory/

const AGAIN: Link = { kind: 'printed-again', confidence: 'high', reason: 'The same error, as Ray passed it on.' }
const LATER: Link = { kind: 'recorded', confidence: 'high', reason: 'Came after the error that was recorded.' }
const DEATH: Link = { kind: 'same-process', confidence: 'high', reason: 'Reports the end of the process.' }

export function linkRecorded(linking: Linking): void {
  const { failures, incidents, trials } = linking
  const recorded = failures.filter(({ source }) => source === 'recorder')
  if (recorded.length === 0 && !linking.workers.all.some(({ recordedStart }) => recordedStart)) return
  const byPid = groupBy(recorded, ({ process }) => process?.pid)
  const ofTrials = groupBy(recorded, ({ trial }) => trial)
  const ofDriver = recorded.filter(({ setting }) => setting === 'main' || setting === 'unfetched')

  const prefer = (incident: Incident, event: Failure | undefined): Incident => {
    const rays = incident.origin
    if (!event || event.symptom || event.originLost || incidents.of(event) === incident) return incident
    if (groupKeyOf(event) !== groupKeyOf(rays)) return incidents.link(incidents.of(event), incident, LATER)
    // Ray's chain also shows its wrappers and masks. In a console, what came next can pass for more of the message.
    const isFuller = ownLength(event) > ownLength(rays) || rays.root.message.startsWith(`${event.root.message}\n`)
    const other = incidents.of(event)
    return isFuller ? incidents.link(other, incident, AGAIN) : incidents.link(incident, other, AGAIN)
  }

  markCaughtInScript(linking, ofDriver)
  const pidOf = new Map<Failure, number | null>()
  for (const trial of trials) {
    for (const [attempt, event] of eventsOfAttempts(trial, ofTrials.get(trial.id) ?? [])) {
      attempt.pid ??= event?.process?.pid ?? null
      if (!attempt.failure) continue
      pidOf.set(attempt.failure, attempt.pid)
      if (event?.kind === 'raised' && !isExitCall(event)) prefer(incidents.of(attempt.failure), event)
    }
  }

  for (let incident of incidents.fatal) {
    const rays = incident.origin
    if (!incidents.stands(incident) || (rays.source === 'recorder' && !isUnexplained(rays))) continue
    const pid = rays.named.findLast(({ dead }) => dead)?.pid ?? exactly(rays).root.pid ?? pidOf.get(rays) ?? null
    const own = byPid.get(pid ?? -1) ?? []
    const raised = own.filter((event) => event.kind === 'raised' && !isExitCall(event))
    if (rays.root.type !== null)
      incident = prefer(
        incident,
        raised.findLast((event) => mentions(event, rays)),
      )
    if (incident.origin === rays && rays.source !== 'recorder') {
      const escaped = ofDriver.findLast((event) => mentions(event, rays))
      const isKnown = !rays.originLost && escaped && groupKeyOf(escaped) !== groupKeyOf(rays)
      if (escaped && (isKnown || escaped.symptom)) incidents.link(incident, incidents.of(escaped), AGAIN)
      else if (incident.attempts.length === 0) incident = prefer(incident, escaped)
    }
    const call = own.findLast(isExitCall)
    if (call && incident.origin.root.type === 'SystemExit' && !incident.origin.userFrame)
      incidents.link(incidents.of(withMessage(call, firstLine(incident.origin.root.message))), incident, AGAIN)
    if (incident.origin.originLost && reportsDeath(incident.origin) && pid !== null && incidents.stands(incident)) {
      const end = own.find(({ statement }) => statement === 'hard-exit') ?? killOf(pid, incident.origin, linking)
      if (end) incidents.link(incidents.of(end), incident, DEATH)
    }
  }
}

/** A script that logs an error at its top level prints what looks like its end. The recorder knows the real one. */
function markCaughtInScript({ failures, incidents }: Linking, ofDriver: Failure[]): void {
  const scriptOf = ({ chain }: Failure): string | undefined => chain.at(-1)?.frames[0]?.file
  for (const end of ofDriver.filter(({ setting }) => setting === 'main')) {
    const printed = failures.filter(
      (each) =>
        each.source === 'console' && each.isDriver && scriptOf(end) !== undefined && scriptOf(each) === scriptOf(end),
    )
    // An error that Ray passed on may have ended a task or a trial, though the script caught it.
    const isOwn = ({ chain }: Failure): boolean => chain.every(({ children }) => children.length === 0)
    const caught = printed.filter(
      (each) => isOwn(each) && !each.symptom && !ofDriver.some((event) => mentions(event, each)),
    )
    if (end.symptom || caught.length === printed.length) continue
    for (const each of caught) markWentOn(incidents.of(each), 'The script caught it and went on.')
  }
}

/** The recorder sees the call of `sys.exit`, and Ray its argument. */
export function isExitCall({ source, root }: Failure): boolean {
  return source === 'recorder' && root.type === 'SystemExit' && root.message === ''
}

function withMessage(call: Failure, message: string): Failure {
  const chain = call.chain.map((node) => (node === call.root ? { ...node, message } : node))
  return { ...call, chain, ...findRoot(chain) }
}

/** Each process's first exception ends its attempt; later ones come from Tune's clean-up. */
export function fatalEvents(events: Failure[]): Failure[] {
  const byPid = groupBy(
    events.filter((event) => !isExitCall(event)),
    ({ process }) => process?.pid ?? 0,
  )
  return [...byPid.values()].flatMap((own) => own.slice(0, 1)).sort((a, b) => (a.time ?? 0) - (b.time ?? 0))
}

/** By pid. Attempts for which Ray names no process take the remaining events in order, if the counts agree. */
function eventsOfAttempts({ attempts }: TrialCourse, all: Failure[]): Map<AttemptCourse, Failure | undefined> {
  const events = fatalEvents(all)
  const failed = attempts.filter(({ failure }) => failure)
  const matches = new Map(
    failed.map((attempt) => [attempt, events.find(({ process }) => process?.pid === attempt.pid)]),
  )
  const open = failed.filter(({ pid }) => pid === null)
  const spare = events.filter((event) => ![...matches.values()].includes(event))
  if (open.length === spare.length) open.forEach((attempt, index) => matches.set(attempt, spare[index]))
  return matches
}

function ownLength({ chain }: Failure): number {
  return inOrderRaised(chain).filter((node) => symptomOf(node) === null).length
}

/** Whether the event holds the exception that is the other's root. */
export function mentions({ chain }: Failure, { root }: Failure): boolean {
  const isRoot = ({ type, message }: ChainNode): boolean =>
    className(type) === className(root.type) && message.includes(firstLine(root.message))
  return inOrderRaised(chain).some(isRoot)
}

/** Silence shows a kill only where the worker's log, which would hold a crash, has been read. */
function killOf(pid: number, { root, time }: Failure, { workers, endings }: Linking): Failure | undefined {
  const { recordedStart, log, process } = workers.find({ pid, node: root.node ?? null }, time) ?? {}
  const isSilent = VANISHED.test(root.message) && !EXPLAINED_EXIT.test(root.message)
  const hasShutDown = endings.some((ending) => ending.unit === 'worker' && ending.process?.pid === pid)
  if (!recordedStart || !log || !isSilent || hasShutDown) return undefined
  const sentence = 'The process was killed from outside, most likely by SIGKILL.'
  return statedFailure(sentence, recordedStart, {
    kind: 'exited',
    source: 'recorder',
    statement: 'killed',
    process,
    time,
  })
}
