// What log services call the fields of a record. A nested field's name has dots, as in their own CSV; case is ignored.
import { isRecord } from './json'

interface RecordFields {
  message?: string[]
  time?: string[]
  /** Together they tell one program's output from another's. */
  stream?: string[]
  /** Where an answer of the service holds its records. */
  list?: string[]
}

const SERVICES: Record<string, RecordFields> = {
  'Google Cloud Logging': {
    message: ['textPayload', 'text_payload', 'jsonPayload.message', 'jsonPayload.msg', 'jsonPayload.log'],
    time: ['timestamp'],
    stream: [
      'resource.labels.pod_name',
      'resource.labels.container_name',
      'resource.labels.instance_id',
      'resource.labels.task_name',
    ],
    list: ['entries'],
  },
  CloudWatch: {
    message: ['message', '@message'],
    time: ['timestamp', '@timestamp'],
    stream: ['logStreamName', '@logStream'],
    list: ['events', 'results', 'logEvents'],
  },
  Datadog: {
    message: ['attributes.message', 'content.message', 'message', 'Content'],
    time: ['attributes.timestamp', 'content.timestamp', 'date'],
    stream: ['attributes.host', 'content.host', 'host'],
    list: ['data', 'logs'],
  },
  'Loki and Grafana': {
    message: ['line', 'body'],
    time: ['tsNs', 'timestamp', 'date', 'time'],
    stream: ['labels', 'fields'].flatMap((group) => ['pod', 'container', 'host'].map((label) => `${group}.${label}`)),
    list: ['data', 'result', 'streams', 'frames'],
  },
  Elasticsearch: { message: ['message', 'log'], time: ['@timestamp'], list: ['hits', '_source'] },
  Splunk: { message: ['_raw'], time: ['_time'], stream: ['host'] },
  'Azure Monitor': {
    message: ['LogMessage', 'LogEntry'],
    time: ['TimeGenerated', 'TimeGenerated [UTC]'],
    stream: ['PodName', 'ContainerName'],
  },
  journald: { message: ['MESSAGE'], time: ['__REALTIME_TIMESTAMP'], stream: ['_HOSTNAME', '_PID'] },
  'Docker and Fluent Bit': {
    message: ['log'],
    time: ['time', 'date'],
    stream: ['kubernetes.pod_name', 'kubernetes.container_name'],
  },
  'programs’ own loggers': { message: ['msg', 'text'], time: ['asctime', 'ts'] },
}

/** Lower case, in the order in which they are tried. */
export const FIELDS: Required<RecordFields> = {
  message: namesOf('message'),
  time: namesOf('time'),
  stream: namesOf('stream'),
  list: namesOf('list'),
}

function namesOf(field: keyof RecordFields): string[] {
  return [
    ...new Set(Object.values(SERVICES).flatMap((service) => service[field]?.map((name) => name.toLowerCase()) ?? [])),
  ]
}

const GROUPS = new Set(Object.values(FIELDS).flatMap((names) => names.flatMap(groupsOf)))

function groupsOf(name: string): string[] {
  return [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index))
}

/** A record's fields by the names of the table. */
export function fieldsOf(
  record: Record<string, unknown>,
  group = '',
  fields = new Map<string, unknown>(),
): Map<string, unknown> {
  for (const key in record) {
    const [name, value] = [group + key.toLowerCase(), record[key]]
    if (GROUPS.has(name) && isRecord(value)) fieldsOf(value, `${name}.`, fields)
    else fields.set(name, value)
  }
  return fields
}
