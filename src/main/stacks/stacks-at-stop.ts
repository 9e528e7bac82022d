// When the user stops a program under `raycause run`, its stacks are the last chance to see why it had to be stopped.
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { CONFIRMING_SAMPLES } from '../../core/correlate/hangs/stack-waits'
import type { RecordWriter } from '../capture/record-writer'
import { disk } from '../sources/disk'
import { keepStacks } from './keep-stacks'
import { localTarget } from './local-sampler'
import { ANSWERS_NAME } from './recorder-dump'
import { Sampling, type Target } from './sampling'

const LONGEST_DELAY_MS = 1500
/** After Ctrl+C, a driver waits for this file before it ends its workers. */
const TAKEN_NAME = 'taken'
const PAUSES = Array.from({ length: CONFIRMING_SAMPLES }, (_, index) => (index === 0 ? 0 : 20))

async function targetsOf({ folder, events }: RecordWriter, deadline: AbortSignal): Promise<Target[]> {
  const drivers = new Set(events.flatMap(({ event, pid }) => (event === 'driver' ? pid : [])))
  const targets: Target[] = []
  for (const { name } of await disk.list(join(folder, ANSWERS_NAME))) {
    // Reading /proc never waits, and the deadline's timer needs a turn.
    await nextTurn(undefined, { signal: deadline })
    const pid = Number.parseInt(name)
    const target = await localTarget(pid, join(ANSWERS_NAME, name), drivers.has(pid))
    if (target) targets.push(target)
  }
  return targets
}

/** Resolves at the deadline with what it has by then, and never rejects. */
export async function sampleAtStop(record: RecordWriter): Promise<Sampling | null> {
  const deadline = AbortSignal.timeout(LONGEST_DELAY_MS)
  let sampling: Sampling | null = null
  async function sample(): Promise<void> {
    const targets = await targetsOf(record, deadline)
    // A signal costs so little that all get theirs at once.
    sampling = new Sampling(targets, Infinity)
    await sampling.take(PAUSES, { signal: deadline })
  }
  await Promise.race([sample().catch(() => undefined), once(deadline, 'abort')])
  await writeFile(join(record.folder, ANSWERS_NAME, TAKEN_NAME), '').catch(() => undefined)
  return sampling
}

/** Whether any were kept. It never rejects. */
export async function keepStacksOfStop(
  { manifest, events }: RecordWriter,
  sampling: Sampling | null,
): Promise<boolean> {
  // The signal is passed on first.
  await nextTurn()
  const session = manifest.sessions.at(-1)
  if (!session || !sampling?.dumps.size) return false
  const jobId = events.findLast(({ event }) => event === 'driver')?.job ?? null
  return keepStacks(sampling, session.name, { jobId, tasks: [] }).then(
    () => true,
    () => false,
  )
}

export function removeAnswers({ folder }: RecordWriter): void {
  rmSync(join(folder, ANSWERS_NAME), { recursive: true, force: true })
}
