// Work that waited for resources for as long as the run was seen, and what held them.
import { SECOND, type WallTime } from '../../model/clock'
import { formatDuration, plural } from '../../model/counts'
import type { PendingDemand } from '../../model/waits'
import { code, codeList } from '../../rules/wording'
import { isRaysOwnActor } from '../../model/unit-names'
import type { Workers } from '../workers'
import { type Members, type WaitGraph, waitingIn } from './members'

const SHORTEST_WAIT = 15 * SECOND
/** The autoscaler lists what is pending every 5 seconds. */
const STILL_PENDING = 15 * SECOND
const MOST_NAMED = 4

/** Tasks queue up in any busy cluster. They count only where what they need is held and not used. */
export function isUnmet({ since, time, requests, usage }: PendingDemand, end: WallTime | null): boolean {
  const isIdle = usage.some(({ used, reserved, total }) => reserved >= total && used === 0)
  const isLasting = time !== null && time - since >= SHORTEST_WAIT && (end ?? time) - time <= STILL_PENDING
  return isLasting && (isIdle || requests.some(({ kind }) => kind !== 'task'))
}

/** The user's own, by class. Ray's logs do not say how much each holds. */
function livingActors({ time }: PendingDemand, workers: Workers): string[] {
  workers.need('workers')
  workers.need('actors')
  const ended = new Set(
    workers.all.filter(({ endedAt }) => (endedAt ?? Infinity) < (time ?? 0)).map(({ process }) => process.pid),
  )
  const names = workers.all.map(({ kind, name, process }) =>
    kind === 'actor' && !ended.has(process.pid) ? (name ?? '') : '',
  )
  return [...new Set(names)].filter((name) => name !== '' && !isRaysOwnActor(name))
}

/** `isSuspected`: the run is known to have been given up, or its stacks were taken. */
export function resourceWaits(
  demand: PendingDemand,
  members: Members,
  workers: Workers,
  isSuspected: boolean,
): WaitGraph {
  const { requests, usage, waitingGroups, placedGroups, actors, evidence, since, time } = demand
  const unit = (name: string, doing: [string, string, string]) =>
    Object.assign(members.of(null, null), { name, doing, stand: waitingIn('resources', null) })
  const waiting = requests.slice(0, MOST_NAMED).map(({ kind, resources, count }) => {
    const named =
      kind === 'placement group' && waitingGroups.length === 1 ? `the placement group ${codeList(waitingGroups)}` : null
    const verb = count === 1 || named ? 'waits' : 'wait'
    return unit(named ?? (count === 1 ? `${kind === 'actor' ? 'an' : 'a'} ${kind}` : plural(count, kind)), [
      verb,
      verb,
      `for \`${resources}\``,
    ])
  })
  waiting[0]?.evidence.push(...evidence)

  const share = ({ used, reserved, total }: PendingDemand['usage'][number]): number => Math.max(used, reserved) / total
  const [scarce] = usage.toSorted(
    (a, b) => share(b) - share(a) || Number(b.resource === 'GPU') - Number(a.resource === 'GPU'),
  )
  const notes = [`That had not changed for ${formatDuration((time ?? since) - since)}.`]
  if (!isSuspected) notes.push('Then the driver ended. Only its console shows whether it was stopped with Ctrl+C.')
  if (!scarce || share(scarce) === 0)
    return {
      kind: 'resources-held',
      origin: [],
      waits: [{ from: waiting, on: [] }],
      isCertain: false,
      mayBeSlow: !isSuspected,
      notes: ['No node has that much to offer.', ...notes],
    }
  const { resource, used, reserved, total } = scarce
  const holders = placedGroups.length
  const named = placedGroups.length > 0 && placedGroups.length <= MOST_NAMED && !placedGroups.includes('')
  const classes = reserved === 0 && actors > 0 ? livingActors(demand, workers) : []
  const name =
    reserved === 0
      ? actors > 0
        ? classes.length > 0 && classes.length <= MOST_NAMED
          ? `actors of ${codeList(classes)}`
          : 'other actors'
        : 'running tasks'
      : named
        ? `the placement group${holders > 1 ? 's' : ''} ${codeList(placedGroups)}`
        : holders > 0
          ? plural(holders, 'other placement group')
          : 'other placement groups'
  const verb = reserved > 0 && holders === 1 ? 'holds' : 'hold'
  const isIdle = reserved > 0 && used === 0
  const holder = unit(name, [
    verb,
    verb,
    `${Math.max(used, reserved)} of the cluster’s ${/^[CGT]PU$/.test(resource) ? plural(total, resource) : `${total} ${code(resource)}`}${isIdle ? ', with nothing running there' : ''}`,
  ])
  return {
    kind: 'resources-held',
    origin: [holder],
    waits: [{ from: waiting, on: [holder] }],
    isCertain: isIdle && isSuspected,
    mayBeSlow: !isIdle && !isSuspected,
    notes,
  }
}
