import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode, reasonOf } from '../sources/file-errors'
import { environmentOf, run } from './processes'

const RUN_LIMITS = { timeout: 30_000, maxBuffer: 16 * 1024 * 1024 }

const WITHOUT_PY_SPY = 'start the program as `raycause run -- python your_script.py`, which needs no py-spy'
const MISSING = `py-spy was not found. Run \`pip install py-spy\` in the run’s environment, or ${WITHOUT_PY_SPY}`
const REFUSED = `the system does not let py-spy attach. Allow it with \`sudo sysctl kernel.yama.ptrace_scope=0\`, or in a container with the capability SYS_PTRACE, or ${WITHOUT_PY_SPY}`

/** Prefers the py-spy of the process's own environment, which fits its Python, unless another user owns that file. */
async function pySpyFor(pid: number): Promise<string> {
  const environment = await environmentOf(pid)
  const own = environment && join(environment, 'bin', 'py-spy')
  return own && existsSync(own) && [0, process.getuid?.()].includes(statSync(own).uid) ? own : 'py-spy'
}

export async function pySpyDump(pid: number): Promise<string> {
  const [program, words] = [await pySpyFor(pid), ['dump', '--full-filenames', '--pid', String(pid)]]
  try {
    // Native frames tell a lock from a sleep, but py-spy cannot unwind them everywhere.
    return (await run(program, [...words, '--native'], RUN_LIMITS).catch(() => run(program, words, RUN_LIMITS))).stdout
  } catch (error) {
    const said = reasonOf(error)
    if (errorCode(error) === 'ENOENT') throw new Error(MISSING, { cause: error })
    const isRefused = /Permission Denied|Operation not permitted|requires root/i.test(said)
    throw new Error(isRefused ? REFUSED : `py-spy failed: ${said.split('\n')[1] ?? said}`, { cause: error })
  }
}
