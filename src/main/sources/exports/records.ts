// One record of an export, whatever the service and the file's format.
import { decodeText } from '../../../core/text/decode'
import { recordText, tracebacksIn } from '../../../core/text/embedded'
import { isRecord, parseJson } from '../../../core/text/json'
import { FIELDS, fieldsOf } from '../../../core/text/record-fields'

export interface ExportRecord {
  message: string
  /** Nanoseconds since 1970. Null where there is none, or a spreadsheet has made it ambiguous. */
  time: bigint | null
  stream: string
}

export interface ParsedExport {
  /** In the file's order. Other text is kept among them, with no time. */
  records: ExportRecord[]
  /** Characters of the text that stand outside any record. */
  otherLength: number
  /** The first line at which it cannot be parsed. */
  damagedAt: number | null
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9}))? ?(Z|UTC|[+-]\d\d:?\d\d)?$/
/** Without a time beside them, the other names are as likely those of a data set. */
const ONLY_OF_LOGS = /message|payload/
const DEEPEST_LIST = 6

export function plainRecord(message: string): ExportRecord {
  return { message, time: null, stream: '' }
}

export function namesRecord(names: string[]): boolean {
  const messages = FIELDS.message.filter((name) => names.includes(name))
  return messages.some((name) => ONLY_OF_LOGS.test(name) || FIELDS.time.some((time) => names.includes(time)))
}

/** Null for an object that is no log record. */
export function recordOf(object: Record<string, unknown>): ExportRecord | null {
  const fields = fieldsOf(object)
  const names = FIELDS.message.filter((name) => fields.has(name))
  const time = FIELDS.time.filter((name) => fields.has(name))
  // Google Cloud leaves out the message of an empty line.
  if (!namesRecord([...names, ...time]) && !fields.has('logname')) return null
  const said = names.map((name) => textOf(fields.get(name))).find((text) => text !== '') ?? ''
  // A collector wraps each line in a record of its own, which the service then takes for the message.
  const inner = said.startsWith('{') ? parseJson(said) : undefined
  const message = (isRecord(inner) ? recordText(inner) : 'asctime' in object ? recordText(object) : null) ?? said
  const tracebacks = isRecord(inner) ? [] : tracebacksIn(object).filter((text) => !message.includes(text.trim()))
  const stream = FIELDS.stream.map((name) => fields.get(name)).filter((part) => part && !isRecord(part))
  return {
    message: [message, ...new Set(tracebacks)].map((text) => text.replace(/\r?\n$/, '')).join('\n'),
    time: time.map((name) => timeOf(fields.get(name))).find((each) => each !== null) ?? null,
    stream: stream.join('/').replaceAll('"', ''),
  }
}

/** The records in a JSON value: itself, or those that a service's answer wraps. */
export function recordsIn(value: unknown, depth = DEEPEST_LIST): ExportRecord[] {
  if (!isRecord(value) || depth === 0) return []
  if (Array.isArray(value)) {
    const cells = value.filter(isInsightsField)
    if (cells.length > 0) return recordsIn(Object.fromEntries(cells.map((cell) => [cell.field, cell.value])))
    return value.flatMap((item) => recordsIn(item, depth - 1))
  }
  if (Array.isArray(value.values) && Array.isArray(value.values[0])) return lokiRecords(value.stream, value.values)
  if (isRecord(value.schema) && isRecord(value.data)) return frameRecords(value.schema.fields, value.data.values)
  // Grafana's answer has one result for each query, under the query's name.
  const queries = isRecord(value.results) ? Object.values(value.results) : []
  if (queries.some((query) => isRecord(query) && 'frames' in query)) return recordsIn(queries, depth)
  const wrapped = Object.keys(value).filter((key) => FIELDS.list.includes(key.toLowerCase()))
  const inner = wrapped.flatMap((key) => recordsIn(value[key], depth - 1))
  const record = inner.length > 0 ? null : recordOf(value)
  return record ? [record] : inner
}

/** CloudWatch Logs Insights gives a record as a list of its fields. */
function isInsightsField(cell: unknown): cell is { field: string; value: unknown } {
  return isRecord(cell) && typeof cell.field === 'string'
}

function lokiRecords(labels: unknown, values: unknown[]): ExportRecord[] {
  return values.flatMap((pair) =>
    Array.isArray(pair) ? (recordOf({ labels, timestamp: pair[0], line: pair[1] }) ?? []) : [],
  )
}

/** Grafana's data frame holds the names of the fields, and then one list of values for each. */
function frameRecords(fields: unknown, columns: unknown): ExportRecord[] {
  if (!Array.isArray(fields) || !Array.isArray(columns) || !Array.isArray(columns[0])) return []
  const names = fields.map((field) => (isRecord(field) ? String(field.name) : ''))
  return columns[0].flatMap(
    (_, row) =>
      recordOf(Object.fromEntries(names.map((name, at) => [name, (columns[at] as unknown[] | undefined)?.[row]]))) ??
      [],
  )
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value
  if (value === null || value === undefined) return ''
  // journald gives a message that holds a control character, such as a colour, as its bytes.
  const isBytes = Array.isArray(value) && value.every((byte) => typeof byte === 'number')
  return isBytes ? decodeText(Uint8Array.from(value)) : JSON.stringify(value)
}

function timeOf(value: unknown): bigint | null {
  const text = typeof value === 'number' ? String(value) : typeof value === 'string' ? value.trim() : ''
  // Seconds, or a thousandth, millionth or billionth of them.
  const [, count, rest = ''] = /^(\d{10}(?:\d{3}){0,3})(?:\.(\d+))?$/.exec(text) ?? []
  if (count) return BigInt((count + rest).padEnd(19, '0').slice(0, 19))
  const [, day, clock, fraction = '', zone = 'Z'] = ISO_TIME.exec(text) ?? []
  const second = Date.parse(`${day}T${clock}${zone.replace('UTC', 'Z')}`)
  return day && Number.isFinite(second) ? BigInt(second) * 1_000_000n + BigInt(fraction.padEnd(9, '0')) : null
}
