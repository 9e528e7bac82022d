import { parse } from 'csv-parse/sync'
import { FIELDS } from '../../../core/text/record-fields'
import { namesRecord, type ParsedExport, plainRecord, recordOf } from './records'

const DELIMITERS = [',', ';', '\t', '|']
/** A title or a `sep=` line may stand above the header. */
const HEADER_LINES = 10
const LONGEST_HEADER = 16 * 1024

/** Null if no header names a message. */
export function parseCsvExport(text: string, isNested = false): ParsedExport | null {
  let start = 0
  for (const line of text.slice(0, LONGEST_HEADER).split(/(?<=\n|\r(?!\n))/, HEADER_LINES)) {
    // A drawn table has no quoting, and is read as lines with a margin.
    if (line.startsWith('|')) return null
    // A line of JSON is no header, and is slow to parse as CSV.
    const headers = (/^[{[]/.test(line) ? [] : DELIMITERS).map((delimiter) => ({
      delimiter,
      cells: rowsOf(line, delimiter).rows[0] ?? [],
    }))
    const [header] = headers.filter(({ cells }) => isHeader(cells)).sort((a, b) => b.cells.length - a.cells.length)
    if (header) return recordsOf(text.slice(start), header.delimiter)
    // A spreadsheet that expects another delimiter takes each row for one cell, and saves it so.
    const outer = headers.find(
      ({ cells: [first = '', ...rest] }) => !rest.join('') && isHeader(rowsOf(first, ',').rows[0] ?? []),
    )
    if (outer && !isNested) {
      const { rows } = rowsOf(text.slice(start), outer.delimiter)
      const lines = rows.map((cells) => cells.slice(0, cells.findLastIndex(Boolean) + 1).join(outer.delimiter))
      return parseCsvExport(lines.join('\n'), true)
    }
    start += line.length
  }
  return null
}

function nameOf(cell: string): string {
  return cell.trim().replace(/^'/, '').toLowerCase()
}

/** A log's own line may have the word `message` between bars or commas too, but it has more than names. */
function isHeader(cells: string[]): boolean {
  return namesRecord(cells.map(nameOf)) && cells.every((cell) => cell.length < 200 && !/\d:\d\d|^\s*[{[]/.test(cell))
}

function rowsOf(text: string, delimiter: string): { rows: string[][]; damagedAt: number | null } {
  let damagedAt: number | null = null
  const rows = parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_error: true,
    on_skip: (error) => void (damagedAt ??= Number(error?.lines)),
  })
  return { rows, damagedAt }
}

function recordsOf(text: string, delimiter: string): ParsedExport {
  const { rows, damagedAt } = rowsOf(text, delimiter)
  const names = rows.shift()?.map(nameOf) ?? []
  const last = names.findLastIndex(Boolean)
  let otherLength = 0
  const records = rows.flatMap((cells) => {
    if (cells.join('') === '' || cells.every((cell, at) => nameOf(cell) === names[at])) return []
    // Not every tool quotes a message that stands last and holds the delimiter.
    if (cells.length > names.length && FIELDS.message.includes(names[last] ?? ''))
      cells[last] = cells.slice(last).join(delimiter)
    const record = recordOf(
      Object.fromEntries(cells.slice(0, names.length).map((cell, at) => [names[at] ?? '', cell] as const)),
    )
    if (record) return [record]
    otherLength += cells.join(delimiter).length
    return [plainRecord(cells.join(delimiter))]
  })
  return { records, otherLength, damagedAt }
}
