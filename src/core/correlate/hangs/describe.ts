// From who waits for whom to what is shown of it: groups of units that stand alike, and a sentence.
import { DUMP_LIMITS } from '../../limits'
import { formatCount, plural } from '../../model/counts'
import type { Frame } from '../../model/finding'
import { groupBy } from '../../model/group-by'
import { type Activity, type CollectiveRow, rankRanges, type Stall, type StallGroup } from '../../model/stall'
import { code, place, sentenceCase } from '../../rules/wording'
import { deepestOwn } from '../../traceback/walk'
import { placeKey, pythonFrames } from './activity'
import { type Group, groupsOf, labelOf } from './process-groups'
import type { Member, WaitGraph } from './members'

const MOST_RANGES = 8
const MOST_NAMED = 3
const MOST_TOLD = 4

const DOING: Record<Activity, [one: string, several: string, rest: string]> = {
  collective: ['waits', 'wait', 'in a collective'],
  report: ['waits', 'wait', 'in `ray.train.report`'],
  get: ['waits', 'wait', 'for a result'],
  lock: ['waits', 'wait', 'for a lock'],
  queue: ['waits', 'wait', 'on a queue or an event'],
  io: ['waits', 'wait', 'for a file or the network'],
  data: ['waits', 'wait', 'for a batch of data'],
  child: ['waits', 'wait', 'for a thread or a child process'],
  sleep: ['sleeps', 'sleep', ''],
  gpu: ['waits', 'wait', 'for the GPU'],
  running: ['is', 'are', 'running'],
  blocked: ['stands', 'stand', ''],
  idle: ['has', 'have', 'no work running'],
  resources: ['waits', 'wait', 'for resources'],
  unknown: ['left', 'left', 'no stack'],
}

/** A dump's frames are those of a call, so a stack that was taken comes first. */
export function framesOf({ stand, waitsIn }: Member): Frame[] {
  return stand?.frames.length ? stand.frames : (waitsIn?.frames ?? [])
}

export function fileOf({ samples, record, timeout, silence }: Member): string | null {
  return (samples.at(-1) ?? record ?? timeout ?? silence)?.file ?? null
}

function listOf(items: string[], most: number): string {
  const shown = items.length > most ? [...items.slice(0, most), 'more'] : items
  return shown.length === 2 ? shown.join(' and ') : shown.join(', ')
}

export function labelOfRanks(ranks: number[]): string {
  const ranges = rankRanges(ranks)
  const count = ranges.length > MOST_RANGES ? `${formatCount(ranks.length)} ` : ''
  return `${count}rank${ranks.length > 1 ? 's' : ''} ${listOf(ranges, MOST_RANGES)}`
}

export function labelOfMembers(members: Member[]): string {
  const ranks = members.flatMap(({ rank }) => rank ?? [])
  const others = [
    ...groupBy(members, ({ rank, kind, name }) => (rank === null ? `${kind} ${name}` : null)).values(),
  ].map((alike) => {
    const { kind, name, process } = alike[0] as Member
    if (kind === 'trial') return `trial ${name}`
    if (alike.length > 1) return `${formatCount(alike.length)} ${name ? `${name} ` : ''}processes`
    if (kind === 'driver') return 'the driver'
    return process ? (name ? `${code(name)} (pid ${process.pid})` : `process ${process.pid}`) : (name ?? 'a process')
  })
  return listOf(ranks.length === 0 ? others : [labelOfRanks(ranks), ...others], MOST_NAMED)
}

function stateOf({ stand, waitsIn, doing }: Member): Activity {
  if (waitsIn && !doing && (!stand || /gpu|blocked|running/.test(stand.activity))) return 'collective'
  return stand?.activity ?? (waitsIn ? 'gpu' : 'unknown')
}

/** A library's file, or an `__init__.py`, says little without its folder. */
function placeOf(frame: Frame | undefined): string {
  if (!frame || (frame.owner === 'user' && !frame.file.endsWith('__init__.py'))) return place(frame)
  return code(`${frame.file.split(/[\\/]/).slice(-2).join('/')}:${frame.line}`)
}

function doingOf(member: Member, count: number): string {
  const { waitsIn, samples } = member
  const state = stateOf(member)
  const frames = framesOf(member)
  const stated = member.doing && (samples.length === 0 || state === 'get') ? member.doing : null
  const [one, several, usual] = stated ?? DOING[state]
  const operation = operationOf(member)
  // A program may be a few calls ahead of its GPU, and the group is then that of another call.
  const isSameCall = !operation || waitsIn?.name === 'collective' || operation.includes(waitsIn?.name ?? '')
  const groupName = (isSameCall && waitsIn?.groupName) || ''
  const group = /^(?:default_pg|group 0|)$/.test(groupName)
    ? ''
    : ` of ${/^group \w+$/.test(groupName) ? groupName : code(groupName)}`
  const call = state === 'lock' ? `for a ${operation}` : `in ${code(operation)}${state === 'collective' ? group : ''}`
  const at = state === 'idle' ? '' : placeOf(deepestOwn(frames) ?? pythonFrames(frames).at(-1))
  return [count > 1 ? several : one, stated || !operation ? usual : call, at && `at ${at}`].filter(Boolean).join(' ')
}

