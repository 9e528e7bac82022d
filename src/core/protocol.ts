// The one contract between the window and the engine. Calls travel as birpc messages in JSON text.
import type { Baseline, Comparison, ExportedReport, ExportRequest } from './model/export'
import type { Category, Finding } from './model/finding'
import type { LogApi, LogEvents } from './model/logs'
import type { Cause, RunDiagnosis, RunInfo, Time, Trial, TrialMetrics } from './model/run'
import type { Settings } from './model/settings'

export { SEARCH_LIMITS, UPLOAD_LIMITS, VIEWER_LIMITS } from './limits'
export { frameworkOf } from './frameworks/frameworks'
export * from './model/counts'
export * from './model/export'
export * from './model/finding'
export * from './model/frame-folds'
export * from './model/group-by'
export type * from './model/logs'
export * from './model/parameters'
export * from './model/paths'
export type * from './model/run'
export * from './model/run-title'
export * from './model/same-items'
export * from './model/settings'
export * from './model/stack-tree'
export type * from './model/stall'
export * from './model/strings'
export type * from './model/text'
export { decodeText } from './text/decode'

/** The folders of `resources/example`. */
export const EXAMPLES = ['sweep', 'ranks', 'hang'] as const

export type OpenRequest =
  | { kind: 'paths'; paths: string[] }
  | { kind: 'text'; name: string; text: string }
  /** Files dropped on a browser, which tells no paths. A name is relative and may hold folders. */
  | { kind: 'upload'; files: { name: string; base64: string }[] }
  /** `paths` are results folders to merge with the cluster's logs. */
  | { kind: 'cluster'; url: string; token?: string; paths: string[] }
  /** With no name, the sweep. */
  | { kind: 'example'; name?: (typeof EXAMPLES)[number] }

export interface OpenResult {
  /** Newest first. */
  runIds: string[]
  /** Sentences that name an input and why it, or part of it, could not be read. */
  problems: string[]
}

export interface PathCompletions {
  /** Spelt as the start that was typed. A folder ends with a separator. */
  paths: string[]
  /** Counts those that were left out too. */
  total: number
}

export interface RunSummary {
  run: RunInfo
  trials: number
  failed: number
  causes: { fingerprint: string; title: string; category: Category; trials: number }[]
}

/** One bug, and the runs that it ended. */
export interface CauseEntry {
  title: string
  /** It stands for all runs that ended early with nothing to say why. */
  isEarlyEnd: boolean
  firstSeenAt: Time | null
  lastSeenAt: Time | null
  /** Newest first. `error` is the first line of that run's own. */
  occurrences: { runId: string; fingerprint: string; error: string; seenAt: Time | null }[]
}

export interface Progress {
  label: string
  done: number
  total: number | null
  /** While a large run is read: the first failure found in it. */
  firstCause?: Pick<Finding, 'title' | 'root'>
}

export interface Library {
  /** Newest first. */
  runs: RunSummary[]
  causes: CauseEntry[]
  /** The dashboard that `RAY_ADDRESS` stands for. It is only offered. */
  offeredCluster: string | null
  /** Where runs are looked for. */
  places: { path: string; exists: boolean; isFile?: boolean; origin: 'default' | 'saved' | 'opened' }[]
  /** What the user has opened, and can close by its key. Pasted text and clusters have no paths. */
  openings: { key: string; paths: string[]; runIds: string[] }[]
  /** How many runs were found but not read, since newer ones came first. */
  olderRuns: number
  /** The outcome of the last paths that the host opened: from the command line, a menu or a second launch. */
  launched: (OpenResult & { serial: number }) | null
  /** Set while something is being opened. */
  progress: Progress | null
  warnings: string[]
}

/** A cause's lists grow with its trials, so they leave out their first `kept` items, which the window has. */
export interface CauseUpdate {
  cause: Cause
  kept: { trials: number; origin: number }
}

/** Only what changed. `causeOrder` and `recoveredOrder` list all fingerprints that remain. */
export interface RunUpdate extends Partial<
  Pick<RunDiagnosis, 'run' | 'units' | 'noticed' | 'events' | 'nodes' | 'alerts' | 'warnings'>
> {
  runId: string
  trials: Trial[]
  removedTrials: string[]
  causes: CauseUpdate[]
  causeOrder: string[]
  recoveredOrder: string[]
}

