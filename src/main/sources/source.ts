export type EntryKind = 'file' | 'folder' | 'other'

export interface Entry {
  name: string
  /** Of a link's target. FIFOs, sockets, devices and broken links are `other`, and are never read. */
  kind: EntryKind
  isLink: boolean
}

export interface FileStat {
  kind: EntryKind
  size: number
  modifiedAt: number
  /** Changes when another file takes the name, as in a rotation. */
  identity: string
  /** Of an unpacked file: sentences that say why a part of it is missing. */
  damage?: string
}

/** A job as Ray itself lists it. */
export interface ListedJob {
  submission: string | null
  jobId: string | null
  entrypoint: string | null
  startedAt: number | null
}

/**
 * A read-only tree of files. Its paths are the strings that users see in evidence, unique across sources:
 * `/data/run/error.txt`, `/data/run.zip/error.txt`, `http://head:8265/10.0.0.2/logs/raylet.out`.
 * A missing path gives null or nothing; any other failure throws an error whose message is the reason.
 */
export interface Source {
  list(folder: string): Promise<Entry[]>
  stat(path: string): Promise<FileStat | null>
  /** Bytes `start` up to `end`, or fewer where the file ends first. */
  read(path: string, start: number, end: number): Promise<Buffer>
  join(folder: string, name: string): string
  /** Where ripgrep and file events can reach the path, or null if it is not on this machine's disk. */
  localPath(path: string): string | null
  /** The jobs of a session, where the source has a list of them. */
  jobsOf?: (sessionName: string) => ListedJob[]
  /** Even a look at a file's size fetches all of it, so only the logs that a failure points at are read. */
  readonly downloadsFiles?: boolean
  /** Whether files may still grow. */
  readonly changes: boolean
  /** Set where each read is a request: how many are worth having under way at once. */
  readonly parallelReads?: number
  /** Tells whether the run in a folder has ended, so that the source can stop asking about it. */
  setEnded?(folder: string, hasEnded: boolean): void
  /** Of pasted and uploaded files, whose names alone do not tell one from another. */
  readonly contentHash?: string
}

export interface Location {
  source: Source
  path: string
}

/** Differs whenever the file's content may. */
export function stampOf(stat: FileStat | null): string {
  return stat ? `${stat.identity} ${stat.size} ${stat.modifiedAt}` : ''
}
