import { isDeepStrictEqual } from 'node:util'
import type { Settings } from '../../core/model/settings'
import { isRecord } from '../../core/text/json'

/**
 * A window sends whole lists and maps, made from the settings as it has `seen` them. This makes the same additions and removals
 * in the `saved` ones, and so keeps what others have changed since.
 */
export function mergeChange(change: Partial<Settings>, seen: Partial<Settings>, saved: Settings): Partial<Settings> {
  return merge(change, seen, saved) as Partial<Settings>
}

function merge(wanted: unknown, seen: unknown, saved: unknown): unknown {
  if (Array.isArray(wanted) && Array.isArray(seen) && Array.isArray(saved)) return mergeLists(wanted, seen, saved)
  if (Array.isArray(wanted) || !isRecord(wanted) || !isRecord(saved)) return wanted
  const known = isRecord(seen) ? seen : {}
  return Object.fromEntries([
    ...Object.entries(saved).filter(([name]) => !(name in known)),
    ...Object.entries(wanted).map(([name, value]) => [name, merge(value, known[name], saved[name])]),
  ])
}

function mergeLists(wanted: unknown[], seen: unknown[], saved: unknown[]): unknown[] {
  const isIn = (list: unknown[], item: unknown): boolean => list.some((other) => isDeepStrictEqual(item, other))
  return [
    ...wanted.filter((item) => isIn(saved, item) || !isIn(seen, item)),
    ...saved.filter((item) => !isIn(seen, item) && !isIn(wanted, item)),
  ]
}
