// Compiling is half the time of a small diagnosis, so the build keeps V8's bytecode beside the bundles.
// Node's own `enableCompileCache` needs Node 22, and a folder to write to.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import Module, { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'

const FOLDER = join(__dirname, `code-cache-${process.versions.v8}-${process.platform}-${process.arch}`)

const cacheOf = (bundle: string): string => join(FOLDER, `${basename(bundle)}.bin`)

/** Loads bundles from their bytecode where it is kept. Returns what keeps that of all bundles loaded so far. */
export function loadFromCodeCache(): () => void {
  const isBuilding = require.main !== module && process.env.RAYCAUSE_MAKE_CODE_CACHE !== undefined
  const scripts = new Map<string, Script>()
  require.extensions['.cjs'] = (loaded, filename) => {
    const cache = cacheOf(filename)
    const cachedData = dirname(filename) === __dirname && existsSync(cache) ? readFileSync(cache) : undefined
    if (!cachedData && !isBuilding) return require.extensions['.js'](loaded, filename) as void
    // V8 compiles the source itself if the bytecode does not fit.
    const source = readFileSync(filename, 'utf8')
    if (isBuilding && /\bimport\(/.test(source)) throw new Error(`${filename} calls import(), which bytecode cannot.`)
    const script = new Script(Module.wrap(source), { filename, cachedData })
    scripts.set(filename, script)
    const run = script.runInThisContext() as (...scope: unknown[]) => void
    run(loaded.exports, createRequire(filename), loaded, filename, __dirname)
  }
  return () => {
    mkdirSync(FOLDER, { recursive: true })
    for (const [bundle, script] of scripts) writeFileSync(cacheOf(bundle), script.createCachedData())
  }
}
