import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const CLI = fileURLToPath(new URL('../out/main/cli.cjs', import.meta.url))

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b)
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? NaN
}

export function median(values: number[]): number {
  return percentile(values, 0.5)
}

export function isInstalled(program: string): boolean {
  return spawnSync(program, ['--version'], { stdio: 'ignore' }).error === undefined
}

/** Milliseconds that a command takes, its output thrown away. */
export function timeCommand(program: string, words: string[]): number {
  const start = performance.now()
  const { error } = spawnSync(program, words, { stdio: 'ignore' })
  if (error) throw error
  return performance.now() - start
}

/** Median milliseconds of each task. They take turns, after one round to warm the cache, so that noise hits all alike. */
export async function race<Name extends string>(
  tasks: Record<Name, () => number | Promise<number>>,
  rounds = 7,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => number | Promise<number>>(tasks).map(([name, task]) => ({
    name,
    task,
    times: [] as number[],
  }))
  for (let round = 0; round <= rounds; round++) {
    for (const { task, times } of entries) times.push(await task())
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times.slice(1))])) as Record<Name, number>
}

export interface Row {
  what: string
  measured: string
  /** The peer's figure from the same run, where there is one. */
  peer?: string
  target?: string
  met?: boolean
}

/** One row of a Markdown table, under the heading that `npm run bench` prints. */
export function printRow({ what, measured, peer = '', target = '', met }: Row): void {
  console.log(`| ${what} | ${measured} | ${peer} | ${target} | ${met === undefined ? '' : met ? 'yes' : 'NO'} |`)
}

const REPORT_PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))"

/** The most memory that Node takes when started with these words. */
export function peakMegabytesOf(words: string[]): number {
  const { stderr, status } = spawnSync(process.execPath, ['--import', REPORT_PEAK, ...words], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  })
  // A command that gave up would take little, and so meet its target.
  if (status !== 0 && status !== 1) throw new Error(`The measured command failed: ${stderr}`)
  return Math.round(Number(stderr.trim().split('\n').at(-1)) / 1000)
}
