import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { makeLargeRun } from './large-run'

const READ_FILES = /(?:experiment_state.*|params\.json|result\.json|error\.txt)$/
const HOUR = 3600

/** Writes `count` launches of the recorded 12-trial sweep, an hour apart, into `folder/ray_results`. */
export function makeManyRuns(folder: string, count: number): string {
  const seed = join(folder, 'seed')
  makeLargeRun(seed, { copies: 1, logMegabytes: 0 })
  const results = join(seed, 'ray_results')
  const files = readdirSync(results, { recursive: true, encoding: 'utf8' })
    .filter((path) => READ_FILES.test(path))
    .map((path) => ({ path, text: readFileSync(join(results, path), 'utf8') }))
  const paths = files.map(({ path }) => path).join('\n')
  const [, sweep = '', day = ''] = /_([0-9a-f]{5})_00000_.*(\d{4}-\d\d-\d\d)_/.exec(paths) ?? []
  const varying = new RegExp(`${sweep}(?=_0)|${day}[_ ]\\d\\d|\\b17\\d{8}\\b`, 'g')

  for (let launch = 0; launch < count; launch++) {
    const earlier = (text: string): string =>
      text.replace(varying, (found) => {
        if (found === sweep) return (0xa0000 + launch).toString(16)
        if (!found.startsWith(day)) return String(Number(found) - launch * HOUR)
        const time = new Date(Date.parse(`${day}T${found.slice(-2)}:00Z`) - launch * HOUR * 1000)
        return time.toISOString().slice(0, 13).replace('T', found.charAt(day.length))
      })
    for (const { path, text } of files) {
      const file = join(folder, 'ray_results', earlier(path))
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, earlier(text))
    }
  }
  rmSync(seed, { recursive: true })
  return join(folder, 'ray_results')
}
