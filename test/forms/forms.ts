// A plain log, written again as each service, launcher and terminal hands it out.
import { stringify as yaml } from 'yaml'
import { asTerminalShows } from '../../src/core/text/terminal'

export type Random = () => number
type Form = (lines: string[], random: Random) => string

export function seeded(seed: number): Random {
  let state = seed
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

const START = Date.UTC(2025, 2, 9, 23, 59, 58)
const pick = (random, choices) => choices[Math.floor(random() * choices.length)]
const iso = (ms) => new Date(ms).toISOString()
const spaced = (ms) => iso(ms).slice(0, -1).replace('T', ' ')
const nanos = (ms) => `${ms}000000`
const text = (lines) => `${lines.join('\n')}\n`

/** Lines with their times: often several within a millisecond, in either order, and perhaps joined by a collector. */
function records(lines, random, { mayJoin = true } = {}) {
  const [ties, joins, isNewestFirst] = [pick(random, [0, 0.8]), mayJoin && random() < 0.3, random() < 0.6]
  const all = []
  let ms = START
  for (const line of lines) {
    if (random() >= ties) ms += 1 + Math.floor(random() * 40)
    if (joins && all.length > 0 && !/^\[?20\d\d-|^\W*(?:\d+m\W*)*\(\S* ?pid=/.test(line)) all.at(-1).line += `\n${line}`
    else all.push({ line, ms })
  }
  return isNewestFirst ? all.reverse() : all
}

const json = (value, random) => JSON.stringify(value, null, pick(random, [0, 2, 4]))
const jsonLines = (values, indent = 0) => text(values.map((value) => JSON.stringify(value, null, indent)))

function csv(rows, random) {
  const quotesAll = random() < 0.5
  const cell = (value) => (quotesAll || /[",\r\n]/.test(value) ? `"${String(value).replaceAll('"', '""')}"` : value)
  return rows.map((row) => row.map(cell).join(',')).join(pick(random, ['\n', '\r\n']))
}

const pod = { pod_name: 'ray-head-x7k2p', container_name: 'ray-head', namespace_name: 'ml' }
const entry = ({ line, ms }, at) => ({
  insertId: `i${at}`,
  logName: 'projects/lab/logs/stderr',
  resource: { type: 'k8s_container', labels: pod },
  severity: 'ERROR',
  ...(line !== '' && { textPayload: line }),
  timestamp: iso(ms).replace('Z', '000000Z').replace('.000000000', ''),
})
const journal = ({ line, ms }, at) => ({
  __CURSOR: `s=1;i=${at}`,
  __REALTIME_TIMESTAMP: `${ms}000`,
  _HOSTNAME: 'gpu-1',
  _PID: '812',
  PRIORITY: '6',
  MESSAGE: /[\x00-\x08\x0b-\x1f]/.test(line) ? [...Buffer.from(line)] : line,
})
const fluentBit = ({ line, ms }) => ({ time: iso(ms), stream: 'stderr', log: `${line}\n`, kubernetes: pod })
const event = ({ line, ms }) => ({ logStreamName: 'ray/head/1', timestamp: ms, message: line, ingestionTime: ms + 900 })
const datadog = ({ line, ms }) => ({ timestamp: iso(ms), host: 'i-0a1', service: 'ray', message: line, attributes: {} })

export const EXPORTS: Record<string, Form> = {
  'CloudWatch, search results as CSV': (l, r) =>
    csv([['timestamp', 'message', 'logStreamName'], ...records(l, r).map(({ ms, line }) => [ms, line, 'head'])], r),
  'CloudWatch, filter-log-events': (l, r) => json({ events: records(l, r).map(event), searchedLogStreams: [] }, r),
  'CloudWatch, two pages of events': (l, r) => {
    const events = records(l, r).map(event)
    return jsonLines([{ events: events.slice(0, 9), nextToken: 'f/1' }, { events: events.slice(9) }], 4)
  },
  'CloudWatch Insights as CSV': (l, r) =>
    csv([['@timestamp', '@message'], ...records(l, r).map(({ ms, line }) => [spaced(ms), line])], r),
  'CloudWatch Insights as JSON': (l, r) =>
    json(
      records(l, r).map(({ ms, line }) => ({ '@timestamp': spaced(ms), '@message': line })),
      r,
    ),
  'CloudWatch Insights, with no time': (l, r) =>
    json(
      records(l, r, { mayJoin: false }).map(({ line }) => ({ '@message': line })),
      r,
    ),
  'CloudWatch, get-query-results': (l, r) => {
    const row = ({ ms, line }) => [
      { field: '@timestamp', value: spaced(ms) },
      { field: '@message', value: line },
      { field: '@ptr', value: 'Cm' },
    ]
    return json({ results: records(l, r).map(row), status: 'Complete' }, r)
  },
  'CloudWatch, records of Fluent Bit as JSON': (l, r) =>
    json(
      records(l, r).map((each) => ({ '@timestamp': spaced(each.ms), '@message': fluentBit(each) })),
      r,
    ),
  'CloudWatch, records of Fluent Bit as CSV': (l, r) =>
    csv([['timestamp', 'message'], ...records(l, r).map((each) => [each.ms, JSON.stringify(fluentBit(each))])], r),
  'Google Cloud as JSON': (l, r) => json(records(l, r).map(entry), r),
  'Google Cloud, a sink’s JSON lines': (l, r) => jsonLines(records(l, r).map(entry)),
  'Google Cloud, structured': (l, r) =>
    json({ entries: records(l, r).map(({ ms, line }) => ({ jsonPayload: { message: line }, timestamp: iso(ms) })) }, r),
  'Google Cloud as CSV': (l, r) =>
    csv(
      [
        ['insertId', 'jsonPayload.message', 'resource.labels.pod_name', 'textPayload', 'timestamp'],
        ...records(l, r).map(({ ms, line }, at) => [at, '', pod.pod_name, line, iso(ms)]),
      ],
      r,
    ),
  'Google Cloud as YAML': (l, r) =>
    records(l, r)
      .map((each, at) => `---\n${yaml(entry(each, at))}`)
      .join(''),
  'Datadog as CSV': (l, r) =>
    csv(
      [
        ['Date', 'Host', 'Service', pick(r, ['Content', 'Message'])],
        ...records(l, r).map(({ ms, line }) => [iso(ms), '"i-0a1"', '"ray"', line]),
      ],
      r,
    ),
  'Datadog, API 2': (l, r) =>
    json({ data: records(l, r).map((each) => ({ type: 'log', attributes: datadog(each) })), meta: {} }, r),
  'Datadog, API 1': (l, r) => json({ logs: records(l, r).map((each) => ({ id: 'AQ', content: datadog(each) })) }, r),
  'Loki, query_range': (l, r) => {
    const values = records(l, r).map(({ ms, line }) => [nanos(ms), line])
    return json(
      { status: 'success', data: { resultType: 'streams', result: [{ stream: { pod: 'head' }, values }] } },
      r,
    )
  },
  'Loki, a stream for each level': (l, r) => {
    const values = l.map((line, at) => [`${START}${String(at * 7).padStart(6, '0')}`, line]).reverse()
    const result = [true, false].map((isError) => ({
      stream: { pod: 'head', level: `${isError}` },
      values: values.filter(([, line]) => /error/i.test(line) === isError),
    }))
    return json({ data: { result } }, r)
  },
  'Grafana, data frames': (l, r) => {
    const rows = records(l, r)
    const schema = { fields: [{ name: 'Line' }, { name: 'Time' }] }
    const values = [rows.map(({ line }) => line), rows.map(({ ms }) => ms)]
    return json({ results: { A: { frames: [{ schema, data: { values } }] } } }, r)
  },
  Elasticsearch: (l, r) =>
    json(
      { hits: { hits: records(l, r).map(({ ms, line }) => ({ _source: { '@timestamp': ms, message: line } })) } },
      r,
    ),
  Splunk: (l, r) => json({ results: records(l, r).map(({ ms, line }) => ({ _time: ms, _raw: line })) }, r),
  'Azure Monitor': (l, r) =>
    json(
      records(l, r).map(({ ms, line }) => ({ TimeGenerated: ms, LogMessage: line })),
      r,
    ),
  'logcli, JSON lines': (l, r) =>
    jsonLines(records(l, r).map(({ ms, line }) => ({ labels: { pod: 'head' }, line, timestamp: iso(ms) }))),
  'Grafana as JSON': (l, r) =>
    json(
      records(l, r).map(({ ms, line }) => ({ line, timestamp: nanos(ms), fields: { pod: 'head' } })),
      r,
    ),
  'Grafana as CSV': (l, r) =>
    `\ufeff${csv([['labels', 'Time', 'Line', 'tsNs', 'id'], ...records(l, r).map(({ ms, line }) => ['{"pod":"head"}', spaced(ms).slice(0, 19), line, nanos(ms), 'a1'])], r)}`,
  'journalctl -o json': (l, r) => jsonLines(records(l, r).map(journal)),
  'journalctl -o json-pretty': (l, r) => jsonLines(records(l, r).map(journal), 8).replaceAll('": ', '" : '),
  'journalctl -o json-seq': (l, r) => jsonLines(records(l, r).map(journal)).replace(/^\{/gm, '\x1e{'),
  'Docker’s JSON lines': (l, r) =>
    jsonLines(
      records(l, r, { mayJoin: false }).map(({ ms, line }) => ({ log: `${line}\n`, stream: 'stderr', time: iso(ms) })),
    ),
}

const timed =
  (write, options?): Form =>
  (l, r) =>
    text(records(l, r, options).map(({ ms, line }) => write(ms, line)))
const single = { mayJoin: false }

export const TIMED_LINES: Record<string, Form> = {
  'newest line first': (l) => text(l.toReversed()),
  'Grafana as text': (l, r) =>
    `Common labels: {"pod":"head"}\nLine limit: 5000\n\n\n${timed((ms, line) => `${ms}\t${iso(ms)}\t${line}`)(l, r)}`,
  'an older Grafana as text': timed((ms, line) => `${spaced(ms)}\t${line}`, single),
  'CloudWatch as a table': (l, r) =>
    `|   timestamp   | message |\n|---------------|---------|\n${timed((ms, line) => `| ${ms} | ${line.padEnd(90)} |`, single)(l, r)}`,
  'aws logs tail': timed((ms, line) => `${iso(ms).replace('Z', '000+00:00')} ray/head/0a1b ${line}`, single),
  'aws logs, --output text': (l) => text(l.map((line, at) => `EVENTS\t${START + 900}\t${line}\t${START + at}`)),
  'kubectl logs --timestamps': timed((ms, line) => `${iso(ms).replace('Z', '000123Z')} ${line}`, single),
  'kubectl logs --prefix --timestamps': timed((ms, line) => `[pod/ray-head-x7k2p/ray-head] ${iso(ms)} ${line}`, single),
  logcli: timed((ms, line) => `${iso(ms).slice(0, 19)}Z {stream="stderr"} ${line}`, single),
  journalctl: timed((ms, line) => `Mar ${iso(ms).slice(8, 19).replace('T', ' ')} gpu-1 python[812]: ${line}`, single),
  'a container runtime’s file': (l) =>
    text(
      l.flatMap((line, at) =>
        (line.length > 200 && !/[\r\x1b]|\\n/.test(line)
          ? [`P ${line.slice(0, 99)}`, `F ${line.slice(99)}`]
          : [`F ${line}`]
        ).map((part) => `${iso(START + at)} stderr ${part}`),
      ),
    ),
}

/** Takes from one list after another at random, keeping the order of each. */
export function interleaved<Item>(lists: Item[][], random: Random): Item[] {
  const placed = lists.flatMap((list) => {
    let at = 0
    return list.map((item) => ({ item, at: (at += random()) }))
  })
  return placed.sort((a, b) => a.at - b.at).map(({ item }) => item)
}

export const LABELS: Record<string, (rank: number, count: number) => string> = {
  'srun --label': (rank, count) => `${String(rank).padStart(String(count - 1).length)}: `,
  'Open MPI 4': (rank) => `[1,${rank}]<stderr>:`,
  'Open MPI 5': (rank) => `[1,${rank}]<stderr>: `,
  'Open MPI 5, in detail': (rank) => `[1,${rank}][gpu-1:${900 + rank}]<stderr>: `,
  Horovod: (rank) => `[${rank}]<stderr>:`,
  MPICH: (rank) => `[${rank}] `,
}

export function labelled(logs: string[][], label: (typeof LABELS)[string], random: Random) {
  return interleaved(
    logs.map((lines, rank) => lines.map((line) => label(rank, logs.length) + line)),
    random,
  )
}

const CHATTER = ['waiting for the head', '  polling', 'connected']

/** One task prints the log, among others that say little. */
export const LAUNCHED: Record<string, Form> = Object.fromEntries(
  Object.entries(LABELS).map(([name, label]) => [
    name,
    (lines, random) => {
      const others = Array.from({ length: pick(random, [0, 1, 11, 40]) }, () =>
        lines.slice(0, 30).map((_, at) => CHATTER[at % 3]),
      )
      return text(labelled([lines, ...others], label, random))
    },
  ]),
)

export const FORMS = { ...EXPORTS, ...TIMED_LINES, ...LAUNCHED }

/** As rich wraps: at words, and inside one only if it is longer than a row. */
function wrapAtWords(line, width) {
  const rows = ['']
  for (let word of line.match(/\s*\S+\s*/g) ?? []) {
    if (rows.at(-1).length + word.trimEnd().length > width && rows.at(-1) !== '') rows.push('')
    for (; word.trimEnd().length > width; word = word.slice(width)) rows.splice(-1, 1, word.slice(0, width), '')
    rows[rows.length - 1] += word
  }
  return rows.map((row) => row.trimEnd())
}

const wrapAtEdge = (line, width) => line.match(new RegExp(`.{1,${width}}`, 'g')) ?? ['']

function boxed(wrap): Form {
  return (lines, random) => {
    const width = pick(random, [76, 96, 116])
    const plain = lines.map((line) => asTerminalShows(line).replaceAll('\t', '    '))
    const rows = plain.flatMap((line) => wrap(line, width)).map((row) => `│ ${row.padEnd(width)} │`)
    return text([`╭${'─'.repeat(width + 2)}╮`, ...rows, `╰${'─'.repeat(width + 2)}╯`])
  }
}

export const BOXED = { 'a box, wrapped at words': boxed(wrapAtWords), 'a box, cut at its edge': boxed(wrapAtEdge) }
