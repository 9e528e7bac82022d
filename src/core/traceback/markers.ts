// The lines that give a traceback its structure. Each function takes a trimmed line.
import type { ChainLink } from '../model/finding'
import { precompiled } from '../text/precompiled'

/** Who raised an exception, as a `ray::name() (pid=…)` line or a console prefix says. */
export interface Raiser {
  pid: number | null
  process?: string
  node?: string
  rank?: number
}

export const TRACEBACK = String.raw`Traceback \(most recent call last\)`
export const TASK_HEADER = String.raw`ray(?:::|_(?=worker|\w{1,80}:))[^\n]{0,300}? ?\(pid=\d`
export const LINK_SENTENCE =
  'During handling of the above exception|The above exception was the direct cause of the following'

const PLAIN_HEADER = new RegExp(
  String.raw`^(?:[+|] )?(?:Exception Group |[\w.()]{1,200}\s{1,200}|${'[╭┌]?─'}{1,200} )?${TRACEBACK}(?::|\s*$| ${'─'})`,
)
const TASK = /^(?:ray::|(?=ray_))(.{1,300}?) ?\(pid=(\d{1,10})(?:, (?:ip|host)=([^\s,)]{1,100}))?/
const STARTS_TASK = new RegExp(`^${TASK_HEADER}`)

/** Lines that no exception's message holds: log records, Tune's reports, progress bars, prompts. */
const OTHER_OUTPUT = precompiled(
  new RegExp(
    [
      /^(?:\^C)?\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d/,
      /^\[?[IWEF]\d{3,4} \d\d:\d\d:\d\d/,
      /^(?:\[?(?:INFO|DEBUG)\b|WARNING:|(?:ERROR|CRITICAL)(?::[\w.]+:|[: ]\d{4}-\d\d-\d\d ))/,
      /^(?:(?:WARN(?:ING)?|ERROR|CRITICAL)[ :]+(?:\d{4}-)?\d\d-\d\d \d\d:|\[(?:Gloo|WARNING)\] |\S+:\d+:\d+ \[\d+\] .{0,60}NCCL (?:INFO|WARN)|\[rank\d+\]:\[)/,
      /^(?:== Status ==|Result for |Trial (?:status:|name\b|\S+ (?:errored|completed|finished|started|reported))|Training (?:errored|started|completed|finished))/,
      /^(?:Number of (?:errored )?trials|Current time:|Error file:|Failure # ?\d|[╭╰├┌└]─|\+-{5,}\+)/,
      /^(?:Exception (?:ignored|in thread|raised in creation)|Error in (?:atexit|sys\.excepthook)|--- Logging error|Unhandled error)/,
      /^(?:Process [\w:-]+:$|Task exception was never|Exception in callback|AsyncLLM output_handler|Killed$|={70,}$|\[end of output\])/,
      /^(?:Process finished with|Set the environment variable HYDRA|An unexpected internal error occurred while)/,
      /^(?:wandb: |srun: |slurmstepd|Stack \(most recent call first|-{70,}$|[=_-]{3,} \w.* [=_-]{3,}$)/,
      /^(?:\^C|\$ |>>> |PS [A-Z]:\\|(?:\([\w.-]+\) )?[\w.-]+@[\w.-]+:\S*[$#])/,
      /^\S{1,300}\.py:\d+: (?:\w*Warning: |\w+$)/,
      /^.{0,100}\d%\|/,
      /^(?::(?:job_id|actor_name|task_name):|(?:[Ss]tep|[Ee]poch|[Ii]ter(?:ation)?)[ :=]{1,3}\d)/,
      /^(?:\[(?:rank\d+\]:\[)?[IWEF]\d{3,4} |\*\*\* SIG|Loaded extension|Job '\S+' (?:failed|succeeded)|FAILED \S+::)/,
      /^.{0,150}(?:Job entrypoint command failed with exit code|runtime_env setup failed: )/,
    ]
      .map((pattern) => pattern.source)
      .join('|'),
  ),
)

export function readHeader(text: string): 'plain' | Raiser | null {
  if (text.startsWith('ray') && STARTS_TASK.test(text)) {
    const [, process, pid, node] = TASK.exec(text) ?? []
    if (pid) return { pid: Number(pid), process, ...(node && { node }) }
  }
  if (/^ray::\S{1,300}\(\)(?: \((?:\.\.\.|…).*)?$/.test(text))
    return { pid: null, process: text.slice(5).split(' ')[0] }
  return text.includes('Traceback (') && PLAIN_HEADER.test(text) ? 'plain' : null
}

export function readLink(text: string): ChainLink | null {
  if (text.startsWith('During handling of the above exception')) return 'during-handling'
  return text.startsWith('The above exception was the direct cause') ? 'direct-cause' : null
}

/** The rule above one exception of a group, or Ray Train's heading above one rank's. */
export function readMember(text: string): { index: number } | { rank: number } | 'end' | null {
  const numbered = /^(?:\+-)?\+-{8,20} (\d{1,6}) -{8,20}$/.exec(text)
  if (numbered) return { index: Number(numbered[1]) }
  const ranked = /^\[Rank (\d{1,6})(?:, ?\d{1,6}){0,2000}(?: Error Snippet)?\]:?$/.exec(text)
  if (ranked) return { rank: Number(ranked[1]) }
  return /^\+-{36}$/.test(text) ? 'end' : null
}

export function isOtherOutput(text: string): boolean {
  return OTHER_OUTPUT.test(text.slice(0, 400))
}

/** Drops the marks of inline code around a line, but not those that quote a name inside it. */
export function withoutCodeMarks(text: string): string {
  if (!text.includes('`')) return text
  const inner = text.replace(/^`{1,3}(?=\w)/, '')
  return /^([^`]+)`{1,3}$/.exec(inner)?.[1] ?? inner
}
