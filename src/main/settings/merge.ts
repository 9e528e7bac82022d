import { isDeepStrictEqual } from 'node:util'
import type { Settings } from '../../core/model/settings'
import { isRecord } from '../../core/text/json'

/**
 * A window sends whole lists, made from the settings as it has `seen` them. This makes the same additions and removals
 * in the `saved` lists, and so keeps what others have changed since.
 */
export function mergeChange(change: Partial<Settings>, seen: Partial<Settings>, saved: Settings): Partial<Settings> {
  return merge(change, seen, saved) as Partial<Settings>
}

function merge(wanted: unknown, seen: unknown, saved: unknown): unknown {
  if (Array.isArray(wanted) && Array.isArray(seen) && Array.isArray(saved)) return mergeLists(wanted, seen, saved)
  if (!isRecord(wanted) || !isRecord(seen) || !isRecord(saved)) return wanted
  return Object.fromEntries(
    Object.entries(wanted).map(([name, value]) => [name, merge(value, seen[name], saved[name])]),
  )
}

function mergeLists(wanted: unknown[], seen: unknown[], saved: unknown[]): unknown[] {
  const isIn = (list: unknown[], item: unknown): boolean => list.some((other) => isDeepStrictEqual(item, other))
  return [
    ...wanted.filter((item) => isIn(saved, item) || !isIn(seen, item)),
    ...saved.filter((item) => !isIn(seen, item) && !isIn(wanted, item)),
  ]
}
