// From a run's facts to its diagnosis.
import type { Correlation } from '../correlate/correlate'
import { ownOriginOf, rootOf } from '../correlate/incidents'
import { countOf } from '../correlate/noticed'
import { outcomeOf } from '../correlate/outcome'
import { trialsByPid } from '../correlate/owners'
import { type AttemptCourse, hasEnded } from '../correlate/trials'
import { RUN_LIMITS } from '../limits'
import { earliest, latest, toTime } from '../model/clock'
import { plural } from '../model/counts'
import type { RunFacts } from '../model/facts'
import type { Finding } from '../model/finding'
import { addToGroup } from '../model/group-by'
import { type Consequence, type Incident, membersOf } from '../model/incident'
import type { Failure } from '../model/observation'
import type { Attempt, Cause, Noticed, RunDiagnosis, RunEvent, Trial } from '../model/run'
import { sameFields } from '../model/same-items'
import { mergeSetups, NO_SETUP } from '../model/setup'
import type { ReadingContext } from '../observe/context'
import { findRankSuspects, findSuspects } from '../suspects/suspects'
import { groupKeyOf } from '../traceback/keys'
import { explainIncident, type IncidentPart } from './explain-incident'
import { extentOf } from './extent'
import { noticedSummary } from './noticed-summary'
import { lostNodeOf, onlyNodeOf, originOf } from './origin'
import { Units } from './units'

const SUMMARY_LENGTH = 300
/** Train's first version runs `Trainer.fit()` as a sweep of one trial, though its user never calls Tune. */
const TRAINERS_TRIAL = /^\w*Trainer_[0-9a-f]{5}_00000/

export interface Diagnosed {
  diagnosis: RunDiagnosis
  /** The finding of one attempt, with its own files and pids. A cause shows only one of its trials'. */
  attemptFinding(trialId: string, attempt: number): Finding | null
  /** A cause's finding with the chain of one of its units: that unit's own error, after the root if it followed. */
  unitFinding(unitId: string, fingerprint: string): Finding | null
}

