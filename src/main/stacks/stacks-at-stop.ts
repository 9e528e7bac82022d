// When the user stops a program under `raycause run`, its stacks are the last chance to see why it had to be stopped.
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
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

async function sampleAndKeep({ folder, manifest, events }: RecordWriter): Promise<boolean> {
  const session = manifest.sessions.at(-1)
  const drivers = events.filter(({ event }) => event === 'driver')
  const targets: Target[] = []
  for (const { name } of await disk.list(join(folder, ANSWERS_NAME))) {
    const pid = Number.parseInt(name)
    const target = await localTarget(
      pid,
      join(ANSWERS_NAME, name),
      drivers.some((driver) => driver.pid === pid),
    )
    if (target) targets.push(target)
  }
  if (!session || targets.length === 0) return false
  // A signal costs so little that all get theirs at once.
  const sampling = new Sampling(targets, targets.length)
  await sampling.take(PAUSES, { signal: AbortSignal.timeout(LONGEST_DELAY_MS) }).catch(() => undefined)
  writeFileSync(join(folder, ANSWERS_NAME, TAKEN_NAME), '')
  if (sampling.dumps.size === 0) return false
  await keepStacks(sampling, session.name, { jobId: drivers.at(-1)?.job ?? null, tasks: [] })
  return true
}

/** Whether any were kept. It never rejects, and resolves in time for the stop to go on. */
export function keepStacksAtStop(record: RecordWriter): Promise<boolean> {
  const kept = sampleAndKeep(record).catch(() => false)
  return Promise.race([kept, sleep(LONGEST_DELAY_MS + 300, false, { ref: false })])
}

export function removeAnswers({ folder }: RecordWriter): void {
  rmSync(join(folder, ANSWERS_NAME), { recursive: true, force: true })
}
