import type { Needs, RunFacts } from '../../core/model/facts'
import type { RayNode, RunDescription, RunEvent, RunFile, TrialMetrics } from '../../core/model/run'
import type { ReadingContext } from '../../core/observe/context'
import type { Progress } from '../../core/protocol'
import type { Location, Source } from '../sources/source'
import type { Sampler } from '../stacks/sampling'
import type { Place } from './files/place'

export interface ReadOptions extends ReadingContext {
  /** Ray temp roots in which to look for the session of an opened experiment. */
  tempRoots: string[]
  /** Driver consoles kept outside the run, by `raycause run`. */
  keptConsoles(sessionName: string): Promise<Location[]>
}

export interface RefreshOptions {
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
  /** Local paths named by file events since the last refresh. They are checked at once, whatever their turn. */
  hints?: string[]
  /** Check every file now, not only those whose turn it is. */
  thorough?: boolean
  /** The logs that the diagnosis has asked for. */
  needs?: Needs
}

export interface LocatedFile extends RunFile {
  source: Source
}

/** One run. It keeps what it has read, so that a refresh costs what has changed. */
export interface RunReader {
  readonly id: string
  /** Known without reading the run, to order runs newest first. */
  readonly startedAt: number | null
  /** The submission id of its job and Ray's own ids, also known without reading it. */
  readonly jobNames: string[]
  /** Returns the same object while nothing has changed. Called up to 20 times a second on a live run. */
  refresh(options?: RefreshOptions): Promise<RunFacts>
  files(): Promise<LocatedFile[]>
  metrics(trialId: string): Promise<TrialMetrics>
  /** The `logs` folder of each node of its sessions. */
  logFolders(): Location[]
  /** A few local folders in which a file event is worth an early refresh. */
  activeFolders(): string[]
  /** Lets go of what it has read. A later refresh starts anew. */
  forget?(): void
}

/** What a reader outside the run's own files has seen of it. */
export interface Addition extends Pick<RunFacts, 'observations' | 'workers' | 'consoles' | 'warnings'> {
  run: Partial<RunDescription>
  /** In place of the run's own, which they include. */
  nodes?: RayNode[]
  events?: RunEvent[]
  /** Folders that hold the consoles of other programs in the same session. */
  foreignFolders?: string[]
}

/** The dashboard or the recorder. */
export interface FurtherReader {
  /** Returns the same object while nothing has changed, and null if it knows nothing of the run. */
  read(facts: RunFacts, options: RefreshOptions): Promise<Addition | null>
  /** Called before the run's own files are read. */
  prepare?(options: RefreshOptions): Promise<void>
  /** The way to the stacks of a live run, if it knows one. */
  sampler?(run: RunDescription): Sampler | null
  /** Adds its own files to those that `list` gives. */
  files(list: () => Promise<LocatedFile[]>): Promise<LocatedFile[]>
}

export interface Scan {
  /** Newest first. A run keeps its reader from scan to scan, also after its folder is deleted. */
  runs: RunReader[]
  /** The files of stacks and of collectives that belong to each. */
  dumps: Map<RunReader, Place[]>
  warnings: string[]
}

/** Finds the runs in a set of inputs, which need not exist yet. Cheap to call again and again. */
export interface RunFinder {
  scan(options?: RefreshOptions): Promise<Scan>
}
