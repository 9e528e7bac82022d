import * as z from 'zod/mini'
import { SEARCH_LIMITS, VIEWER_LIMITS } from '../../core/limits'
import type { LogApi } from '../../core/model/logs'
import type { ArgumentSchemas } from '../check-arguments'

const text = z.string()
const maybeText = z.nullable(text)
const upTo = (most: number): z.ZodMiniType<number> => z.int().check(z.gte(0), z.lte(most))
const count = upTo(Number.MAX_SAFE_INTEGER)
const level = z.nullable(z.enum(['debug', 'info', 'warning', 'error']))
const kinds = [
  'error',
  'result',
  'worker-out',
  'worker-err',
  'core-worker',
  'console',
  'system',
  'event',
  'other',
] as const

const isHeld = z.optional(z.boolean())
const log = z.union([
  z.object({ kind: z.literal('file'), runId: text, path: text, isHeld }),
  z.object({ kind: z.literal('trial'), runId: text, trialId: text, path: maybeText, isHeld }),
])
const place = z.union([
  z.enum(['start', 'end', 'failure']),
  z.object({ row: count }),
  z.object({ file: text, line: count, fileId: z.optional(text), offset: z.optional(count), text: z.optional(text) }),
  z.object({ origin: text, line: count }),
])
const direction = z.literal([1, -1])
const pattern = text.check(
  z.minLength(1, 'There is nothing to search for.'),
  z.maxLength(SEARCH_LIMITS.patternLength, `A search takes at most ${SEARCH_LIMITS.patternLength} characters.`),
  z.regex(/^[^\n\0]*$/, 'A search finds text within one line.'),
)
const textQuery = z.object({ pattern, regex: z.boolean(), matchCase: z.boolean() })
const page = z.object({
  at: place,
  before: upTo(VIEWER_LIMITS.pageLines),
  after: upTo(VIEWER_LIMITS.pageLines),
  level,
  readable: z.boolean(),
  find: z.optional(textQuery),
  takesUncounted: z.optional(z.boolean()),
})
const find = z.object({
  query: textQuery,
  from: place,
  includesFrom: z.boolean(),
  direction,
  level,
  readable: z.boolean(),
})
const query = z.extend(textQuery, {
  context: upTo(SEARCH_LIMITS.context),
  trialId: maybeText,
  kinds: z.array(z.enum(kinds)),
  level,
  path: maybeText,
})

export const LOG_ARGUMENTS: ArgumentSchemas<LogApi> = {
  fileTree: z.tuple([text, maybeText, z.object({ text, errorsOnly: z.boolean() })]),
  locateFile: z.tuple([text, maybeText]),
  trialLogs: z.tuple([text, text]),
  logState: z.tuple([log]),
  readLog: z.tuple([log, page]),
  findError: z.tuple([log, count, direction]),
  findMatch: z.tuple([log, find]),
  search: z.tuple([text, count, query]),
  cancelSearch: z.tuple([]),
}
