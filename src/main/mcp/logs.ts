// The answers that are made from a run's files.
import { MCP_LIMITS, SEARCH_LIMITS } from '../../core/limits'
import { plural } from '../../core/model/counts'
import type { FileHits, LogLine, LogPage, SearchOutcome, SearchQuery } from '../../core/model/logs'
import type { RunDiagnosis } from '../../core/model/run'
import { DATA_NOTE } from '../../core/report/formats/brief-cause'
import { oneLine } from '../../core/report/plain-text'
import { anyOf } from '../../core/report/privacy/replacements'
import { clip } from '../../core/report/wording'
import { createLogService } from '../logs/log-service'
import type { LocatedFile } from '../readers/run-reader'
import { pageOf, pageOfLines } from './pages'
import type { Privacy } from './privacy'
import type { ReadRun } from './runs'

const HITS_PER_PAGE = 15
/** A private key is known by its first line, which may lie this far before the lines that are shown. */
const KEY_LINES = 120
const SHOWN = { lead: 100, path: 400, problems: 3 }
const SEARCH_LIMITED = `There are more: a search stops at ${SEARCH_LIMITS.fileHits} lines of a file and ${SEARCH_LIMITS.hits} in all. Narrow it.`
/** What an earlier answer put in the place of a name or a secret. */
const HIDDEN = /person\d+|(?:folder|bucket|address|host|word)-\d+|email\d+@example\.invalid|\[masked\]/
const KIND_ORDER: LocatedFile['kind'][] = ['error', 'console', 'worker-err', 'worker-out']

interface Hit {
  file: string
  line: number
  match: string
}

/** The files of one run, read and searched as the window does. */
export class RunFiles {
  private readonly service = createLogService(() => this.files(), {
    logsChanged: () => undefined,
    searchHits: (_, hits) => this.found.push(...hits),
  })
  private found: FileHits[] = []
  private searched: { key: string; hits: Hit[]; outcome: SearchOutcome } | null = null
  private listed: Promise<LocatedFile[]> | null = null

  constructor(
    readonly read: ReadRun,
    private readonly privacy: Privacy,
  ) {}

  async around(named: string, line: number, before: number, after: number): Promise<string> {
    const file = await this.pathOf(named)
    const page = await this.linesAt(file, line, before, after)
    const value = await this.privacy.hide({ file, page }, this.read.diagnosis)
    const lines = value.page.lines.filter((each) => each.file === value.file && each.line >= line - before)
    if (!lines.some((each) => each.line === line)) {
      throw new Error(
        `The file has no line ${line}: its last is ${lines.at(-1)?.line ?? value.page.lines.at(-1)?.line ?? 0}.`,
      )
    }
    // Where not all fit, those nearest to the line stay.
    const byDistance = lines.toSorted((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))
    const { length } = pageOfLines([shownPath(value.file), ...byDistance.map((each) => numbered(each))], 1).items
    const shown = byDistance.slice(0, length - 1).sort((a, b) => a.line - b.line)
    const last = shown.at(-1)
    const isAtEnd = page.atEnd && last === lines.at(-1)
    const rest = isAtEnd
      ? 'The file ends here.'
      : `For more, call again with line=${(last?.line ?? line) + 1} and before=0.`
    return [shownPath(value.file), ...shown.map((each) => numbered(each)), '', rest, DATA_NOTE].join('\n')
  }

  async search(query: SearchQuery, page: number, signal: AbortSignal): Promise<string> {
    const { diagnosis } = this.read
    if (query.trialId !== null && !diagnosis.trials.some(({ id }) => id === query.trialId)) {
      throw new Error(`The run has no trial ${query.trialId}.`)
    }
    const key = JSON.stringify(query)
    if (page === 1 || this.searched?.key !== key) this.searched = { key, ...(await this.find(query, signal)) }
    const { hits, outcome } = this.searched
    const { items, footer } = pageOf(hits, HITS_PER_PAGE, page)

    // A search gives only a part of a line, and a part is too little to know a secret by.
    const passages: { hit: Hit; lines: LogLine[] }[] = []
    for (const hit of items) passages.push({ hit, lines: (await this.linesAt(hit.file, hit.line, 0, 0)).lines })
    const value = await this.privacy.hide({ passages, problems: outcome.problems }, diagnosis)
    const lines = value.passages.flatMap(({ hit, lines }, index) => [
      ...(hit.file === value.passages[index - 1]?.hit.file ? [] : [shownPath(hit.file)]),
      ...lines
        .filter(({ file, line }) => file === hit.file && line === hit.line)
        .map((each) => numbered(each, hit.match)),
    ])
    const files = new Set(hits.map(({ file }) => file)).size
    return [
      `${plural(hits.length, 'matching line')} in ${files} of ${plural(outcome.files, 'file')}.`,
      ...(outcome.state === 'limited' ? [SEARCH_LIMITED] : []),
      ...value.problems.slice(0, SHOWN.problems).map((problem) => `Not searched: ${shownPath(problem)}`),
      ...lines,
      '',
      ...footer,
      DATA_NOTE,
    ].join('\n')
  }

