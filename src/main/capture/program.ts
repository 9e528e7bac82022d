// What the two ways of starting a program have in common.
import { constants, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { orElse } from '../or-else'
import type { ProgramExit } from './record'

export interface Launch {
  command: [string, ...string[]]
  environment: NodeJS.ProcessEnv
  /** Open descriptors above 2 that the program inherits. */
  descriptors: number[]
  /** Null where there is no record. */
  consolePath: string | null
  onStart(pid: number): void
  onProblem(problem: string): void
  /** Called at the first SIGINT or SIGTERM, which is passed on once this has resolved. */
  beforeStop(): Promise<void>
  /** What the program printed could not be passed on, which it had no way to notice. */
  onLostOutput(reason: string): void
}

/** `error` is the code, such as ENOENT, with which the program failed to start. */
export type ProgramEnd = ProgramExit | { error: string }

export const PASSED_SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGBREAK', 'SIGHUP']
    : ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGALRM', 'SIGXCPU', 'SIGTSTP', 'SIGCONT']

/** Keeps the signals from ending Raycause, until the returned function is called. */
export function interceptSignals(launch: Launch, onSignal: (signal: NodeJS.Signals) => void): () => void {
  let isStopping = false
  function listener(signal: NodeJS.Signals): void {
    if (!isStopping && (signal === 'SIGINT' || signal === 'SIGTERM')) {
      isStopping = true
      return void launch.beforeStop().then(() => onSignal(signal))
    }
    onSignal(signal)
    if (signal !== 'SIGTSTP') return
    // The shell waits for Raycause to stop too. The call returns when the job is continued.
    process.off(signal, listener)
    process.kill(process.pid, signal)
    process.on(signal, listener)
  }
  for (const signal of PASSED_SIGNALS) process.on(signal, listener)
  return () => PASSED_SIGNALS.forEach((signal) => process.off(signal, listener))
}

/** Node resets the ignored SIGHUP that it inherits, so `nohup` is known by its other traces. */
export function isUnderNohup(): boolean {
  if (basename(process.env._ ?? '') === 'nohup') return true
  if (process.platform !== 'linux') return false
  // GNU nohup replaces a terminal on stdin by a descriptor that cannot be read.
  const info = orElse('', () => readFileSync('/proc/self/fdinfo/0', 'utf8'))
  return (parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? '0', 8) & 3) === constants.O_WRONLY
}
