// The one place that decides what a run's observations mean. docs/diagnosis.md gives the reasons for the order.
import { RUN_LIMITS } from '../limits'
import type { Needs, RunFacts } from '../model/facts'
import type { Incident } from '../model/incident'
import { type Ending, type Failure, isFailure } from '../model/observation'
import { Incidents } from './incidents'
import type { Linking } from './linking'
import { linkByOrder } from './links/console-order'
import { frameMender } from './links/cut-frames'
import { linkHangs } from './links/hangs'
import { linkLostNodes } from './links/node-lost'
import { markOutlived } from './links/outlived'
import { linkGroups, linkLostPeers } from './links/peer-lost'
import { linkPrintedAgain, mergeSameBugs } from './links/printed-again'
import { markGoodEnds, markProgress, markTrainedOn } from './links/progress'
import { linkRecorded } from './links/recorded'
import { linkLostReplicas } from './links/replica-lost'
import { linkRetries } from './links/retried'
import { linkSameEnd, withProcess } from './links/same-end'
import { linkSameProcess } from './links/same-process'
import { linkSameRequest } from './links/same-request'
import { linkSameTime } from './links/same-time'
import { withoutTeardown } from './links/teardown'
import { linkTimeouts } from './links/timed-out'
import { noticedAmong } from './noticed'
import { failPrintedTrials, failUnrecordedTrials } from './owners'
import { explainEnd } from './run-end'
import {
  byJob,
  doubtGuessedJob,
  endsSomethingIn,
  isReserved,
  withoutOtherExperiments,
  withoutOthersRequests,
  withSecondaryErrors,
} from './scope'
import { type TrialCourse, trialsOf } from './trials'
import { Workers } from './workers'

export interface Correlation {
  trials: TrialCourse[]
  /** What ended a unit or the run. */
  causes: Incident[]
  /** What ended only attempts that were tried again. */
  recovered: Incident[]
  noticed: Incident[]
  endings: Ending[]
  workers: Workers
  /** The logs that may tell more. Asking again with them read gives the final answer. */
  needs: Needs
  warnings: string[]
}

export function correlate(facts: RunFacts): Correlation {
  const linking = prepare(withoutOthersRequests(facts))
  const { incidents, workers, trials, endings, warnings } = linking

  // Links that name a process, a node or a trial.
  linkLostNodes(linking)
  linkSameProcess(linking)
  linkSameEnd(linking)
  linkSameTime(linking)
  linkRecorded(linking)
  failUnrecordedTrials(linking)
  linkRetries(linking)
  linkGroups(linking)
  linkLostReplicas(linking)
  linkPrintedAgain(linking)

  // Links that go by what came before and after.
  markProgress(linking)
  markTrainedOn(linking)
  markOutlived(linking)
  linkLostPeers(linking)
  linkTimeouts(linking)
  for (const { file } of facts.consoles)
    for (const failures of byJob(linking.failures, file)) linkByOrder({ ...linking, failures }, file)
  linkSameRequest(linking)
  markGoodEnds(linking)
  failPrintedTrials(linking)
  explainEnd(linking)
  linkHangs(linking)

  const ended = mergeSameBugs(
    linking,
    incidents.all.filter(({ isFatal, attempts }) => isFatal || attempts.length > 0),
  )
  doubtGuessedJob(ended, facts)
  const noticed = noticedAmong(linking)
  if ((facts.experiment?.trials.length ?? 0) <= RUN_LIMITS.searchedTrials) workers.need('workers')
  const causes = ended.filter(({ isFatal }) => isFatal)
  const recovered = ended.filter(({ isFatal }) => !isFatal)
  return { trials, causes, recovered, noticed, endings, workers, needs: workers.needs, warnings }
}

function prepare(facts: RunFacts): Linking {
  const { observations } = facts
  const endings = observations.filter((each) => each.kind === 'ended')
  const all = withoutTeardown(observations.filter(isFailure), endings, facts.run.state === 'live')
  const seen = withoutOtherExperiments(all, facts).map(withSecondaryErrors)
  const reserved = seen.filter(isReserved)
  const workers = new Workers(facts.workers)
  const mend = frameMender(facts, reserved, workers)
  const others = seen.filter((failure) => !isReserved(failure)).map((failure) => mend(withProcess(failure, workers)))
  workers.addOutput(others)
  const trials = trialsOf(facts, mend)

  const incidents = new Incidents(endsSomethingIn(facts, trials))
  const failures: Failure[] = []
  for (const { id, attempts } of trials) {
    for (const { failure } of attempts) {
      if (!failure) continue
      failures.push(failure)
      const incident = incidents.of(failure)
      incident.attempts.push(failure)
      incident.trials.add(id)
    }
  }
  for (const failure of others) failures.push(incidents.of(failure).origin)
  const retries = observations.filter((each) => each.kind === 'retried')
  const progress = observations.filter((each) => each.kind === 'progress')
  return { facts, failures, reserved, retries, progress, endings, trials, workers, incidents, warnings: [] }
}
