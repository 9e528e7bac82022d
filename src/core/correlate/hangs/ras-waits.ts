// NCCL's RAS reports show less than Flight Recorder dumps: one moment, and in their text only the odd ranks by name.
import type { Member, Members, WaitGraph } from './members'

const ONE_MOMENT = 'Counts differ for a moment in a healthy job too. If a second report shows the same, it is stuck.'

const isUnnamed = ({ rank, process }: Member): boolean => rank === null && process === null

export function withRasLimits(graph: WaitGraph | null, { all }: Members): WaitGraph | null {
  const silent = all.filter(({ silence }) => silence)
  if (silent.length > 0) {
    for (const member of silent) {
      member.doing = ['does', 'do', 'not answer NCCL’s RAS']
      member.evidence.push(...(member.silence ? [member.silence.evidence] : []))
    }
    const from = all.filter(({ waitsIn, silence }) => waitsIn && !silence)
    const notes = ['A process that does not answer has died or is frozen, or its node cannot be reached.']
    return { kind: 'held-up', origin: silent, waits: [{ from, on: silent }], isCertain: false, notes }
  }
  if (!graph || graph.kind === 'no-stall' || all.some(({ record }) => record?.form === 'flight-recorder')) return graph

  // Those who wait unnamed in a small communicator are also missed, by name, in that of the whole job.
  const inSmall = graph.waits.filter(({ from }) => from.some(isUnnamed))
  const awaited = new Set(inSmall.flatMap(({ on }) => on))
  const [first, rest] = [true, false].map((is) => graph.origin.filter((member) => awaited.has(member) === is)) as [
    Member[],
    Member[],
  ]
  const mayBeThem = first.length > 0 && rest.length <= inSmall.reduce((sum, { from }) => sum + from.length, 0)
  const origin = mayBeThem ? first : graph.origin
  // A stack says better whether it is stuck, and a timeout that it was.
  const isConfirmed = origin.some(({ samples }) => samples.length > 0) || all.some(({ timeout }) => timeout)
  return {
    ...graph,
    origin,
    isCertain: graph.isCertain && isConfirmed,
    notes: isConfirmed ? graph.notes : [...graph.notes, ONE_MOMENT],
  }
}
