// Starts a program on Windows, or where there is no Python for the relay. A terminal is handed over as it is.
import { spawn } from 'node:child_process'
import { appendFileSync, renameSync } from 'node:fs'
import { isatty } from 'node:tty'
import { RECORD_LIMITS } from '../../core/limits'
import { errorCode, reasonOf } from '../sources/file-errors'
import { passedOn } from './inherited'
import { interceptSignals, isUnderNohup, type Launch, type ProgramEnd } from './program'

/** How long output is awaited after the program's end: its background children may hold the pipes for ever. */
const LAST_OUTPUT_MS = 500
const FROM_KEYBOARD = new Set(['SIGINT', 'SIGQUIT', 'SIGTSTP'])

function consoleKeeper(path: string, launch: Launch): (bytes: Buffer) => void {
  let size = 0
  return (bytes) => {
    try {
      if (size > 0 && size + bytes.length > RECORD_LIMITS.consoleSize) {
        renameSync(path, `${path}.1`)
        size = 0
      }
      appendFileSync(path, bytes, { mode: 0o600 })
      size += bytes.length
    } catch (error) {
      launch.onProblem(`${path} is incomplete: ${reasonOf(error)}.`)
    }
  }
}

export function runDirectly(launch: Launch): Promise<ProgramEnd> {
  const { command, environment, consolePath } = launch
  const modeOf = (descriptor: number): 'inherit' | 'pipe' => (consolePath && !isatty(descriptor) ? 'pipe' : 'inherit')
  const child = spawn(command[0], command.slice(1), {
    env: environment,
    stdio: ['inherit', modeOf(1), modeOf(2), ...passedOn(launch.descriptors)],
  })
  if (child.pid !== undefined) launch.onStart(child.pid)
  if (consolePath) {
    const keep = consoleKeeper(consolePath, launch)
    child.stdout?.on('data', keep).pipe(process.stdout, { end: false })
    child.stderr?.on('data', keep).pipe(process.stderr, { end: false })
    process.stdout.once('error', (error) => {
      // When its reader has gone, the program's next write fails, as it would without Raycause.
      if (errorCode(error) === 'EPIPE') return void child.stdout?.destroy()
      launch.onLostOutput(reasonOf(error))
      child.stdout?.resume()
    })
    process.stderr.once('error', () => child.stderr?.resume())
    if (isatty(2)) launch.onProblem('What the program printed to the terminal was not kept, only its exceptions.')
  }

  const ignoresHangUp = isUnderNohup()
  const release = interceptSignals(launch, (signal) => {
    const reachedProgram = process.platform === 'win32' || (FROM_KEYBOARD.has(signal) && [0, 1, 2].some(isatty))
    if (!reachedProgram && !(signal === 'SIGHUP' && ignoresHangUp)) child.kill(signal)
  })
  return new Promise<ProgramEnd>((settle) => {
    // A signal that cannot be passed on, as to `sudo`, is reported here too, while the program goes on.
    child.on('error', (error) => child.pid === undefined && settle({ error: errorCode(error) ?? 'EIO' }))
    child.on('exit', (code, signal) => {
      const finish = (): void => settle(signal ? { signal } : { code: code ?? 1 })
      child.on('close', finish)
      setTimeout(finish, LAST_OUTPUT_MS).unref()
    })
  }).finally(release)
}
