// What the rules for hangs share.
import type { Confidence } from '../model/finding'
import type { Activity, Stall, StallGroup } from '../model/stall'
import type { Clues } from './clues'

const NOTHING_SHOWN: Stall = {
  kind: 'no-stall',
  isCertain: false,
  summary: 'The run does not go on.',
  notes: [],
  samples: 0,
  groups: [],
  collectives: [],
}

export const TAKE_STACKS_STEP =
  'While it hangs, run `raycause diagnose --stacks` to see the line at which each process stands. Under `raycause run`, Ctrl+C keeps the stacks too.'

export const FLIGHT_RECORDER_STEP =
  'Set `TORCH_NCCL_TRACE_BUFFER_SIZE=2000` and `TORCH_NCCL_DUMP_ON_TIMEOUT=1`, and open the folder of dumps with this run. They show which rank is behind.'

export const SAME_COLLECTIVES_STEP =
  'Make every rank run the same collectives in the same order: none under `if rank == 0`, and the same number of batches on each.'

export const ONLY_ENDED_IT =
  'The signal or the timeout at the end only ended the wait, and whoever reported it was only waiting.'

export function stallOf({ situation }: Clues): Stall {
  return situation.observed.stall ?? NOTHING_SHOWN
}

export function originGroups({ groups }: Stall): StallGroup[] {
  return groups.filter(({ role }) => role === 'origin')
}

export function stallExplanation({ summary, notes }: Stall, ...more: (string | false)[]): string {
  return [summary, ...notes, ...more].filter(Boolean).join(' ')
}

export function confidenceOf({ isCertain }: Stall): Confidence {
  return isCertain ? 'high' : 'medium'
}

/** Whether something that only ended the wait is shown with it. */
export function wasEnded({ situation }: Clues): boolean {
  return situation.exceptions.length > 1
}

/** By what the unit that holds the others up is doing: how a title ends, and what to try. */
export const BY_ACTIVITY: Partial<Record<Activity, [title: string, ...steps: string[]]>> = {
  lock: [
    'is stuck on a lock',
    'Find who holds the lock. If a caller further up the same stack does, use `threading.RLock`, or release it before the call.',
    'If another thread holds it, take locks in one order everywhere. A process that was forked while it was held never gets it back.',
  ],
  io: [
    'is stuck on a file or the network',
    'Give the call a timeout, so that it fails and can be tried again.',
    'From that node, check that the server or the mounted file system answers.',
  ],
  queue: [
    'waits on a queue or an event',
    'Look for the thread or process that should fill the queue or set the event: it may have died, or be waiting itself.',
    'Pass a `timeout`, and check on each one that the other side is alive.',
  ],
  data: [
    'waits for data',
    'Take the stacks of the loader’s own processes with `py-spy dump --subprocesses`, or try `num_workers=0` to see the line.',
    'With Ray Data, check that every rank reads its shard to the end, and that CPUs are left for the tasks that read.',
  ],
  child: [
    'waits for a thread or a child process',
    'Take the child’s stack with `py-spy dump --subprocesses`. A child whose pipe is full never ends: use `communicate()`, with a timeout.',
    'Start child processes with `spawn`. A fork of a Ray worker copies locks that nobody will release.',
  ],
  sleep: [
    'sleeps or polls',
    'If it polls for a file, a flag or another rank, check that this can still come, and give the loop a deadline.',
  ],
  running: [
    'is still computing',
    'Check the loop at that line for an end that some input never reaches. `py-spy top --pid PID` shows whether it gets on.',
  ],
  gpu: [
    'waits for its GPU',
    'On its node, look for Xid errors with `dmesg -T`, and at `nvidia-smi`. Read that rank’s own log for a CUDA error.',
    'Run it again without that node. If the fault moves with the rank, set `CUDA_LAUNCH_BLOCKING=1` to find the kernel.',
  ],
  idle: [
    'has left the work that the others are in',
    'Check why it returned early: fewer batches, a `break`, a caught exception, or a call that the driver made on only some of the actors.',
  ],
  get: [
    'waits for a result that does not come',
    'See what has not started with `ray status` and `ray list tasks`. An actor that calls `ray.get` on its own method waits for ever.',
    'Take the stacks of all nodes: the task may be stuck on another.',
  ],
  blocked: [
    'is blocked in a call',
    'Look at what that line waits for: a lock, a file, a socket or a sleep. `py-spy dump --native --pid PID` shows which.',
    'Give the call a timeout, so that it fails where it now hangs.',
  ],
}