/** A trial that has not changed since `before` stays the same object. */
export function explainRun(
  facts: RunFacts,
  correlation: Correlation,
  reading: ReadingContext,
  before?: RunDiagnosis,
): Diagnosed {
  const { trials: courses, workers } = correlation
  const courseOf = new Map(courses.map((course) => [course.id, course]))
  const isTrainer = courses.length === 1 && TRAINERS_TRIAL.test(courses[0]?.name ?? '')
  const setup = mergeSetups([
    ...facts.consoles.flatMap((each) => each.setup ?? []),
    { ...NO_SETUP, uses: isTrainer ? ['train', 'lone-trainer'] : [] },
  ])
  const explain = (part: IncidentPart, trialId: string | undefined): Finding => {
    const course = courseOf.get(trialId ?? '')
    const config = course?.unit ? course.config : null
    return explainIncident(part, {
      ...reading,
      rayVersion: facts.run.ray,
      config,
      hasTrials: courses.length > 0,
      setup,
      workerOf: (process) => workers.find(process),
    })
  }

  const ended = [...correlation.causes, ...correlation.recovered]
  const counts = new Map(correlation.noticed.map((incident) => [incident, countOf(incident)]))
  const noticed = correlation.noticed
    .toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0))
    .slice(0, RUN_LIMITS.noticed)
  const follows = new Map(ended.flatMap(({ consequences }) => consequences.map((link) => [link.failure, link])))
  const incidentOf = new Map<Failure | null, Incident>()
  for (const incident of ended) for (const failure of incident.attempts) incidentOf.set(failure, incident)

  const trialIds = new Map<Incident, string[]>(
    [...noticed, ...ended.filter(({ stalled, attempts }) => stalled && attempts.length === 0)].map((incident) => [
      incident,
      [...incident.trials].sort(),
    ]),
  )
  const example = new Map<Incident, string>()
  for (const { id, status, attempts } of courses) {
    for (const attempt of attempts) {
      const incident = incidentOf.get(attempt.failure)
      if (!incident || !attempt.failure) continue
      if (ownOriginOf(attempt.failure, follows) === incident.origin && !example.has(incident)) example.set(incident, id)
      const counted = !incident.isFatal || (status === 'failed' && attempt === attempts.at(-1))
      if (counted && trialIds.get(incident)?.at(-1) !== id) addToGroup(trialIds, incident, id)
    }
  }

  const byPid = trialsByPid({ trials: courses, facts })
  const units = new Units(facts, workers)
  const reaches = new Map(
    [...ended, ...noticed].map((incident) => {
      const origin = originOf(incident, workers, byPid, facts.nodes)
      const touched = units.touchedBy(incident, origin)
      return [incident, { origin, touched, extent: extentOf(incident, touched, units, workers, facts) }]
    }),
  )
  const findings = new Map(
    [...reaches].map(([incident, { extent }]) => [
      incident,
      explain({ ...incident, extent }, example.get(incident) ?? trialIds.get(incident)?.[0]),
    ]),
  )
  const times = new Map([...findings.keys()].map((incident) => [incident, timesOf(incident, facts)]))
  separateFingerprints([ended, noticed], findings, times)

  const onlyNode = onlyNodeOf(facts.nodes)
  const known = new Map(before?.trials.map((trial) => [trial.id, trial]))
  const trials = courses.map(({ id, name, status, config, folder, reports, lastReportAt, attempts: own }): Trial => {
    // A copy made by spreading takes several times the memory.
    const attempts = own.map(withSummary)
    const trial = { id, name, status, config, folder, reports, lastReportAt, run: facts.run.id, attempts }
    const old = known.get(id)
    return old && sameTrial(old, trial) ? old : trial
  })
  function withSummary(attempt: AttemptCourse): Attempt {
    const incident = incidentOf.get(attempt.failure)
    const finding = incident && findings.get(incident)
    // An attempt that went down with its node may have left no word of where it ran.
    const node = attempt.node ?? (incident && lostNodeOf(incident, facts.nodes)) ?? onlyNode
    const root = attempt.failure && finding ? ownOriginOf(attempt.failure, follows).root : null
    const failure =
      root && finding
        ? { fingerprint: finding.fingerprint, type: root.type, message: root.message.slice(0, SUMMARY_LENGTH) }
        : null
    const { number, outcome, pid, startedAt, endedAt } = attempt
    return { number, outcome, pid, node, startedAt, endedAt, failure }
  }

  const trialOf = new Map(trials.map((trial) => [trial.id, trial]))
  const endedTrials = trials.filter(hasEnded).length
  const causeOf = (incident: Incident): Cause => {
    const ids = trialIds.get(incident) ?? []
    const own = correlation.recovered.includes(incident)
      ? []
      : ids.map((id) => trialOf.get(id)).filter((trial) => trial !== undefined)
    const finding = findings.get(incident) as Finding
    const { origin = [], touched = [], extent } = reaches.get(incident) ?? {}
    if (incident.isFatal) units.addParts(touched, finding.fingerprint)
    const ranks = touched.flatMap(({ part, unit }) => (part === 'began' && unit.rank !== null ? unit : []))
    return {
      ...finding,
      run: facts.run.id,
      trials: ids,
      origin,
      suspects:
        ranks[0] && own.length < 2
          ? findRankSuspects(ranks, units.groupOf(ranks[0]))
          : findSuspects(own, trials, incident.origin.statement === 'non-finite'),
      ...(extent?.requests && { requests: extent.requests }),
      everyTrial: incident.isFatal && own.length > 1 && own.length === endedTrials,
      ...(times.get(incident) as Times),
    }
  }
  const causes = correlation.causes.map(causeOf).sort(largestFirst)
  const unlisted = correlation.noticed.length - noticed.length

  return {
    diagnosis: {
      run: { ...facts.run, ...outcomeOf(facts, correlation, causes) },
      trials,
      units: units.all,
      causes,
      recovered: correlation.recovered.map(causeOf).sort(largestFirst),
      noticed: noticed.map((incident): Noticed => {
        const [cause, count] = [causeOf(incident), counts.get(incident) ?? 1]
        return { ...cause, count, summary: noticedSummary(incident, cause, count, cause.origin) }
      }),
      events: [...facts.events, ...causes.flatMap(interruptionOf)],
      nodes: facts.nodes,
      alerts: [],
      warnings: [
        ...facts.warnings,
        ...correlation.warnings,
        ...(unlisted > 0
          ? [
              `${plural(unlisted, 'rarer error')} that ended nothing ${unlisted === 1 ? 'is' : 'are'} not listed: the limit is ${RUN_LIMITS.noticed}.`,
            ]
          : []),
      ],
    },
    attemptFinding(trialId, number) {
      const failure = courseOf.get(trialId)?.attempts.find((attempt) => attempt.number === number)?.failure ?? null
      const incident = incidentOf.get(failure)
      if (!failure || !incident) return null
      const origin = ownOriginOf(failure, follows)
      const isOwn = (link: Consequence): boolean =>
        ownOriginOf(link.failure, follows) === origin &&
        (link.failure === failure || !incident.attempts.includes(link.failure))
      return explain({ ...incident, origin, consequences: incident.consequences.filter(isOwn) }, trialId)
    },
    unitFinding(unitId, fingerprint) {
      const [incident, finding] = [...findings].find(([, each]) => each.fingerprint === fingerprint) ?? []
      const reach = incident && reaches.get(incident)
      const failure = reach?.touched.find(({ unit }) => unit.id === unitId)?.failure
      if (!incident || !finding || !failure) return null
      if (failure === incident.origin) return finding
      const link = follows.get(failure)
      const part = { ...incident, origin: ownOriginOf(failure, follows), shown: link ? [link] : [] }
      const { chain, excerpts } = explain(part, undefined)
      return { ...finding, chain, excerpts }
    },
  }
}

