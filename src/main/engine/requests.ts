// What a window may send. Its messages are checked here, since the engine cannot know who wrote them.
import * as z from 'zod/mini'
import { EXAMPLES, REPORT_FORMATS, type EngineApi, type LogApi } from '../../core/protocol'
import { type ArgumentSchemas, checkArguments } from '../check-arguments'
import { settingsSchema } from '../settings/schema'

const text = z.string()
const paths = z.array(text)

const openRequest = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('paths'), paths }),
  z.object({ kind: z.literal('text'), name: text, text }),
  z.object({ kind: z.literal('upload'), files: z.array(z.object({ name: text, base64: text })) }),
  z.object({ kind: z.literal('cluster'), url: text, token: z.optional(text), paths }),
  z.object({ kind: z.literal('example'), name: z.optional(z.enum(EXAMPLES)) }),
])

const baseline = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run'), runId: text }),
  z.object({ kind: z.literal('report'), name: text, text }),
])

const exportRequest = z.object({
  format: z.enum(REPORT_FORMATS),
  anonymize: z.boolean(),
  words: z.optional(z.array(text)),
  baseline: z.optional(baseline),
  scope: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('run') }),
    z.object({ kind: z.literal('cause'), fingerprint: text }),
    z.object({ kind: z.literal('trial'), trialId: text, attempt: z.optional(z.int()) }),
  ]),
})

/** The log service checks its own calls. */
export type RunApi = Omit<EngineApi, keyof LogApi>

const ARGUMENTS: ArgumentSchemas<RunApi> = {
  library: z.tuple([]),
  open: z.tuple([openRequest]),
  close: z.tuple([text]),
  completePath: z.tuple([text]),
  readOlderRuns: z.tuple([]),
  cancelOpen: z.tuple([]),
  watchRun: z.tuple([z.nullable(text)]),
  attemptFinding: z.tuple([text, text, z.int()]),
  unitFinding: z.tuple([text, text, text]),
  trialMetrics: z.tuple([text, text]),
  takeStacks: z.tuple([text]),
  sourceContext: z.tuple([text, text, z.int()]),
  mapSource: z.tuple([text, text]),
  settings: z.tuple([]),
  changeSettings: z.tuple([z.partial(settingsSchema), z.optional(settingsSchema)]),
  exportReport: z.tuple([text, exportRequest]),
  compare: z.tuple([text, baseline]),
}

export function checkedCalls(api: RunApi): RunApi {
  return checkArguments(api, ARGUMENTS)
}
