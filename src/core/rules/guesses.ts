// What the type and place of an exception suggest when no rule knows it.
import type { Category } from '../model/finding'
import type { Clues } from './clues'
import { mayBeEdited } from './known-facts'

export interface Guess {
  fits(clues: Clues): boolean
  category: Category
  /** Completes "Such errors mostly come from". */
  source: string
  step: string
}

const named = (pattern: RegExp) => (clues: Clues) => pattern.test(clues.type ?? '')
const below = (pattern: RegExp) => (clues: Clues) =>
  clues.framesBelowUser.some((frame) => pattern.test(`${frame.file.replaceAll('\\', '/')}:${frame.function}`))
const inLibrary = (clues: Clues): boolean => clues.innermost !== undefined && clues.innermost.owner !== 'ray'

/** The top level of a module that `python -m` runs is the program, and no import. */
function isImportingLibrary({ framesBelowUser: frames }: Clues): boolean {
  return frames.some(
    ({ file, function: name }, at) =>
      name === '<module>' &&
      frames[at - 1]?.function !== '_run_code' &&
      /-packages\/(?!ray\/_private\/workers\/|ipykernel|.*__main__)/.test(file.replaceAll('\\', '/')),
  )
}

/** The parts of Ray that keep its own state, in processes of their own. */
const RAY_SERVICE =
  /ray\/(?:serve\/(?:_private\/)?(?:controller|proxy|router|request_router|long_poll|\w+_(?:state|scheduler))|autoscaler\/)/

/** Not an error that Ray raises on purpose. Python's own modules raise for their caller. */
function isBugOfRayService(clues: Clues): boolean {
  const frame = clues.situation.root.frames.findLast(({ file, owner }) => owner === 'ray' || /-packages/.test(file))
  return frame !== undefined && RAY_SERVICE.test(frame.file.replaceAll('\\', '/')) && !frame.code?.startsWith('raise')
}

const VERSIONS = {
  category: 'dependency',
  source: 'library versions that do not fit together',
  step: 'Run `pip check`, and look at what was upgraded since it last worked.',
} as const

