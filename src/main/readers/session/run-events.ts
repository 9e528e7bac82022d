import { toTime } from '../../../core/model/clock'
import type { RunEvent } from '../../../core/model/run'
import { firstLine } from '../../../core/model/strings'
import { citationOf, type LogRecord, messageOf } from '../files/log-record'
import type { NodeRecord, WorkerExit } from './gcs-log'

const LONGEST_TEXT = 300

interface Happenings {
  nodes: NodeRecord[]
  exits: WorkerExit[]
  unmetRequests: LogRecord[]
}

export function runEvents({ nodes, exits, unmetRequests }: Happenings, zoneOffset: number | null): RunEvent[] {
  const events: RunEvent[] = []
  const add = (
    kind: RunEvent['kind'],
    record: LogRecord | null | undefined,
    node: string | null,
    text?: string,
  ): void => {
    if (!record || record.time === null) return
    const said = text ?? firstLine(messageOf(record)).slice(0, LONGEST_TEXT)
    events.push({
      kind,
      time: toTime(record.time, zoneOffset),
      node,
      text: said,
      evidence: { ...citationOf(record), note: said },
    })
  }
  for (const { address, added, death } of nodes) {
    add('node-added', added, address, `Node ${address} joined`)
    add('node-died', death, address, `Node ${address} died`)
  }
  for (const exit of exits) {
    if (exit.kind === 'memory') add('memory', exit, exit.node, 'Ray’s memory monitor killed a worker')
  }
  // The complaint is repeated for as long as it holds: its first and latest time say all.
  for (const record of new Set([unmetRequests[0], unmetRequests.at(-1)])) add('unschedulable', record, null)
  return events.sort((a, b) => a.time - b.time)
}
