// A console has no files to say what ended the run, so the order of its lines links what nothing firmer has.
import { TEXT_LIMITS } from '../../limits'
import { formatCount } from '../../model/counts'
import type { Incident } from '../../model/incident'
import { markWentOn } from '../incidents'
import type { Linking } from '../linking'
import { isFragment, isInterruption } from '../questions'
import { endedWell } from '../trials'
import { AFTER_LOGGED, CAME_AFTER, earlierOrigin, inLikelyOrder, type Starts } from './came-after'
import { isOnlyInBackground, likelihood, mayHaveEndedWork, seemsHandled } from './caught'
import { linkShortages } from './node-lost'
import { leadingSignal } from './signals'
import { linkSymptoms, standAlone, wasRaised } from './symptoms'

export function linkByOrder(linking: Linking, file: string): void {
  const { incidents, trials, reserved } = linking
  const printed = linking.failures.filter((failure) => failure.file === file && failure.source === 'console')
  const starts: Starts = new Map()
  for (const failure of printed) {
    const incident = incidents.of(failure)
    if (!starts.has(incident) && incident.wentOn === null) starts.set(incident, failure.position)
  }
  if (starts.size === 0) return
  const onFile = incidents.fatal.filter((incident) => incident.isOnFile && !starts.has(incident))
  const all = [...starts.keys(), ...onFile]
  const signals = all.filter(({ origin, isFatal }) => origin.signal && !isFatal).map(({ origin }) => origin)
  const isWhole = linking.facts.consoles.some((each) => each.file === file && each.setup?.showsStart)
  const hasCause = all.some(({ isFatal, origin }) => isFatal && !origin.symptom)
  // Ray drops the lines that several workers print alike, which leaves pieces of tracebacks that were caught.
  const isLeftover = (each: Incident): boolean =>
    !each.isFatal &&
    isFragment(each.origin) &&
    (hasCause || (isWhole && (each.origin.isFolded === true || !mayHaveEndedWork(each))))
  const symptoms = all.filter((each) => each.origin.symptom && !each.origin.signal && !isLeftover(each))
  const real = all.filter(({ origin, isFatal }) => !origin.symptom && (isFatal || !origin.signal))
  const reserves = real.filter(({ isFatal }) => !isFatal).sort((a, b) => likelihood(b) - likelihood(a))
  const logged = reserves.filter(({ origin }) => origin.setting !== 'ray-helper' && !origin.isCaught)
  const unhandled = logged.filter((each) => !isWhole || !seemsHandled(each))
  lendTrials(symptoms, real)

  const stoppedAt = signals.find(({ kind }) => kind === 'stopped')?.position ?? Infinity
  let causes = real.filter(({ isFatal, isOnFile }) => isFatal && isOnFile)
  for (const incident of inLikelyOrder(
    withinLimit(
      linking,
      file,
      real.filter(({ isFatal, isOnFile }) => isFatal && !isOnFile),
    ),
  )) {
    const origin = earlierOrigin(incident, causes, incident.origin.root.type === null ? logged : unhandled, starts)
    if (origin && !causes.includes(origin)) causes.push(origin)
    if (origin) incidents.link(origin, incident, wasRaised(origin) ? CAME_AFTER : AFTER_LOGGED)
    else if ((starts.get(incident) ?? 0) > stoppedAt && !isInterruption(incident.origin)) symptoms.push(incident)
    else causes.push(incident)
  }

  causes = withoutOutlivedThreads(causes)
  const ranWell = endedWell(trials)
  const reports = [
    ...printed.filter(({ symptom, signal }) => symptom && !signal),
    ...symptoms.map(({ origin }) => origin),
  ]
  const event = leadingSignal(signals, {
    causes,
    symptoms: reports.filter((each) => incidents.of(each).wentOn === null),
    logged: unhandled,
    starts,
    ranWell,
  })
  if (event) {
    // The raylet exits with its agent, and then the agent's own traceback is the cause.
    const agent = /agent/.test(event.root.message) && reserves.find(({ origin }) => origin.setting === 'ray-helper')
    const first = agent || incidents.of(event)
    for (const cause of causes) incidents.link(first, cause, CAME_AFTER)
    first.isFatal = true
    causes = [first]
  }

  const unexplained = linkSymptoms(linking, symptoms, causes, logged, starts, isWhole)
  const [first] = causes
  const fragments = first ? unexplained.filter(({ origin, isOnFile }) => isFragment(origin) && !isOnFile) : []
  for (const fragment of fragments) fragment.isFatal = false
  causes.push(
    ...standAlone(
      linking,
      unexplained.filter((symptom) => !fragments.includes(symptom)),
    ),
  )

  causes = withoutOutlivedThreads(causes)
  const wasTerminated = reserved.some((each) => each.file === file && each.kind === 'stopped')
  const hasFailed = linking.endings.some((each) => each.file === file && each.how === 'failed')
  const reserve = reserves.find((each) => !isWhole || (hasFailed && !seemsHandled(each)) || mayHaveEndedWork(each))
  if (causes.length === 0 && reserve && !ranWell && !wasTerminated)
    causes.push(Object.assign(reserve, { isFatal: true }))
  const [main] = causes
  for (const signal of main && !main.isOnFile ? signals : []) {
    if (main && !incidents.of(signal).isFatal) incidents.link(main, incidents.of(signal), CAME_AFTER)
  }
  linkShortages(linking, printed)
}

/** The driver's own error ended the run, whatever a thread had raised before. */
function withoutOutlivedThreads(causes: Incident[]): Incident[] {
  if (!causes.some((cause) => cause.origin.isDriver && !isOnlyInBackground(cause) && !isInterruption(cause.origin)))
    return causes
  for (const cause of causes.filter(isOnlyInBackground)) markWentOn(cause, 'Another error ended the run.')
  return causes.filter(({ isFatal }) => isFatal)
}

/** Linking takes time by the square of their number. */
function withinLimit({ warnings }: Linking, file: string, fatal: Incident[]): Incident[] {
  if (fatal.length <= TEXT_LIMITS.failures) return fatal
  const half = TEXT_LIMITS.failures / 2
  for (const incident of fatal.slice(half, -half)) incident.isFatal = false
  warnings.push(
    `${file} shows ${formatCount(fatal.length)} distinct failures. The first and the last ${half} are listed as causes.`,
  )
  return [...fatal.slice(0, half), ...fatal.slice(-half)]
}

/** A worker's own printing names no trial; the driver's report of that worker's death does. */
function lendTrials(symptoms: Incident[], real: Incident[]): void {
  const trialsOfPid = new Map(
    symptoms.flatMap(({ pids, trials }) =>
      trials.size === 0 ? [] : [...pids].map((pid) => [pid, [...trials]] as const),
    ),
  )
  for (const incident of real.filter(({ isFatal, trials }) => isFatal && trials.size === 0))
    incident.trials = new Set([...incident.pids].flatMap((pid) => trialsOfPid.get(pid) ?? []))
}
