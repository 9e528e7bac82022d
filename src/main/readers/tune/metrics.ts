import { RUN_LIMITS } from '../../../core/limits'
import { isMapping } from '../../../core/model/parameters'
import type { Config, Json, TrialMetrics } from '../../../core/model/run'
import { decodeText } from '../../../core/text/decode'
import { CHUNK, NEWLINE } from '../files/bytes'
import type { Place } from '../files/place'
import { Turn } from '../files/turn'
import { findCheckpoints } from './checkpoints'
import { numberOf, parsePythonJson, stringOf } from './python-json'
import type { TrialFolder } from './trial-folder'

type Point = TrialMetrics['series'][number]['points'][number]

/** What Ray adds to every report. */
const BOOKKEEPING = /^(?:config|pid|timestamp|training_iteration|warmup_time|time_\w+_s|\w+_since_restore|_\w+)$/

/** Keeps every nth point, and doubles n whenever there are too many. */
class Series {
  private points: Point[] = []
  private pinned: Point[] = []
  private last: Point | undefined
  private seen = 0
  private stride = 1

  add(point: Point): void {
    const isFirstNonFinite = typeof point[1] === 'string' && this.pinned.length === 0
    if (isFirstNonFinite) this.pinned = [point]
    if (this.seen++ % this.stride === 0 || isFirstNonFinite) this.points.push(point)
    this.last = point
    if (this.points.length < RUN_LIMITS.metricPoints) return
    this.points = this.points.filter((kept, index) => index % 2 === 0 || this.pinned.includes(kept))
    this.stride *= 2
  }

  finish(): Point[] {
    return !this.last || this.points.at(-1) === this.last ? this.points : [...this.points, this.last]
  }
}

function isMetricValue(value: Json): value is Point[1] {
  return typeof value === 'number' || value === 'NaN' || value === 'Infinity' || value === '-Infinity'
}

function* metricsIn(report: Config, prefix = '', depth = 0): Generator<[string, Point[1]]> {
  for (const [key, value] of Object.entries(report)) {
    if (depth === 0 && BOOKKEEPING.test(key)) continue
    if (isMetricValue(value)) yield [prefix + key, value]
    else if (isMapping(value) && depth < RUN_LIMITS.configDepth) yield* metricsIn(value, `${prefix}${key}/`, depth + 1)
  }
}

async function* reportsIn(file: Place): AsyncGenerator<Config> {
  const turn = new Turn()
  const size = (await file.statFile())?.size ?? 0
  for (let offset = 0, length = CHUNK; offset < size && length <= RUN_LIMITS.trialRecordSize;) {
    const bytes = await file.read(offset, offset + length)
    if (bytes.length === 0) return
    const end = bytes.length < length ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1
    for (const line of decodeText(bytes.subarray(0, end)).split('\n')) {
      const report = line.trim() === '' ? undefined : parsePythonJson(line.trim())
      if (isMapping(report)) yield report
    }
    offset += end
    length = end > 0 ? CHUNK : length * 4
    await turn.pause('Reading metrics', offset, size)
  }
}

export async function readMetrics(trial: TrialFolder | undefined): Promise<TrialMetrics> {
  const resultFile = (await trial?.find('result.json'))?.file
  const series = new Map<string, Series>()
  // The results of a class trainable name no checkpoints.
  const checkpoints = new Set(trial?.saved?.checkpoints)
  let count = 0
  let seriesLimit: number | undefined
  for await (const report of resultFile ? reportsIn(resultFile) : []) {
    const iteration = numberOf(report.training_iteration) ?? count + 1
    count++
    const checkpoint = stringOf(report.checkpoint_dir_name)
    if (checkpoint) checkpoints.add(checkpoint)
    for (const [name, value] of metricsIn(report)) {
      if (!series.has(name) && series.size < RUN_LIMITS.metricSeries) series.set(name, new Series())
      series.get(name)?.add([iteration, value])
      if (!series.has(name)) seriesLimit = RUN_LIMITS.metricSeries
    }
  }

  return {
    series: Array.from(series, ([name, points]) => ({ name, points: points.finish() })),
    ...(seriesLimit && { seriesLimit }),
    ...(await findCheckpoints(checkpoints, trial?.copies ?? [])),
  }
}
