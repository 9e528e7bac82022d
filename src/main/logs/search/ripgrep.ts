import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { existsSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { pipeline } from 'node:stream/promises'
import type { TextQuery } from '../../../core/model/logs'
import { outsideAsar } from '../../app-files'
import type { LocatedFile } from '../../readers/run-reader'
import { reasonOf } from '../../sources/file-errors'
import { batchesOf, type Batch, type Target } from './batches'
import { PipedFiles } from './piped-files'

const MOST_PROCESSES = 8
// One thread each: such a process prints as it reads, where several threads hold back each file's matches.
const COMMON = ['--no-config', '--text', '--threads=1', '--color=never', '--no-heading']
const OUTPUT = ['--null', '--with-filename', '--line-number', '--no-context-separator', '--crlf', '--line-buffered']
const PRINTED_LINE = /^([^\0]*)\0(\d+)([:-])/

export interface GrepLine {
  target: Target
  line: number
  text: string
  isMatch: boolean
}

interface Grep {
  /** The pattern, and how to match and print it. */
  options: string[]
  /** Matches after which ripgrep may leave a file. */
  perFile?: number
  /** Options of a second ripgrep that thins the first one's output. */
  filter?: string[]
  signal: AbortSignal
  onLine(line: GrepLine): void
}

export function patternOptions({ pattern, regex, matchCase }: TextQuery): string[] {
  return [...(regex ? [] : ['--fixed-strings']), matchCase ? '--case-sensitive' : '--ignore-case', '--regexp', pattern]
}

/** Runs ripgrep over files on all cores. Returns what could not be read, and throws if the pattern is refused. */
export async function grep(files: LocatedFile[], request: Grep): Promise<string[]> {
  const { rgPath } = await import('@vscode/ripgrep')
  const batches = batchesOf(files)
  const problems: string[] = []
  const work = async (): Promise<void> => {
    for (const batch of batches) {
      if (request.signal.aborted) return
      await grepBatch(outsideAsar(rgPath), batch, request, problems)
    }
  }
  await Promise.all(Array.from({ length: Math.min(MOST_PROCESSES, availableParallelism()) }, work))
  return problems
}

async function grepBatch(program: string, batch: Batch, request: Grep, problems: string[]): Promise<void> {
  const { folder, targets } = batch
  if (folder && !existsSync(folder)) return void problems.push(`${folder}: no such folder`)
  const piped = folder === null ? new PipedFiles([...targets.values()], problems) : null
  const limit = request.perFile && !piped ? [`--max-count=${request.perFile}`] : []
  const names = piped ? ['-'] : [...targets.keys()].map((name) => (name === '-' ? './-' : name))
  const start = (words: string[]): ChildProcessWithoutNullStreams =>
    spawn(program, [...COMMON, ...words], { cwd: folder || undefined, windowsHide: true })

  const searcher = start([...OUTPUT, ...limit, ...request.options, '--', ...names])
  const filter = request.filter && start(['--no-context-separator', '--line-buffered', ...request.filter, '-'])
  // A pipe breaks when a process is stopped or refuses its pattern, and both show elsewhere.
  pipeline(piped?.stream() ?? [], searcher.stdin).catch(() => undefined)
  if (filter) pipeline(searcher.stdout, filter.stdin).catch(() => undefined)

  let complaints = ''
  searcher.stderr.setEncoding('utf8').on('data', (text: string) => (complaints += text))
  onLines((filter ?? searcher).stdout, (printed) => {
    const [head, name = '', number, separator] = PRINTED_LINE.exec(printed) ?? []
    if (head === undefined || request.signal.aborted) return
    const target = targets.get(name)
    const place = piped ? piped.place(Number(number)) : target && { target, line: Number(number) }
    if (place) request.onLine({ ...place, text: printed.slice(head.length), isMatch: separator === ':' })
  })
  await Promise.all([searcher, ...(filter ? [filter] : [])].map((child) => ended(child, request.signal)))

  for (const complaint of complaints.split(/^rg: /m).filter(Boolean)) {
    const [, name = '', reason] = /^(.*): (.*) \(os error \d+\)\s*$/.exec(complaint) ?? []
    if (reason === undefined) throw new Error(refusal(complaint))
    problems.push(`${targets.get(name)?.path ?? name}: ${reason.toLowerCase()}`)
  }
}

/** Unlike `readline`, it takes no carriage return for the end of a line. */
function onLines(stream: NodeJS.ReadableStream, onLine: (line: string) => void): void {
  let rest = ''
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = (rest + text).split(/\r?\n/)
    rest = lines.pop() ?? ''
    for (const line of lines) onLine(line)
  })
}

function ended(child: ChildProcessWithoutNullStreams, signal: AbortSignal): Promise<void> {
  const stop = (): void => void child.kill()
  signal.addEventListener('abort', stop)
  return new Promise<void>((resolve, reject) => {
    child.on('close', () => resolve())
    child.on('error', (error) => reject(new Error(`ripgrep could not be started: ${reasonOf(error)}.`)))
  }).finally(() => signal.removeEventListener('abort', stop))
}

function refusal(complaint: string): string {
  const reason = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.trim().split('\n')[0] ?? ''
  return `This is not a regular expression that can be searched for: ${reason.replace(/\.$/, '')}.`
}