type Times = Pick<Cause, 'firstSeenAt' | 'lastSeenAt'>

function timesOf(incident: Incident, { zoneOffset, run }: RunFacts): Times {
  const members = incident.attempts.length > 0 ? incident.attempts : membersOf(incident)
  const times = members.map(({ time }) => time)
  const otherwise = run.kind === 'text' ? null : run.updatedAt
  return {
    firstSeenAt: toTime(earliest(times), zoneOffset) ?? otherwise,
    lastSeenAt: toTime(latest(times), zoneOffset) ?? otherwise,
  }
}

/**
 * Fingerprints hold no line numbers, so two bugs in one function can share one. Within a run they must differ,
 * and the bug that came first keeps the name that a live window already knows.
 */
function separateFingerprints(
  lists: Incident[][],
  findings: Map<Incident, Finding>,
  times: Map<Incident, Times>,
): void {
  const uses = new Map<string, number>()
  const firstSeen = (incident: Incident): number => times.get(incident)?.firstSeenAt ?? 0
  const oldestFirst = (a: Incident, b: Incident): number =>
    firstSeen(a) - firstSeen(b) || (groupKeyOf(rootOf(a)) < groupKeyOf(rootOf(b)) ? -1 : 1)
  for (const incident of lists.flatMap((list) => list.toSorted(oldestFirst))) {
    const finding = findings.get(incident) as Finding
    const use = (uses.get(finding.fingerprint) ?? 0) + 1
    uses.set(finding.fingerprint, use)
    if (use > 1) finding.fingerprint += `-${use}`
  }
}

function largestFirst(a: Cause, b: Cause): number {
  return b.trials.length - a.trials.length || (a.firstSeenAt ?? 0) - (b.firstSeenAt ?? 0)
}

function interruptionOf({ category, title, evidence, lastSeenAt }: Cause): RunEvent[] {
  if (category !== 'interrupted' || lastSeenAt === null) return []
  return [{ kind: 'interrupted', time: lastSeenAt, node: null, text: title, evidence: evidence[0] }]
}

function sameTrial(a: Trial, b: Trial): boolean {
  const sameAttempt = (attempt: Attempt, index: number): boolean =>
    sameFields(attempt, b.attempts[index], 'failure') && sameFields(attempt.failure, b.attempts[index]?.failure)
  return sameFields(a, b, 'attempts') && a.attempts.length === b.attempts.length && a.attempts.every(sameAttempt)
}
