// What the lines before a traceback, and its own shape, say of where it was raised and whether it got out.
import { anyOf } from '../frameworks/frameworks'
import type { ChainNode } from '../model/finding'
import type { Failure, ParsedChain, Setting } from '../model/observation'
import { isCrashHeadline } from '../traceback/crash-reader'
import { className } from '../traceback/exception-line'
import { isOfProgram } from '../traceback/symptoms'
import { servingOf } from './serve-lines'

const IGNORED = /Exception ignored|Error in atexit|--- Logging error|^Call stack:$/m
const HELPER_LEAD =
  /Failed to (?:start|read) (?:the )?dashboard|dashboard\.log|(?:agent|dashboard|log monitor) on node|in thread ray_(?:print|listen|import)|Sync execution failed/i
const HELPER_FILE =
  /[\\/](?:(?:new_)?dashboard[\\/](?!modules[\\/](?:job|dashboard_sdk))|log_monitor\.py|metrics_agent\.py|prometheus_exporter\.py|gpustat[\\/])/
const CAUGHT_LEAD = /\d\d:\d\d:\d\d.{0,40}\bERROR\b|\bWARNING\b|[Rr]etrying|[Ii]gnoring|[Ff]alling back/
export const HYDRA_LEAD = /^Error executing job with overrides/
/** Ray runs the task again; NumPy prints a stack as a warning and lets the import go on. */
const GOES_ON = /so the task will be retried|_ARRAY_API not found/
/** With protobuf 6, importing TensorFlow prints the first; destructors print the second at exit. */
const PRINTED_IN_PASSING = /^(?:'MessageFactory' object has no attribute 'GetPrototype'|sys\.meta_path is None)/
const SHUTDOWN = /HandleKillActor|CoreWorker::(?:ForceExit|Shutdown)|CoreWorkerProcess\w*::(?:Shutdown|HandleAtExit)/

/** What Ray prints only on a worker's way down. A traceback alone may be a caught one. */
export const WORKER_ENDS =
  /Runner Thread raised|Exception raised in creation|Worker exits|SystemExit was raised|original cause of the RayTaskError|Error in training function|An unexpected internal error occurred/

const HEADINGS: [lead: RegExp, kind: Failure['kind'], setting?: Setting][] = [
  [/Unhandled error/, 'raised', 'unfetched'],
  [/Runner Thread raised/, 'raised', 'trial'],
  [WORKER_ENDS, 'raised', 'main'],
  [anyOf('givesUp'), 'raised'],
  [/Exception in thread/, 'raised', 'background'],
  [/^Process [\w:-]+:$|exception was never retrieved|^future: </m, 'logged', 'background'],
  [/Failed to load actor class|Failed to unpickle|Error processing event/, 'raised'],
]

export interface Surroundings {
  /** The chain's first line and what its process printed just before, nearest first. */
  lead: string[]
  isDriver: boolean
  isFolded: boolean
  /** In a worker's own log, only a heading shows that an exception got out. */
  isWorkerLog: boolean
  /** Where it stands to the driver's word that it has Ray, if the text holds that. */
  start?: 'before' | 'after'
}

