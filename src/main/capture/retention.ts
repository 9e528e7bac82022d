import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { RECORD_LIMITS } from '../../core/limits'
import { orElse } from '../or-else'
import { recordFolders } from './catalogue'
import { recordsFolder } from './record'

const DAY = 24 * 60 * 60 * 1000

function measure(folder: string): { size: number; writtenAt: number } {
  const files = readdirSync(folder).map((name) => statSync(join(folder, name)))
  return {
    size: files.reduce((sum, { size }) => sum + size, 0),
    writtenAt: Math.max(statSync(folder).mtimeMs, ...files.map(({ mtimeMs }) => mtimeMs)),
  }
}

/** A record's name ends with the pid of the Raycause that writes it. */
function isBeingWritten(folder: string): boolean {
  return orElse(false, () => process.kill(Number(/_([1-9]\d*)$/.exec(folder)?.[1]), 0))
}

/** Removes records past the limits. One whose program still runs goes only by age, since its pid may be another's by then. */
export function removeOldRecords(limits = RECORD_LIMITS, root = recordsFolder()): void {
  let total = 0
  for (const [index, folder] of recordFolders(root).toReversed().entries()) {
    try {
      const { size, writtenAt } = measure(folder)
      total += size
      const isOld = Date.now() - writtenAt > limits.retentionDays * DAY
      const isExcess = index >= limits.records || total > limits.totalSize
      if (isOld || (isExcess && !isBeingWritten(folder))) rmSync(folder, { recursive: true, force: true })
    } catch {
      // Another Raycause is removing it.
    }
  }
}
