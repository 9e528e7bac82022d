// What several programs printed into one text is observed apart, and then put back in the text's order.
import { isFailure, type Observation } from '../model/observation'
import { mergeSetups } from '../model/setup'
import { timeOfMargin } from '../text/margins'
import type { Stream } from '../text/streams'
import { inOrderRaised } from '../traceback/walk'
import type { ObservedOutput } from './observe-output'
import type { Platform } from './platform'

export function mergeStreams(streams: Stream[], observe: (stream: Stream) => ObservedOutput): ObservedOutput {
  const parts = streams.map((stream) => ({ stream, ...observe(stream) }))
  const known = (fact: keyof Platform): string | null =>
    parts.find(({ platform }) => platform[fact])?.platform[fact] ?? null
  const [ending] = parts.toSorted((a, b) => (b.stream.positions?.at(-1) ?? 0) - (a.stream.positions?.at(-1) ?? 0))
  return {
    observations: parts
      .flatMap(({ observations, stream }) => observations.map((each) => placed(each, stream)))
      .sort((a, b) => a.position - b.position),
    trials: [...new Map(parts.flatMap(({ trials }) => trials.map((trial) => [trial.id, trial] as const))).values()],
    workers: parts.flatMap(({ workers }) => workers),
    platform: { ray: known('ray'), python: known('python'), os: known('os') },
    setup: mergeSetups(parts.map(({ setup }) => setup)),
    lastLine: ending?.lastLine ?? null,
  }
}

function placed(observation: Observation, { positions, times, rank }: Stream): Observation {
  if (!positions) return observation
  const inText = (position: number): number => positions[position] ?? position
  const moved = { ...observation, position: inText(observation.position) }
  if (!isFailure(moved)) return moved
  moved.collectedAt = timeOfMargin(times?.[observation.position]) ?? undefined
  if (moved.repeats) moved.repeats = { ...moved.repeats, lastPosition: inText(moved.repeats.lastPosition) }
  // The launcher numbered this process, not the Ray workers whose output it forwards.
  if (rank !== undefined && moved.isDriver)
    for (const node of inOrderRaised(moved.chain)) if (node.pid === null) node.rank ??= rank
  return moved
}
