// Asks a process under `raycause run` for its stacks: see resources/python/raycause_capture/stacks.py.
import { readFileSync, truncateSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

/** In a record's folder. Each process holds `<pid>.txt` there open. */
export const ANSWERS_NAME = 'stacks'

const POLL_MS = 20
const POLLS = 25
const QUIET_POLLS = 2
const SOURCE = /^@source (File ".*", line \d+): (.*)\n/gm
const FRAME = /^ {2}(File ".*", line \d+) in .*\n/gm
/** A main thread that idles here soon adds source lines and coroutines. One that is in native code may never. */
const IDLE_IN_RAY = /first\):\n {2}File ".*", line \d+ in main_loop\n/
const OWN_FRAME = /^ {2}File ".*raycause_capture.stacks\.py".*\n/gm

/**
 * The file must be one that the process is known to hold open: nothing else shows that it handles the signal.
 * `sources` keeps source lines from one sample to the next, since they may come after a sample has been read.
 */
export async function recorderDump(pid: number, file: string, sources: Map<string, string>): Promise<string | null> {
  function read(): string {
    const text = readFileSync(file, 'utf8')
    for (const [, place = '', code = ''] of text.matchAll(SOURCE)) sources.set(place, code)
    return text
  }
  read()
  truncateSync(file)
  // A process with no handler ignores this signal.
  process.kill(pid, 'SIGURG')
  let answer = ''
  for (let poll = 0, quiet = 0; poll < POLLS && quiet < QUIET_POLLS; poll++) {
    await sleep(POLL_MS)
    const before = answer
    answer = read()
    const isWhole = IDLE_IN_RAY.test(answer) ? answer.includes('@source') : answer.includes('most recent call first')
    quiet = isWhole && answer === before ? quiet + 1 : 0
  }
  const stacks = answer.replace(/^@source .*\n/gm, '').replace(OWN_FRAME, '')
  const withSource = (frame: string, place: string): string =>
    sources.get(place) ? `${frame}    ${sources.get(place)}\n` : frame
  return stacks.replace(FRAME, withSource) || null
}
