// Which part of a path is a person cannot be guessed. So every folder above the project, the environment and the
// results is private, unless it is a word such as `mnt`.
import { hasListedWord, hasOwnWord, isCommonFolder, isLibrary, isMadeOfWords } from './ordinary-words'

const SLASH = String.raw`(?:\\?/|\\{1,4})`
const NAME = String.raw`[\p{L}\p{N}_.@+~$=%-]{1,255}`
const SPACED_NAME = String.raw`${NAME}(?: (?:- )?(?!-)${NAME}){0,4}`
const DRIVE = String.raw`\b[A-Za-z]:(?!//)`
const SHARE = String.raw`(?<![\w\\])\\{2,4}(?![nrt]\\|x[\da-f]{2}|u[\da-f]{4})[A-Za-z][\w.-]{1,253}`
const STORE = String.raw`\b(?:file|local|s3a?|gs|gcs|hdfs|abfss?|oss|nfs|smb|sftp)://[\w.@:-]{0,253}`
/** A trial's folder has `=` and `,` in its name. */
const NOT_MID_PATH = String.raw`(?<!(?:/|_\d{5}_|_[\da-f]{8}_)\S{0,255})`
const DATA_ENDING =
  'txt|log|out|err|[ct]sv|jsonl?|ya?ml|toml|ini|xml|pkl|pickle|pth?|ckpt|bin|safetensors|np[yz]|parquet|arrow|h5|db|gz|zip|tar|tgz|zst|png|jpe?g|wav|pem|crt|onnx|gguf'
const PATH = new RegExp(
  [
    // Only quotes, or a text that is nothing else, show where a path with spaces ends.
    String.raw`(?<=^|["'])(?:${DRIVE}|${STORE}|(?=/))(?<spaced>(?:${SLASH}${SPACED_NAME}){1,40}${SLASH}${NAME})(?=$|\\?["'])`,
    String.raw`(?:${DRIVE}|${SHARE}|${STORE})(?<rooted>(?:${SLASH}${NAME}){1,60})`,
    String.raw`(?<=^|[^\p{L}\p{N}_./\\~…*)\]}>-]|\\[nt]|\s-[IL])(?<!(?:GET|POST|PUT|DELETE|route|url:) )(?<plain>(?:\\?/${NAME}){2,60})`,
    String.raw`(?<![^\s"'\x60=:,([])(?<dotted>(?:~|\$HOME|\.\.?)(?:(?:\\?/|\\\\)${NAME}){1,60})`,
    // Only a file's ending tells a path from a division, a metric or a model's name.
    String.raw`(?<![^\s"'\x60=,([])(?=[\p{L}\p{N}_-]{1,255}/)${NOT_MID_PATH}(?<bare>[\p{L}\p{N}_-]{1,255}(?:/${NAME}){1,60}\.(?:py|ipynb|sh|${DATA_ENDING}))(?![\w(/]|\.\w)`,
  ].join('|'),
  'gu',
)

const FILE_NAME = new RegExp(
  String.raw`\.(?:[a-z]{1,2}\d?|\w*\d\w*|py[cix]|ipynb|${DATA_ENDING}|cfg|conf|html|[ch]pp|cuh|dll|exe|dylib|whl|lock|tmp|sock|key|dat|idx|model)$`,
  'i',
)
const NOT_PERSONAL =
  /^\/(?:usr\/(?:share|local\/(?:cuda[\d.-]*|nvidia|mpi|ucx|Ascend|Cellar|etc)|(?:local\/)?(?:lib\w*|s?bin|include))|lib\d*|s?bin|etc|proc|sys|dev(?!\/shm)|api|v\d|ray\.\w[\w.]*)(?:\/|$)/
/** From here down, a program chose the names. */
const MADE_BY_A_TOOL =
  /^(?:ray_results|session_(?:latest|\d{4}-.*)|(?:site|dist)-packages|(?:ana|mini)conda\d?|miniforge\d?|conda-bld|feedstock_root|_private|_internal|\.(?:conda|venv|pyenv|pixi)|bazel-\w+|python\d\.\d+|ipykernel_\d+)$/
/** Programs and people both make folders in these. */
const SHARED_WITH_TOOLS = /^\.(?:local|cache)$/
const A_TOOLS_CACHE =
  /^(?:torch_(?:extensions|compile_cache)|flashinfer|uv|pip|bazel|(?:models|datasets)--.*|[\da-f]{16,})$/
const IN_AN_EXPERIMENT =
  /(?:^|_)[\da-f]{5}_\d{5}(?:_|$)|_[\da-f]{8}_\d+_|^(?:experiment_state-|tuner\.pkl|trainer\.pkl)/
const ONLY_IN_A_HOME = /^(?:ray_results|(?:ana|mini)conda\d?|\.[a-z]+)$/

interface Folder {
  name: string
  start: number
}

interface PrivateFolder extends Folder {
  /** It cannot be a person's, so its name is not searched for elsewhere. */
  isInHome: boolean
}

