// Which trial an incident ended, where no error.txt says so.
import { toTime } from '../model/clock'
import type { ChainNode } from '../model/finding'
import { addToGroup, groupBy } from '../model/group-by'
import { type Incident, membersOf } from '../model/incident'
import { type Failure, sameProcess } from '../model/observation'
import { groupKeyOf } from '../traceback/keys'
import { inOrderRaised } from '../traceback/walk'
import type { Linking } from './linking'
import { fatalEvents } from './links/recorded'
import { wasRaised } from './links/symptoms'
import { isInterruption, isUnexplained } from './questions'
import { byElimination, failTrial, hasEnded, type TrialCourse } from './trials'

/** Some deaths of a trial's process take the driver down before it can write error.txt. */
export function failUnrecordedTrials({ facts, failures, incidents, trials }: Linking): void {
  if (!facts.experiment || facts.run.state === 'live' || trials.every(hasEnded)) return
  const fail = (trial: TrialCourse, failure: Failure): void => {
    failTrial(trial, failure, failure.process?.pid ?? null, toTime(failure.time, facts.zoneOffset))
    const incident = Object.assign(incidents.of(failure), { isFatal: true, isOnFile: true })
    incident.attempts.push(failure)
    incident.trials.add(trial.id)
  }
  const recorded = groupBy(failures, ({ source, trial }) => (source === 'recorder' ? trial : null))
  for (const trial of trials.filter((each) => !hasEnded(each))) {
    const last = fatalEvents(recorded.get(trial.id) ?? []).at(-1)
    if (last && incidents.of(last).attempts.length === 0) fail(trial, last)
  }

  const exits = failures.filter(({ kind, source }) => kind === 'exited' && source === 'ray-log')
  for (const exit of exits) {
    const incident = incidents.of(exit)
    const { process } = exit
    if (!process || incident.attempts.length > 0 || isUnexplained(incident.origin)) continue
    const open = trials.filter((trial) => !hasEnded(trial))
    const isTrainable = exit.subject === 'ImplicitFunc' || open.some(({ name }) => name.startsWith(`${exit.subject}_`))
    const owner =
      open.find(({ attempts }) => sameProcess(process, attempts.at(-1) ?? { pid: null })) ??
      (isTrainable ? byElimination(trials) : undefined)
    if (owner) fail(owner, exit)
    else if (exit === exits.at(-1) && groupKeyOf(exit) === 'memory-monitor') incident.isFatal = incident.isOnFile = true
  }
}

/** Gives the causes that a console shows to their trials. */
export function failPrintedTrials(linking: Linking): void {
  const { facts, incidents, trials } = linking
  if (facts.experiment && !linking.failures.some(({ source }) => source === 'console')) return
  const fatal = incidents.fatal
  const byId = new Map(trials.map((trial) => [trial.id, trial]))
  const byPid = trialsByPid(linking)
  const [only] = fatal
  if (only && fatal.length === 1 && !facts.experiment && ownersOf(only).length === 0)
    only.trials = new Set(trials.filter(({ status }) => status === 'failed').map(({ id }) => id))

  for (const incident of fatal) {
    const { origin } = incident
    const members = membersOf(incident)
    if (!members.some(({ source }) => source === 'console') || (facts.experiment && isInterruption(origin))) continue
    const owners = ownersOf(incident)
    // While the run is live, error.txt is about to say it better.
    const open = owners.filter((trial) =>
      trial.unit ? !hasEnded(trial) && facts.run.state !== 'live' : !trial.attempts.at(-1)?.failure,
    )
    for (const trial of open) {
      const report = members.findLast((member) => member.trial === trial.id) ?? origin
      failTrial(trial, report, trainablePid(report), toTime(report.time, facts.zoneOffset))
      incident.attempts.push(report)
      incident.trials.add(trial.id)
    }
    if (owners.length > 0 && incident.attempts.length === 0 && !incident.isOnFile) incident.isFatal = false
  }

  function ownersOf(incident: Incident): TrialCourse[] {
    const named = [...incident.trials].flatMap((id) => byId.get(id) ?? [])
    if (named.length > 0 || incident.attempts.length > 0) return named
    const isLogged = !facts.experiment && !wasRaised(incident)
    const ofPids = isLogged ? [] : [...new Set([...incident.pids].flatMap((pid) => byPid.get(pid) ?? []))]
    if (ofPids.length > 0 || !facts.experiment || !membersOf(incident).some(cameFromTrial)) return ofPids
    // A driver that crashes on a trial's error never names the trial.
    const open = trials.filter((trial) => !hasEnded(trial))
    const owner = open.length === 1 ? open[0] : byElimination(trials)
    return owner ? [owner] : []
  }
}

export function trialsByPid({ trials, facts }: Pick<Linking, 'trials' | 'facts'>): Map<number, TrialCourse[]> {
  const printed = new Map(facts.consoles.flatMap((each) => each.trials.map(({ id, pids }) => [id, pids])))
  const byPid = new Map<number, TrialCourse[]>()
  const add = (pid: number | null, trial: TrialCourse): void => {
    if (pid !== null && byPid.get(pid)?.at(-1) !== trial) addToGroup(byPid, pid, trial)
  }
  for (const trial of trials) {
    for (const { pid } of trial.attempts) add(pid, trial)
    for (const pid of printed.get(trial.id) ?? []) add(pid, trial)
  }
  return byPid
}

/** The process in which Tune called a trainable. */
function trainablePid({ chain }: Failure): number | null {
  return inOrderRaised(chain).findLast((node) => /\.train(?:_buffered)?\(\)$/.test(node.process ?? ''))?.pid ?? null
}

/** Tune's driver fails in these ways when it cannot make sense of what a trial's call gave back. */
function cameFromTrial(failure: Failure): boolean {
  const isUnexpected = ({ message, frames }: ChainNode): boolean =>
    message.startsWith('Caught unexpected exception') || frames.some((frame) => frame.function === 'from_ray_exception')
  return trainablePid(failure) !== null || inOrderRaised(failure.chain).some(isUnexpected)
}
