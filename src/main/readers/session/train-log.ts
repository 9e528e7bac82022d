import type { CodePaths } from '../../../core/model/facts'
import { groupBy } from '../../../core/model/group-by'
import type { Observation } from '../../../core/model/observation'
import { isMapping } from '../../../core/model/parameters'
import type { WorkerUnit } from '../../../core/model/unit'
import { ranksListedIn } from '../../../core/observe/workers'
import { errorOfRecord, type LogRecord, seenIn } from '../files/log-record'
import type { LogFormat } from '../files/ray-log'
import { numberOf, parsePythonJson, stringOf } from '../tune/python-json'

/** The `sys` files repeat the `app` files in part, and add nothing about failures. */
export const TRAIN_LOG_NAME = /^ray-train-app-(?:controller|worker)-[0-9a-f]+\.log$/

export interface TrainRecord extends LogRecord {
  /** `gave-up` is the controller's last word on a failure, `retried` one that it goes on from. */
  kind: 'started' | 'retried' | 'gave-up' | 'rank-error'
  runName: string
  jobId: string | null
  pid: number | null
  rank: number | null
}

const KINDS: [marker: string, kind: TrainRecord['kind']][] = [
  ['[FailurePolicy] RAISE', 'gave-up'],
  ['Decision: FailureDecision.RAISE', 'gave-up'],
  ['Terminating training worker group after', 'gave-up'],
  ['[FailurePolicy] RETRY', 'retried'],
  ['Decision: FailureDecision.RE', 'retried'],
  ['Restarting training worker group after', 'retried'],
  ['Error in training function', 'rank-error'],
  ['Attempting to start training worker group', 'started'],
  ['Started training worker group', 'started'],
]

export const TRAIN_LOG: LogFormat = { kind: 'json', markers: KINDS.map(([marker]) => marker) }

const parsed = new WeakMap<LogRecord, TrainRecord>()

export function trainRecord(record: LogRecord): TrainRecord | null {
  const known = parsed.get(record)
  if (known) return known
  const entry = parsePythonJson(record.text)
  if (!isMapping(entry)) return null
  const message = stringOf(entry.message) ?? ''
  const kind = KINDS.find(([marker]) => message.includes(marker))?.[1]
  if (!kind) return null
  // `exc_text` starts with the exception's type, which the message leaves out.
  const text = kind === 'started' ? message : (stringOf(entry.exc_text) ?? message)
  const runName = stringOf(entry.run_name) ?? ''
  const result = {
    ...record,
    text,
    isQuoted: true,
    kind,
    runName,
    jobId: stringOf(entry.job_id),
    pid: numberOf(entry.process),
    rank: numberOf(entry.world_rank),
  }
  parsed.set(record, result)
  return result
}

/** Each start of a group counts as a retry of what failed before it. */
export function trainObservation(record: TrainRecord, codePaths: CodePaths): Observation {
  const { kind, runName: group, pid } = record
  const seen = { ...seenIn(record, 'library-log'), group }
  if (kind === 'started' || kind === 'retried') return { ...seen, kind: 'retried', unit: 'group' }
  const process = kind === 'rank-error' && pid !== null ? { pid, node: null } : null
  return errorOfRecord(
    record,
    { ...seen, kind: 'raised', process, setting: kind === 'gave-up' ? kind : 'main' },
    codePaths,
  )
}

/** The controller lists the workers of each group that it starts. */
export function trainRanks(records: TrainRecord[]): WorkerUnit[] {
  const starts = groupBy(records, ({ kind, runName }) => (kind === 'started' ? runName : null))
  return [...starts].flatMap(([name, ofRun]) =>
    ofRun.flatMap((start) =>
      ranksListedIn(start.text).map((rank) => ({ ...rank, group: { name, isReplaced: start !== ofRun.at(-1) } })),
    ),
  )
}
