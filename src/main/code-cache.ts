// Compiling is half the time of a small diagnosis, so the build keeps V8's bytecode beside the bundles.
// Node's own `enableCompileCache` needs Node 22, and a folder to write to.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import Module, { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'

const FOLDER = join(__dirname, `bytecode-${process.versions.v8}-${process.platform}-${process.arch}`)

export const IS_BUILDING = process.env.RAYCAUSE_MAKE_CODE_CACHE !== undefined
const cacheOf = (bundle: string): string => join(FOLDER, `${basename(bundle)}.bin`)

/**
 * V8 checks only the length of the source, so each file ends with the source that its bytecode was made from.
 * The bytecode comes first because V8 copies it unless it is aligned.
 */
function bytecodeOf(bundle: string, source: Buffer): Buffer | undefined {
  if (IS_BUILDING || dirname(bundle) !== __dirname) return undefined
  const kept = readFileSync(cacheOf(bundle))
  return kept.subarray(-source.length).equals(source) ? kept.subarray(0, -source.length) : undefined
}

/** Loads bundles from their bytecode where it is kept. Returns what keeps that of all bundles loaded so far. */
export function loadFromCodeCache(): () => void {
  const scripts = new Map<string, Script>()
  require.extensions['.cjs'] = (loaded, filename) => {
    if (!IS_BUILDING && !existsSync(cacheOf(filename))) return require.extensions['.js'](loaded, filename) as void
    const bytes = readFileSync(filename)
    const cachedData = bytecodeOf(filename, bytes)
    const source = bytes.toString()
    // A script that is run this way cannot call import(), so such a bundle gets no bytecode.
    const isToKeep = IS_BUILDING && !/\bimport\(/.test(source)
    if (!cachedData && !isToKeep) return require.extensions['.js'](loaded, filename) as void
    // V8 compiles the source itself if the bytecode is not its own.
    const script = new Script(Module.wrap(source), { filename, cachedData })
    scripts.set(filename, script)
    const run = script.runInThisContext() as (...scope: unknown[]) => void
    run(loaded.exports, createRequire(filename), loaded, filename, __dirname)
  }
  return () => {
    mkdirSync(FOLDER, { recursive: true })
    for (const [bundle, script] of scripts) {
      writeFileSync(cacheOf(bundle), Buffer.concat([script.createCachedData(), readFileSync(bundle)]))
    }
  }
}
