// The layout of a record of `raycause run`. `docs/formats.md` describes it for users.
import { join } from 'node:path'
import type { Time } from '../../core/model/run'
import { dataFolder } from '../user-folders'

export const RECORD_VERSION = 1
export const MANIFEST_NAME = 'run.json'
export const CONSOLE_NAME = 'console.txt'
export const EVENTS_NAME = /^events-.*\.log$/

export type ProgramExit = { code: number } | { signal: string }

export interface RecordedSession {
  name: string
  folder: string
  /** The cluster ran before the program, so its workers did not inherit the Python module. */
  joined: boolean
}

export interface Manifest {
  version: number
  command: string[]
  workingFolder: string
  startedAt: Time
  endedAt: Time | null
  /** Null while the program runs, and where Raycause itself was killed. */
  ending: ProgramExit | null
  sessions: RecordedSession[]
  /** The folders of the experiments that the program ran. */
  experiments: string[]
  /** Sentences on what could not be kept. */
  problems: string[]
}

export interface KeptRecord {
  folder: string
  manifest: Manifest
}

export function recordsFolder(): string {
  return join(dataFolder(), 'records')
}
