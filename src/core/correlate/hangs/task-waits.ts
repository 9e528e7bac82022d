// Tasks that wait for each other, by the dashboard's list of those that have not ended.
import { SECOND } from '../../model/clock'
import { groupBy } from '../../model/group-by'
import type { OpenTask } from '../../model/waits'
import { type Member, type Members, type WaitGraph, waitingIn } from './members'
import { staysPut } from './stack-waits'

/** Without stacks, nothing shows that a caller waits for what it submitted, and a busy actor's queue soon moves. */
const LONG_QUEUED = 30 * SECOND

/** An async actor answers a call back at once, unless something holds it. This is longer than two samples take. */
const UNANSWERED = 5 * SECOND
const MOST_CALLERS = 100

/**
 * A task waits for those that it submitted, and a queued one for the task that its actor is running.
 * With `mayReenter`, a call back into an actor that runs several at once may wait for the call that led to it.
 */
function cycleIn(tasks: OpenTask[], mayReenter: boolean): OpenTask[] {
  const byId = new Map(tasks.map((task) => [task.taskId, task]))
  const callerOn = ({ actorId, parentId }: OpenTask): OpenTask[] => {
    let caller = mayReenter && actorId ? byId.get(parentId ?? '') : undefined
    for (let steps = 0; caller && steps < MOST_CALLERS; steps++, caller = byId.get(caller.parentId ?? ''))
      if (caller.actorId === actorId) return [caller]
    return []
  }
  const children = groupBy(tasks, ({ parentId }) => parentId)
  const running = groupBy(tasks, ({ state, actorId }) => (state === 'running' ? actorId : null))
  const awaitedBy = (task: OpenTask): OpenTask[] => {
    const { state, taskId, actorId } = task
    const holders = running.get(actorId ?? '') ?? []
    // An actor that runs several tasks at once is held by none of them alone.
    return state === 'running'
      ? (children.get(taskId) ?? callerOn(task))
      : holders.length === 1
        ? holders
        : callerOn(task)
  }
  const cleared = new Set<OpenTask>()
  for (const start of tasks.toSorted((a, b) => b.age - a.age)) {
    const path = [start]
    const left = [[...awaitedBy(start)]]
    const onPath = new Set(path)
    while (path.length > 0) {
      const next = left.at(-1)?.pop()
      if (!next) {
        const done = path.pop() as OpenTask
        left.pop()
        onPath.delete(done)
        cleared.add(done)
      } else if (onPath.has(next)) return path.slice(path.indexOf(next))
      else if (!cleared.has(next)) {
        path.push(next)
        onPath.add(next)
        left.push([...awaitedBy(next)])
      }
    }
  }
  return []
}

export function taskWaits(listed: OpenTask[], members: Members): WaitGraph | null {
  // The dashboard and the stacks that were taken may both list a task.
  const tasks = [...new Map(listed.map((task) => [task.taskId, task])).values()]
  const plain = cycleIn(tasks, false)
  const cycle = plain.length > 0 ? plain : cycleIn(tasks, true)
  const nextOf = (task: OpenTask): OpenTask => cycle[(cycle.indexOf(task) + 1) % cycle.length] as OpenTask
  const running = cycle.filter((task) => nextOf(task).parentId === task.taskId)
  const origin = running.map(({ process }) => members.of(process, null))
  // py-spy shows an actor whose coroutines all await as idle.
  const isWaiting = ({ stand, hasMoved }: Member): boolean =>
    !hasMoved && /^(?:get|idle)$/.test(stand?.activity ?? 'get')
  if (origin.length === 0 || !origin.every(isWaiting)) return null
  const isSampled = origin.every((member) => member.stand && staysPut(member, 2))
  const isAsync =
    plain.length === 0 || origin.some(({ stand }) => stand?.activity === 'idle' || stand?.operation === 'await')
  const leastAge = !isSampled ? LONG_QUEUED : isAsync ? UNANSWERED : -Infinity
  if (cycle.some(({ age }) => age < leastAge)) return null

  const held = cycle.filter((task) => !running.includes(task))
  const isShown = held.every((task) => {
    const { stand } = origin[running.indexOf(nextOf(task))] ?? {}
    const isLocked = stand?.others?.some(({ activity }) => activity === 'lock') && !stand.hasBusyThread
    return plain.length > 0 || stand?.blocksLoop || isLocked
  })
  origin.forEach((member, index) => {
    const task = running[index] as OpenTask
    Object.assign(member, { kind: task.actorId ? 'actor' : 'task', name: task.name })
    if (member.stand?.activity !== 'get')
      member.stand = waitingIn('get', member.stand || plain.length === 0 ? 'await' : null)
    member.doing = ['waits', 'wait', `for \`${nextOf(task).name}\``]
    member.evidence.push(task.evidence)
  })
  const callers = members.all.filter((member) => member.stand?.activity === 'get' && !origin.includes(member))
  return {
    kind: 'wait-cycle',
    origin,
    waits: [
      ...origin.map((member, index) => ({ from: [member], on: origin.slice((index + 1) % origin.length).slice(0, 1) })),
      { from: callers, on: origin.slice(0, 1) },
    ],
    isCertain: isSampled && isShown,
    mayBeSlow: !isShown,
    notes: held.map((task) =>
      task.state === 'queued'
        ? `\`${task.name}\` cannot start until \`${nextOf(task).name}\` has returned, since one actor runs both.`
        : `\`${task.name}\` runs in the same actor as \`${nextOf(task).name}\`, ${isShown ? 'which holds it up' : 'and may wait for a lock that it holds, or only be slow'}.`,
    ),
  }
}