function operationOf(member: Member): string | null {
  const name =
    stateOf(member) === 'collective' ? (member.stand?.operation ?? member.waitsIn?.name) : member.stand?.operation
  return name && name !== 'collective' ? name : null
}

export interface Described {
  stall: Stall
  /** The members of each of its groups. */
  members: Member[][]
}

export function describe(graph: WaitGraph, all: Member[]): Described {
  const [origin, waiting] = [new Set(graph.origin), new Set(graph.waits.flatMap(({ from }) => from))]
  const roleOf = (member: Member): StallGroup['role'] =>
    origin.has(member) ? 'origin' : waiting.has(member) ? 'waiting' : 'other'
  const isShown = (member: Member): boolean =>
    roleOf(member) !== 'other' ||
    member.waitsIn !== undefined ||
    (member.stand !== null && (member.stand.activity !== 'idle' || member.rank !== null))
  const shown = [...new Set([...graph.origin, ...waiting, ...all.filter(isShown)])]
  const keyOf = (member: Member): string =>
    [
      roleOf(member),
      stateOf(member),
      operationOf(member),
      member.waitsIn?.groupName,
      member.waitsIn?.sizes,
      member.doing?.[2],
      member.hasMoved,
      placeKey(framesOf(member)),
    ].join()
  const members = [...groupBy(shown, keyOf).values()].slice(0, DUMP_LIMITS.groups)
  const indexOf = new Map(members.flatMap((alike, index) => alike.map((member) => [member, index] as const)))
  const indexesOf = (some: Member[]): Set<number> => new Set(some.flatMap((member) => indexOf.get(member) ?? []))
  const awaited = members.map(() => new Set<number>())
  for (const { from, on } of graph.waits) {
    const targets = indexesOf(on)
    for (const index of indexesOf(from)) for (const target of targets) awaited[index]?.add(target)
  }

  const groups = members.map((alike, index): StallGroup => {
    const first = alike[0] as Member
    return {
      label: labelOfMembers(alike),
      count: alike.length,
      ranks: alike.flatMap(({ rank }) => rank ?? []).sort((a, b) => a - b),
      role: roleOf(first),
      state: stateOf(first),
      doing: doingOf(first, alike.length),
      operation: operationOf(first),
      frames: framesOf(first),
      file: fileOf(first),
      hasMoved: first.hasMoved,
      waitsFor: [...(awaited[index] ?? [])].filter((other) => other !== index || graph.kind === 'wait-cycle'),
    }
  })
  const unlisted = shown.length - indexOf.size
  const stall: Stall = {
    kind: graph.kind,
    isCertain: graph.isCertain,
    summary: summaryOf(graph, groups, members),
    notes: [
      ...graph.notes,
      ...threadNotes(members.slice(0, MOST_TOLD).flatMap(([first]) => (first && origin.has(first) ? first : []))),
      ...sizeNotes(graph, members),
      ...(unlisted > 0
        ? [`${plural(unlisted, 'further unit')} at other places ${unlisted === 1 ? 'is' : 'are'} not listed.`]
        : []),
    ],
    samples: all.reduce((most, { samples }) => Math.max(most, samples.length), 0),
    groups,
    collectives: collectiveRows(all),
  }
  return { stall, members }
}

/** What else goes on inside the processes where it began. */
function threadNotes(origin: Member[]): string[] {
  return origin.flatMap((member) => {
    const { others = [], blocksLoop, activity, frames = [] } = member.stand ?? {}
    const label = labelOfMembers([member])
    const lineOf = (stack: Frame[]): string => place(deepestOwn(stack))
    const elsewhere = others.filter((other) => !['', lineOf(frames)].includes(lineOf(other.frames)))
    const told = new Set(
      elsewhere.map(
        (other) => `${other.activity === 'lock' ? 'waits for a lock' : 'stands'} at ${lineOf(other.frames)}`,
      ),
    )
    return [
      ...[...told].slice(0, MOST_NAMED).map((doing) => `Another call in ${label} ${doing}.`),
      ...(blocksLoop && activity === 'get'
        ? [
            `That \`ray.get\` blocks the event loop of ${label}, so none of its other calls can run: use \`await\` there.`,
          ]
        : []),
    ]
  })
}

