// What this machine says of one of its processes.
import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { promisify } from 'node:util'
import { orElse } from '../or-else'

export const run = promisify(execFile)

const HAS_PROC = process.platform === 'linux'
const EARLY_DESCRIPTORS = 128

async function printedBy(program: string, ...words: string[]): Promise<string> {
  return (await run(program, words).catch(() => ({ stdout: '' }))).stdout
}

async function listedByLsof(pid: number): Promise<string[]> {
  return (await printedBy('lsof', '-Fn', '-p', String(pid))).match(/(?<=^n).*/gm) ?? []
}

/** Listing a worker's thousands of sockets is slow, and the files that are looked for were opened before those. */
function* descriptorsOf(pid: number): Generator<number> {
  if (!existsSync(`/proc/${pid}`)) return
  for (let descriptor = 0; descriptor < EARLY_DESCRIPTORS; descriptor++) yield descriptor
  yield* orElse([], () => readdirSync(`/proc/${pid}/fd`))
    .map(Number)
    .filter((descriptor) => descriptor >= EARLY_DESCRIPTORS)
}

export interface HeldFile {
  path: string
  isStillHeld(): Promise<boolean>
}

/** A pid may have been given out again, so a process is known by a file that it holds open. */
export async function heldFile(pid: number, isWanted: (path: string) => boolean): Promise<HeldFile | null> {
  if (!HAS_PROC) {
    const path = (await listedByLsof(pid)).find(isWanted)
    return path ? { path, isStillHeld: async () => (await listedByLsof(pid)).includes(path) } : null
  }
  for (const descriptor of descriptorsOf(pid)) {
    const read = (): string => orElse('', () => readlinkSync(`/proc/${pid}/fd/${descriptor}`))
    const path = read()
    if (isWanted(path)) return { path, isStillHeld: async () => read() === path }
  }
  return null
}

/** Ray names a worker after its actor and its task. The rest of a command line may hold secrets. */
export async function rayTitleOf(pid: number): Promise<string | null> {
  const title = HAS_PROC
    ? orElse('', () => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))
    : await printedBy('ps', '-o', 'command=', '-p', String(pid))
  return /^ray::[^\0\n]*/.exec(title)?.[0].trim() ?? null
}

/** The environment from which the process loaded Ray. */
export async function environmentOf(pid: number): Promise<string | null> {
  const loaded = HAS_PROC
    ? orElse('', () => readFileSync(`/proc/${pid}/maps`, 'utf8'))
    : (await listedByLsof(pid)).join('\n')
  return /(\/.*)\/lib(?:64)?\/python[\d.]+\/(?:site|dist)-packages\/ray\/_raylet/.exec(loaded)?.[1] ?? null
}
