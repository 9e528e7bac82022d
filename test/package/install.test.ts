import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { beforeAll, describe, expect, test } from 'vitest'
import { s3Environment } from '../../bench/s3-server'
import { EXAMPLES } from '../../src/core/protocol'
import { socketClient } from '../engine/client'
import { projectRoot, scratchFolder } from '../support/folders'

const INSTALL_TIME = 900_000

function npm(words: string[], cwd: string) {
  // npm needs the real home for its settings and cache.
  const env = { ...process.env, HOME: userInfo().homedir }
  return execFileSync('npm', [...words, '--no-audit', '--no-fund', '--loglevel=error'], { cwd, env, encoding: 'utf8' })
}

/** Packing builds, so it happens in a copy: other tests are running the checkout's build. */
function packed() {
  const copy = scratchFolder()
  const tracked = execFileSync('git', ['ls-files', '-z'], { cwd: projectRoot, encoding: 'utf8' }).split('\0')
  for (const name of tracked.filter(Boolean)) cpSync(join(projectRoot, name), join(copy, name))
  symlinkSync(join(projectRoot, 'node_modules'), join(copy, 'node_modules'))
  npm(['pack'], copy)
  return join(
    copy,
    readdirSync(copy).find((name) => name.endsWith('.tgz'))!,
  )
}

const sources = { 'npm pack': packed, 'a git URL': () => `git+${pathToFileURL(projectRoot).href}` }

describe.skipIf(!process.env.RAYCAUSE_TEST_INSTALL).each(Object.entries(sources))(
  'installed from %s (set RAYCAUSE_TEST_INSTALL=1: it takes minutes)',
  (_, source) => {
    let folder: string
    let command: string

    beforeAll(() => {
      folder = scratchFolder()
      command = join(folder, 'node_modules', '.bin', 'raycause')
      writeFileSync(join(folder, 'package.json'), '{}')
      npm(['install', '--allow-git=all', source()], folder)
    }, INSTALL_TIME)

    test('holds only what runs', () => {
      const installed = join(folder, 'node_modules', 'raycause')
      expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'out', 'package.json', 'resources'])
      expect(existsSync(join(folder, 'node_modules', 'electron'))).toBe(false)
    })

    test('diagnoses', () => {
      const example = join(folder, 'node_modules', 'raycause', 'resources', 'example')
      const { status, stdout } = spawnSync(command, ['diagnose', '--format', 'json', example], { encoding: 'utf8' })
      expect(status).toBe(1)
      expect(JSON.parse(stdout).causes).toHaveLength(5)
    })

    test('serves the window, whose engine opens each example', async ({ onTestFinished }) => {
      const server = spawn(command, ['serve', '--port', '0', '--no-open'])
      onTestFinished(() => void server.kill())
      const url = new URL((await once(createInterface({ input: server.stdout }), 'line'))[0])
      expect(await (await fetch(url)).text()).toContain('<title>Raycause')
      const { api } = await socketClient(url.href)
      const largestCauses = {
        sweep: 'A misspelt attribute',
        ranks: 'Shapes do not fit together',
        hang: 'Rank 1 is stuck on a lock',
      }
      for (const name of EXAMPLES) {
        const { runIds } = await api.open({ kind: 'example', name })
        expect(runIds).toHaveLength(1)
        expect((await api.watchRun(runIds[0]!))?.causes[0]?.title).toBe(largestCauses[name])
      }
    })

    test('answers a coding agent', async ({ onTestFinished }) => {
      const client = new Client({ name: 'test', version: '1' })
      const example = join(folder, 'node_modules', 'raycause', 'resources', 'example', 'sweep')
      await client.connect(new StdioClientTransport({ command, args: ['mcp', example] }))
      onTestFinished(() => client.close())
      expect(JSON.stringify(await client.callTool({ name: 'diagnose_run', arguments: {} }))).toContain('Cause 3')
    })

    test.runIf(process.platform === 'linux').each(['s3://runs', 'gs://runs'])('holds the client for %s', (url) => {
      const closed = 'http://127.0.0.1:9'
      const env = { ...process.env, ...s3Environment(closed), STORAGE_EMULATOR_HOST: closed }
      const isolated = join(projectRoot, 'scripts/loopback-only.sh')
      const { stderr } = spawnSync(isolated, [command, 'diagnose', url], { env, encoding: 'utf8' })
      expect(stderr).toContain('the connection to 127.0.0.1:9 failed')
    })

    test('runs a program', () => {
      writeFileSync(join(folder, 'train.py'), 'print("started")\n{}["missing"]\n')
      const result = spawnSync(command, ['run', '--', 'python3', 'train.py'], { cwd: folder, encoding: 'utf8' })
      expect(result).toMatchObject({ status: 1, stdout: 'started\n', stderr: expect.stringContaining('train.py:2') })
    })
  },
)
