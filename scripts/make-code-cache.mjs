// Diagnoses the example with the built command, and keeps the bytecode of all that ran.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from './set-up.mjs'

const home = mkdtempSync(join(tmpdir(), 'raycause-build-'))
// Anyone who has opened the window has settings, whose check is then kept too.
mkdirSync(join(home, 'config'))
writeFileSync(join(home, 'config', 'settings.json'), '{}')
Object.assign(process.env, { RAYCAUSE_HOME: home, RAYCAUSE_MAKE_CODE_CACHE: '1' })
process.argv.splice(2, Infinity, 'diagnose', '--format', 'json', join(root, 'resources', 'example'))

/** @type {{ saveCodeCache: () => void }} */
const { saveCodeCache } = createRequire(import.meta.url)('../out/main/cli.cjs')
process.on('exit', (status) => {
  rmSync(home, { recursive: true, force: true })
  // The example has causes, so any other status is a fault of the build.
  if (status === 1) saveCodeCache()
  process.exitCode = status === 1 ? 0 : 1
})
