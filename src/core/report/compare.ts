import type { ComparedCause, Comparison } from '../model/export'
import type { Cause, RunDiagnosis } from '../model/run'
import { shortPlace } from './wording'

const ORDER: ComparedCause['status'][] = ['new', 'still-there', 'unknown', 'gone']

/** Says by fingerprint which causes are new, still there, not known or gone, in that order. */
export function compareRuns(now: RunDiagnosis[], before: RunDiagnosis[], baselineName: string): Comparison {
  const [causesNow, causesBefore] = [now.flatMap((run) => run.causes), before.flatMap((run) => run.causes)]
  const current = tally(causesNow)
  const earlier = tally(
    causesBefore.map((cause) => (current.has(cause.fingerprint) ? cause : renamed(cause, causesNow))),
  )
  const absent = now.length > 0 && now.every(showsAllCauses) ? 'gone' : 'unknown'
  const causes = [...new Map([...earlier, ...current])].map(([fingerprint, { title, place }]): ComparedCause => {
    const status = !earlier.has(fingerprint) ? 'new' : current.has(fingerprint) ? 'still-there' : absent
    const trialsBefore = earlier.get(fingerprint)?.trials ?? 0
    return { fingerprint, title, place, status, trialsBefore, trialsNow: current.get(fingerprint)?.trials ?? 0 }
  })
  causes.sort(
    (a, b) =>
      ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || b.trialsNow - a.trialsNow || b.trialsBefore - a.trialsBefore,
  )
  return { baseline: baselineName, causes }
}

/** A run that was cut short may not have reached the bug, and a failure whose origin is lost may be that very bug. */
function showsAllCauses({ run, causes }: RunDiagnosis): boolean {
  if (run.outcome === 'succeeded') return true
  const isOpen = ({ category, originLost }: Cause): boolean => originLost || category === 'interrupted'
  return run.outcome === 'failed' && run.state !== 'live' && !causes.some(isOpen)
}

/** One of two runs may have been read without the console, which alone shows the call that led to a library's error. */
function renamed(cause: Cause, now: Cause[]): Cause {
  const same = now.find(
    (other) => other.fingerprintWithoutCall === cause.fingerprint || other.fingerprint === cause.fingerprintWithoutCall,
  )
  return same ? { ...cause, fingerprint: same.fingerprint } : cause
}

function tally(causes: Cause[]) {
  const byFingerprint = new Map<string, { title: string; place?: string; trials: number }>()
  for (const { fingerprint, title, root, trials } of causes) {
    const place = root.userFrame ? shortPlace(root.userFrame) : undefined
    const seen = byFingerprint.get(fingerprint) ?? { title, place, trials: 0 }
    byFingerprint.set(fingerprint, { ...seen, trials: seen.trials + trials.length })
  }
  return byFingerprint
}
