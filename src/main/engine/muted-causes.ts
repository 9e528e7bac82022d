// A fingerprint holds the user's line, so marking code can change it. A muted cause stays muted under its new one.
import type { Cause, RunDiagnosis } from '../../core/model/run'
import type { Settings } from '../../core/model/settings'

type Mutes = Pick<Settings, 'muted' | 'mutedTitles'>

export function mutedCauses({ causes, recovered }: RunDiagnosis, { muted }: Mutes): Cause[] {
  return [...causes, ...recovered].filter(({ fingerprint }) => muted.includes(fingerprint))
}

/** `before` are muted causes as they were, and `now` is their runs as diagnosed again. */
export function carriedMutes({ muted, mutedTitles }: Mutes, before: Cause[], now: RunDiagnosis[]): Mutes {
  const causes = now.flatMap((run) => [...run.causes, ...run.recovered])
  const renamed = causes.filter((cause) => before.some((old) => isSameFailure(old, cause)))
  const replaced = before.filter((old) => renamed.some((cause) => isSameFailure(old, cause)))
  const kept = muted.filter((fingerprint) => !replaced.some((old) => old.fingerprint === fingerprint))
  return {
    muted: [...new Set([...kept, ...renamed.map(({ fingerprint }) => fingerprint)])],
    mutedTitles: {
      ...mutedTitles,
      ...Object.fromEntries(renamed.map(({ fingerprint, title }) => [fingerprint, title])),
    },
  }
}

function isSameFailure(old: Cause, now: Cause): boolean {
  if (old.run !== now.run || old.root.type !== now.root.type) return false
  const [cited, citedNow] = [old.evidence[0], now.evidence[0]]
  const trials = new Set(old.trials)
  return now.trials.some((id) => trials.has(id)) || (cited?.file === citedNow?.file && cited?.line === citedNow?.line)
}
