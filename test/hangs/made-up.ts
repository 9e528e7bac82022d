// Stacks and Flight Recorder dumps in the layouts of py-spy and PyTorch.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const WORKER = ['main_loop (ray/_private/worker.py:1028)', '<module> (ray/_private/workers/default_worker.py:323)']
const THREAD = ['run (threading.py:982)', '_bootstrap_inner (threading.py:1045)', '_bootstrap (threading.py:1002)']

export const LOCK = ['PyThread_acquire_lock_timed (python3.11)', 'evict (cache.py:9)']
export const inCollective = (name: string, line: number): string[] => [
  `${name} (torch/distributed/distributed_c10d.py:3014)`,
  'wrapper (torch/distributed/c10d_logger.py:83)',
  `step (train.py:${line})`,
]
export const inGet = (caller: string): string[] => [
  'get_objects (ray/_private/worker.py:980)',
  'get (ray/_private/worker.py:2981)',
  caller,
]

/** A worker whose main thread is in these frames, innermost first, beside an idle thread of Ray's. */
export function spyDump(
  pid: number,
  frames: string[],
  { title = 'Trainer.step', state = 'idle', thread = [] as string[] } = {},
): string {
  const indented = (lines: string[]): string[] => lines.map((line) => `    ${line}`)
  return [
    `Process ${pid}: ray::${title}`,
    'Python v3.11.9 (/opt/env/bin/python3.11)',
    '',
    `Thread ${pid} (${state}): "MainThread"`,
    ...indented([...frames, ...WORKER]),
    `Thread ${pid + 100_000} (idle): "PythonGCThread"`,
    ...indented(['wait (threading.py:327)', 'run (ray/_private/gc_collect_manager.py:29)', ...THREAD.slice(1)]),
    ...(thread.length > 0 ? [`Thread ${pid + 200_000} (idle): "Thread-1"`, ...indented([...thread, ...THREAD])] : []),
    '',
  ].join('\n')
}

/** In protocol 2, as PyTorch writes it: a text that comes again is taken from the memo. */
export function pickleOf(root: unknown): Buffer {
  const parts: Buffer[] = [Buffer.from([0x80, 2])]
  const memo = new Map<string, number>()
  const put = (code: string, number?: number): void => {
    const bytes = Buffer.alloc(number === undefined ? 1 : 5, code, 'latin1')
    if (number !== undefined) bytes.writeInt32LE(number, 1)
    parts.push(bytes)
  }
  function write(value: unknown): void {
    if (value === null || typeof value === 'boolean') return put(value === null ? 'N' : value ? '\x88' : '\x89')
    if (typeof value === 'number') return put('J', value)
    if (typeof value === 'string') {
      if (memo.has(value)) return put('j', memo.get(value))
      put('X', Buffer.byteLength(value))
      parts.push(Buffer.from(value))
      return put('r', memo.set(value, memo.size).size - 1)
    }
    const isList = Array.isArray(value)
    put(isList ? ']' : '}')
    put('(')
    for (const item of isList ? (value as unknown[]) : Object.entries(value as object).flat()) write(item)
    put(isList ? 'e' : 'u')
  }
  write(root)
  put('.')
  return Buffer.concat(parts)
}

export interface GroupState {
  name: string
  ranks: number[]
  enqueued: number
  completed: number
  operation?: string
  size?: number
}

/** With `history`, it also holds so many finished entries of each group. */
export function flightDump(groups: GroupState[], history = 0): object {
  const entries = groups.flatMap(({ name, enqueued, completed, operation = 'all_reduce', size = 4 }, id) =>
    Array.from({ length: enqueued - Math.max(0, completed - history) }, (_, index) => {
      const number = Math.max(0, completed - history) + index + 1
      const [isDone, isTransfer] = [number <= completed, /^(?:send|recv)/.test(operation)]
      return {
        pg_id: id,
        process_group: [name, `GROUP_${name}`],
        collective_seq_id: isTransfer ? 0 : number,
        p2p_seq_id: isTransfer ? number : 0,
        profiling_name: `nccl:${operation}`,
        input_sizes: [[size]],
        state: isDone ? 'completed' : 'scheduled',
        retired: isDone,
        is_p2p: isTransfer,
      }
    }),
  )
  const config = groups.map(({ name, ranks }) => [
    name,
    { name, desc: `GROUP_${name}`, ranks: `[${ranks.join(', ')}]` },
  ])
  const status = groups.map(({ enqueued, completed }, id) => [
    id,
    { last_enqueued_collective: enqueued, last_completed_collective: completed },
  ])
  return {
    version: '2.9',
    pg_config: Object.fromEntries(config) as object,
    pg_status: Object.fromEntries(status) as object,
    entries,
  }
}

/** A report of `ncclras` on 16 GPUs, which are in one communicator of all and in four small ones. */
export function rasText(findings: string[]): string {
  return [
    'NCCL version 2.27.3 compiled with CUDA 12.9',
    'CUDA runtime version 12090, driver version 12090',
    '',
    'Job summary',
    '===========',
    '',
    '  Nodes  Processes         GPUs  Processes     GPUs',
    '(total)   per node  per process    (total)  (total)',
    '      2          8            1         16       16',
    '',
    'Group     Comms     Nodes     Ranks     Ranks     Ranks    Status  Errors',
    '    #  in group  per comm  per node  per comm  in group',
    '    0         1         2         8        16        16   RUNNING  MISMATCH',
    '    1         4         1         4         4        16   RUNNING  MISMATCH',
    '',
    ...findings,
    '',
  ].join('\n')
}

export function writeFiles(folder: string, files: [name: string, content: string | Buffer][]): string {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/**
 * Ranks in tensor groups of four, which then meet in a group of all. Those in `stuck` never launch their tensor
 * group's collective, so their neighbours wait there and are missed by all the others.
 */
export function stuckJob(size: number, stuck: number[], history = 0): [string, Buffer][] {
  const world = Array.from({ length: size }, (_, rank) => rank)
  return world.map((rank) => {
    const first = rank - (rank % 4)
    const ranks = world.slice(first, first + 4)
    const isHeld = ranks.some((other) => stuck.includes(other))
    const groups = [
      { name: '0', ranks: world, enqueued: isHeld ? 40 : 41, completed: 40 },
      {
        name: `${first + 1}`,
        ranks,
        enqueued: stuck.includes(rank) ? 90 : 91,
        completed: isHeld ? 90 : 91,
        operation: '_all_gather_base',
      },
    ]
    return [`dumps/trace_${rank}`, pickleOf(flightDump(groups, history))]
  })
}
