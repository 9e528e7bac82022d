import { copyFileSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import pLimit from 'p-limit'
import type { Settings } from '../../core/model/settings'
import { editedText } from '../edited-text'
import { errorCode, isMissing, reasonOf } from '../sources/file-errors'
import { configFolder } from '../user-folders'

const FORMAT_VERSION = 1
/** The tries outlast the lock of a Raycause that was killed while it saved. */
const LOCKING = { realpath: false, stale: 5000, retries: { retries: 100, minTimeout: 5, maxTimeout: 100 } }

const inTurn = pLimit(1)

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  editor: 'vscode',
  notifications: true,
  places: [],
  recent: [],
  approvedFolders: [],
  mappedFolders: [],
  codePaths: { own: [], library: [] },
  muted: [],
}

interface LoadedSettings {
  settings: Settings
  /** All that the file holds, so that a newer release's fields survive a save by this one. */
  stored: Record<string, unknown>
  problem: string | null
}

function settingsPath(): string {
  return join(configFolder(), 'settings.json')
}

function readStored(path: string): Record<string, unknown> {
  const parsed: unknown = JSON.parse(editedText(readFileSync(path)))
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) throw new Error('it holds no JSON object')
  return { ...parsed }
}

/** Never fails: what cannot be read takes its default, and `problem` says so. */
export async function loadSettings(path = settingsPath()): Promise<LoadedSettings> {
  try {
    const stored = readStored(path)
    const { valid, invalid } = (await import('./schema')).checkSettings(stored)
    const problem = invalid.length > 0 ? `${path}: not valid, so left at the default: ${invalid.join(', ')}.` : null
    return { settings: { ...DEFAULT_SETTINGS, ...valid }, stored, problem }
  } catch (error) {
    const problem = isMissing(error) ? null : `${path}: ${reasonOf(error)}. The default settings are in use.`
    return { settings: DEFAULT_SETTINGS, stored: {}, problem }
  }
}

async function save(path: string, change: (current: Settings) => Partial<Settings>): Promise<Settings> {
  // Read afresh: another Raycause may have saved since this one started.
  const { settings, stored, problem } = await loadSettings(path)
  const changed = { ...settings, ...change(settings) }
  const { writeAtomically } = await import('../write-atomically')
  if (problem) copyFileSync(path, `${path}.damaged`)
  await writeAtomically(path, `${JSON.stringify({ version: FORMAT_VERSION, ...stored, ...changed }, null, 2)}\n`, 0o600)
  return changed
}

/** One save at a time, across processes too. A damaged file is first copied to `settings.json.damaged`. */
export function saveSettings(change: (current: Settings) => Partial<Settings>): Promise<Settings> {
  const [folder, path] = [configFolder(), settingsPath()]
  return inTurn(async () => {
    const { lock } = await import('proper-lockfile')
    mkdirSync(folder, { recursive: true })
    // By default, a lock that is lost ends the process.
    const unlock = await lock(path, { ...LOCKING, onCompromised: () => undefined })
    return save(path, change).finally(() => unlock().catch(() => undefined))
  }).catch((error: unknown) => {
    if (!errorCode(error)) throw error
    throw new Error(`The settings cannot be saved in ${folder}: ${reasonOf(error)}.`, { cause: error })
  })
}
