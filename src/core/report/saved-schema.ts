// The JSON report, as it is checked on the way in. resources/report.schema.json is generated from this.
import * as z from 'zod/mini'
import { CATEGORIES } from '../model/finding'
import {
  type Cause,
  type Noticed,
  OUTCOMES,
  type RunDiagnosis,
  type RunInfo,
  type Trial,
  type Unit,
  UNIT_KINDS,
} from '../model/run'
import { ACTIVITIES, STALL_KINDS } from '../model/stall'
import { SCHEMA_VERSION } from './formats/json'

const LATEST_TIME = 8.64e15

const text = z.string()
const texts = z.array(text)
const count = z.int().check(z.nonnegative())
const time = z.number().check(z.gte(-LATEST_TIME), z.lte(LATEST_TIME))

function annotated<Schema extends z.ZodMiniType>(schema: Schema, notes: { id?: string; description?: string }): Schema {
  z.globalRegistry.add<z.ZodMiniType>(schema, notes)
  return schema
}

const about = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  annotated(z.clone(schema), { description })
const named = <Schema extends z.ZodMiniType>(id: string, schema: Schema) => annotated(schema, { id })

const place = { file: text, line: z.int(), function: text, code: z.optional(text) }
const evidence = named('evidence', z.object({ file: text, line: z.int(), text, note: z.optional(text) }))
const share = z.object({ matching: count, total: count })

const frame = named(
  'frame',
  z.object({
    ...place,
    owner: z.enum(['user', 'ray', 'library', 'native']),
    logLine: z.int(),
    repeats: z.optional(z.number()),
  }),
)

const chainNode = z.object({
  type: z.nullable(text),
  message: text,
  frames: z.array(frame),
  pid: z.nullable(z.number()),
  process: z.optional(text),
  node: z.optional(text),
  rank: z.optional(z.number()),
  get children() {
    return z.array(chainNode)
  },
  link: about('To the sibling before.', z.nullable(z.enum(['during-handling', 'direct-cause']))),
  role: z.enum(['root', 'wrapper', 'mask', 'handled', 'consequence']),
  reason: text,
  printedAt: z.object({ file: text, line: z.int(), endLine: z.int(), messageLine: z.optional(z.int()) }),
})
z.globalRegistry.add(chainNode, { id: 'chainNode' })

const suspect = z.object({
  parameter: text,
  condition: text,
  min: z.optional(z.number()),
  max: z.optional(z.number()),
  values: z.optional(texts),
  kind: z.enum(['parameter', 'node', 'time', 'unit']),
  among: z.optional(z.literal('ranks')),
  affected: share,
  others: share,
})

const origin = z.object({
  kind: z.enum(UNIT_KINDS),
  name: z.nullable(text),
  rank: about('Global, never the number within a process group.', z.nullable(z.number())),
  pid: z.nullable(z.number()),
  node: z.nullable(text),
})

const unit = z.extend(origin, {
  id: text,
  run: text,
  group: z.nullable(text),
  localRank: z.nullable(count),
  parts: about(
    'How each cause touched it.',
    z.array(
      z.object({
        fingerprint: text,
        part: z.enum(['began', 'followed']),
        step: z.optional(about('0 where it began, 1 for the units that this failed, and so on.', count)),
        waited: z.optional(about('Milliseconds, where its error is a timeout that says so.', z.number())),
        time: z.nullable(time),
        summary: text,
        evidence: z.nullable(evidence),
      }),
    ),
  ),
})

const stall = z.object({
  kind: z.enum(STALL_KINDS),
  isCertain: about('False where it may as well be a slow step.', z.boolean()),
  summary: text,
  notes: texts,
  samples: count,
  groups: z.array(
    z.object({
      label: text,
      count,
      ranks: z.array(z.number()),
      role: z.enum(['origin', 'waiting', 'other']),
      state: z.enum(ACTIVITIES),
      doing: text,
      operation: z.nullable(text),
      frames: z.array(frame),
      file: z.nullable(text),
      hasMoved: z.boolean(),
      waitsFor: about('Indexes into `groups`.', z.array(count)),
    }),
  ),
  collectives: z.array(
    z.object({
      group: text,
      label: text,
      operation: z.nullable(text),
      enqueued: z.number(),
      completed: z.number(),
      isBehind: z.boolean(),
    }),
  ),
})

const causeFields = {
  fingerprint: about('The same for this bug in other runs, on other machines and after edits.', text),
  fingerprintWithoutCall: z.optional(
    about("Where the user's line is only that of a caller: the fingerprint in inputs that do not show the call.", text),
  ),
  run: about('The id of its run.', text),
  rule: text,
  category: z.enum(CATEGORIES),
  confidence: z.enum(['high', 'medium', 'low']),
  title: text,
  explanation: text,
  nextSteps: texts,
  misleading: z.optional(about("Why Ray's own message points elsewhere.", text)),
  snippet: z.optional(z.object({ language: text, code: text })),
  links: z.optional(z.array(z.object({ title: text, url: text.check(z.regex(/^https:\/\/[^\s]+$/)) }))),
  root: z.object({
    type: about('Null when the cause is no Python exception.', z.nullable(text)),
    message: text,
    userFrame: z.nullable(z.object(place)),
  }),
  originLost: about('The original error is not in the input; root is the best visible.', z.boolean()),
  trials: about('Trial ids; empty outside Tune.', texts),
  origin: about('The units where it began, never those that only suffered.', z._default(z.array(origin), [])),
  chain: z.array(chainNode),
  evidence: z.array(evidence),
  excerpts: z.array(z.object({ file: text, lines: z.array(z.object({ number: z.int(), text })) })),
  stall: z.optional(about('Of a hang: who waits for whom.', stall)),
  suspects: z.array(suspect),
  everyTrial: about('Several trials ended, and all of them this way.', z.boolean()),
  requests: z.optional(
    about(
      'The Serve requests that it failed.',
      z.object({ deployment: z.nullable(text), failed: count, total: z.nullable(count), ids: texts }),
    ),
  ),
  firstSeenAt: z.nullable(time),
  lastSeenAt: z.nullable(time),
}

