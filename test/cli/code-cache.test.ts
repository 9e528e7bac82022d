import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { BUILT_IN_RULES } from '../../src/core/rules/catalogue'
import { cliPath, scratchFolder } from '../support/folders'

const LOG = 'Traceback (most recent call last):\n  File "/app/train.py", line 3, in train\nKeyError: 7\n'

function copyOfBuild() {
  const folder = scratchFolder()
  cpSync(dirname(cliPath), folder, { recursive: true })
  const cache = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('bytecode-'))!,
  )
  const kept = readdirSync(cache).map((name) => ({
    bytecode: join(cache, name),
    bundle: join(folder, basename(name, '.bin')),
  }))
  const diagnose = () =>
    spawnSync(process.execPath, [join(folder, 'cli.cjs'), 'diagnose', '-'], { input: LOG, encoding: 'utf8' }).stdout
  return { cache, kept, diagnose }
}

test('the command says the same with its bytecode, with that of another V8, and with none', () => {
  const { cache, kept, diagnose } = copyOfBuild()
  const first = diagnose()
  expect(first).toContain('KeyError: 7')
  for (const { bytecode } of kept) writeFileSync(bytecode, readFileSync(bytecode).fill('made by another V8', 0, 200))
  expect(diagnose()).toBe(first)
  rmSync(cache, { recursive: true })
  expect(diagnose()).toBe(first)
})

test('V8 accepts all the bytecode that a diagnosis offers it', () => {
  const spy = join(scratchFolder(), 'spy.cjs')
  writeFileSync(
    spy,
    `const vm = require('vm')
    vm.Script = class extends vm.Script {
      constructor(...words) { super(...words); console.error(this.cachedDataRejected) }
    }`,
  )
  const { stderr } = spawnSync(process.execPath, ['-r', spy, cliPath, 'diagnose', '-'], {
    input: LOG,
    encoding: 'utf8',
  })
  expect(new Set(stderr.trim().split('\n'))).toEqual(new Set(['false']))
})

// The build escapes other characters, but cannot within String.raw.
test('the bundles of a diagnosis are ASCII, which V8 keeps at one byte a character', () => {
  const lines = copyOfBuild().kept.flatMap(({ bundle }) => readFileSync(bundle, 'utf8').split('\n'))
  expect(lines.length).toBeGreaterThan(1000)
  expect(lines.filter((line) => /\P{ASCII}/u.test(line))).toEqual([])
})

test('the bundles hold every built-in rule, and none of their samples', () => {
  const code = copyOfBuild()
    .kept.map(({ bundle }) => readFileSync(bundle, 'utf8'))
    .join('\n')
  expect(BUILT_IN_RULES.filter(({ id }) => !code.includes(`id: "${id}"`))).toEqual([])
  expect(code.match(/\b(?:samples|nearMisses): \[\s*(?:from(?:User|Library)|["`]).*/g)).toBeNull()
})

test('a bundle that was edited without a change of length does not run its old bytecode', () => {
  const { kept, diagnose } = copyOfBuild()
  expect(diagnose()).toContain('User code')
  for (const { bundle } of kept)
    writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('User code', 'Your code'))
  expect(diagnose()).toContain('Your code')
})