/** These hold even when the user's code made the call. The first that fits is taken. */
export const FIRM_GUESSES: Guess[] = [
  {
    fits: named(/[Pp]ickl|[Ss]erializ/),
    category: 'serialization',
    source: 'an object that cannot be pickled or unpickled',
    step: 'Try `ray.cloudpickle.loads(ray.cloudpickle.dumps(value))` on what is passed.',
  },
  {
    fits: (clues) =>
      named(/Memory/)(clues) ||
      clues.says('out of memory', 'RESOURCE_EXHAUSTED', 'allocation fail', 'failed to allocate'),
    category: 'out-of-memory',
    source: 'a lack of memory',
    step: 'Run less at once on that node, or work in smaller batches.',
  },
  {
    fits: (clues) => clues.raisedIn(/\/(?:omegaconf|hydra)\//) || clues.is('HFValidationError'),
    category: 'configuration',
    source: 'a setting that is missing, misspelt or of the wrong type',
    step: 'Compare your overrides with the config files of the installed version.',
  },
  { fits: named(/Import|Version|NotInstalled/), ...VERSIONS },
  { fits: isImportingLibrary, ...VERSIONS },
]

const NO_ANSWER: Guess = {
  fits: (clues) =>
    named(/Time[dD]?[Oo]ut|Connect|CommError|^Dist\w+Error|RpcError|ZMQError|BrokenPipe/)(clues) ||
    clues.says('timed out', 'timeout', 'connection refused', 'connection reset', 'NCCL', 'HCCL', 'gloo'),
  category: 'cluster',
  source: 'a process, node or service that does not answer',
  step: 'Find out what it was waiting for, and whether that is running and can be reached from this node.',
}

/** For errors with a framework's frames between them and the user's code. */
export const FRAMEWORK_GUESSES: Guess[] = [
  {
    fits: (clues) =>
      /\b(?:CUDA|HIP|[GTNX]PU)s? (?:\w+ )?(?:error|initiali[sz]ation|driver|device)|CUBLAS_|CUDNN_/.test(clues.text) &&
      !clues.says('NCCL', 'HCCL'),
    category: 'resources',
    source: 'a device or driver that does not work as the framework needs',
    step: "Look up the device's own error code in the message, and check that a small program can use the device on that node.",
  },
  NO_ANSWER,
  {
    fits: (clues) => /Errno|WinError/.test(clues.text),
    category: 'storage',
    source: 'a path that the system refuses, or storage that is out of reach',
    step: 'Check the path on that node.',
  },
  {
    fits: (clues) =>
      (clues.is('AttributeError') && !clues.says('NoneType')) ||
      clues.is('NotImplementedError') ||
      clues.chain.says('InternalTorchDynamoError') ||
      // A name whose optional import failed is set to None.
      (!mayBeEdited(clues) && clues.says('NoneType object is not callable')) ||
      (!mayBeEdited(clues) && (clues.is('NameError', 'UnboundLocalError') || clues.says('values to unpack'))) ||
      clues.through(/\/(?:triton|_dynamo|_inductor|cpp_extension\.py)[/:].*$(?!\n)/m),
    ...VERSIONS,
  },
  {
    fits: (clues) =>
      mayBeEdited(clues) && clues.is('NameError', 'UnboundLocalError', 'TypeError', 'IndexError', 'AttributeError'),
    category: 'user-code',
    source: 'data of a shape that the framework does not expect, or a change made to its checkout',
    step: 'Look at what your data, reward function or environment hands it, and at `git diff` in the checkout.',
  },
  {
    fits: () => true,
    category: 'configuration',
    source: 'a setting, model or data set that the framework does not support',
    step: "Compare your settings and data with one of the framework's own examples.",
  },
]

/** For errors with Ray's frames between them and the user's code, or with no frame of the user's. */
export const GUESSES: Guess[] = [
  {
    fits: (clues) =>
      (clues.innermost?.code ?? '').startsWith('raise e.args[0]') &&
      !clues.is('ValueError', 'Exception', 'NotImplementedError'),
    category: 'user-code',
    source: 'an environment or model that fails to build; RLlib raises it again without its frames',
    step: 'Set `num_env_runners=0` (`num_rollout_workers=0` in older RLlib) to see the whole traceback.',
  },
  {
    fits: (clues) =>
      below(/ray\/(tune|train|air)\/.*(storage|syncer|sync_client)\.py/)(clues) ||
      (clues.is('OSError') && /Errno|WinError/.test(clues.text) && !clues.situation.userFrame),
    category: 'storage',
    source: 'a path that the system refuses, or storage that is slow or out of reach',
    step: 'Check the path, and that this node can write there.',
  },
  {
    fits: (clues) =>
      clues.is('RaySystemError', 'RpcError', '_InactiveRpcError', 'BrokenPipeError')
        ? clues.framesBelowUser.some(({ owner }) => owner === 'ray')
        : clues.raisedIn(/ray\/(util\/client\/|(_private\/)?(services|node|gcs_utils)\.py)/) ||
          (clues.through(/ray\/dashboard\//) && clues.raisedIn(/aiohttp\//)),
    category: 'cluster',
    source: 'a part of Ray that is down or out of reach',
    step: 'Check `ray status`, and read the end of `raylet.out` and `gcs_server.out`.',
  },
  NO_ANSWER,
  {
    fits: (clues) =>
      below(/rllib\/(env|evaluation|connectors|models\/preprocessors|utils\/spaces)/)(clues) &&
      !clues.raisedIn(/:(__init__|_?setup|validate\w*)$/),
    category: 'user-code',
    source: 'an environment that returns something other than RLlib expects',
    step: 'Step the environment by itself, and compare what it returns with its spaces.',
  },
  {
    fits: (clues) => clues.raisedIn(/ray\/(data\/|.*\/(session|function_trainable|function_runner)\.py)/),
    category: 'user-code',
    source: 'what your function takes, returns or reports',
    step: 'Call the function directly, and compare its arguments and result with the message.',
  },
  {
    fits: (clues) =>
      clues.is('KeyError', 'AttributeError', 'IndexError', 'TypeError', 'AssertionError', 'UnboundLocalError') &&
      !clues.situation.userFrame &&
      isBugOfRayService(clues),
    category: 'dependency',
    source: 'a bug in this release of Ray, since none of your code runs there',
    step: "Search Ray's issues for the message and the function that raised it, and try the newest release on all nodes.",
  },
  {
    fits: (clues) => inLibrary(clues) && clues.is('AttributeError', 'NameError') && !clues.says('NoneType'),
    ...VERSIONS,
  },
  {
    fits: (clues) => inLibrary(clues) && !clues.framesBelowUser.slice(-3).some((frame) => frame.owner === 'ray'),
    category: 'user-code',
    source: 'data or arguments that the library does not accept',
    step: 'Compare the message with the model and data that you pass.',
  },
  {
    fits: (clues) => clues.innermost !== undefined && !(clues.is('RuntimeError', 'Exception') && clues.text === ''),
    category: 'configuration',
    source: 'a setting or input that Ray does not accept',
    step: 'Compare the message with the settings that you pass.',
  },
  {
    fits: (clues) => !clues.innermost && !/^(Ray|Tune)|^(Runtime|OS)?(Error|Exception)$/.test(clues.type ?? ''),
    category: 'user-code',
    source: 'the code that Ray runs',
    step: 'Open the whole log that this came from: this text has no frames.',
  },
]