const cause = named('cause', z.object(causeFields))
const noticed = named('noticed', z.object({ ...causeFields, count, summary: text }))

const attempt = z.object({
  number: count,
  outcome: z.enum(['running', 'finished', 'failed', 'unfinished']),
  pid: z.nullable(z.number()),
  node: z.nullable(text),
  startedAt: z.nullable(time),
  endedAt: z.nullable(time),
  failure: z.nullable(z.object({ fingerprint: text, type: z.nullable(text), message: text })),
})

const trial = z.object({
  id: text,
  run: text,
  name: text,
  status: z.enum(['pending', 'running', 'finished', 'recovered', 'failed', 'unfinished']),
  config: z.record(text, z.unknown()),
  folder: z.nullable(text),
  reports: count,
  lastReportAt: z.nullable(time),
  attempts: z.array(attempt),
})

const event = z.object({
  kind: z.enum(['node-added', 'node-died', 'memory', 'unschedulable', 'interrupted']),
  time,
  node: z.nullable(text),
  text,
  evidence: z.optional(evidence),
})

const node = z.object({
  address: text,
  id: z.nullable(text),
  hostname: z.nullable(text),
  state: z.enum(['alive', 'dead', 'unknown']),
  hasLogs: z.boolean(),
})

const run = z.object({
  id: text,
  name: text,
  kind: z.enum(['tune', 'train', 'session', 'text', 'report']),
  job: about('The submission id of its job.', z._default(z.nullable(text), null)),
  jobId: z.optional(about('The id that Ray gave its driver.', text)),
  entrypoint: z.optional(text),
  script: z.optional(about('Its script’s file name, where `name` is only that of a session or a driver.', text)),
  state: z.enum(['live', 'finished', 'dead']),
  outcome: about('Missing in reports of the first release.', z.optional(z.enum(OUTCOMES))),
  outcomeReason: z.optional(text),
  outcomeEvidence: z.optional(z.array(evidence)),
  outcomeSteps: about('For an unknown outcome: how to get what is missing.', z.optional(texts)),
  ray: z.nullable(text),
  python: z.nullable(text),
  os: z.nullable(text),
  startedAt: z.nullable(time),
  updatedAt: z.nullable(time),
  paths: texts,
  sessions: texts,
  experimentPath: z.optional(text),
  trainable: z.optional(text),
  gone: z.optional(texts),
  whole: z.optional(z.object({ trials: count, failed: count, causes: count })),
  events: z.array(event),
  nodes: z.array(node),
  alerts: z.array(
    z.object({ kind: z.enum(['all-failing', 'unschedulable', 'silent', 'stalled']), text, trials: texts }),
  ),
  warnings: texts,
})

const comparedCause = z.object({
  fingerprint: text,
  title: text,
  place: z.optional(text),
  status: z.enum(['new', 'still-there', 'unknown', 'gone']),
  trialsBefore: count,
  trialsNow: count,
})

export const savedReport = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  generator: z.object({ name: text, version: text }),
  scope: z.object({
    kind: z.enum(['run', 'cause', 'trial']),
    fingerprint: z.optional(text),
    trialId: z.optional(text),
  }),
  privacy: z.object({ anonymized: z.boolean() }),
  summary: z.object({
    trials: count,
    failed: about('What really failed, whatever status Ray saved.', count),
    causes: count,
  }),
  runs: about('Newest first. All times are milliseconds since 1970.', z.array(run)),
  comparison: z.optional(z.object({ baseline: text, causes: z.array(comparedCause) })),
  causes: about('What finally stopped a trial or a run, largest first.', z.array(cause)),
  recovered: about('Failures seen only in attempts that were tried again.', z.array(cause)),
  noticed: about('Errors that ended nothing. They never set the exit status.', z._default(z.array(noticed), [])),
  trials: z.array(trial),
  units: about('Every rank and replica, and the other units that a cause touched.', z._default(z.array(unit), [])),
  warnings: texts,
})

type AllFields<Value> = { [Key in keyof Value]-?: AllFields<Value[Key]> }
type Covers<Part extends Model, Model> = Part
type Saved<Schema extends z.ZodMiniType> = AllFields<z.output<Schema>>

/** Fails to compile when the model gains a field, even an optional one, that a saved report would lose. */
export type SavedParts = [
  Covers<Saved<typeof cause>, AllFields<Cause>>,
  Covers<Saved<typeof noticed>, AllFields<Noticed>>,
  Covers<Saved<typeof unit>, AllFields<Unit>>,
  Covers<Saved<typeof trial>, AllFields<Omit<Trial, 'config'>>>,
  Covers<
    Saved<typeof run>,
    AllFields<RunInfo & Omit<RunDiagnosis, 'run' | 'trials' | 'units' | 'causes' | 'recovered' | 'noticed'>>
  >,
]
