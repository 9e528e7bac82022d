// Questions that several rules ask of a failure.
import { bareType, type Clues } from './clues'
import { configEntries } from './near-names'
import { code, optional, packageOf, place, userLine } from './wording'

const UNPICKLING =
  /:(_?deserialize_(objects?|\w+_data|args)|_load_actor_class_from_gcs|fetch_and_register_remote_function|_make_skeleton_class|_class_setstate|subimport)$|tune\/registry\.py:get$/m

/** Whether the root was raised while Ray rebuilt a function, class or value that another process sent. */
export function isUnpickling(clues: Clues): boolean {
  return (
    clues.through(UNPICKLING) ||
    clues.situation.exceptions.some(
      (node) =>
        node !== clues.situation.root &&
        // The root is then the exception that could not be unpickled, and not the failure to do so.
        !node.message.includes('Failed to unpickle serialized exception') &&
        (bareType(node) === 'RaySystemError' || /failed to (import on the worker|be imported)/.test(node.message)),
    )
  )
}

/** Whether the root was raised by the top level of a module that unpickling imported. */
export function isImporting(clues: Clues): boolean {
  return clues.trace.lastIndexOf(':<module>') > clues.trace.search(UNPICKLING)
}

export function isLoadingFile(clues: Clues): boolean {
  return clues.through(
    /:(\w*from_checkpoint|load_checkpoint|restore\w*|get_checkpoint_info|_?load|_legacy_load|read_pickle)$/m,
  )
}

export function isInTrial(clues: Clues): boolean {
  return (
    clues.situation.config !== null ||
    clues.chainThrough(/ray\/(tune|train|air)\//) ||
    clues.situation.exceptions.some((node) => /ImplicitFunc|Trainable|\.train\(\)/.test(node.process ?? ''))
  )
}

/** Whether the root is only Ray's report that a process is gone. */
export function isWorkerDeath(clues: Clues): boolean {
  return (
    clues.is('ActorDiedError', 'RayActorError', 'WorkerCrashedError', 'RayWorkerError') ||
    clues.says(
      'The actor died unexpectedly',
      'The worker died unexpectedly',
      'A worker died or was killed',
      'Worker unexpectedly exits',
      'worker health check failed',
    )
  )
}

export function missingModule(clues: Clues): string | undefined {
  return clues.says('No module named') ? (clues.find(/No module named ['"`]?([\w.-]+)/) ?? '') : undefined
}

/** The path that an operating system error names. */
export function failedPath(clues: Clues): string | undefined {
  const path =
    clues.find(/(?:: b?|local file |directory |file )['"]([^'"]+)(?:['"]|$)/) ?? clues.find(/^(\S+) not found/)
  return path?.replaceAll('\\\\', '\\')
}

/** Where a native crash happened, as the end of a sentence. */
export function crashSite(clues: Clues): string {
  const deepest = clues.situation.root.frames.findLast((frame) => frame.owner !== 'native')
  if (!deepest || deepest.owner === 'user') return optional` while it ran ${userLine(clues)}`
  return ` in ${code(packageOf(deepest)) || place(deepest)}${optional`, called from ${userLine(clues)}`}`
}

/** The trial's settings whose names match, such as `batch_size`. Values differ among a cause's trials. */
export function settingsLike(clues: Clues, names: RegExp): string {
  return configEntries(clues.situation.config)
    .filter(({ key, value }) => typeof value === 'number' && names.test(key))
    .slice(0, 3)
    .map(({ path }) => code(path))
    .join(', ')
}

/** The node where the root was raised, as the end of a sentence. */
export function onNode({ situation: { root, exceptions } }: Clues): string {
  const node = root.node ?? exceptions.find((each) => each.node && each.children.includes(root))?.node
  return optional` on node ${code(node)}`
}

/** The installed library or framework whose code raised the root, unless that is Ray or Python itself. */
export function raisingLibrary(clues: Clues): string | undefined {
  const { innermost } = clues
  const isInstalled = clues.raisedByFramework !== undefined || /-packages[\\/]/.test(innermost?.file ?? '')
  return innermost?.owner === 'library' && isInstalled ? packageOf(innermost) : undefined
}

const CONNECTION_ERROR =
  /^(Read|Connect)Timeout(Error)?$|^(RemoteDisconnected|NameResolutionError|MaxRetryError|NewConnectionError|ProtocolError|ProxyError|URLError|HTTPError|HTTPStatusError|HfHubHTTPError|SSLError|SSLCertVerificationError|gaierror|IncompleteRead|ChunkedEncodingError|ConnectError|ClientConnectorError|ClientPayloadError|SSLEOFError|ServerDisconnectedError|CommError|RateLimitError|APIConnectionError|APITimeoutError|EndpointConnectionError|Connection(Reset|Refused|Aborted)?Error)$/

/** Whether the root is a request over the network that failed. */
export function isConnectionFailure(clues: Clues): boolean {
  return (
    CONNECTION_ERROR.test(clues.type ?? '') ||
    (clues.is('TimeoutError', 'timeout', 'OSError') && clues.through(/\/(socket|ssl|http\/client)\.py|urllib3\//))
  )
}
