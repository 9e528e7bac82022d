import { appendFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { RUN_LIMITS } from '../../src/core/limits'
import { renderCsv } from '../../src/core/report/formats/csv'
import { renderHtml } from '../../src/core/report/formats/html'
import { OpenInputs } from '../../src/main/engine/open-inputs'
import { memorySource } from '../../src/main/sources/memory'
import { briefly, finderOf, look } from '../runs/support'
import { saved } from '../sources/packing'
import { ENCODINGS } from '../traceback/generate'
import { interleaved, seeded } from './forms'
import { opened } from './support'

const traceback = (line, error) => [
  'Traceback (most recent call last):',
  `  File "/srv/fit.py", line ${line}, in <module>`,
  '    rate = config["lr"]; step(rate, 2)',
  error,
]
const LOG = ['starting', ...traceback(7, "KeyError: 'lr'")]
const FOUND = ['KeyError fit.py:7 x0']
const events = (lines, stream = 'head') =>
  lines.map((message, at) => ({ timestamp: 1741514400000 + at, message, logStreamName: stream }))
const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`
const table = (rows, delimiter = ',', end = '\r\n') => rows.map((row) => row.map(quoted).join(delimiter) + end).join('')
const rows = (time = (at) => 1741514400000 + at) => [
  ['timestamp', 'message'],
  ...LOG.map((line, at) => [time(at), line]).reverse(),
]

async function causesIn(content) {
  const { diagnosis, warnings } = await opened(content)
  return [...briefly(diagnosis), ...warnings]
}

describe('a CSV export, saved again', () => {
  test.each(
    Object.entries({
      'with semicolons': table(rows(), ';'),
      'with tabs, as UTF-16': ENCODINGS['UTF-16 from PowerShell'](table(rows(), '\t', '\n')),
      'with carriage returns alone': table(rows(), ',', '\r'),
      'under a title and a sep= line': `sep=;\nLogs of Sunday;\n;\n${table(rows(), ';')}`,
      'with empty rows and columns': table(
        rows().flatMap((row) => [
          ['', ...row, '', ''],
          ['', '', '', ''],
        ]),
      ),
      'with its header in capitals, and twice': table([
        [' Timestamp', 'MESSAGE '],
        ...rows().slice(1, 3),
        ...rows().slice(0, 1),
        ...rows().slice(3),
      ]),
      'with its times rounded': table(rows(() => '1.74151E+12')),
      'with dates that may be day or month first': table(rows(() => '09/03/2025 10:00')),
      'with each row in one cell': table(
        table(rows())
          .trim()
          .split('\r\n')
          .map((row) => [row, '', '']),
        ';',
      ),
      'with no quotes at all': rows().join('\n'),
    }),
  )('%s', async (_, content) => expect(await causesIn(content)).toEqual(FOUND))
})

describe('a JSON export', () => {
  const pretty = JSON.stringify({ events: events([...LOG, 'exiting']) }, null, 2)

  test('in a code fence, under its command', async () => {
    expect(await causesIn(`\`\`\`json\n$ aws logs get-log-events\n${pretty}\n\`\`\`\n`)).toEqual(FOUND)
  })

  test('under a comment', async () => {
    const { diagnosis } = await opened(`// saved on Sunday\n${JSON.stringify(events(LOG).reverse())}`)
    expect(diagnosis.causes[0].root.message).toBe("'lr'")
  })

  test('that is cut off gives its whole records, and says where', async () => {
    expect(await causesIn(pretty.slice(0, pretty.indexOf('exiting')))).toEqual([
      ...FOUND,
      expect.stringMatching(/cut off or damaged at line 30/),
    ])
  })

  test('loses no plain text that follows it', async () => {
    expect(await causesIn(`${JSON.stringify(events(Array(20).fill('working')))}\n${LOG.join('\n')}`)).toEqual(FOUND)
  })

  test('of values that share one line', async () => {
    const values = events([...Array(2000).fill('working'), ...LOG]).map((event) => JSON.stringify(event))
    expect(await causesIn(values.join(''))).toEqual(FOUND)
  })

  test('keeps pods apart', async () => {
    const pods = [events(LOG, 'head'), events(traceback(9, 'ZeroDivisionError: division by zero'), 'worker')]
    expect(await causesIn(JSON.stringify(interleaved(pods, seeded(1))))).toEqual([
      ...FOUND,
      'ZeroDivisionError fit.py:9 x0',
    ])
  })

  test('newest first, with the lines of one instant left in their order', async () => {
    const tied = events(LOG).map((event, at) => ({ ...event, timestamp: 1741514400000 + Math.min(at, 1) }))
    expect(await causesIn(JSON.stringify([...tied.slice(1), tied[0]]))).toEqual(FOUND)
  })

  test('is cited by the lines of its messages', async () => {
    const { diagnosis } = await opened(JSON.stringify(events(LOG).reverse()), 'logs.json')
    expect(diagnosis.causes[0].evidence[0]).toMatchObject({
      file: 'logs.json (messages)',
      line: 5,
      text: "KeyError: 'lr'",
    })
  })

  test('is followed as it grows', async () => {
    const lines = events(LOG).map((event) => `${JSON.stringify(event)}\n`)
    const path = saved('logs.jsonl', lines[0])
    const finder = finderOf([path])
    expect((await look(finder)).runs.map(briefly)).toEqual([[]])
    appendFileSync(path, lines.slice(1).join(''))
    await expect
      .poll(async () => (await look(finder, { thorough: true })).runs.map(briefly), { timeout: 30_000 })
      .toEqual([FOUND])
  })

  test('past the limit is refused unread', async () => {
    const source = memorySource(new Map([['logs.json', Buffer.from(pretty)]]))
    const stat = async (path) => ({ ...(await source.stat(path)), size: RUN_LIMITS.exportSize + 1 })
    const { runs, warnings } = await look(finderOf(['logs.json'], { source: { ...source, stat } }))
    expect([runs, warnings]).toEqual([
      [],
      [expect.stringContaining('logs.json is an export of more than the limit of 128')],
    ])
  })
})