export function settingOf(
  { chain, root }: ParsedChain,
  { lead, isDriver, isFolded, isWorkerLog, start }: Surroundings,
): Pick<Failure, 'kind' | 'setting' | 'serving'> {
  const last = chain.at(-1) ?? root
  const [own = '', before = ''] = lead
  const nearest = `${own}\n${before}`
  if (isOfShutdown(root, last) || IGNORED.test(`${own.slice(0, 30)}\n${before.slice(0, 200)}`))
    return { kind: 'logged', setting: 'outside-work' }
  if (isOfHelper(chain, nearest)) return { kind: 'logged', setting: 'ray-helper' }
  if (root.type === null && root.message !== '') {
    if (root.message.startsWith('Windows fatal') && !isWorkerLog) return { kind: 'logged' }
    if (/^ERROR: Unexpected .* encountered in worker/.test(root.message))
      return { kind: 'crashed', setting: 'background' }
    return { kind: isCrashHeadline(root.message) || root.frames.length > 0 ? 'crashed' : 'raised' }
  }
  if (before.includes('Ignoring this exception with remaining')) return { kind: 'logged', setting: 'skipped' }
  if (/\bWARNING\b.*safe to ignore/.test(before)) return { kind: 'logged', setting: 'skipped' }
  // Ray Data pickles a column that Arrow cannot hold, and logs why. What it gives up on begins further out.
  if (!isDriver && last.frames[0]?.function === 'convert_to_pyarrow_array')
    return { kind: 'logged', setting: 'skipped' }
  const serving = servingOf(nearest)
  // Serve gives a replica several chances to pass its health check.
  if (serving)
    return { kind: isFolded || serving.task === 'health-check' ? 'logged' : 'raised', setting: 'request', serving }
  const [, kind, setting] = HEADINGS.find(([heading]) => heading.test(nearest)) ?? []
  if (isFolded || GOES_ON.test(`${nearest}\n${root.message.slice(0, 100)}`)) return { kind: 'logged', setting }
  const isLibrarysThread = setting === 'background' && start === 'after' && !isOfProgram(root)
  if (kind === 'raised') return { kind: isLibrarysThread ? 'logged' : kind, setting }

  const first = last.frames[0]
  const isScript = /^(?:<module>|_run_module_as_main)$/.test(first?.function ?? '')
  // A worker's own stack starts in Ray, so a script's is that of a child process.
  // A driver that has joined a process group has its rank before its lines, and no pid.
  const isOfWorker = !isDriver && (last.pid !== null || last.rank === undefined)
  if (isScript && isOfWorker && first?.owner !== 'ray' && !setting) return { kind: 'logged', setting: 'background' }
  if (isWorkerLog || (isDriver && isWorkersStack(chain))) return { kind: 'logged', setting }
  const isRays = last.children.length > 0 || className(last.type).endsWith('ActorDiedError')
  if ((isScript && isDriver) || isRays || last.rank !== undefined) return { kind: 'raised', setting }
  const isFragment = root.frames.length === 0 && chain.length === 1
  // A shell's or a tool's complaint, after which the program started all the same.
  if (isFragment && isDriver && start === 'before') return { kind: 'logged', setting: 'outside-work' }
  // What ends a script begins at its top level. Only Hydra cuts those frames.
  const wasCaught = start === 'after' && own.includes('Traceback') && !HYDRA_LEAD.test(before)
  return { kind: isFragment || !isDriver || wasCaught || CAUGHT_LEAD.test(before) ? 'logged' : 'raised', setting }
}

/** It starts in the script that Ray runs as a worker, whoever seems to print it. */
export function isWorkersStack(chain: ChainNode[]): boolean {
  const [first, second] = chain.at(-1)?.frames ?? []
  return Boolean(first?.file.endsWith('default_worker.py')) && second?.function === 'main_loop'
}

function isOfShutdown(root: ChainNode, last: ChainNode): boolean {
  // The script that gathers versions for a bug report is no part of the run.
  if (last.frames[0]?.file.endsWith('collect_env.py')) return true
  // Python reports a broken `.pth` file at every start, and goes on.
  if (/^(?:__del__|addpackage)$/.test(last.frames[0]?.function ?? '')) return true
  // vLLM's client polls a socket that it has just closed.
  if (root.frames[0]?.function === 'run_output_handler_loop' && className(root.type) === 'ZMQError') return true
  if (root.frames.length === 0) return PRINTED_IN_PASSING.test(root.message)
  return root.frames.some((frame) => frame.owner === 'native' && SHUTDOWN.test(frame.function))
}

function isOfHelper(nodes: ChainNode[], lead: string): boolean {
  const frames = nodes.flatMap((node) => node.frames)
  if (frames.some((frame) => frame.owner === 'user' || (frame.function === 'init' && frame.owner === 'ray')))
    return false
  return HELPER_LEAD.test(lead) || frames.some((frame) => HELPER_FILE.test(frame.file))
}
