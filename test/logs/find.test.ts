import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import type { FindRequest } from '../../src/core/model/logs'
import { logOf, numberedLines } from './support'

function finder(log: ReturnType<typeof logOf>) {
  return (pattern: string, row: number, direction: 1 | -1, more: Partial<FindRequest> = {}) =>
    log.service
      .findMatch(log.ref, {
        query: { pattern, regex: false, matchCase: false },
        from: { row },
        includesFrom: false,
        direction,
        level: null,
        readable: true,
        ...more,
      })
      .then((found) => found?.row ?? null)
}

test('matches are found near and far, across rotated parts, and round the end', async () => {
  const log = logOf(numberedLines(15_000, { 2: 'a needle', 14_000: 'ERROR Needle' }))
  writeFileSync(`${log.path}.1`, numberedLines(15_000, { 7000: 'needle' }))
  const find = finder(log)
  expect(await find('needle', 1, 1)).toBe(7000)
  expect(await find('needle', 7000, 1)).toBe(15_002)
  expect(await find('needle', 29_000, -1)).toBe(15_002)
  expect(await find('needle', 15_002, -1)).toBe(7000)
  expect(await find('needle', 29_000, 1)).toBe(7000)
  expect(await find('needle', 7000, 1, { includesFrom: true })).toBe(7000)
  expect(await find('needle', 1, 1, { level: 'error' })).toBe(29_000)
  expect(await find('thread', 1, -1)).toBeNull()
})

test('a page marks what is looked for, and a bad expression gets a sentence', async () => {
  const log = logOf('\x1b[31ma.b\x1b[0m axb\n')
  const marked = async (regex: boolean) =>
    (await log.read({ find: { pattern: 'A.b', regex, matchCase: false } })).lines[0]?.matches
  expect(await marked(false)).toEqual([[0, 3]])
  expect(await marked(true)).toEqual([
    [0, 3],
    [4, 7],
  ])
  const query = { pattern: '(a', regex: true, matchCase: false }
  await expect(finder(log)('', 1, 1, { query })).rejects.toThrow(/not a regular expression.*missing closing \)/)
})

test.each(['SchemaMismatch: column 3', 'StopIteration', 'subprocess.TimeoutExpired: after 5 seconds', 'Timeout: late'])(
  '%s is an error after frames, to every part of the viewer',
  async (last) => {
    const frames = ['Traceback (most recent call last):', '  File "a.py", line 1, in f', '    f()', '    ^^^']
    const lines = ['TrainLoss: 3', ...frames, last, 'TrainLoss: 2'].map((line) => `(train pid=7) ${line}`)
    const { service, ref, texts, search } = logOf(`${lines.join('\n')}\n`)
    expect(await service.findError(ref, 0, 1)).toBe(6)
    expect(await texts({ level: 'error' })).toEqual(lines.slice(1, 6))
    expect((await search(last.slice(2, 7), { level: 'error' })).lines.map(({ line }) => line)).toEqual([6])
    await expect
      .poll(() => service.fileTree('run', null, { text: '', errorsOnly: true }), { timeout: 20_000 })
      .toMatchObject([{ errors: 1 }])
  },
)
