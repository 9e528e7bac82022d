import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { makeLargeRun, type LargeRunSize } from './large-run'
import { CLI, peakMegabytesOf, printRow, race, timeCommand } from './measure'
import { ms, timeRipgrepPass } from './peers'

const wordsFor = (run: string): string[] => [
  CLI,
  'diagnose',
  '--format',
  'json',
  join(run, 'ray_results'),
  join(run, 'ray'),
]
const diagnosing = (run: string) => (): number => timeCommand(process.execPath, wordsFor(run))
const times = (time: number, peer: number): string => `${ms(time)} (${(time / peer).toFixed(1)}x)`

const peakMegabytes = (run: string): number => peakMegabytesOf(wordsFor(run))

/** `largeRun` is what `makeLargeRun` writes by default. The smaller runs that it is compared with are made here. */
export async function benchDiagnose(largeRun: string): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'raycause-bench-'))
  const made = (name: string, size: LargeRunSize): string => {
    makeLargeRun(join(scratch, name), size)
    return join(scratch, name)
  }
  try {
    const tenth = made('tenth', { copies: 40, logMegabytes: 100 })
    const time = await race({
      large: diagnosing(largeRun),
      ripgrep: () => timeRipgrepPass(largeRun),
      tenth: diagnosing(tenth),
      small: diagnosing(made('small', { copies: 1, logMegabytes: 0 })),
      node: () => timeCommand(process.execPath, ['-e', '']),
    })
    const peak = peakMegabytes(largeRun)
    const [fewLogs, manyLogs] = [
      peakMegabytes(made('few-logs', { copies: 40, logMegabytes: 10 })),
      peakMegabytes(tenth),
    ]

    printRow({
      what: '`diagnose` on 4,800 trials',
      measured: times(time.large, time.ripgrep),
      peer: `ripgrep ${ms(time.ripgrep)}`,
      target: '1.25x',
      met: time.large <= 1.25 * time.ripgrep,
    })
    printRow({ what: 'Its peak memory', measured: `${peak} MB`, target: '200 MB', met: peak <= 200 })
    printRow({
      what: 'Ten times the trials and log bytes',
      measured: times(time.large, time.tenth),
      peer: `a tenth ${ms(time.tenth)}`,
      target: '12x',
      met: time.large <= 12 * time.tenth,
    })
    printRow({
      what: 'Memory with ten times the log bytes',
      measured: `${manyLogs} MB`,
      peer: `a tenth ${fewLogs} MB`,
      target: 'flat',
      met: manyLogs <= 1.1 * fewLogs,
    })
    printRow({
      what: '`diagnose` on 12 trials',
      measured: times(time.small, time.node),
      peer: `empty Node ${ms(time.node)}`,
      target: '3.5x',
      met: time.small <= 3.5 * time.node,
    })
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
