// Where the stacks that were taken are kept, so that a stall stays in the diagnosis after the run is gone.
import { join } from 'node:path'
import { disk } from '../sources/disk'
import { dataFolder } from '../user-folders'

/** The engine asks at every poll of every run. */
const FRESH_FOR_MS = 500

let latest: { root: string; at: number; names: string[] } | null = null

export function stacksFolder(): string {
  return join(dataFolder(), 'stacks')
}

/** A dashboard may give its session any name. */
export function folderEnding(session: string): string {
  return `_${session.replace(/[^\w-]/g, '_').slice(0, 100)}`
}

/** Newest first. */
export async function keptFolders({ fresh = false } = {}): Promise<string[]> {
  const [root, now] = [stacksFolder(), performance.now()]
  if (fresh || latest?.root !== root || now - latest.at > FRESH_FOR_MS) {
    const entries = await disk.list(root).catch(() => [])
    const names = entries.map(({ name }) => name).filter((name) => /^\d{13}_/.test(name))
    latest = { root, at: now, names: names.sort().reverse() }
  }
  return latest.names.map((name) => join(root, name))
}
