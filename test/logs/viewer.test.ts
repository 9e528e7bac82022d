import { appendFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { VIEWER_LIMITS } from '../../src/core/limits'
import { kindOf } from '../../src/core/observe/line-kind'
import { SEVERE_HINT } from '../../src/core/text/error-hints'
import { logOf, numberedLines } from './support'

test('any line is found, wherever the blocks of the index cut the lines', async () => {
  const lengths = fc.array(fc.constantFrom(0, 1, 80, 65_534, 65_535, 65_536, 300_000), { minLength: 1, maxLength: 12 })
  const finds = fc.asyncProperty(lengths, fc.nat(), async (sizes, pick) => {
    const lines = sizes.map((size, at) => at.toString(16).repeat(size))
    const first = pick % lines.length
    const shown = await logOf(`${lines.join('\n')}\n`, 'memory').texts({ at: { row: first + 1 } })
    expect(shown).toEqual(lines.slice(first).map((line) => line.slice(0, VIEWER_LIMITS.lineLength)))
  })
  await fc.assert(finds, { seed: 1, numRuns: 40 })
})

test.each(['disk', 'memory'] as const)('any line of a long log is found (%s)', async (where) => {
  const { read, texts } = logOf(numberedLines(400_000), where)
  expect(await texts({ at: { row: 333_333 }, before: 1, after: 2 })).toEqual(
    [333_332, 333_333, 333_334].map((step) => `INFO step ${step}`),
  )
  expect(await read({ at: 'end' })).toMatchObject({ anchor: 400_000, atEnd: true, atStart: false })
  expect((await read({ at: { row: 9e9 } })).anchor).toBe(400_000)
})

const SAMPLE = 'première 行\nValueError: 上 no\n\nlast'
test.each([
  ['CRLF', Buffer.from(SAMPLE.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(SAMPLE.replaceAll('\n', '\r'))],
  ['a UTF-8 mark', Buffer.from(`\ufeff${SAMPLE}`)],
  ['UTF-16', Buffer.from(`\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le').swap16()],
])('a file with %s reads and searches like a plain one', async (_, bytes) => {
  for (const where of ['disk', 'memory'] as const) {
    const { texts, service, ref, search } = logOf(bytes, where, 'console')
    expect(await texts()).toEqual(SAMPLE.split('\n'))
    expect(await service.findError(ref, 0, 1)).toBe(2)
    expect((await search('上 no$', { regex: true })).lines).toEqual([
      { line: 2, text: 'ValueError: 上 no', matches: [[12, 16]] },
    ])
  }
})

const PLAIN = 'first\nValueError: no\n\nlast'
test.each([
  ['UTF-16 with no mark', Buffer.from(PLAIN.replaceAll('\n', '\r\n'), 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(PLAIN, 'utf16le').swap16()],
  ['a run of NULs', Buffer.from('\0'.repeat(300) + PLAIN)],
])('ASCII with %s reads and searches like a plain file', async (_, bytes) => {
  for (const where of ['disk', 'memory'] as const) {
    const { texts, service, ref, search } = logOf(bytes, where, 'console')
    expect(await texts()).toEqual(PLAIN.split('\n'))
    expect(await service.findError(ref, 0, 1)).toBe(2)
    expect((await search('no$', { regex: true })).lines).toEqual([
      { line: 2, text: 'ValueError: no', matches: [[12, 14]] },
    ])
  }
})

test('colours become styles, a progress bar its last state, and a JSON record plain words', async () => {
  const record = '{"asctime": "2026-01-01 10:00:00,000", "levelname": "ERROR", "message": "a\\nb", "loss": NaN}'
  const { read, texts } = logOf(`a \x1b[1;31mred\x1b[0m b\n${'\r 10%|#  |'.repeat(50_000)}\r100%|###|\n${record}\n`)
  expect((await read()).lines).toMatchObject([
    { text: 'a red b', styles: [[2, 5, 'red bold']] },
    { text: '100%|###|' },
    { text: '2026-01-01 10:00:00,000 ERROR a\nb\nloss=NaN', level: 'error', row: 3 },
  ])
  expect((await texts({ readable: false }))[2]).toBe(record)
})

test('a line of a gigabyte is shortened, and the lines after it keep their numbers', async () => {
  const { path, read, service, ref } = logOf(`first\n${'x'.repeat(20_000)}`)
  truncateSync(path, 2 ** 30)
  appendFileSync(path, '\nKeyError: 1\n')
  const { lines } = await read()
  expect(lines.map(({ text }) => text.length)).toEqual([5, VIEWER_LIMITS.lineLength, 11])
  expect(lines[1]?.fullSize).toBeGreaterThan(1e9)
  expect(await service.findError(ref, 0, 1)).toBe(3)
}, 60_000)

test('errors are found in both directions, and a level filter keeps whole tracebacks', async () => {
  const trace = ['Traceback (most recent call last):', '  File "a.py", line 1, in f', '    f()', 'KeyError: 1']
  const special = {
    5: 'WARNING hot',
    90_000: 'ERROR late',
    ...Object.fromEntries(trace.map((text, at) => [50_000 + at, text])),
  }
  const { service, ref, texts } = logOf(numberedLines(100_000, special))
  expect(await service.findError(ref, 1, 1)).toBe(50_003)
  expect(await service.findError(ref, 90_000, -1)).toBe(50_003)
  expect(await service.findError(ref, 90_000, 1)).toBeNull()
  expect(await texts({ level: 'error' })).toEqual([...trace, 'ERROR late'])
  expect(await texts({ level: 'warning', at: 'end', before: 99 })).toEqual(['WARNING hot', ...trace, 'ERROR late'])
  expect(await service.logState(ref)).toMatchObject({ rows: 100_000, errors: 2, errorMarks: [50_003, 90_000] })
})

test.each([
  ['[2026-01-01 10:00:00,000 E 1 2] a.cc:1: down', 'error'],
  ['[2026-01-01 10:00:00,000 I 1 2] a.cc:1: SYSTEM_ERROR Error: no', 'info'],
  ['2026-01-01 10:00:00,000\tINFO a.py:1 -- status ERROR', 'info'],
  ['(train pid=7) ray.exceptions.RayTaskError(KeyError): x', 'error'],
  ['│ train_1   ERROR   0.1 │', null],
  ['/a/b.py:3: UserWarning: old', 'warning'],
  ['Fatal Python error: Aborted', 'error'],
  ['    raise ValueError("x")', null],
])('%s is %s', (line, kind) => {
  expect(kindOf(line)).toBe(kind)
  if (kind === 'error' || kind === 'warning') expect(line).toMatch(new RegExp(SEVERE_HINT))
})

test('a log is followed through growth, rotation, truncation and removal', async () => {
  const { path, service, ref, read, texts } = logOf('one\nValue')
  const first = await read()
  expect(await service.findError(ref, 0, 1)).toBeNull()
  appendFileSync(path, 'Error: two\n')
  expect(await service.findError(ref, 0, 1)).toBe(2)
  renameSync(path, `${path}.1`)
  writeFileSync(path, 'three\n')
  expect(await texts()).toEqual(['one', 'ValueError: two', 'three'])
  const { anchor, generation } = await read({ at: { file: path, line: 1 } })
  expect(anchor).toBe(3)
  expect(generation, 'the first lines name another file now').not.toBe(first.generation)
  expect((await read({ at: { file: `${path}.1`, line: 2 } })).anchor).toBe(2)
  writeFileSync(path, 'longer than before\n')
  expect((await read()).generation).not.toBe(generation)
  expect((await texts()).at(-1)).toBe('longer than before')
  for (const part of [path, `${path}.1`]) rmSync(part)
  expect((await service.logState(ref)).notice).toMatch(/no longer there/)
})

test('a file that the run does not list, and a page past the limit, are refused', async () => {
  const { service, ref, folder, read } = logOf('one\n')
  const path = join(folder, 'other.txt')
  writeFileSync(path, 'one\n')
  await expect(service.logState({ ...ref, path })).rejects.toThrow('is not among the files of this run')
  await expect(read({ after: VIEWER_LIMITS.pageLines + 1 })).rejects.toThrow('The arguments of readLog are not valid.')
})

test('a log that grows in uneven steps keeps its line numbers and its marks', async () => {
  const whole = numberedLines(30_000, { 7: 'KeyError: 1', 20_000: 'KeyError: 2' })
  const { path, service, ref, texts } = logOf('')
  for (let at = 0; at < whole.length; at += 40_001) {
    appendFileSync(path, whole.slice(at, at + 40_001))
    const lines = whole.slice(0, at + 40_001).trimEnd()
    expect((await texts({ at: 'end' })).join().trimEnd()).toBe(lines.slice(lines.lastIndexOf('\n') + 1))
    await service.findError(ref, 30_000, -1)
  }
  for (let row = 1000; row < 20_000; row += 1000) {
    expect(await texts({ at: { row }, after: 1 })).toEqual([`INFO step ${row}`])
  }
  expect(await service.logState(ref)).toMatchObject({ rows: 30_000, errorMarks: [7, 20_000] })
})

test.each(['utf8', 'utf16le'] as const)(
  'the end of a large %s file comes uncounted, and leads to its line',
  async (encoding) => {
    const text = `\ufeff${`${'x'.repeat(199)}\n`.repeat(100_000)}ERROR late\nlast`
    const { read } = logOf(Buffer.from(text, encoding))
    const { lines } = await read({ at: 'end', before: 1, takesUncounted: true })
    expect(lines).toMatchObject([
      { text: 'ERROR late', level: 'error', line: 0 },
      { text: 'last', line: 0 },
    ])
    const { file, fileId, offset } = lines[0]
    const counted = await read({ at: { file, fileId, offset, line: 0 }, after: 1 })
    expect(counted.lines).toMatchObject([{ text: 'ERROR late', line: 100_001 }])
  },
)

test('a line is followed into the copy that a rotation makes before it truncates', async () => {
  const { read, path } = logOf(numberedLines(50))
  const [{ file, fileId, line }] = (await read({ at: { row: 20 }, after: 1 })).lines
  writeFileSync(`${path}.1`, numberedLines(51))
  writeFileSync(path, 'new\n')
  const { lines } = await read({ at: { file, fileId, line } })
  expect(lines[0]).toMatchObject({ file: `${path}.1`, line: 20 })
  expect(lines.at(-1)).toMatchObject({ file: path, text: 'new' })
})

test('a held log takes in neither new lines nor a new part', async () => {
  const { service, ref, path, texts } = logOf('old\n')
  await texts()
  appendFileSync(path, 'later\n')
  renameSync(path, `${path}.1`)
  writeFileSync(path, 'new\n')
  const request = { at: 'start', before: 0, after: 9, level: null, readable: true } as const
  expect((await service.readLog({ ...ref, isHeld: true }, request)).lines).toMatchObject([{ text: 'old' }])
  expect(await texts()).toEqual(['old', 'later', 'new'])
})

test('a typed line of another file is refused', async () => {
  const { texts } = logOf(numberedLines(3))
  expect(await texts({ at: { origin: 'app.log', line: 3 } })).toEqual(['INFO step 3'])
  await expect(texts({ at: { origin: 'other.log', line: 3 } })).rejects.toThrow('no file called other.log')
})
