import { runTitle, type Library, type OpenRequest, type OpenResult } from '../../core/protocol'
import { engine, errorMessage, onEngineEvent, useConnection } from '../engine/client'
import { toast } from '../ui/toast'
import { go, goToRun, type Move } from './actions'
import { followAddress } from './address'
import { keepPlaceWhileDisconnected, takeKeptPlace, type KeptPlace } from './kept-place'
import { useStore } from './store'
import { openRun, receiveUpdate, switchRun, watch } from './watch'

/** The last launch that this page has seen. */
let seenLaunch: string | null = null
/** An address that names a place, as after a reload, counts for more than the paths that Raycause was started on. */
let staysAtAddress = false
/** Where the user was when an earlier server stopped. */
let kept: KeptPlace | null = null
/** The page's own address names a place, and only the way to its run is wanted of the kept one. */
let hasOwnAddress = false

function showOpened({ runIds: [newest], problems }: OpenResult, move?: Move): void {
  if (newest) goToRun(newest, move)
  useStore.setState({ problems })
}

function announceNewRun(before: Library, now: Library): void {
  const { place, dialog } = useStore.getState()
  if (before.progress || now.progress) return
  const known = new Set(before.runs.map(({ run }) => run.id))
  const started = now.runs.find(({ run }) => run.state === 'live' && !known.has(run.id))?.run
  if (!started || started.id === place.runId) return
  if (place.runId === null && dialog === null) openRun(started.id)
  else toast(`${runTitle(started)} has started.`, 'neutral', { label: 'Open', run: () => openRun(started.id) })
}

/** Opens what the user had opened by its path. A path that is refused now says why. */
async function reopen({ openings, place }: KeptPlace): Promise<boolean> {
  const results = await Promise.all(openings.map((paths) => engine.open({ kind: 'paths', paths })))
  const isBack = results.some(({ runIds }) => runIds.some((id) => id === place.runId))
  if (!isBack) useStore.setState({ problems: results.flatMap(({ problems }) => problems) })
  return isBack
}

/** Unless the new server was started on other runs, or the user has gone anywhere meanwhile. */
async function returnToKeptPlace({ runs, launched, progress }: Library): Promise<void> {
  const former = kept
  if (!former) return
  const { place, launchedRunIds } = former
  const isListed = runs.some(({ run }) => run.id === place.runId)
  const isOffered = launched ? launched.runIds.some((id) => id === place.runId) : isListed
  if (progress && !isOffered) return
  kept = null
  if (hasOwnAddress) {
    if (!isListed && useStore.getState().place.runId === place.runId && (await reopen(former))) await watch()
    return
  }
  const wasTyped = !launchedRunIds.some((id) => id === place.runId)
  const isStartedAlike = launched?.runIds.some((id) => launchedRunIds.includes(id)) ?? true
  const isThere = isOffered || (wasTyped && isStartedAlike && (isListed || (await reopen(former))))
  if (!isThere || useStore.getState().steps > 0) return
  go(place, 'replace')
  staysAtAddress = progress !== null
}

function receiveLibrary(library: Library): void {
  const { library: before, place, steps, runError } = useStore.getState()
  useStore.setState({ library })
  const { launched } = library
  // A launched path may hold no run until Ray writes one.
  const launchKey = launched && (launched.runIds.length > 0 ? `${launched.serial}` : JSON.stringify(launched))
  const isNewLaunch = launched && launchKey !== seenLaunch && !staysAtAddress
  seenLaunch = launchKey ?? seenLaunch
  staysAtAddress &&= library.progress !== null
  if (isNewLaunch) {
    showOpened(launched, steps === 0 && place.runId === null ? 'replace' : 'step')
  } else if (runError !== null) {
    if (library.runs.some(({ run }) => run.id === place.runId)) void watch()
    else followSuccessor(before, library)
  } else if (before && !followSuccessor(before, library)) announceNewRun(before, library)
  // A connection that drops meanwhile is shown as that.
  returnToKeptPlace(library).catch(() => {})
}

/** A bare Ray session, or a lone console, gives way to an experiment with another id once Tune starts. */
function followSuccessor(before: Library | null, { runs, launched }: Library): boolean {
  const shown = useStore.getState().run?.run
  if (!shown || runs.some(({ run }) => run.id === shown.id)) return false
  const inSameSession = runs.find(({ run }) => run.sessions.some((session) => shown.sessions.includes(session)))
  const successor = inSameSession?.run.id ?? (before?.launched?.runIds.includes(shown.id) && launched?.runIds[0])
  if (successor) goToRun(successor, 'replace')
  return Boolean(successor)
}

async function catchUp(): Promise<void> {
  if (useStore.getState().place.runId !== null) void watch()
  // Asked together, since a busy engine answers only between its reads.
  await Promise.all([
    engine.settings().then((settings) => useStore.setState({ settings })),
    engine.library().then(receiveLibrary),
  ])
}

export function startSession(): void {
  staysAtAddress = location.hash !== ''
  kept = takeKeptPlace()
  hasOwnAddress = staysAtAddress
  keepPlaceWhileDisconnected()
  followAddress()
  useStore.subscribe(({ place }, before) => place.runId !== before.place.runId && switchRun())
  onEngineEvent('libraryChanged', receiveLibrary)
  onEngineEvent('runChanged', receiveUpdate)
  onEngineEvent('settingsChanged', (settings) => useStore.setState({ settings }))
  useConnection.subscribe(({ serial }, before) => {
    // A connection that drops meanwhile is shown as that, and the next one catches up.
    if (serial !== before.serial) catchUp().catch(() => {})
  })
}

/** Opens the newest run of the input. With none, returns why, for the caller to show. */
export async function tryOpen(request: OpenRequest): Promise<string[] | null> {
  const result = await engine.open(request).catch((error: unknown) => ({ runIds: [], problems: [errorMessage(error)] }))
  if (result.runIds.length === 0) return result.problems
  showOpened(result)
  return null
}

export function open(request: OpenRequest): void {
  void tryOpen(request).then((problems) => problems && useStore.setState({ problems }))
}
