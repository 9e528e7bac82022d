// Which thread of a process does its work, and what that thread is doing.
import type { Frame } from '../../model/finding'
import type { Activity } from '../../model/stall'
import type { StackSample, ThreadStack } from '../../model/waits'
import { deepestOwn } from '../../traceback/walk'

/** Where a process stands. */
export interface Stand {
  activity: Activity
  /** The call that it waits in, where that has a name. */
  operation: string | null
  /** Outermost first. */
  frames: Frame[]
  /** Another thread of the user's is at work, and may be what this one waits for. */
  hasBusyThread: boolean
  /** It is in a blocking call on an async actor's event loop. */
  blocksLoop?: boolean
  /** It serves the process that started it, and is no rank. */
  isHelper?: boolean
  /** Where the process's other calls wait for a lock, or may hold one. */
  others?: Stand[]
}

const IDLE: Stand = { activity: 'idle', operation: null, frames: [], hasBusyThread: false }
/** The recorder's name for the stack of a coroutine that awaits. */
const COROUTINE = 'coroutine'

/** Each is matched against `file:function` of the frames inside the user's last call, innermost first. */
const CALLS: [Activity, RegExp][] = [
  ['report', /ray\/train\/\S*(?:collective\w*\.py:|:_?(?:report|_sync_checkpoint\w*|barrier)$)/],
  [
    'collective',
    /distributed_c10d\.py:|_functional_collectives\.py:|distributed\/rendezvous\.py:|util\/collective\/|horovod\/\S*mpi_ops|pynccl\w*\.py:|custom_all_reduce\.py:|:c10d::|:gloo::|:nccl[A-Z]|:P?MPI_/,
  ],
  [
    'get',
    /ray\/(?:_private\/)?worker\.py:(?:get|get_objects|wait)$|CoreWorker::(?:Get|Wait)\b|serve\/handle\.py:result/,
  ],
  ['data', /utils\/data\/dataloader\.py:(?:_try_get_data|_get_data)|ray\/data\/\S*(?:iterator|block_batching)/],
  ['gpu', /torch\/cuda\/\w+\.py:synchronize|:cu(?:da)?\w*(?:Synchronize|Memcpy)|libcuda\.so/],
  [
    'lock',
    /filelock\/\S+:acquire|importlib\._bootstrap>:acquire|logging\/__init__\.py:acquire|synchronize\.py:__enter__|file_baton\.py:wait|asyncio\/locks\.py:acquire/,
  ],
  [
    'child',
    /subprocess\.py:|multiprocessing\/(?:process|pool|popen_\w+)\.py:|threading\.py:(?:join|_wait_for_tstate_lock)|futures\/_base\.py:|:(?:os_)?wait(?:pid|4)/,
  ],
  [
    'queue',
    /(?:^|\/)queues?\.py:(?:get|put|join)|threading\.py:(?:wait|acquire)|multiprocessing\/connection\.py:|:_queue_Simple|asyncio\/locks\.py:wait/,
  ],
  [
    'io',
    /(?:^|\/)(?:socket|ssl|shutil|http\/client)\.py:|(?:^|\/)(?:urllib3|requests|httpcore|botocore|s3fs|gcsfs|fsspec|grpc|redis|zmq|psycopg2?|hdfs\w*)\/|pyarrow\/(?:fs|parquet|dataset)|torch\/serialization\.py:|asyncio\/streams\.py:|aiohttp\/client/,
  ],
  ['sleep', /:(?:time_sleep|pysleep|(?:__)?(?:clock_)?nanosleep)|asyncio\/tasks\.py:sleep/],
  [
    'lock',
    /:(?:lock_PyThread_acquire_lock|rlock_acquire|acquire_timed|PyThread_acquire_lock\w*|_PyMutex_Lock\w*|flock|fcntl_(?:flock|lockf)\w*)$/,
  ],
  [
    'io',
    /:(?:sock_\w+|_Py_(?:read|write)|_io_\w+|(?:__libc_)?(?:p?read|p?write|open)(?:64)?|recv(?:from|msg)?|send|connect|accept4?|fsync)$/,
  ],
]
/** For a call into native code, of which only the source line tells. */
const SOURCE_LINES: [Activity, RegExp][] = [
  ['sleep', /\bsleep\(/],
  ['get', /\bawait\b.*(?:\.remote\(|(?:\b|_)refs?\b)/],
  ['lock', /^with [\w.[\]'"]*(?:lock|mutex|sem)[\w.[\]'"]*(?:\(\))?[:,]|\.acquire\(|\b(?:flock|lockf)\(/i],
  ['collective', /\b(?:work|handle|req)\w*\.wait\(/],
  ['gpu', /\.(?:item|cpu|tolist|synchronize)\(\)/],
  ['io', /\.(?:recv|recv_into|read|readline|write|sendall|connect|accept|flush)\(|\bopen\(/],
]
const PYTHON_ITSELF =
  /(?:^|\/)(?:threading|queue|selectors|runpy|contextlib)\.py$|(?:^|\/)(?:asyncio|concurrent|uvloop)\/|^<frozen/
const RAY_RUNS_IT = /^(?:main_loop|actor_method_executor|_resume_span|_run_target|entrypoint|_trainable_func|train_fn)$/
const RAY_PROGRAM = /(?:^|[\\/])ray[\\/](?:dashboard|autoscaler|_private[\\/](?:runtime_env|log_monitor))/
/** These only start the ranks, or the compilers, and watch them. */
const LAUNCHER =
  /torch\/distributed\/elastic\/agent\/|torch\/multiprocessing\/spawn\.py:join|deepspeed\/launcher\/|accelerate\/commands\/launch|_inductor\/compile_worker\/\S*:main$|multiprocessing\/(?:resource_tracker|forkserver)\.py:main$/
const POOL_WORKER = /worker\.py:_worker_loop$|multiprocessing\/pool\.py:worker$|futures\/process\.py:_process_worker$/
const STARTS_THREAD = /^_bootstrap(?:_inner)?$/
/** These wait for another thread, which may well be one of the same process. */
const WAITS_WITHIN: Activity[] = ['child', 'queue']
const INNERMOST_FRAMES = 40

export function pythonFrames(frames: Frame[]): Frame[] {
  return frames.filter(({ owner }) => owner !== 'native')
}

/** Equal for two stacks that stand at the same lines. */
export function placeKey(frames: Frame[]): string {
  return pythonFrames(frames)
    .map(({ file, line }) => `${file}:${line}`)
    .join(' ')
}

export function isWorkerProcess({ title, threads }: StackSample): boolean {
  const isMainLoop = ({ owner, function: name }: Frame): boolean => owner === 'ray' && name === 'main_loop'
  return Boolean(title?.startsWith('ray::')) || threads.some(({ frames }) => frames.some(isMainLoop))
}

function fileAndFunction({ file, function: name }: Frame): string {
  return `${file.replaceAll('\\', '/')}:${name}`
}

/** A forked process keeps the frames that its parent had then, which say nothing of its own work. */
function sinceFork(thread: ThreadStack): ThreadStack {
  const start = thread.frames.findLastIndex(
    ({ file, function: name }) => name === '_bootstrap' && /(?:^|[\\/])process\.py$/.test(file),
  )
  return start < 0 ? thread : { ...thread, frames: thread.frames.slice(start + 1) }
}

/** A launcher, or the worker of a pool or a data loader that waits for its next item. It holds nobody up. */
function isHelper({ frames }: ThreadStack): boolean {
  const python = pythonFrames(frames)
  const calls = python.slice(python.findLastIndex(({ owner }) => owner === 'user') + 1).map(fileAndFunction)
  const loop = calls.findIndex((call) => POOL_WORKER.test(call))
  return loop < 0 ? calls.some((call) => LAUNCHER.test(call)) : (calls[loop + 1]?.endsWith('queues.py:get') ?? false)
}

/** A dump that was cut short may lack it: faulthandler prints it last. */
export function showsMainThread({ threads }: StackSample): boolean {
  const isMain = (frame: Frame): boolean => /^(?:<module>|main_loop)$/.test(frame.function)
  return threads.some(({ name, frames }) => name === 'MainThread' || frames.some(isMain))
}

/** The first that fits, of those that `CALLS` lists. The same frame is asked about for thousands of ranks. */
const callOfFrame = new Map<string, number>()

function callIndexOf(frame: Frame): number {
  const key = `${frame.file}:${frame.function}`
  let index = callOfFrame.get(key)
  if (index === undefined) {
    if (callOfFrame.size > 20_000) callOfFrame.clear()
    const call = fileAndFunction(frame)
    index = CALLS.findIndex(([, pattern]) => pattern.test(call))
    callOfFrame.set(key, (index = index < 0 ? CALLS.length : index))
  }
  return index
}

function standOfThread({ name, frames, isActive }: ThreadStack): Stand {
  const inner = frames.slice(frames.findLastIndex(({ owner }) => owner === 'user') + 1).slice(-INNERMOST_FRAMES)
  const calls = inner.map(callIndexOf)
  // Inside `report` a rank may be uploading its checkpoint, which is no wait for the others.
  const isUploading =
    calls.some((index) => CALLS[index]?.[0] === 'io') || inner.some(({ file }) => file.endsWith('storage.py'))
  const best = Math.min(...calls.filter((index) => !(isUploading && CALLS[index]?.[0] === 'report')))
  const last = pythonFrames(frames).at(-1)
  const bySource = SOURCE_LINES.find(([, pattern]) => pattern.test(last?.code ?? ''))?.[0]
  const inBackward = /^(?:_engine_run_)?backward$/.test(last?.function ?? '') && last?.owner === 'library'
  let activity = CALLS[best]?.[0] ?? bySource ?? (inBackward && !isActive ? 'gpu' : isActive ? 'running' : 'blocked')
  // Only collectives and GPU calls spin while they wait. A thread that waits for the interpreter's lock is at work too.
  const wantsProcessor = isActive || inner.some((frame) => frame.function === 'take_gil')
  // `ray.get` wakes up to look for signals, and on a busy machine is often caught at that.
  const isPolling = activity === 'get' && /^(?:get_objects|wait)$/.test(last?.function ?? '')
  if (wantsProcessor && !isPolling && activity !== 'collective' && activity !== 'gpu') activity = 'running'
  const operation =
    activity === 'get' && name === COROUTINE
      ? 'await'
      : activity === 'gpu' && inBackward
        ? 'backward'
        : operationOf(activity, inner, calls.indexOf(best))
  return { activity, operation, frames, hasBusyThread: false, blocksLoop: name?.startsWith('AsyncIO Thread') }
}

function operationOf(activity: Activity, inner: Frame[], matched: number): string | null {
  if (activity === 'report') return 'ray.train.report'
  if (activity === 'get')
    return inner.some((frame) => frame.owner === 'ray' && frame.function === 'wait') ? 'ray.wait' : 'ray.get'
  const call = inner[matched]
  if (activity === 'lock')
    return call && /filelock|flock|lockf|baton/.test(call.file + call.function) ? 'file lock' : null
  if (activity !== 'collective') return null
  const isNamed = (frame: Frame): boolean => frame.owner !== 'native' && !/^(?:wrapper|wait)$/.test(frame.function)
  return inner.slice(matched).find(isNamed)?.function ?? null
}

/** Ray's and libraries' own threads idle in every process, and say nothing of its work. */
function isAtWork({ name, frames }: ThreadStack): { isMain: boolean } | null {
  const python = pythonFrames(frames)
  // An event loop with nothing to run does not show what its coroutines await.
  if (python.at(-2)?.function === '_run_once' && python.at(-1)?.function !== '_run') return null
  const isCalledByRay = python.some((frame) => frame.owner === 'ray' && RAY_RUNS_IT.test(frame.function))
  const isMain = isCalledByRay || (name !== COROUTINE && !python.some((frame) => STARTS_THREAD.test(frame.function)))
  // `ray stack` also dumps Ray's agents.
  const isService = RAY_PROGRAM.test(python[0]?.file ?? '')
  const isLibraryWork =
    isMain && !isService && python.some(({ owner, file }) => owner === 'library' && !PYTHON_ITSELF.test(file))
  return isLibraryWork || deepestOwn(python) ? { isMain } : null
}

export function standOf(sample: Pick<StackSample, 'threads'>): Stand {
  const threads = sample.threads.map(sinceFork)
  if (threads.some(isHelper)) return { ...IDLE, isHelper: true }
  const all = threads.flatMap((thread) => {
    const work = isAtWork(thread)
    return work ? { isMain: work.isMain, isCoroutine: thread.name === COROUTINE, stand: standOfThread(thread) } : []
  })
  const working = all.filter(({ isCoroutine }) => !isCoroutine)
  const doing = (...activities: Activity[]): Stand | undefined =>
    working.find(({ stand }) => activities.includes(stand.activity))?.stand
  const mains = working.filter(({ isMain }) => isMain).map(({ stand }) => stand)
  const main =
    mains.find(({ activity }) => activity === 'lock') ?? mains.find(({ frames }) => deepestOwn(frames)) ?? mains[0]
  const awaited =
    !main || WAITS_WITHIN.includes(main.activity) ? (doing('running', 'gpu') ?? doing('lock', 'get', 'io')) : undefined
  // Without native frames a helper that sleeps looks blocked, so only a join points at such a thread.
  const joined =
    main?.activity === 'child' && main.frames.some(({ file }) => /threading|futures/.test(file))
      ? doing('blocked', 'sleep')
      : undefined
  const awaiting = all.filter(({ isCoroutine, isMain }) => isCoroutine && isMain).map(({ stand }) => stand)
  // A coroutine that awaits another actor may hold the lock that the others need.
  const coroutine =
    awaiting.find(({ activity }) => activity === 'get') ??
    awaiting.find(({ activity }) => activity === 'lock') ??
    awaiting[0]
  const stand = doing('collective', 'report') ?? awaited ?? joined ?? main ?? coroutine
  if (!stand) return IDLE
  const others = all.filter((other) => other.stand !== stand)
  // PyTorch runs the hooks of `backward` on a thread of its own, whose stack lacks the line that called it.
  if (main?.operation === 'backward' && !deepestOwn(stand.frames) && stand !== main)
    stand.frames = [...main.frames, ...stand.frames]
  stand.hasBusyThread = others.some(({ isCoroutine, isMain, stand: { activity } }) => {
    if (isCoroutine) return /^(?:sleep|io|blocked)$/.test(activity)
    // A helper that sleeps is idle. Another call of the actor may hold the lock whatever it does, and give it back.
    const isOtherCall = isMain && (mains.includes(stand) || !WAITS_WITHIN.includes(activity))
    return isOtherCall ? activity !== 'lock' : /^(?:running|gpu|io|get)$/.test(activity)
  })
  stand.others = others
    .filter(
      ({ isMain, stand: { activity } }) => activity === 'lock' || (isMain && /^(?:blocked|sleep|io)$/.test(activity)),
    )
    .map((other) => other.stand)
  return stand
}
