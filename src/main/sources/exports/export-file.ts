// A log service's export is a container, as an archive is: readers and the viewer get the log that it holds.
import { mebibytes } from '../../../core/model/counts'
import { decodeText } from '../../../core/text/decode'
import { FIELDS } from '../../../core/text/record-fields'
import { stampOf, type FileStat, type Location, type Source } from '../source'
import type { ExportFormat } from './parse-export'

/** In a folder, files of these names are tried as an export. */
export const EXPORT_NAME = /\.(?:csv|tsv|json|jsonl|ndjson)$/i
/** An export that grows is parsed anew, so it rests this many times as long as that took. */
const REST_FACTOR = 10
const START_LINES = 10
const START_LENGTH = 16 * 1024
const NAMES = FIELDS.message.join('|').replaceAll('.', '\\.')
/** The parsers are loaded only for a text with such a line near its start. */
const MAY_BEGIN = new RegExp(
  String.raw`^(?:data:)?[\s\x1e]*(?:\{|\[\s*(?:[{[]|$))|^---\s*$|(?:^|[,;\t|])[ "']*(?:${NAMES})[ "]*(?:[,;\t|]|\r?$)`,
  'i',
)

interface ExportFile {
  messages: Location
  /** The messages of the records at the file's start. */
  head: string
  sizeLimit: number
}

/** Null unless the text that a file starts with is that of an export. */
export async function openExport(file: Location, head: string): Promise<ExportFile | null> {
  const start = head.trimStart().slice(0, START_LENGTH)
  if (!start.split(/\r\n?|\n/, START_LINES).some((line) => MAY_BEGIN.test(line))) return null
  const { exportFormatOf, messagesOf } = await import('./parse-export')
  const format = await exportFormatOf(head)
  if (!format) return null
  if (format.readsAsItIs) return { messages: { source: file.source, path: file.path }, head, sizeLimit: Infinity }
  const path = `${file.path} (messages)`
  return {
    messages: { path, source: messageSource(file, path, format) },
    head: messagesOf(format.parse(head)?.records ?? []),
    sizeLimit: format.sizeLimit,
  }
}

/** Words that follow the file's name. */
export function tooLarge(limit: number): string {
  return `is an export of more than the limit of ${mebibytes(limit)}. Export a shorter stretch of time`
}

interface Unpacked {
  stat: FileStat
  bytes: Buffer
}

function messageSource(file: Location, shown: string, format: ExportFormat): Source {
  let known: { stamp: string; restsUntil: number; content: Promise<Unpacked> } | null = null

  const current = async (path: string): Promise<Unpacked | null> => {
    const stat = path === shown ? await file.source.stat(file.path) : null
    if (!stat) return null
    const stamp = stampOf(stat)
    if (known && (known.stamp === stamp || performance.now() < known.restsUntil)) return known.content
    const began = performance.now()
    const before = known?.content.catch(() => undefined)
    const next = (known = { stamp, restsUntil: Infinity, content: unpack(file, stat, format, before) })
    return next.content.finally(() => (next.restsUntil = performance.now() + (performance.now() - began) * REST_FACTOR))
  }

  return {
    changes: file.source.changes,
    contentHash: file.source.contentHash,
    join: (folder, name) => file.source.join(folder, name),
    localPath: () => null,
    list: async () => [],
    stat: async (path) => (await current(path))?.stat ?? null,
    read: async (path, start, end) => (await current(path))?.bytes.subarray(start, end) ?? Buffer.alloc(0),
  }
}

async function unpack(
  { source, path }: Location,
  stat: FileStat,
  { parse, sizeLimit }: ExportFormat,
  earlier: Promise<Unpacked | undefined> | undefined,
): Promise<Unpacked> {
  if (stat.size > sizeLimit) throw new Error(`it ${tooLarge(sizeLimit)}`)
  const { messagesOf } = await import('./parse-export')
  const parsed = parse(decodeText(await source.read(path, 0, stat.size)))
  if (!parsed) throw new Error('it is no longer an export. Open it again')
  const bytes = Buffer.from(messagesOf(parsed.records))
  const before = await earlier
  const hasGrown = before?.bytes.equals(bytes.subarray(0, before.bytes.length))
  const damage =
    parsed.damagedAt === null
      ? stat.damage
      : `${path} is cut off or damaged at line ${parsed.damagedAt}. Its other records were read.`
  const identity = before && hasGrown ? before.stat.identity : stampOf(stat)
  return { bytes, stat: { ...stat, size: bytes.length, identity, damage } }
}
