// Compiling is half the time of a small diagnosis, so the build keeps V8's bytecode beside the bundles.
// Node's own `enableCompileCache` needs Node 22, and a folder to write to.
import { isAscii } from 'node:buffer'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'

const FOLDER = join(__dirname, `bytecode-${process.versions.v8}-${process.platform}-${process.arch}`)

export const IS_BUILDING = process.env.RAYCAUSE_MAKE_CODE_CACHE !== undefined
const cacheOf = (bundle: string): string => join(FOLDER, `${basename(bundle)}.bin`)

const [BEFORE, AFTER] = ['(function (exports, require, module, __filename, __dirname) { ', '\n})']

/**
 * V8 checks only the length of the source, so each file ends with the source that its bytecode was made from.
 * The bytecode comes first because V8 copies it unless it is aligned.
 */
function keptFor(bundle: string): { source: string; cachedData?: Buffer } | null {
  if (dirname(bundle) !== __dirname || !(IS_BUILDING || existsSync(cacheOf(bundle)))) return null
  const bytes = readFileSync(bundle)
  // A script that is run this way cannot call import(), so such a bundle gets no bytecode.
  if (IS_BUILDING) return /\bimport\(/.test(bytes.toString()) ? null : { source: BEFORE + bytes.toString() + AFTER }
  const kept = readFileSync(cacheOf(bundle))
  const start = kept.length - BEFORE.length - bytes.length - AFTER.length
  if (start < 0 || !kept.subarray(start + BEFORE.length, -AFTER.length).equals(bytes)) return null
  return { source: kept.toString(isAscii(bytes) ? 'latin1' : 'utf8', start), cachedData: kept.subarray(0, start) }
}

/** Loads bundles from their bytecode where it is kept. Returns what keeps that of all bundles loaded so far. */
export function loadFromCodeCache(): () => void {
  const scripts = new Map<string, { script: Script; source: string }>()
  require.extensions['.cjs'] = (loaded, filename) => {
    const kept = keptFor(filename)
    if (!kept) return require.extensions['.js'](loaded, filename) as void
    const { source, cachedData } = kept
    // V8 compiles the source itself if the bytecode is not its own.
    const script = new Script(source, { filename, cachedData })
    if (IS_BUILDING) scripts.set(filename, { script, source })
    const run = script.runInThisContext() as (...scope: unknown[]) => void
    run(loaded.exports, createRequire(filename), loaded, filename, __dirname)
  }
  return () => {
    mkdirSync(FOLDER, { recursive: true })
    for (const [bundle, { script, source }] of scripts) {
      writeFileSync(cacheOf(bundle), Buffer.concat([script.createCachedData(), Buffer.from(source)]))
    }
  }
}
