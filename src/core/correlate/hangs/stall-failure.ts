// A stall as a failure, so that it can begin an incident like any other.
import { TEXT_LIMITS } from '../../limits'
import type { Stalled } from '../../model/incident'
import type { Failure } from '../../model/observation'
import type { Origin } from '../../model/run'
import { withoutBackticks } from '../../model/strings'
import type { Evidence } from '../../model/text'
import { failureOf } from '../../observe/failure'
import { eventNode } from '../../traceback/event-node'
import { deepestOwn } from '../../traceback/walk'
import { pythonFrames } from './activity'
import { type Described, fileOf, framesOf } from './describe'
import type { Member, WaitGraph } from './members'

const MOST_CITED_GROUPS = 6

function citationsOf(member: Member): Evidence[] {
  const { file, lines } = member.samples.at(-1)?.text ?? { file: '', lines: [] }
  const frames = member.stand?.frames ?? []
  const numbers = new Set([deepestOwn(frames), pythonFrames(frames).at(-1)].flatMap((frame) => frame?.logLine ?? []))
  const cited = numbers.size > 0 ? lines.filter(({ number }) => numbers.has(number)).reverse() : lines.slice(0, 1)
  return [
    ...cited.map(({ number, text }) => ({
      file,
      line: number,
      text: text.trim().slice(0, TEXT_LIMITS.citationLength),
    })),
    ...member.evidence,
  ]
}

export function stalledOf({ kind, origin }: WaitGraph, { stall, members }: Described): Stalled {
  const notes = { origin: 'Where it began', waiting: 'Waiting', other: 'Also seen' }
  const evidence = members.slice(0, MOST_CITED_GROUPS).flatMap(([first], index) => {
    const { role, label } = stall.groups[index] as (typeof stall.groups)[number]
    return citationsOf(first as Member).map((each) => ({
      ...each,
      note: `${notes[role]}: ${withoutBackticks(label)}`,
    }))
  })
  const unitOf = ({ kind, name, rank, process }: Member): Origin => ({
    kind,
    name,
    rank,
    pid: process?.pid ?? null,
    node: process?.node ?? null,
  })
  return { stall, evidence, origin: kind === 'resources-held' ? [] : origin.map(unitOf) }
}

/** `cited` stands in where no unit is shown. */
export function stallFailure({ stall, evidence }: Stalled, { members }: Described, cited: Evidence): Failure {
  const member = members[0]?.[0]
  const frames = member ? framesOf(member) : []
  const sample = member?.samples.at(-1)
  const { file, line, text: said } = evidence[0] ?? cited
  const text = sample?.text ?? { file, lines: [{ number: line, text: said }] }
  const first = stall.groups[0]
  const process = first?.role === 'origin' ? (member?.process ?? null) : null
  const root = {
    ...eventNode(text, process?.pid),
    message: withoutBackticks(stall.summary),
    frames: (member && fileOf(member)) === text.file ? frames : [],
  }
  root.printedAt.messageLine = line
  // Where a waiting rank stands is not where the fault is, unless all stand there.
  const userFrame = first?.role === 'origin' || stall.kind === 'collective-stuck' ? deepestOwn(frames) : null
  return failureOf(
    { chain: [root], text, root, symptom: null, originLost: false, userFrame },
    {
      kind: 'waiting',
      source: 'dump',
      statement: stall.kind,
      subject: [first?.state, userFrame?.file.split(/[\\/]/).at(-1), userFrame?.function].join(' '),
      time: sample?.time ?? null,
      process,
    },
  )
}
