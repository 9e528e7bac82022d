import { MINUTE, wallTimeIn, type WallTime } from '../../../core/model/clock'
import { entrypointIn, jobLineIn, wordsIn } from '../../../core/observe/job-lines'
import { RAY_STARTED } from '../../../core/observe/setup'
import { decodeText } from '../../../core/text/decode'
import { looksBinary } from '../../../core/text/read-text'
import type { Place } from '../../readers/files/place'
import { readEach } from '../../readers/files/read-ahead'
import { EXPORT_NAME, openExport, tooLarge } from '../../sources/exports/export-file'
import { stampOf } from '../../sources/source'

const HEAD = 256 * 1024
const RAY_OUTPUT =
  /Ray instance|Ray cluster|ray::|ray\.exceptions|[\\/]ray[\\/]\w+[\\/.]|ray_results|\(\S* ?pid=\d+|\(raylet\)|Job finished successfully|[Ee]ntrypoint (?:command|for job)|runtime_env setup|^Failure # \d/m
const RAY_LOG_LINE = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}\s+[A-Z]+ \w+\.py:\d+ --/

const JOURNAL_EXPORT = /^__CURSOR=s=\w+;.*\n__REALTIME_TIMESTAMP=/

const TRIAL_ID = /_([0-9a-f]{5})_\d{5}\b/g
const JOB_STATUS = /\b(?:SUCCEEDED|FAILED|STOPPED)\b|Job entrypoint command failed|runtime_env setup failed/
/** From a session's start to the line in which its driver says so. */
const STARTUP = 2 * MINUTE

/** What the start of a text says about the run that it belongs to. */
export interface TextHead {
  /** For a log service's export, its messages. */
  file: Place
  text: string
  isRayOutput: boolean
  time: WallTime | null
  /** The part that the ids of one sweep's trials share. */
  sweeps: string[]
  /** The submission ids that it names. */
  jobs: string[]
  /** The script that printed it and failed, where the jobs that it quotes have runs of their own. */
  script?: string
}

export interface ConsoleOwner {
  /** Strings that only this run's console can hold. */
  marks: string[]
  sweeps: string[]
  job: { program: { submission: string | null } } | null
  /** When each of its sessions and experiments began. */
  starts: WallTime[]
  /** How many leading characters its nearest path has in common with a file's. */
  nearness(path: string): number
}

export class TextHeads {
  private readonly known = new Map<string, { stamp: string; size: number; head: TextHead | null }>()
  private readonly ends = new WeakMap<TextHead, TextHead>()

  async ofEach(files: Place[], opened: Place[] = []): Promise<Map<Place, TextHead | null>> {
    const read = async (file: Place) => [file, await this.of(file, opened.includes(file))] as const
    return new Map(await readEach(files, (file) => file, read))
  }

  /** A long start with nothing of Ray's, such as an installer's output, leaves only the names at the text's end. */
  async withEnd(head: TextHead): Promise<TextHead> {
    if (head.time !== null || (this.known.get(head.file.path)?.size ?? 0) < HEAD) return head
    const whole = this.ends.get(head) ?? {
      ...headOf(head.file, `${head.text}\n${await head.file.tail(HEAD)}`),
      time: null,
    }
    this.ends.set(head, whole)
    return whole
  }

  /** Null for a file that holds no text. If it was opened by name, a warning says so. */
  async of(file: Place, wasOpened: boolean): Promise<TextHead | null> {
    const stat = await file.statFile()
    const known = this.known.get(file.path)
    if (!stat || known?.stamp === stampOf(stat) || (known && known.size >= HEAD && stat.size >= known.size)) {
      return known?.head ?? null
    }
    const bytes = await file.read(0, HEAD)
    const isBinary = looksBinary(bytes)
    const text = isBinary ? '' : decodeText(bytes)
    const isBlank = text.trim() === '' && stat.size <= HEAD
    if (wasOpened)
      file.complain(isBinary ? 'is not a text file' : isBlank && bytes.length === stat.size ? 'is empty' : null)
    const head =
      isBinary || isBlank ? (known?.head ?? null) : await logIn(file, text, stat.size, wasOpened, known?.head)
    this.known.set(file.path, { stamp: stampOf(stat), size: bytes.length, head })
    return head
  }
}

/** The file itself or, of an export, its messages. */
async function logIn(
  file: Place,
  text: string,
  size: number,
  wasOpened: boolean,
  known?: TextHead | null,
): Promise<TextHead | null> {
  if (JOURNAL_EXPORT.test(text)) {
    file.complain('is in the binary format of `journalctl -o export`. Save it with `journalctl --all -o json`')
    return null
  }
  const exported = await openExport(file, text)
  if (!exported) return wasOpened || !EXPORT_NAME.test(file.name) ? headOf(file, text) : null
  if (size > exported.sizeLimit) {
    file.complain(tooLarge(exported.sizeLimit))
    return null
  }
  return headOf(
    known?.file.path === exported.messages.path ? known.file : file.beside(exported.messages),
    exported.head,
  )
}

function headOf(file: Place, text: string): TextHead {
  const lines = text.split('\n')
  const timed = lines.find((line) => RAY_STARTED.test(line)) ?? RAY_LOG_LINE.exec(text)?.[0] ?? ''
  const sweeps = [...new Set(Array.from(text.matchAll(TRIAL_ID), (match) => match[1] ?? ''))]
  const jobs = [...new Set(lines.flatMap((line) => jobLineIn(line)?.job ?? entrypointIn(line)?.job ?? []))]
  return { file, text, isRayOutput: timed !== '' || RAY_OUTPUT.test(text), time: wallTimeIn(timed), sweeps, jobs }
}

/** The runs whose trials or results folder the text names. */
export function namedIn<Owner extends ConsoleOwner>(head: TextHead, runs: Owner[]): Owner[] {
  return runs.filter(({ sweeps, marks }) =>
    sweeps.length > 0 && head.sweeps.length > 0
      ? sweeps.some((sweep) => head.sweeps.includes(sweep))
      : marks.some((mark) => head.text.includes(mark)),
  )
}

/** The jobs whose status the text tells, in whatever words a script has chosen. */
function submittedIn<Owner extends ConsoleOwner>({ text, jobs }: TextHead, runs: Owner[]): Owner[] {
  const lines = text.split('\n').filter((line) => JOB_STATUS.test(line))
  const words = new Set([...jobs, ...lines.flatMap(wordsIn)])
  return runs.filter(({ job }) => words.has(job?.program.submission ?? ''))
}

/** The runs whose driver printed this text: by the names in it, else by its time, else by lying beside the only run. */
export function ownersOf<Owner extends ConsoleOwner>(head: TextHead, runs: Owner[]): Owner[] {
  const named = namedIn(head, runs)
  if (named.length === 1 || (named.length > 1 && head.sweeps.length > 0)) return named
  const delay = ({ starts }: Owner): number => Math.min(...starts.map((start) => Math.abs(start - (head.time ?? 0))))
  const possible = runs.filter(({ sweeps }) => head.sweeps.length === 0 || sweeps.length === 0)
  const guessed = (): Owner[] =>
    head.time === null ? submittedIn(head, possible) : possible.filter((run) => delay(run) < STARTUP)
  const fitting = named.length > 0 ? named : guessed()
  const nearness = (run: Owner): number => run.nearness(head.file.path)
  const [best] = fitting.sort((a, b) => nearness(b) - nearness(a) || delay(a) - delay(b))
  if (best) return [best]
  const [only] = possible
  const folderLength = head.file.path.length - head.file.name.length
  return only && runs.length === 1 && head.time === null && nearness(only) >= folderLength ? [only] : []
}