/** Sent once for each cause that appears in a watched run after it was first read, unless it is muted. */
export interface NewCause {
  runId: string
  runName: string
  fingerprint: string
  title: string
  message: string
}

export type SourceContext =
  /** `logged` is the line as the log printed it, where the file now has another. */
  | { state: 'shown'; path: string; firstLine: number; lines: string[]; editorUrl: string; logged?: string }
  /** The file is not on this machine, nor in a mapped checkout. */
  | { state: 'elsewhere'; file: string }
  /** The file exists, but `folder` is not among the approved ones. */
  | { state: 'needs-approval'; folder: string }
  | { state: 'unavailable'; reason: string }

export interface EngineApi extends LogApi {
  library(): Promise<Library>
  open(request: OpenRequest): Promise<OpenResult>
  cancelOpen(): Promise<void>
  close(key: string): Promise<void>
  completePath(typed: string): Promise<PathCompletions>
  readOlderRuns(): Promise<void>
  /** Returns the run now and sends `runChanged` from then on. A window watches one run; null ends that. */
  watchRun(runId: string | null): Promise<RunDiagnosis | null>
  attemptFinding(runId: string, trialId: string, attempt: number): Promise<Finding | null>
  /** A cause's finding, with the chain of one unit that it touched. Null if that unit has no text of its own. */
  unitFinding(runId: string, unitId: string, fingerprint: string): Promise<Finding | null>
  trialMetrics(runId: string, trialId: string): Promise<TrialMetrics>
  /** Takes a live run's stacks. Gives the fingerprint of what they show, or null if that was cancelled. */
  takeStacks(runId: string): Promise<string | null>
  sourceContext(runId: string, file: string, line: number): Promise<SourceContext>
  /** Saves that this checkout stands for the folder which holds the file. Rejects if the file is not in it. */
  mapSource(file: string, checkout: string): Promise<void>
  settings(): Promise<Settings>
  /** `seen` are the settings that the change was made from. What others have changed in their lists since is kept. */
  changeSettings(change: Partial<Settings>, seen?: Settings): Promise<Settings>
  exportReport(runId: string, request: ExportRequest): Promise<ExportedReport>
  compare(runId: string, baseline: Baseline): Promise<Comparison>
}

/** Calls from the engine to the window. None is answered. */
export interface WindowApi extends LogEvents {
  libraryChanged(library: Library): void
  runChanged(update: RunUpdate): void
  causeAppeared(cause: NewCause): void
  settingsChanged(settings: Settings): void
}

/** A served window sends this text between its calls, and the server sends it back. */
export const HEARTBEAT = 'heartbeat'

export type MenuCommand =
  | 'open-folder'
  | 'open-file'
  | 'paste-log'
  | 'connect'
  | 'example-sweep'
  | 'example-ranks'
  | 'example-hang'
  | 'runs'
  | 'back'
  | 'forward'
  | 'export'
  | 'compare'
  | 'search'
  | 'palette'
  | 'shortcuts'
  | 'settings'

export type SaveResult = { state: 'saved'; path: string } | { state: 'cancelled' } | { state: 'failed'; reason: string }

/**
 * `window.raycause` in the desktop app. A served window has none: it talks over the WebSocket at
 * `socket?token=…`, beside the page, with the token of the page's own `?token=…`.
 */
export interface DesktopBridge<DroppedFile> {
  /** Starts a new connection in place of any earlier one. `onClose` means that the engine died: connect again. */
  connect(onMessage: (message: string) => void, onClose: () => void): void
  send(message: string): void
  choosePaths(kind: 'folder' | 'file'): Promise<string[]>
  pathOf(file: DroppedFile): string
  /** With `pdf`, `content` is an HTML report to print. */
  save(fileName: string, content: string, as: 'text' | 'pdf'): Promise<SaveResult>
  /** Opens an https link, or a `SourceContext.editorUrl`. */
  openLink(url: string): void
  notify(cause: NewCause): void
  setBadge(count: number): void
  onMenuCommand(listener: (command: MenuCommand) => void): void
  onNotificationClick(listener: (cause: NewCause) => void): void
  /** `reason` is the system's, and may be empty. */
  onNotificationFailure(listener: (reason: string) => void): void
}
