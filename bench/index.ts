// usage: npm run bench [-- NAME…]   Prints a Markdown table. `docs/performance.md` says how each row is measured.
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir, totalmem } from 'node:os'
import { join } from 'node:path'
import { runnerImport } from 'vite'
import { benchBucket } from './bucket'
import { benchCapture } from './capture'
import { benchDiagnose } from './diagnose'
import { benchHangs } from './hangs'
import { makeLargeRun } from './large-run'
import { benchGrowth, benchLive } from './live'
import { benchSearch } from './search'
import { benchSizes } from './sizes'

const scratch = mkdtempSync(join(tmpdir(), 'raycause-bench-'))
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }))
process.on('SIGINT', () => process.exit(130))
// Node reads these certificates at every start, which would flatter a comparison with an empty process.
delete process.env.NODE_EXTRA_CA_CERTS
process.env.RAYCAUSE_HOME = join(scratch, 'home')

function largeRun(): string {
  const folder = process.env.RAYCAUSE_BENCH_RUN ?? join(scratch, 'large')
  if (!existsSync(folder)) makeLargeRun(folder)
  return folder
}

const BENCHMARKS: Record<string, () => Promise<void>> = {
  diagnose: () => benchDiagnose(largeRun()),
  sizes: () => benchSizes(scratch),
  // It loads the rules, which only Vite can gather.
  viewer: async () =>
    (await runnerImport<typeof import('./viewer')>('./bench/viewer.ts')).module.benchViewer(largeRun()),
  search: () => benchSearch(largeRun()),
  live: () => benchLive(largeRun(), scratch),
  growth: () => benchGrowth(scratch),
  capture: benchCapture,
  hangs: () => benchHangs(scratch),
  bucket: () => benchBucket(largeRun(), scratch),
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
const unknown = names.find((name) => !(name in BENCHMARKS))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`)
  process.exit(2)
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.versions.node}\n`)
console.log('| What | Measured | Beside | Target | Met |\n| --- | --- | --- | --- | --- |')
for (const name of names) await BENCHMARKS[name]?.()
