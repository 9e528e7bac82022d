import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { execFileSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { cliPath, scratchFolder } from '../support/folders'

const LOG = 'Traceback (most recent call last):\n  File "/app/train.py", line 3, in train\nKeyError: 7\n'

test('the command says the same with its bytecode, with that of another V8, and with none', () => {
  const folder = scratchFolder()
  cpSync(dirname(cliPath), folder, { recursive: true })
  const cache = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('code-cache-')),
  )
  const diagnose = () =>
    execFileSync('sh', ['-c', '"$0" "$1" diagnose - || true', process.execPath, join(folder, 'cli.cjs')], {
      input: LOG,
      encoding: 'utf8',
    })
  const first = diagnose()
  expect(first).toContain('KeyError: 7')
  for (const name of readdirSync(cache)) writeFileSync(join(cache, name), 'made by another V8'.repeat(9))
  expect(diagnose()).toBe(first)
  rmSync(cache, { recursive: true })
  expect(diagnose()).toBe(first)
})
