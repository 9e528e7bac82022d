import { existsSync, rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { reasonOf } from '../sources/file-errors'
import { keepStacksOfStop, removeAnswers, sampleAtStop } from '../stacks/stacks-at-stop'
import { runDirectly } from './direct-program'
import { hasFailed } from './ending'
import { inheritedDescriptors } from './inherited'
import type { Launch } from './program'
import { withRecorder } from './python-module'
import { recordsFolder, type ProgramExit } from './record'
import { RecordWriter } from './record-writer'
import { runRelayed } from './relayed-program'
import { removeOldRecords } from './retention'
import { StartedSessions } from './started-sessions'

const POLL_MS = 500

export interface ProgramResult {
  ending: ProgramExit
  /** The program, or a trial or task of it, failed. */
  hasFailures: boolean
  /** What to diagnose. */
  inputs: string[]
  /** Why there is no record, or why output was lost. */
  warnings: string[]
}

export class StartError extends Error {
  constructor(
    readonly program: string,
    readonly code: string,
  ) {
    super(`${program} did not start (${code})`)
  }
}

function createRecord(command: string[], warnings: string[]): RecordWriter | null {
  try {
    return new RecordWriter(command)
  } catch (error) {
    warnings.push(`Nothing was recorded, since ${recordsFolder()} cannot be written: ${reasonOf(error)}.`)
    return null
  }
}

/** Tune ends well though its trials fail, and so does a driver that never fetches a failed task. */
function showsFailure({ events }: RecordWriter): boolean {
  return events.some(
    ({ event, trial }) => event === 'unhandled' || event === 'trial-failed' || (trial && event !== 'exit'),
  )
}

/** Runs a program to its end, with a record of it. Throws a StartError if it cannot be started. */
export async function runProgram(
  command: [string, ...string[]],
  { onSession }: { onSession: (sessionFolder: string) => void },
): Promise<ProgramResult> {
  const descriptors = inheritedDescriptors()
  const warnings: string[] = []
  const record = createRecord(command, warnings)
  const started = new StartedSessions()
  const sessions = new Set<string>()
  let pid: number | null = null
  let keepingStacks: Promise<boolean> | undefined

  async function lookForSessions(): Promise<void> {
    await record?.followEvents()
    const own = pid === null ? [] : started.startedBy(pid)
    for (const folder of own) record?.addSession(folder, false)
    for (const folder of record?.manifest.sessions.map((session) => session.folder) ?? own) {
      if (!sessions.has(folder)) onSession(folder)
      sessions.add(folder)
    }
  }

  const launch: Launch = {
    command,
    descriptors,
    environment: record ? withRecorder(process.env, record.folder) : process.env,
    consolePath: record?.consolePath ?? null,
    onStart(programPid) {
      pid = programPid
      removeOldRecords()
    },
    async beforeStop() {
      if (!record) return
      const sampled = sampleAtStop(record)
      keepingStacks = sampled.then((sampling) => keepStacksOfStop(record, sampling))
      await sampled
    },
    onProblem: (problem) => record?.noteProblem(problem),
    onLostOutput(reason) {
      warnings.push(`Some of the program's output could not be written: ${reason}. See ${record?.consolePath}.`)
    },
  }
  const running = runRelayed(launch).then((outcome) => outcome ?? runDirectly(launch))
  const ended = new AbortController()
  const stopPolling = (): void => ended.abort()
  running.then(stopPolling, stopPolling)
  while (!ended.signal.aborted) {
    await sleep(POLL_MS, undefined, { signal: ended.signal }).catch(() => undefined)
    await lookForSessions()
  }
  const ending = await running
  if ('error' in ending) {
    if (record) rmSync(record.folder, { recursive: true, force: true })
    throw new StartError(command[0], ending.error)
  }

  await lookForSessions()
  const hasStacks = (await keepingStacks) ?? false
  if (record) removeAnswers(record)
  record?.finish(ending, pid)
  const experiments = record?.manifest.experiments.filter((path) => existsSync(path)) ?? []
  // A cluster that was joined holds other people's experiments too.
  const joined = record?.manifest.sessions.some((session) => session.joined) ?? false
  const folders = joined ? experiments : [...experiments, ...sessions].filter((path) => existsSync(path))
  return {
    ending,
    hasFailures: hasStacks || hasFailed(ending) || (record !== null && showsFailure(record)),
    inputs: folders.length > 0 || !record ? folders : [record.consolePath],
    warnings,
  }
}
