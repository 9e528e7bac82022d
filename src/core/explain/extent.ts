// How far an incident reached among ranks, requests and operators.
import { deploymentAt } from '../correlate/links/replica-lost'
import type { Workers } from '../correlate/workers'
import type { RunFacts } from '../model/facts'
import { type Incident, membersOf } from '../model/incident'
import { type Headway, isFailure } from '../model/observation'
import type { FailedRequests } from '../model/run'
import type { Deployment } from '../model/unit-names'
import type { Extent } from '../rules/extent'
import type { Touched, Units } from './units'

const REQUEST_IDS = 5

export function extentOf(
  incident: Incident,
  touched: Touched[],
  units: Units,
  workers: Workers,
  facts: RunFacts,
): Extent {
  const began = touched.filter(({ part }) => part === 'began').map(({ unit }) => unit)
  return {
    // The rule for a hang says which ranks wait for which.
    ranks: incident.stalled ? undefined : ranksOf(touched, units),
    operator: began.find(({ kind }) => kind === 'operator')?.name ?? undefined,
    ...servingOf(incident, workers, facts),
  }
}

function ranksOf(touched: Touched[], units: Units): Extent['ranks'] {
  const first = touched.find(({ part, unit }) => part === 'began' && unit.rank !== null)?.unit
  const total = first ? units.sizeOfGroup(first) : 0
  if (total < 2) return undefined
  const ranks = (wanted: Touched['part']): number =>
    new Set(
      touched.flatMap(({ part, unit }) => (part === wanted && unit.group === first?.group ? (unit.rank ?? []) : [])),
    ).size
  return { failed: ranks('began'), followed: ranks('followed'), total }
}

function servingOf(incident: Incident, workers: Workers, facts: RunFacts): Pick<Extent, 'serving' | 'requests'> {
  const members = membersOf(incident)
  if (!members.some(({ serving }) => serving) || incident.origin.statement === 'replica-unhealthy') return {}
  const deployment = deploymentAt(incident.origin, workers)
  const own = [incident.origin, ...incident.repeats]
  const task = own.find(({ serving }) => serving)?.serving?.task ?? 'request'
  const times = new Set(own.filter(({ serving }) => serving?.task === task).map(({ root, time }) => root.pid ?? time))
    .size
  const wasReplaced = members.some(({ statement }) => statement === 'replica-unhealthy')
  const inOrder = members.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0))
  const ids = [...new Set(inOrder.flatMap(({ serving }) => serving?.requestId ?? []))]
  return {
    serving: { task, deployment: deployment?.name ?? null, times, wasReplaced },
    requests:
      ids.length > 0
        ? requestsOf(
            ids,
            deployment,
            own.some(({ serving }) => serving),
            facts,
          )
        : undefined,
  }
}

/** A replica that dies does not log the requests that it held. */
function requestsOf(
  ids: string[],
  deployment: Deployment | null,
  wereLogged: boolean,
  facts: RunFacts,
): FailedRequests {
  const logs = facts.observations.flatMap((each) =>
    each.kind === 'progress' && each.mark === deployment?.id ? each : [],
  )
  const answered = sumOf(logs, ({ count }) => count ?? 0)
  const total = answered + (wereLogged ? 0 : ids.length)
  const read = new Set(
    facts.observations.flatMap((each) =>
      isFailure(each) && each.serving?.deployment?.id === deployment?.id ? (each.serving?.requestId ?? []) : [],
    ),
  )
  // Of a long log not every repeated error is read. Those are this one's unless the deployment has another.
  const unread = wereLogged ? Math.max(0, sumOf(logs, ({ failed }) => failed ?? 0) - read.size) : 0
  const isExact = unread === 0 || new Set([...ids, ...read]).size === ids.length
  const failed = isExact && unread > 0 ? Math.max(ids.length, read.size + unread) : ids.length
  return {
    deployment: deployment?.name ?? null,
    failed,
    total: isExact && answered > 0 && total >= failed ? total : null,
    ids: ids.slice(0, REQUEST_IDS),
  }
}

function sumOf(logs: Headway[], countOf: (log: Headway) => number): number {
  return logs.reduce((sum, log) => sum + countOf(log), 0)
}
