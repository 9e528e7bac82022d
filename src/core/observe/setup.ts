// What a program's output shows of its frameworks and its settings.
import { FRAMEWORKS } from '../frameworks/frameworks'
import { RULE_LIMITS } from '../limits'
import type { Setup } from '../model/setup'
import type { Line } from '../model/text'

const SIGNS: [name: string, sign: RegExp][] = [
  [
    'tune',
    /ray[\\/]tune[\\/](?:tuner?\.py|impl|execution)|\bTrial (?:status|name)\b|\bImplicitFunc\b|\bTuneError\b|== Status ==|\btune(?:_controller)?\.py:\d+ --/,
  ],
  [
    'train',
    /ray[\\/]train[\\/](?:v2|\w*trainer\.py|_internal[\\/](?:worker_group|backend_executor))|\bRayTrainWorker\b|\bTrainController\b/,
  ],
  ['serve', /ray[\\/]serve[\\/]|\bServe(?:Replica|Controller)\b/],
  ['data', /ray[\\/]data[\\/]|\bstreaming_executor\.py|\bMapBatches\(|MapWorker\b/],
  ['rllib', /ray[\\/]rllib[\\/]/],
  ['hydra', /Error executing job with overrides|HYDRA_FULL_ERROR|[\\/]hydra[\\/]_internal/],
  ['slurm', /\bslurmstepd\b|\bsrun: |\bSLURM_JOB/],
  ['kubernetes', /\bkube(?:ray|let|ctl|rnetes)\b|\.svc\.cluster\.local|KubeRay|Kubernetes/],
  ['cluster', /Connecting to existing Ray cluster|Job submission server address|Ray runtime started/],
  ...FRAMEWORKS.map(({ id, module, code, prints }): [string, RegExp] => {
    const paths = code && `/${module}/(?:${code.source.replaceAll('^', '')})`
    return [id, new RegExp([paths, prints?.source].filter(Boolean).join('|'))]
  }),
  ...FRAMEWORKS.flatMap(({ id, command }): [string, RegExp][] => (command ? [[`${id}-command`, command]] : [])),
]
export const RAY_CONNECTED = 'Connected to Ray cluster'
export const RAY_STARTED = new RegExp(`-- (?:Started a local Ray instance|${RAY_CONNECTED})`)
const OVERRIDES = /(?:with overrides|^Overrides): \[/
const COMMAND = /\bpython[\d.]* +(?:-\w+ +)*[\w./-]+ +(?=[-+\w])|\bvllm serve /
/** vLLM prints the arguments that differ from its defaults as a dict. */
const ENGINE_ARGUMENTS = /non-default args: \{/
const ASSIGNMENT = /(?:^|[\s'"[])\+{0,2}([a-z_][\w.]*)=((?:\[[^\]]*\]|[^\s'"])*)/gi
const FLAG = /\s(--[a-z][\w.-]*)(?:[= ](?!--)([^\s'"]+))?/gi
const DICT_ENTRY = /'(\w+)': '?([^,'{}]+)/g
/** Lines of either end of a text in which its signs are sought. */
const EDGE_LINES = 3000
const SIGN_LENGTH = 300
const COMMAND_LENGTH = 20_000

export function setupIn(lines: Line[]): Setup {
  const ends = lines.length > 2 * EDGE_LINES ? [...lines.slice(0, EDGE_LINES), ...lines.slice(-EDGE_LINES)] : lines
  const text = ends.map((line) => line.text.slice(0, SIGN_LENGTH)).join('\n')
  const uses = SIGNS.filter(([, sign]) => sign.test(text)).map(([name]) => name)
  const isServer = uses.includes('vllm-command')
  const settings = ends.flatMap((line) => settingsIn(line.text.slice(0, COMMAND_LENGTH), isServer))
  return {
    uses,
    showsStart: RAY_STARTED.test(text),
    settings: Object.fromEntries(settings.slice(-RULE_LIMITS.settings)),
  }
}

function settingsIn(line: string, isServer: boolean): [name: string, value: string][] {
  const head = line.slice(0, SIGN_LENGTH)
  const found = (pattern: RegExp, name = (typed: string): string => typed): [string, string][] =>
    [...line.matchAll(pattern)].map(([, typed = '', value = '']) => [name(typed), value])
  if (ENGINE_ARGUMENTS.test(head)) return found(DICT_ENTRY, (key) => (isServer ? `--${key.replaceAll('_', '-')}` : key))
  return OVERRIDES.test(head) || COMMAND.test(head) ? [...found(ASSIGNMENT), ...found(FLAG)] : []
}
