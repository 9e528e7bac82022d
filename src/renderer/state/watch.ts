import type { RunDiagnosis, RunUpdate } from '../../core/protocol'
import { engine, errorMessage, useConnection } from '../engine/client'
import { LIVE_AT_OPENING, useLive } from '../live/live-store'
import { newFailures } from '../live/new-failures'
import { closeDialog, go, goToRun, selectCause, selectUnit } from './actions'
import { applyUpdate, carriedPlace, extendedColourOrder } from './apply-update'
import { START_PAGE } from './place'
import { useStore } from './store'

const LONGEST_REST_MS = 50

/** The run as the engine last told it. While paused, the store holds an older one. */
let latest: RunDiagnosis | null = null
let watching = false
let watchSerial = 0
let restTimer: number | undefined

/** Drawing costs in proportion to the trials, so a large run that changes without pause leaves time for the user. */
function restAfterDrawing({ trials }: RunDiagnosis): number {
  return Math.min(LONGEST_REST_MS, trials.length / 20)
}

function show(run: RunDiagnosis): void {
  const { run: before, place, colourOrder } = useStore.getState()
  const failures = before ? newFailures(before, run) : []
  const { paused, following, unseenTrials } = useLive.getState()
  if (paused && before) return useLive.setState({ failuresHeld: failures.length })

  useStore.setState({
    run,
    runError: null,
    place: carriedPlace(place, before, run),
    colourOrder: extendedColourOrder(colourOrder, run),
  })
  const muted = new Set(useStore.getState().settings?.muted)
  const heard = failures.filter(({ fingerprint }) => !muted.has(fingerprint))
  const newest = heard.at(-1)
  if (!newest) return
  useLive.setState({ unseenTrials: new Set([...unseenTrials, ...heard.flatMap(({ trialId }) => trialId ?? [])]) })
  if (!following) return
  if (newest.trialId === null) selectCause(newest.fingerprint, 'replace')
  else selectUnit(newest.trialId, newest.attempt, 'replace')
}

function showLatest(): void {
  const run = latest
  restTimer = undefined
  if (!run) return
  show(run)
  restTimer = setTimeout(() => (latest === run ? (restTimer = undefined) : showLatest()), restAfterDrawing(run))
}

export function receiveUpdate(update: RunUpdate): void {
  if (!watching || latest?.run.id !== update.runId) return
  latest = applyUpdate(latest, update)
  // In a task of its own, so that input can come between reading an update and drawing it.
  restTimer ??= setTimeout(showLatest)
}

/** Asks the engine for the store's run. What is on screen stays there if the engine does not have it yet. */
export async function watch(): Promise<void> {
  const serial = ++watchSerial
  const { runId } = useStore.getState().place
  watching = false
  let reason = 'It is no longer among the runs that Raycause has open.'
  const run = await engine.watchRun(runId).catch((error: unknown) => {
    reason = errorMessage(error)
    return null
  })
  if (serial !== watchSerial || runId === null) return
  if (run) {
    watching = true
    latest = run
    show(run)
  } else if (useConnection.getState().state === 'connected') useStore.setState({ runError: reason })
}

/** Puts away what was shown of one run, and asks for the one that the place names now. */
export function switchRun(): void {
  latest = null
  useLive.setState(LIVE_AT_OPENING)
  useStore.setState(({ dialog }) => ({
    run: null,
    runError: null,
    colourOrder: [],
    dialog: dialog === 'export' || dialog === 'compare' ? null : dialog,
    problems: [],
  }))
  void watch()
}

/** Shows a run as it is now, at one of its causes if that is named, or with null the start page. */
export function openRun(runId: string | null, fingerprint: string | null = null): void {
  if (runId === useStore.getState().place.runId) setPaused(false)
  if (fingerprint === null) return goToRun(runId)
  closeDialog()
  go({ ...START_PAGE, runId, fingerprint })
}

export function setPaused(paused: boolean): void {
  useLive.setState({ paused, failuresHeld: 0 })
  if (!paused && latest) show(latest)
}