test.each([
  ['a program’s own JSON lines', LOG.map((log) => JSON.stringify({ log, time: '2025-03-09T10:00:00Z' }))],
  ['a log that starts with its settings', ['{"message": "hello", "time": 1}', ...LOG.slice(1)]],
  ['a log with the word between bars', ['10:00:00 | INFO | message | ready', ...LOG.slice(1)]],
  ['numbered lines', LOG.map((line, at) => `${at + 1}: ${line}`)],
])('%s is cited by its own lines', async (_, lines) => {
  const { diagnosis } = await opened(lines.join('\n'))
  expect(briefly(diagnosis)).toEqual(FOUND)
  expect(diagnosis.causes[0].evidence[0]).toMatchObject({ file: 'log.txt', line: 5 })
})

test('journald’s binary export is refused, with the command that gives one to read', async () => {
  const entry = (line, at) => `__CURSOR=s=1;i=${at}\n__REALTIME_TIMESTAMP=${at}\n_PID=812\nMESSAGE=${line}\n\n`
  const { diagnosis, warnings } = await opened(LOG.map(entry).join(''))
  expect([diagnosis, warnings]).toEqual([undefined, [expect.stringContaining('`journalctl --all -o json`')]])
})

describe('Raycause’s own report points to the JSON', () => {
  test.each([
    ['HTML', renderHtml],
    ['CSV', renderCsv],
    ['CSV', (report) => ENCODINGS['UTF-16 from PowerShell'](`sep=;\n${table(parse(renderCsv(report)), ';', '\n')}`)],
  ])('%s', async (format, render) => {
    const report = {
      runs: [(await opened(LOG.join('\n'))).diagnosis],
      warnings: [],
      version: '1',
      anonymized: false,
      comparison: null,
      scope: { kind: 'run' },
    }
    const { failures, locations } = await OpenInputs.open({
      paths: [],
      contents: new Map([['report', Buffer.from(render(report))]]),
    })
    expect([failures, locations]).toEqual([
      [expect.stringMatching(new RegExp(`own ${format} report.*--format json`))],
      [],
    ])
  })
})