  close(): void {
    this.service.close()
  }

  private files(): Promise<LocatedFile[]> {
    return (this.listed = this.read.run.files())
  }

  private async find(query: SearchQuery, signal: AbortSignal): Promise<{ hits: Hit[]; outcome: SearchOutcome }> {
    const path = query.path === null ? null : await this.pathOf(query.path)
    const cancel = (): void => void this.service.cancelSearch()
    signal.addEventListener('abort', cancel)
    this.found = []
    const outcome = await this.service.search(this.read.run.id, 0, { ...query, path })
    signal.removeEventListener('abort', cancel)
    signal.throwIfAborted()
    const kinds = new Map((await this.listed)?.map((file) => [file.path, file.kind]))
    const rank = ({ file }: Hit): number => KIND_ORDER.indexOf(kinds.get(file) ?? 'other') + 1 || Infinity
    const hits = this.found.flatMap(({ file, lines }) =>
      lines.map(({ line, text, matches }) => ({ file, line, match: text.slice(...(matches?.[0] ?? [0, 0])) })),
    )
    hits.sort((a, b) => rank(a) - rank(b) || a.file.localeCompare(b.file) || a.line - b.line)
    return { hits, outcome }
  }

  private linesAt(file: string, line: number, before: number, after: number): Promise<LogPage> {
    return this.service.readLog(
      { kind: 'file', runId: this.read.run.id, path: file },
      { at: { file, line }, before: before + KEY_LINES, after: after + 1, level: null, readable: false },
    )
  }

  /** A brief gives only the end of a path. Whatever is named, only a file that the run lists is read. */
  private async pathOf(named: string): Promise<string> {
    const known = await this.among((await this.listed) ?? [], named)
    const paths = known.length > 0 ? known : await this.among(await this.files(), named)
    const cited = paths.filter((path) => citedFiles(this.read.diagnosis).includes(path))
    const [path, other] = cited.length > 0 ? cited : paths
    if (path === undefined) throw new Error('That file is not among the files of this run.')
    if (other === undefined) return path
    throw new Error(`That path fits ${plural(paths.length, 'file')} of this run. Give more of its path, as in ${path}.`)
  }

  private async among(files: LocatedFile[], named: string): Promise<string[]> {
    const all = files.flatMap(({ path, olderParts }) => [path, ...olderParts])
    const [end, start] = named.startsWith('…') ? [named.slice(1), ''] : [named, String.raw`(?:^|[\\/])`]
    const endingIn = (pieces: string[]): RegExp =>
      new RegExp(`${start}${pieces.map((piece) => anyOf([piece])).join(String.raw`[^\\/]+`)}$`)
    const [asNamed, alike] = [endingIn([end]), endingIn(end.split(HIDDEN))]
    const candidates = all.filter((path) => alike.test(path))
    if (!HIDDEN.test(end)) return candidates
    const shown = await this.privacy.hide(candidates, this.read.diagnosis)
    return candidates.filter((path, index) => asNamed.test(path) || asNamed.test(shown[index] ?? ''))
  }
}

function citedFiles({ run, causes, recovered, noticed }: RunDiagnosis): string[] {
  const evidence = [...causes, ...recovered, ...noticed].flatMap((cause) => cause.evidence)
  return [...run.outcomeEvidence, ...evidence].map(({ file }) => file)
}

function shownPath(path: string): string {
  return clip(oneLine(path), SHOWN.path)
}

/** Of a long line, the part around `match`. */
function numbered({ line, text }: LogLine, match = ''): string {
  const start = text.length > MCP_LIMITS.lineLength ? Math.max(0, text.indexOf(match) - SHOWN.lead) : 0
  return `| ${line}: ${start > 0 ? '…' : ''}${clip(oneLine(text.slice(start)), MCP_LIMITS.lineLength)}`
}