/** Each path of a text, as its parts. A relative one starts with `.` or `..`, and one in a home with `~`. */
export function pathsIn(text: string): Folder[][] {
  if (!/[/\\]/.test(text)) return []
  return [...text.matchAll(PATH)].map(({ 0: whole, groups = {}, index }) => {
    const path = (groups.spaced ?? groups.rooted ?? groups.plain ?? groups.dotted ?? groups.bare ?? '').replace(
      /(?<=\w)\.+$/,
      '',
    )
    const from = index + whole.lastIndexOf(path)
    const parts = [...path.matchAll(/[^/\\]+/g)].map((part) => ({ name: part[0], start: from + part.index }))
    return groups.bare ? [{ name: '.', start: from }, ...parts] : parts
  })
}

function keyOf(path: Folder[], length = path.length): string {
  return `/${path
    .slice(0, length)
    .map(({ name }) => name)
    .join('/')}`
}

/** Learns from all paths of a report where its projects, results and homes are. */
export class PrivateFolders {
  private readonly projects = new Set<string>()
  private readonly experiments = new Set<string>()
  private readonly homes = new Set(['/~', '/$HOME'])

  constructor(
    home: string,
    /** Whether the report shows a module of that name. */
    private readonly isModule: (name: string) => boolean,
  ) {
    for (const path of pathsIn(home)) this.homes.add(keyOf(path))
  }

  learn(path: Folder[], isExperiment: boolean): void {
    const names = path.map(({ name }) => name)
    if (/^(?:home|Users)$/.test(names[0] ?? '') && ONLY_IN_A_HOME.test(names[2] ?? '')) this.homes.add(keyOf(path, 2))
    const experiment = isExperiment ? names.length : names.findIndex((name) => IN_AN_EXPERIMENT.test(name))
    if (experiment > 1) this.experiments.add(keyOf(path, experiment))
    // A script in `/data` does not make a project of all that is there.
    else if (/\.(?:py|ipynb)$/.test(names.at(-1) ?? '') && !names.slice(0, -1).every(isCommonFolder))
      this.projects.add(keyOf(path, names.length - 1))
  }

  in(path: Folder[]): PrivateFolder[] {
    if (NOT_PERSONAL.test(keyOf(path, 3)) || isOfAPackage(path)) return []
    const found: PrivateFolder[] = []
    let key = ''
    let homeAt = -1
    let isInCache = false
    const isRelative = /^\.\.?$/.test(path[0]?.name ?? '')
    for (const [index, folder] of path.entries()) {
      const { name } = folder
      key += `/${name}`
      const isEnvironment = path[index - 1]?.name.endsWith('envs') && /^(?:lib|bin)$/i.test(path[index + 1]?.name ?? '')
      if (found.length === 0 && isSharedByMany(path, index)) continue
      if (MADE_BY_A_TOOL.test(name) || isLibrary(name) || isEnvironment || IN_AN_EXPERIMENT.test(name)) return found
      const isInHome = homeAt >= 0 && index > homeAt
      isInCache ||= SHARED_WITH_TOOLS.test(name)
      if (isInCache) {
        if (A_TOOLS_CACHE.test(name) || (index === path.length - 1 && isFileName(name))) return found
        if (hasOwnWord(name) && name !== 'pypoetry') found.push({ ...folder, isInHome })
        continue
      }
      if (this.experiments.has(key) && (found.length > 0 || hasListedWord(name) || isInHome || isRelative || index > 2))
        return found
      const isProject = this.projects.has(key)
      // A script can lie directly in a person's folder, so a project keeps its name only where that is ruled out.
      if (isProject && (isInHome || this.isModule(name) || (found.length > 0 && hasListedWord(name)))) return found
      if (this.homes.has(key)) homeAt = index
      const isLast = index === path.length - 1
      if (isLast && (isInHome || isFileName(name))) return found
      // What `./` names alone is a program, as in `./configure`.
      const mayName = isRelative ? hasOwnWord(name) && path.length > 2 : !isMadeOfWords(name)
      if (mayName && !/^(?:\.+|~|\$\w+|[a-z]|v\d+)$/.test(name)) found.push({ ...folder, isInHome })
      if (isProject) return found
    }
    return found
  }
}

/** Stacks and compilers name source files from their package on, as in `asyncio/events.py` or `../aten/a.cu`. */
function isOfAPackage(path: Folder[]): boolean {
  const [start = '', first = '', file = ''] = [0, 1, -1].map((index) => path.at(index)?.name)
  if (!/^\.\.?$/.test(start)) return false
  if (/\.(?:cc?|cpp|cuh?|h|hpp|rs|go|S|pyx)$/.test(file)) return true
  const holdsPeople = (isCommonFolder(first) && !/^(?:src|lib|app|common)$/.test(first)) || /^(?:exp|\.\.)/.test(first)
  return start === '.' && file.endsWith('.py') && !holdsPeople
}

/** As in `/data/ray_results/ann/sweep` or `/mnt/pytorch/ann`, where people have their folders below a tool's name. */
function isSharedByMany(path: Folder[], index: number): boolean {
  const [above = '', name = '', below = ''] = [-1, 0, 1].map((step) => path[index + step]?.name)
  if (name === 'ray_results') return path.findIndex((folder) => IN_AN_EXPERIMENT.test(folder.name)) > index + 2
  return isLibrary(name) && /^(?:data|mnt|nfs|nas|gpfs|lustre|scratch|shared?)\d*$/.test(above) && !hasListedWord(below)
}

/** `ann.lee` is a person, so a short ending counts only if files have it. */
function isFileName(name: string): boolean {
  return FILE_NAME.test(name)
}
