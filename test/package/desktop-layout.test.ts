// Runs electron-builder around a placeholder for Electron's binary: all of the packaging but the installers.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { projectRoot, scratchFolder } from '../support/folders'

// Electron keeps its fuses after this marker: a version, a count, then one digit each.
const FUSE_MARKER = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09'
const FUSE_POSITIONS = {
  runAsNode: 0,
  nodeOptions: 2,
  nodeCliInspect: 3,
  asarIntegrity: 4,
  onlyFromAsar: 5,
  fileProtocol: 7,
}

describe.runIf(process.platform === 'linux' && process.env.RAYCAUSE_TEST_INSTALL)('the packaged desktop app', () => {
  let app: string
  let unpacked: string

  beforeAll(() => {
    const [placeholder, output] = [scratchFolder(), scratchFolder()]
    mkdirSync(join(placeholder, 'resources'))
    writeFileSync(join(placeholder, 'electron'), `${FUSE_MARKER}101100011`)
    const settings = [`--config.electronDist=${placeholder}`, `--config.directories.output=${output}`]
    execFileSync('npx', ['electron-builder', '--linux', 'dir', '--x64', ...settings], {
      cwd: projectRoot,
      env: { ...process.env, HOME: userInfo().homedir },
    })
    app = join(output, 'linux-unpacked')
    unpacked = join(app, 'resources', 'app.asar.unpacked')
  }, 300_000)

  test('has its fuses set, and keeps the one that NODE_EXTRA_CA_CERTS needs', () => {
    const digits = readFileSync(join(app, 'raycause-desktop'), 'latin1').slice(FUSE_MARKER.length)
    const on = Object.entries(FUSE_POSITIONS).filter(([, position]) => digits[position] === '1')
    expect(on.map(([name]) => name)).toEqual(['nodeOptions', 'asarIntegrity', 'onlyFromAsar'])
  })

  test('holds the entry, the preload script and the page, and no library but ripgrep', () => {
    const files: string[] = createRequire(import.meta.url)('@electron/asar').listPackage(
      join(app, 'resources', 'app.asar'),
    )
    const needed = ['/out/main/index.cjs', '/out/preload/index.cjs', '/out/renderer/index.html', '/resources/icon.png']
    expect(files).toEqual(expect.arrayContaining(needed))
    expect(files.filter((file) => /^\/(src|test)|node_modules\/(?!@vscode)/.test(file))).toEqual([])
  })

  test('leaves the engine, ripgrep, the example and the Python module where Node and the system reach them', () => {
    const engine = join(unpacked, 'out', 'main', 'engine.cjs')
    const script = `require(${JSON.stringify(engine)}); require('node:module').createRequire(${JSON.stringify(engine)})('@vscode/ripgrep').rgPath`
    const ripgrep = execFileSync(process.execPath, ['--no-warnings', '--print', script], { encoding: 'utf8' }).trim()
    expect(ripgrep).toContain(unpacked)
    expect(execFileSync(ripgrep, ['--version'], { encoding: 'utf8' })).toContain('ripgrep')
    for (const name of ['example/sweep/ray_results', 'python/sitecustomize.py']) {
      expect(existsSync(join(unpacked, 'resources', name)), name).toBe(true)
    }
  })
})
