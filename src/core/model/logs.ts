import type { FrameOwner } from './finding'
import type { RunFile } from './run'

export type LogLevel = 'debug' | 'info' | 'warning' | 'error'

/** A file with its rotated parts, or a trial's lines: those in one of Ray's own logs, or with no `path` all merged. */
export type LogRef = (
  { kind: 'file'; runId: string; path: string } | { kind: 'trial'; runId: string; trialId: string; path: string | null }
) & {
  /** Asks about the log as it was last read, without what has been written since. */
  isHeld?: boolean
}

/** Characters `start` up to `end`, and a colour or `bold`, `dim`, `italic`, `underline`, with spaces between. */
export type StyledRange = [start: number, end: number, styles: string]

/**
 * What a line is to a stack: a frame, named by its owner; an `indented` line, which belongs to a frame above it; or
 * the heading of a stack that is printed `innermost-first`.
 */
export type StackPart = FrameOwner | 'indented' | 'innermost-first'

export interface LogLine {
  /** Position in the log, from 1. In a file that never rotated it equals `line`. */
  row: number
  file: string
  /** Zero while the lines before it are not counted. `row` is then an estimate, and `offset` says where it starts. */
  line: number
  offset?: number
  /** Stays the same when a rotation renames `file`. */
  fileId?: string
  /** A readable JSON record may hold line breaks. */
  text: string
  level: LogLevel | null
  styles?: StyledRange[]
  /** Where `text` holds what the page was asked to find. */
  matches?: [start: number, end: number][]
  /** One for each line of `text`. Left out where none is a part of a stack. */
  stackParts?: (StackPart | null)[]
  /** Bytes of the whole line, where `text` is only its start. */
  fullSize?: number
  /** In a trial's log: a short name for `file`. */
  origin?: string
}

export interface LogState {
  /** Changes when rows that were read are no longer valid, as after a rotation or truncation. */
  generation: string
  size: number
  /** An estimate while `counting`. */
  rows: number
  counting: boolean
  /** Errors are still being looked for. */
  scanning: boolean
  errors: number
  /** Rows of errors, thinned to what a scrollbar can show. */
  errorMarks: number[]
  parts: number
  notice: string | null
}

export type LogPlace =
  | 'start'
  | 'end'
  | 'failure'
  | { row: number }
  /** With `text`, a trial's log that lacks the file goes to its own copy of that line. */
  | { file: string; line: number; fileId?: string; offset?: number; text?: string }
  /** A line of the file that the margin or the status bar calls `origin`. */
  | { origin: string; line: number }

export interface TextQuery {
  pattern: string
  regex: boolean
  matchCase: boolean
}

export interface PageRequest {
  at: LogPlace
  /** How many lines are wanted before that place, and from it on. */
  before: number
  after: number
  /** Leaves out lines below this level. */
  level: LogLevel | null
  /** JSON records as words, and in the log of a trial, Ray's own lines without their long heads. */
  readable: boolean
  find?: TextQuery
  /** The end of a large file may come before its lines are counted. */
  takesUncounted?: boolean
}

export interface FindRequest extends Pick<PageRequest, 'level' | 'readable'> {
  query: TextQuery
  from: LogPlace
  includesFrom: boolean
  direction: 1 | -1
}

export interface FoundMatch extends Pick<LogLine, 'row' | 'file' | 'line' | 'fileId'> {
  /** The search went round at the log's end. */
  hasWrapped: boolean
}

export interface LogPage {
  generation: string
  /** The row that `at` names. */
  anchor: number
  lines: LogLine[]
  atStart: boolean
  atEnd: boolean
}

export interface FileNode {
  /** Of a file, its path. */
  key: string
  label: string
  /** Null for a file. */
  files: number | null
  size: number
  /** Null until counted. */
  errors: number | null
}

export interface TreeFilter {
  text: string
  errorsOnly: boolean
}

export interface TrialLog {
  ref: LogRef
  label: string
}

export interface SearchQuery extends TextQuery {
  context: number
  /** A trial or another unit. Null, or an empty list of kinds: any. */
  trialId: string | null
  kinds: RunFile['kind'][]
  level: LogLevel | null
  path: string | null
}

export interface SearchLine {
  line: number
  text: string
  /** Null on a line of context. */
  matches: [start: number, end: number][] | null
}

/** Lines of one file, in order. A file may come again with later lines. */
export interface FileHits {
  file: string
  label: string
  /** The trial or other unit whose file it is. */
  trialId: string | null
  lines: SearchLine[]
  /** The line of the first match that is past the limit for one file. */
  moreAt?: number
}

export interface SearchOutcome {
  /** `limited`: there are more matches than were sent. */
  state: 'complete' | 'limited' | 'cancelled'
  files: number
  /** Files that could not be read, and why. */
  problems: string[]
}

/** Calls behind the Logs tab and search. The window polls `logState` to follow a log. */
export interface LogApi {
  /** The children of a folder of the run's file tree, or with null its top. */
  fileTree(runId: string, folder: string | null, filter: TreeFilter): Promise<FileNode[]>
  /** A file's node and the keys of the folders above it. With no path: the file that is best opened first, if any. */
  locateFile(runId: string, path: string | null): Promise<{ node: FileNode; folders: string[] } | null>
  /** The merged log first; empty if the trial has no files. */
  trialLogs(runId: string, trialId: string): Promise<TrialLog[]>
  logState(log: LogRef): Promise<LogState>
  readLog(log: LogRef, request: PageRequest): Promise<LogPage>
  /** The row of the nearest error after or before `row`. */
  findError(log: LogRef, row: number, direction: 1 | -1): Promise<number | null>
  /** The nearest match, going round at the log's end. It cancels the window's earlier call. */
  findMatch(log: LogRef, request: FindRequest): Promise<FoundMatch | null>
  /** Sends `searchHits` as they are found. It cancels the window's earlier search. */
  search(runId: string, searchId: number, query: SearchQuery): Promise<SearchOutcome>
  cancelSearch(): Promise<void>
}

export interface LogEvents {
  /** The file tree has new files or error counts. */
  logsChanged(runId: string): void
  searchHits(searchId: number, hits: FileHits[]): void
}
