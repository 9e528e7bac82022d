import { groupBy, type RunSummary, runTitle } from '../../core/protocol'
import { formatTime } from '../ui/format'

/** Each path without the folders that all of them start or end with. */
function differingParts(paths: string[]): string[] {
  const parts = paths.map((path) => path.split(/[\\/]/))
  for (const end of [0, -1]) {
    while (parts.every((each) => each.length > 1 && each.at(end) === parts[0]?.at(end))) {
      for (const each of parts) each.splice(end, 1)
    }
  }
  return parts.map((each) => each.join('/'))
}

function detailsOf(sameName: RunSummary[]): string[] {
  const candidates = [
    differingParts(sameName.map(({ run }) => run.paths[0] ?? '')),
    sameName.map(({ run }) => (run.startedAt === null ? '' : formatTime(run.startedAt))),
    sameName.map(({ run }) => run.id.slice(0, 6)),
  ]
  return candidates.find((details) => new Set(details.filter(Boolean)).size === sameName.length) ?? []
}

/** By run id, what tells a run from others of its name: its folder, else its start, else its id. */
export function runDetails(runs: RunSummary[]): Map<string, string> {
  const byName = groupBy(runs, ({ run }) => runTitle(run))
  return new Map(
    [...byName.values()]
      .filter((sameName) => sameName.length > 1)
      .flatMap((sameName) => {
        const details = detailsOf(sameName)
        return sameName.map(({ run }, index) => [run.id, details[index] ?? run.id] as const)
      }),
  )
}
