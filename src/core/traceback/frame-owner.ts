import { frameworkOf } from '../frameworks/frameworks'
import type { CodePaths } from '../model/facts'
import type { FrameOwner } from '../model/finding'
import { precompiled } from '../text/precompiled'

const SHIPPED_BY_USER = /runtime_resources\/(?:working_dir_files|py_modules_files)\//
const INSTALLED = /(?:site|dist)-?packages\/|\.egg\/|\/pypi__|\/pip_deps/
/** Forums eat the backslash of `ray\_private`, which leaves `ray_private`. */
const INSTALLED_RAY = /-?packages\/ray(?:\/|_private\/|_raylet|_*init_*\.py)/
const RAY_SOURCE =
  /(?:^|\/)(?:python\/ray[/_]|ray\/?_(?:private\/|raylet)|ray\/(?:tune|rllib|train|air|data|serve|util|dashboard|autoscaler|cloudpickle|experimental|workers|dag|llm|_common|thirdparty_files)\/|ray\/(?:worker|actor|exceptions|remote_function|function_manager|serialization)\.py)/
/** Neither shortened by a poster, nor in a checkout, which developers link into their installed Ray. */
const WHOLE_PATH = /^(?:[a-z]:)?\/(?!.*(?:\.\.\.|…|python\/ray\/))/
const RUNTIME = precompiled(
  /(?:^|\/)lib(?:64)?\/(?:python|pypy)\d[\d.]*t?\/|^<(?:frozen|string>|__array_function__|decorator-gen|attrs |template|eval_with_key|built-?in|unknown)|^(?:<?stringsource>?$)|\.(?:pyx|pxi|pxd|c|cc|cpp)$/i,
)
/** On Windows the standard library lies in a plain `Lib` folder. */
const WINDOWS_RUNTIME = precompiled(
  /\/(?:python ?\d+|[\w.-]*conda\d?|miniforge3?|mambaforge|envs\/[^/]+|cpython-[^/]+|PythonSoftwareFoundation[^/]+)\/lib\/|\/lib\/(?:(?:threading|runpy|copy|copyreg|pickle|os|shutil|pathlib|queue|socket|subprocess|contextlib|argparse|tempfile|functools|inspect|typing)\.py|(?:asyncio|concurrent|multiprocessing|importlib|json|logging|collections)\/)/i,
)
const TOOLING =
  /\/(?:bin|Scripts)\/[\w-]+(?:\.exe\/.*|-script\.py)?$|\/pydev\/|\/_pydev_|\/debugpy\/|__autograph_generated_file|\/torchinductor_|\/torch_compile_cache\/|inductor_cache\/|\/c[a-z2-7]{51}\.py$|\/transformers_modules\/|\/databricks\/(?:python|spark)/
/** For paths that a poster has shortened, or that a box has cut. */
const KNOWN_LIBRARY = precompiled(
  /(?:^|\/)(?:torch\/(?:nn|autograd|utils|optim|cuda|distributed|distributions|_\w+|serialization\.py)|tensorflow(?:_core)?\/python|keras\/(?:src|engine|utils|layers)|numpy\/(?:_?core|lib)|pandas\/(?:core|io|_libs)|pyarrow|sklearn|gym(?:nasium)?\/(?:core\.py|wrappers|spaces|utils|envs\/registration\.py)|pytorch_lightning|lightning\/pytorch)(?:\/|$)/,
)

export function isInstalledRay(file: string): boolean {
  return INSTALLED_RAY.test(slashed(file))
}

/** `rayIsInstalled`: other frames of this process show it, so a folder named `ray` elsewhere is no checkout of it. */
export function ownerOf(file: string, codePaths: CodePaths, rayIsInstalled = false): FrameOwner {
  const path = slashed(file)
  const own = longestPrefix(path, codePaths.own)
  const library = longestPrefix(path, codePaths.library)
  if (own > 0 || library > 0) return own >= library ? 'user' : 'library'
  if (INSTALLED_RAY.test(path)) return 'ray'
  if (INSTALLED.test(path) || frameworkOf(path)) return 'library'
  if (SHIPPED_BY_USER.test(path)) return 'user'
  // Ray's Docker images run as the user `ray`.
  const mayBeCheckout = !rayIsInstalled || !WHOLE_PATH.test(path)
  if (mayBeCheckout && RAY_SOURCE.test(path.replace(/^\/home\/ray\//, ''))) return 'ray'
  return [RUNTIME, WINDOWS_RUNTIME, TOOLING, KNOWN_LIBRARY].some((pattern) => pattern.test(path)) ? 'library' : 'user'
}

function slashed(path: string): string {
  return path.includes('\\') ? path.replace(/\\+/g, '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase()) : path
}

function longestPrefix(path: string, prefixes: string[]): number {
  const matching = prefixes
    .map((prefix) => slashed(prefix).replace(/\/$/, ''))
    .filter((prefix) => `${path}/`.toLowerCase().startsWith(`${prefix.toLowerCase()}/`))
  return Math.max(0, ...matching.map((prefix) => prefix.length))
}
