import { runTitle, withoutBackticks, type NewCause } from '../../core/protocol'
import { onEngineEvent } from '../engine/client'
import { bridge } from '../host/bridge'
import { host } from '../host/host'
import { findCause, useStore } from '../state/store'
import { openRun } from '../state/watch'
import { toast } from '../ui/toast'
import { useLive } from './live-store'

function openCause({ runId, fingerprint }: NewCause): void {
  openRun(runId, fingerprint)
}

function announce(cause: NewCause): void {
  const { settings, place } = useStore.getState()
  useLive.setState(({ unseenCauses }) => ({ unseenCauses: [...unseenCauses, cause] }))
  if (settings?.notifications) host.notify(cause)
  if (cause.runId === place.runId) return
  toast(`${cause.runName}: ${withoutBackticks(cause.title)}`, 'danger', {
    label: 'Show',
    run: () => openCause(cause),
  })
}

/** What is selected counts as seen, unless the user is in another window. */
function markSeen(): void {
  if (!document.hasFocus()) return
  const { run, place } = useStore.getState()
  const { unseenCauses, unseenTrials } = useLive.getState()
  const isShown = (cause: NewCause): boolean => cause.runId === place.runId && cause.fingerprint === place.fingerprint
  if (unseenCauses.some(isShown)) useLive.setState({ unseenCauses: unseenCauses.filter((cause) => !isShown(cause)) })
  const shownTrials = place.unitId === null ? findCause(run, place.fingerprint)?.trials : [place.unitId]
  if (!shownTrials?.some((id) => unseenTrials.has(id))) return
  const remaining = new Set(unseenTrials)
  for (const id of shownTrials) remaining.delete(id)
  useLive.setState({ unseenTrials: remaining })
}

/** Unseen causes, less those that were muted or revised away since. */
function unseenCount(): number {
  const { library, settings } = useStore.getState()
  return useLive.getState().unseenCauses.filter(({ runId, fingerprint }) => {
    const causes = library?.runs.find(({ run }) => run.id === runId)?.causes
    return !settings?.muted.includes(fingerprint) && causes?.some((cause) => cause.fingerprint === fingerprint)
  }).length
}

/** Keeps notifications, the title and the badge in step with what the user has not seen. */
export function drawAttention(): void {
  let badge = 0
  function update(): void {
    const count = unseenCount()
    const run = useStore.getState().run
    const failed = run?.trials.reduce((sum, { status }) => sum + Number(status === 'failed'), 0)
    const parts = [run && runTitle(run.run), failed && `${failed} failed`, 'Raycause'].filter(Boolean).join(' · ')
    document.title = count > 0 ? `(${count}) ${parts}` : parts
    if (count !== badge) host.setBadge((badge = count))
  }
  onEngineEvent('causeAppeared', announce)
  host.onNotificationClick(openCause)
  let hasWarned = false
  bridge?.onNotificationFailure((reason) => {
    if (hasWarned) return
    hasWarned = true
    toast(
      `The system did not show a notification${reason && ` (${reason})`}. New causes still count in the title.`,
      'danger',
    )
  })
  window.addEventListener('focus', markSeen)
  useStore.subscribe(() => {
    markSeen()
    update()
  })
  useLive.subscribe(() => {
    markSeen()
    update()
  })
}