function sizeNotes({ kind }: WaitGraph, members: Member[][]): string[] {
  const sized = members.filter(([first]) => first?.waitsIn?.sizes)
  const isMismatch = kind === 'ranks-diverged' && new Set(sized.map(([first]) => first?.waitsIn?.sizes)).size > 1
  const told = sized.slice(0, MOST_TOLD).map((alike) => `${alike[0]?.waitsIn?.sizes} on ${labelOfMembers(alike)}`)
  return isMismatch ? [`The size of the input differs: ${told.join(', ')}.`] : []
}

function summaryOf({ kind }: WaitGraph, groups: StallGroup[], members: Member[][]): string {
  const clause = ({ label, doing }: StallGroup): string => `${label} ${doing}`
  const sentence = (some: StallGroup[]): string =>
    some.length === 0
      ? ''
      : `${sentenceCase(some.slice(0, MOST_TOLD).map(clause).join('; '))}${some.length > MOST_TOLD ? '; and more' : ''}.`
  const labelFor = (some: StallGroup[]): string =>
    labelOfMembers(some.flatMap((group) => members[groups.indexOf(group)] ?? []))
  const isDriver = (group: StallGroup): boolean => members[groups.indexOf(group)]?.[0]?.kind === 'driver'
  const origin = groups.filter(({ role }) => role === 'origin')
  const waiting = groups.filter((group) => group.role === 'waiting' && !isDriver(group))
  if (kind === 'no-stall') {
    if (groups.length === 0) return 'No process has work running, and no collective is unfinished.'
    return groups.some(({ hasMoved }) => hasMoved)
      ? `The stacks of ${labelFor(groups.filter(({ hasMoved }) => hasMoved))} changed between the samples.`
      : sentence(groups)
  }
  const direct = waiting.filter(({ waitsFor }) => waitsFor.some((index) => groups[index]?.role === 'origin'))
  const [first] = direct.toSorted((a, b) => a.waitsFor.length - b.waitsFor.length || b.count - a.count)
  if (kind === 'resources-held') return `${sentence(waiting)} ${sentence(origin)}`.trim()
  if (kind !== 'held-up' || !first)
    return sentence(origin.length + waiting.length > 0 ? [...origin, ...waiting] : groups)

  const rest = waiting.filter((group) => group !== first)
  const behind =
    rest.length === 0
      ? ''
      : `${sentenceCase(labelFor(rest))} ${rest.length > 1 || (rest[0]?.count ?? 0) > 1 ? 'are' : 'is'} held up too.`
  const [only] = origin
  const lead = `${sentenceCase(
    clause(first)
      .replace(/ (?:stands|is running) at /, ' waits at ')
      .replace(/ (?:stand|are running) at /, ' wait at '),
  )} for ${labelFor(origin)}`
  return `${origin.length === 1 ? `${lead}, which ${only?.doing}.` : `${lead}. ${sentence(origin)}`} ${behind}`.trim()
}

/** The groups with something unfinished; or all, if none has. */
function collectiveRows(all: Member[]): CollectiveRow[] {
  const recorded = all.filter(({ record }) => record)
  const groups = recorded.length > 0 ? groupsOf(recorded) : groupsOfTimeouts(all)
  const open = groups.filter(({ seats }) => seats.some(({ operation }) => operation))
  const rows = (open.length > 0 ? open : groups).map(({ name, label, seats }) => {
    const most = seats.reduce((high, { enqueued }) => Math.max(high, enqueued), 0)
    const alike = groupBy(seats, ({ enqueued, completed, operation }) => [enqueued, completed, operation?.name].join())
    return [...alike.values()].map((some): CollectiveRow => {
      const { enqueued, completed, operation } = some[0] as (typeof some)[number]
      const group = label === `group ${name}` || name === '0' ? label : `${label} (${name})`
      return {
        group,
        label: labelOfMembers(some.map(({ member }) => member)),
        operation: operation?.name ?? null,
        enqueued,
        completed,
        isBehind: enqueued < most,
      }
    })
  })
  const isUneven = (some: CollectiveRow[]): number => Number(some.some(({ isBehind }) => isBehind))
  return rows
    .sort((a, b) => isUneven(b) - isUneven(a))
    .flat()
    .slice(0, DUMP_LIMITS.groups)
}

function groupsOfTimeouts(all: Member[]): Group[] {
  const views = all.flatMap(
    (member) =>
      member.timeout?.groups.flatMap(({ counts, ...group }) => (counts ? { member, group, counts } : [])) ?? [],
  )
  return [...groupBy(views, ({ group }) => group.name)].map(([name, own]) => ({
    name,
    label: labelOf((own[0] as (typeof own)[number]).group),
    absent: [],
    seats: own.map(({ member, counts }) => ({
      member,
      ...counts,
      operation: member.timeout?.pending.find(({ group }) => group === name),
    })),
  }))
}
