import { printableJson } from '../plain-text'
import type { Report } from '../report'
import { allWarnings } from '../wording'

export const SCHEMA_VERSION = 1

const ITEMS_PER_PIECE = 50

/** In pieces, since a report on thousands of runs is too large to hold twice. */
export function* renderJson(report: Report): Generator<string> {
  const { runs } = report
  const trials = runs.flatMap((run) => run.trials)
  const causes = runs.flatMap((run) => run.causes)
  if (runs.length > 1) causes.sort((a, b) => b.trials.length - a.trials.length)
  const document = {
    schemaVersion: SCHEMA_VERSION,
    generator: { name: 'raycause', version: report.version },
    scope: report.scope,
    privacy: { anonymized: report.anonymized },
    summary: {
      trials: trials.length,
      failed: trials.filter((trial) => trial.status === 'failed').length,
      causes: causes.length,
    },
    runs: runs.map(({ run, events, nodes, alerts, warnings }) => ({ ...run, events, nodes, alerts, warnings })),
    ...(report.comparison && { comparison: report.comparison }),
    causes,
    recovered: runs.flatMap((run) => run.recovered),
    noticed: runs.flatMap((run) => run.noticed),
    trials,
    units: runs.flatMap((run) => run.units),
    warnings: allWarnings(report),
  }
  let before = '{'
  for (const [name, value] of Object.entries(document)) {
    const fieldWith = (part: unknown): string => printableJson({ [name]: part }, 2).slice('{'.length, -'\n}'.length)
    if (Array.isArray(value) && value.length > 0) {
      const [opening, closing] = [`\n  "${name}": [`, '\n  ]']
      for (let at = 0; at < value.length; at += ITEMS_PER_PIECE) {
        yield at === 0 ? before + opening : ','
        yield fieldWith(value.slice(at, at + ITEMS_PER_PIECE)).slice(opening.length, -closing.length)
      }
      yield closing
    } else yield before + fieldWith(value)
    before = ','
  }
  yield '\n}\n'
}
