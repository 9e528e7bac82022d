import { CircleHelp, FolderX, Pause, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { plural, wholeRunText, type Alert } from '../../core/protocol'
import { OutcomePopover } from '../outcome/OutcomePopover'
import { StuckButton } from '../stacks/StuckButton'
import { selectUnit } from '../state/actions'
import { useRun, useStore } from '../state/store'
import { setPaused } from '../state/watch'
import { Button, IconButton } from '../ui/Button'
import { Prose } from '../ui/marks'
import { Notice } from '../ui/states'
import { useLive } from './live-store'

const ALERTS_SHOWN = 3

// The text holds counts and durations, which change while the alert stays the same.
function alertKey({ kind, trials }: Alert): string {
  return kind === 'silent' ? `${kind} ${trials.join()}` : kind
}

function Alerts(): ReactNode {
  const { alerts } = useRun()
  const [dismissed, setDismissed] = useState<string[]>([])
  const shown = alerts.filter((alert) => !dismissed.includes(alertKey(alert))).slice(0, ALERTS_SHOWN)
  return shown.map((alert) => {
    const [trialId] = alert.trials
    const actions = (
      <>
        {(alert.kind === 'silent' || alert.kind === 'stalled') && <StuckButton size="small" />}
        {trialId && (
          <Button size="small" onClick={() => selectUnit(trialId)}>
            Show trial
          </Button>
        )}
        <IconButton
          icon={X}
          size="small"
          label="Dismiss this alert"
          onClick={() => setDismissed([...dismissed, alertKey(alert)])}
        />
      </>
    )
    return (
      <Notice key={alertKey(alert)} banner tone="warning" actions={actions}>
        <Prose text={alert.text} />
      </Notice>
    )
  })
}

/** With nothing to select, the sidebar says this itself. */
function UnknownOutcome(): ReactNode {
  const { run, causes, recovered } = useRun()
  if (run.outcome !== 'unknown' || causes.length + recovered.length === 0) return null
  const steps = (
    <OutcomePopover run={run}>
      <Button size="small">How to find out</Button>
    </OutcomePopover>
  )
  return (
    <Notice banner icon={CircleHelp} actions={steps}>
      <Prose text={run.outcomeReason} />
    </Notice>
  )
}

/** Banners under the header, about the run as a whole. */
export function RunNotices(): ReactNode {
  const { gone = [], whole } = useRun().run
  const isStale = useStore((state) => state.runError !== null && !state.library?.progress)
  const paused = useLive((live) => live.paused)
  const held = useLive((live) => live.failuresHeld)
  return (
    <>
      {isStale && (
        <Notice banner tone="warning">
          The engine no longer has this run. This is its last known state: open it again to go on.
        </Notice>
      )}
      {paused && (
        <Notice
          banner
          icon={Pause}
          actions={
            <Button size="small" onClick={() => setPaused(false)}>
              Resume
            </Button>
          }
        >
          Updates are paused.{held > 0 && <strong> {plural(held, 'new failure')} waiting.</strong>}
        </Notice>
      )}
      {gone.length > 0 && (
        <Notice banner icon={FolderX}>
          <strong>Gone from disk:</strong> {gone.join(', ')}. What was diagnosed stays here; export a report to keep it.
        </Notice>
      )}
      {whole && (
        <Notice banner>
          <strong>This report holds only a part of the run,</strong> which has {wholeRunText(whole)}.
        </Notice>
      )}
      <UnknownOutcome />
      <Alerts />
    </>
  )
}
