import { RUN_LIMITS } from '../../../core/limits'
import { SECOND, wallTimeIn } from '../../../core/model/clock'
import { mebibytes } from '../../../core/model/counts'
import { isMapping } from '../../../core/model/parameters'
import type { Config, Json, Time } from '../../../core/model/run'
import { firstLine } from '../../../core/model/strings'
import type { TrialResult } from '../../../core/model/unit'
import type { Place } from '../files/place'
import { configOf, numberOf, parsePythonJson, stringOf } from './python-json'

const FIRST_TRY = 8 * 1024
const FIRST_LINE = 256 * 1024

/** Null for what Ray saves in place of a result before the first report. */
export function resultOf(report: Json | undefined): TrialResult | null {
  if (!isMapping(report) || numberOf(report.training_iteration) === null) return null
  const pid = numberOf(report.pid)
  const seconds = numberOf(report.timestamp)
  return {
    trialId: stringOf(report.trial_id),
    process: pid === null ? null : { pid, node: stringOf(report.node_ip) },
    iteration: numberOf(report.training_iteration) ?? 0,
    time: seconds === null ? null : seconds * SECOND,
    wallTime: wallTimeIn(stringOf(report.date) ?? ''),
    interval: (numberOf(report.time_this_iter_s) ?? 0) * SECOND,
    done: report.done === true,
    config: configOf(report.config),
    nonFinite: nonFiniteIn(report),
  }
}

/** Nested metrics are left out: RLlib keeps NaN there for all that it has not measured. */
function nonFiniteIn(report: Config): TrialResult['nonFinite'] {
  const found: TrialResult['nonFinite'] = []
  for (const name in report) {
    const value = report[name]
    if (value === 'NaN' || value === 'Infinity' || value === '-Infinity') found.push([name, value])
  }
  return found
}

export async function readFirstStart(file: Place): Promise<Time | null> {
  const first = resultOf(parsePythonJson(firstLine(await file.head(FIRST_LINE))))
  return first?.time ? Math.round(first.time - first.interval) : null
}

/** The last whole line of a result.json. */
export async function readLastResult(file: Place, size: number): Promise<TrialResult | null> {
  for (let length = FIRST_TRY; ; length *= 8) {
    const start = Math.max(0, size - Math.min(length, RUN_LIMITS.trialRecordSize))
    const lines = (await file.textFrom(start, size)).trim().split('\n')
    for (const line of lines.slice(start > 0 ? 1 : 0).reverse()) {
      const result = resultOf(parsePythonJson(line))
      if (!result) continue
      file.complain(null)
      return result
    }
    if (start > 0 && length < RUN_LIMITS.trialRecordSize) continue
    if (start > 0) {
      file.complain(`holds no readable report in its last ${mebibytes(RUN_LIMITS.trialRecordSize)}`)
      return null
    }
    // A lone line that opens like a report is one that is still being written.
    if (lines.length > 1 || !/^(?:\{|$)/.test(lines[0] ?? '')) file.complain('holds no readable report')
    return null
  }
}
