// Reads a trial's own files, and finds what Ray's own logs say about its processes.
import { VIEWER_LIMITS } from '../../../core/limits'
import type { LocatedFile } from '../../readers/run-reader'
import type { FileLog } from '../file-log'
import type { Row } from '../log'
import { hasContent, isOf } from '../run-files'
import { grep } from '../search/ripgrep'

const SHARED_LOG = /(?:^|[\\/])(?:(?:raylet|gcs_server)\.(?:out|err)|event_(?:RAYLET|GCS)\.log)$/
const NOT_A_LOG = /(?:params\.json|\.csv)$/
const WORKER_ID = /worker-([\da-f]{40,56})/
const ACTOR_ID = /(?:actor_id[=:] ?|Creating actor: )([\da-f]{32})/g
const RECORD_START = /^(?:\[\d{4}-|\{")/
/** Lines on either side of a mention in which the ends of its record are looked for. */
const RECORD_REACH = 60
const BATCH = 100

export interface Excerpt {
  file: LocatedFile
  rows: Row[]
  /** From one of Ray's own logs. */
  isShared: boolean
  /** The file has earlier lines. */
  isCut: boolean
}

export function ownFiles(files: LocatedFile[], trialId: string): LocatedFile[] {
  return files.filter((file) => isOf(file, trialId) && hasContent(file))
}

export function sharedFiles(files: LocatedFile[]): LocatedFile[] {
  return files.filter((file) => (file.kind === 'system' || file.kind === 'event') && SHARED_LOG.test(file.path))
}

export async function readOwn(file: LocatedFile, log: FileLog): Promise<Excerpt> {
  if (NOT_A_LOG.test(file.path)) return { file, rows: [], isShared: false, isCut: false }
  const rows: Row[] = []
  let [first, size] = [(await log.rowOf('end')) + 1, 0]
  while (first > 1 && rows.length < VIEWER_LIMITS.mergedLines && size < VIEWER_LIMITS.mergedSize) {
    const count = Math.min(BATCH, first - 1)
    const batch = await log.rows((first -= count), count)
    rows.unshift(...batch)
    for (const { text } of batch) size += text.length
  }
  return { file, rows, isShared: false, isCut: first > 1 }
}

/** The whole records that name one of the trial's pids, workers or actors. */
export async function readShared(shared: LocatedFile[], own: Excerpt[], signal: AbortSignal): Promise<Excerpt[]> {
  const ids = new Set(own.flatMap(idsIn))
  const pids = new Set(own.flatMap(({ file }) => file.pid ?? []))
  const nodes = new Set(own.flatMap(({ file }) => file.node ?? []))
  const patterns = [...ids, ...[...pids].map((pid) => String.raw`(?i-u:pid)[ =:]{1,2}${pid}(?-u:\b)`)]
  if (patterns.length === 0) return []

  const excerpts = new Map<LocatedFile, Excerpt>()
  const records = new Map<LocatedFile, { rows: Row[]; isWanted: boolean }>()
  const limits = [`--context=${RECORD_REACH}`, `--max-columns=${VIEWER_LIMITS.lineSize}`, '--max-columns-preview']
  await grep(shared, {
    options: [...limits, '--regexp', patterns.join('|')],
    signal,
    onLine({ target: { file, path }, line, text, isMatch }) {
      let current = records.get(file)
      if (!current || RECORD_START.test(text) || current.rows.at(-1)?.line !== line - 1) {
        records.set(file, (current = { rows: [], isWanted: false }))
      }
      const row = { row: 0, file: path, line, text, size: text.length }
      current.rows.push(row)
      // Another node may have a process with the same pid.
      const isElsewhere = file.node !== undefined && nodes.size > 0 && !nodes.has(file.node)
      const names = isMatch && (!isElsewhere || [...ids].some((id) => text.includes(id)))
      if (!current.isWanted && !names) return
      const excerpt = excerpts.get(file) ?? { file, rows: [], isShared: true, isCut: false }
      excerpt.rows.push(...(current.isWanted ? [row] : current.rows))
      excerpts.set(file, excerpt)
      current.isWanted = true
    },
  })
  return shared.flatMap((file) => excerpts.get(file) ?? [])
}

function idsIn({ file, rows }: Excerpt): string[] {
  const naming = rows.filter(({ text }) => file.kind === 'error' || text.includes('Creating actor'))
  const actors = naming.flatMap(({ text }) => Array.from(text.matchAll(ACTOR_ID), (match) => match[1]))
  return [WORKER_ID.exec(file.path)?.[1], ...actors].filter((id) => id !== undefined)
}
