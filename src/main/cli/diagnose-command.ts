import pMap from 'p-map'
import type { RunDiagnosis } from '../../core/model/run'
import type { DiagnosedRun } from '../engine/diagnosed-run'
import { reasonOf } from '../sources/file-errors'
import { isBucketUrl } from '../typed-paths'
import { exitStatusOf } from './exit-status'
import { openRuns } from './open-runs'
import { showProgress } from './progress-line'
import { EXIT, say } from './terminal'
import { limitHeapGrowth } from './heap-growth'
import { loadBaseline, writeReport, type ReportOptions } from './write-report'

/** In a bucket, a small run's time is all spent waiting for answers. */
const RUNS_AT_ONCE = 8

export interface DiagnoseOptions extends ReportOptions {
  baseline?: string
  rules?: string[]
  job?: string
  stacks?: boolean
  strict?: boolean
  /** Added to the report's own. */
  warnings?: string[]
}

/** Writes one report on the paths, or on the newest local run, and returns the exit status. */
export async function diagnoseOnce(paths: string[], options: DiagnoseOptions): Promise<number> {
  const baseline = await loadBaseline(options.baseline)
  const onProgress = paths.some(isBucketUrl) ? showProgress : undefined
  const { set, searched, warnings } = await openRuns(paths, { ...options, onProgress })
  limitHeapGrowth(15)
  const { inputs } = set
  warnings.push(...(options.warnings ?? []))
  try {
    const scan = await set.scan({ onProgress, thorough: true })
    const missing = searched ? [] : inputs.missing.map((path) => `${path}: no such file or folder.`)
    const unreadable = [...inputs.failures, ...missing]
    const wanted = searched ? scan.runs.slice(0, 1) : scan.runs
    if (options.stacks) warnings.push(...(await (await import('./take-stacks')).takeStacksOf(wanted)))
    const overlaps = paths.every(isBucketUrl) && wanted.every(({ standsAlone }) => standsAlone)
    const read = async (run: DiagnosedRun): Promise<RunDiagnosis | []> => {
      try {
        const diagnosis = run.saved ?? (await run.refresh({ onProgress, thorough: true }))
        run.forget?.()
        return diagnosis
      } catch (error) {
        unreadable.push(`${run.id}: ${reasonOf(error)}`)
        return []
      }
    }
    const runs = (await pMap(wanted, read, { concurrency: overlaps ? RUNS_AT_ONCE : 1 })).flat()

    onProgress?.(null)
    for (const reason of unreadable) say(reason)
    if (runs.length === 0) {
      if (searched && options.job === undefined)
        say(`No Ray run was found in ${searched.join(' or ')}. Name a folder or a log.`)
      else if (scan.warnings.length > 0) scan.warnings.forEach(say)
      else if (unreadable.length === 0) say(`No Ray run was found in ${paths.join(' or ')}.`)
      return EXIT.badInput
    }

    const status = unreadable.length > 0 && !searched ? EXIT.badInput : exitStatusOf(runs, options)
    // Set before writing, for a reader that closes the pipe early.
    process.exitCode = status
    await writeReport(runs, [...unreadable, ...(searched ? [] : scan.warnings), ...warnings], baseline, options)
    return status
  } finally {
    inputs.close()
  }
}
