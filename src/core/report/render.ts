import type { Comparison, ExportedReport, ExportRequest, ReportFormat } from '../model/export'
import type { RunDiagnosis } from '../model/run'
import { renderJson } from './formats/json'
import { createTerminal } from './formats/terminal'
import { renderText } from './formats/text'
import type { Account, Aliases } from './privacy/anonymize'
import { redact } from './privacy/redact'
import type { Report } from './report'
import { applyScope, scopeComparison } from './scope'

export interface RenderOptions {
  version: string
  warnings: string[]
  colour?: boolean
  /** Columns of the terminal, for text. */
  width?: number
  comparison?: Comparison
  /** Whoever makes the report, for anonymizing. */
  account?: Account
  /** The stand-ins of earlier reports, to go on with. */
  aliases?: Aliases | null
  /** What else shows a value to be a secret or a name, such as the run of a comparison. */
  context?: unknown
  listsLeftovers?: boolean
}

interface Format {
  extension: string
  render(report: Report, options: RenderOptions): string | Promise<string> | Generator<string>
}

// Only what a plain `raycause diagnose` needs is loaded at its start.
const FORMATS: Record<ReportFormat, Format> = {
  text: { extension: 'txt', render: (report, options) => renderText(report, createTerminal(options)) },
  json: { extension: 'json', render: renderJson },
  markdown: { extension: 'md', render: async (report) => (await import('./formats/markdown')).renderMarkdown(report) },
  html: { extension: 'html', render: async (report) => (await import('./formats/html')).renderHtml(report) },
  junit: { extension: 'xml', render: async (report) => (await import('./formats/junit')).renderJunit(report) },
  csv: { extension: 'csv', render: async (report) => (await import('./formats/csv')).renderCsv(report) },
  brief: { extension: 'txt', render: async (report) => (await import('./formats/brief')).renderBrief(report) },
}

/** `pieces` can be read once. Joined, they are the report. */
export async function renderPieces(
  runs: RunDiagnosis[],
  request: ExportRequest,
  options: RenderOptions,
): Promise<{ report: Report; pieces: Iterable<string>; replacements: ExportedReport['replacements'] }> {
  const scoped = applyScope(runs, request.scope)
  const unredacted: Report = {
    runs: scoped,
    warnings: options.warnings,
    comparison: options.comparison ? scopeComparison(options.comparison, scoped, request.scope) : null,
    scope: request.scope,
    anonymized: request.anonymize,
    version: options.version,
  }
  const aliases = request.anonymize ? (options.aliases ?? new Map()) : null
  const { value: report, replacements } = await redact(unredacted, aliases, {
    words: request.words,
    account: options.account,
    context: [scoped === runs ? null : runs, options.context],
  })
  const rendered = await FORMATS[request.format].render(report, options)
  return { report, pieces: typeof rendered === 'string' ? [rendered] : rendered, replacements }
}

export async function renderReport(
  runs: RunDiagnosis[],
  request: ExportRequest,
  options: RenderOptions,
): Promise<ExportedReport> {
  const { report, pieces, replacements } = await renderPieces(runs, request, options)
  const content = [...pieces].join('')
  return {
    fileName: `${fileStem(report)}.${FORMATS[request.format].extension}`,
    content,
    replacements,
    ...(options.listsLeftovers && { leftovers: (await import('./privacy/leftovers')).findLeftovers(report, content) }),
  }
}

function fileStem({ runs, scope }: Report): string {
  const run = runs.length === 1 ? runs[0]?.run.name : 'report'
  const part = scope.kind === 'cause' ? scope.fingerprint : scope.kind === 'trial' ? scope.trialId : ''
  const pieces = ['raycause', run?.slice(0, 60), part.slice(0, 40)].filter(Boolean)
  return pieces.join('-').replace(/\W+/g, '-').replace(/-+$/, '')
}
