import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { orElse } from '../or-else'
import { MANIFEST_NAME, recordsFolder, type KeptRecord } from './record'

/** The engine asks at every poll of every run. */
const FRESH_FOR_MS = 250

interface Entry {
  text: string
  record: KeptRecord | null
}

let entries = new Map<string, Entry>()
let latest: { root: string; at: number; records: Promise<KeptRecord[]> } | null = null

async function readEntry(folder: string): Promise<Entry | null> {
  const known = entries.get(folder)
  if (known?.record?.manifest.ending) return known
  const text = orElse(null, () => readFileSync(join(folder, MANIFEST_NAME), 'utf8'))
  if (text === null) return null
  if (text === known?.text) return known
  const { parseManifest } = await import('./manifest')
  const manifest = parseManifest(text)
  return { text, record: manifest && { folder, manifest } }
}

/** The folders of all records, oldest first. */
export function recordFolders(root = recordsFolder()): string[] {
  // Most users have no records, and a thrown error costs more than the check.
  const names = existsSync(root) ? orElse([], () => readdirSync(root)) : []
  return names
    .filter((name) => /^\d{4}-\d\d-\d\d_/.test(name))
    .sort()
    .map((name) => join(root, name))
}

async function readRecords(root: string): Promise<KeptRecord[]> {
  const found = new Map<string, Entry>()
  for (const folder of recordFolders(root)) {
    const entry = await readEntry(folder)
    if (entry) found.set(folder, entry)
  }
  entries = found
  return [...found.values()].flatMap(({ record }) => record ?? [])
}

/** All records, oldest first. A record stays the same object until its manifest changes. */
export function keptRecords({ fresh = false } = {}): Promise<KeptRecord[]> {
  const root = recordsFolder()
  const now = performance.now()
  if (fresh || latest?.root !== root || now - latest.at > FRESH_FOR_MS) {
    latest = { root, at: now, records: readRecords(root) }
  }
  return latest.records
}
