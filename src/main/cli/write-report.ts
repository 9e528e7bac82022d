import type { ReportFormat } from '../../core/model/export'
import type { RunDiagnosis } from '../../core/model/run'
import { compareRuns } from '../../core/report/compare'
import { renderPieces } from '../../core/report/render'
import { currentAccount } from '../account'
import { loadSavedReport } from '../engine/saved-reports'
import { disk } from '../sources/disk'
import { reasonOf } from '../sources/file-errors'
import { absolutePath, isBucketUrl } from '../typed-paths'
import { VERSION } from '../version'
import { wantsColour } from './terminal'

export interface ReportOptions {
  format?: ReportFormat
  output?: string
  anonymize?: boolean
  /** Words to replace. */
  hide?: string[]
  /** Where the report goes without `output`. */
  stream?: NodeJS.WriteStream
}

interface BaselineReport {
  name: string
  runs: RunDiagnosis[]
}

const FORMAT_OF_ENDING: Record<string, ReportFormat> = {
  json: 'json',
  md: 'markdown',
  html: 'html',
  xml: 'junit',
  csv: 'csv',
}

export function formatOf({ format, output }: ReportOptions): ReportFormat {
  return format ?? FORMAT_OF_ENDING[/\.(\w+)$/.exec(output ?? '')?.[1]?.toLowerCase() ?? ''] ?? 'text'
}

export async function loadBaseline(path: string | undefined): Promise<BaselineReport | null> {
  if (path === undefined) return null
  try {
    const bucket = isBucketUrl(path) ? await (await import('../sources/bucket/connect')).openBucket(path) : null
    const location = bucket?.location ?? { source: disk, path: absolutePath(path) }
    return { name: path, runs: await loadSavedReport(location).finally(bucket?.close) }
  } catch (error) {
    throw new Error(`The baseline ${path} cannot be used: ${reasonOf(error)}`, { cause: error })
  }
}

export async function writeReport(
  runs: RunDiagnosis[],
  warnings: string[],
  baseline: BaselineReport | null,
  options: ReportOptions,
): Promise<void> {
  const { anonymize = false, stream = process.stdout } = options
  const output = options.output === '-' ? undefined : options.output
  if (isBucketUrl(output ?? '')) throw new Error('Raycause writes to no bucket. Give --output a local file.')
  if (output !== undefined) await (await import('./output-guard')).refuseRunFileAsOutput(output, runs)
  const { pieces } = await renderPieces(
    runs,
    { format: formatOf(options), scope: { kind: 'run' }, anonymize, words: options.hide },
    {
      version: VERSION,
      warnings,
      account: currentAccount(),
      colour: output === undefined && wantsColour(stream),
      width: output === undefined ? stream.columns : undefined,
      comparison: baseline ? compareRuns(runs, baseline.runs, baseline.name) : undefined,
    },
  )
  if (output !== undefined) await (await import('../write-atomically')).writeAtomically(output, [...pieces].join(''))
  else for (const piece of pieces) await new Promise((written) => stream.write(piece, written))
}
