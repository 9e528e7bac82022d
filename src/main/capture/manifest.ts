import * as z from 'zod/mini'
import { parseJson } from '../../core/text/json'
import type { Manifest } from './record'

const manifestSchema = z.object({
  version: z.number(),
  command: z.array(z.string()),
  workingFolder: z.string(),
  startedAt: z.number(),
  endedAt: z.nullable(z.number()),
  ending: z.nullable(z.union([z.object({ code: z.number() }), z.object({ signal: z.string() })])),
  sessions: z.array(z.object({ name: z.string(), folder: z.string(), joined: z.boolean() })),
  experiments: z.array(z.string()),
  problems: z.array(z.string()),
})

/** Null for a damaged file: without its sessions, a record belongs to no run that could be warned. */
export function parseManifest(text: string): Manifest | null {
  return manifestSchema.safeParse(parseJson(text)).data ?? null
}
