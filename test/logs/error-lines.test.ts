import fc from 'fast-check'
import { expect, test } from 'vitest'
import { kindOf } from '../../src/core/observe/line-kind'
import { BUILT_IN_RULES } from '../../src/core/rules/catalogue'
import { ERROR_HINT, SEVERE_HINT } from '../../src/core/text/error-hints'
import { CRASH_HEADLINES, isCrashHeadline } from '../../src/core/traceback/crash-reader'
import { HintFinder } from '../../src/main/readers/files/hint-finder'
import { diagnose } from '../diagnosis/support'
import { logOf } from './support'

const HEADLINES = [
  'Fatal Python error: Aborted',
  'Windows fatal exception: access violation',
  ...['SEGV', 'ABRT', 'BUS', 'ILL', 'FPE', 'TRAP'].map((name) => `*** SIG${name} received at time=1 on cpu 0 ***`),
  'terminate called without an active exception',
  'libc++abi: terminating with uncaught exception of type int',
  'libc++abi: terminating due to uncaught exception of type int',
  'store.cc:12: Check failed: size > 0',
  ...['segmentation fault', 'bus error', 'floating-point exception'].map(
    (name) => `Unexpected ${name} encountered in worker.`,
  ),
  'Process finished with exit code 139 (interrupted by signal 11: SIGSEGV)',
  '[1]    4711 segmentation fault  python train.py',
  'Unhandled exception: St9bad_alloc. what(): std::bad_alloc',
  ...['Segmentation fault', 'Aborted', 'Bus error', 'Illegal instruction', 'Floating point exception'].map(
    (name) => `${name} (core dumped)`,
  ),
  ...['free', 'malloc', 'realloc', 'munmap_chunk', 'malloc_consolidate'].map((name) => `${name}(): invalid pointer`),
  'double free or corruption (out)',
  'corrupted size vs. prev_size',
  'corrupted double-linked list',
  'Segmentation fault',
  'Segmentation fault: 11',
]

/** Signals whose rules have only exceptions for samples. */
const FURTHER_SAMPLES = [
  '(raylet) A worker died or was killed while executing a task by an unexpected system error.',
  "!!! FAIL serialization: cannot pickle '_thread.lock' object",
]

const SIGNALS = BUILT_IN_RULES.filter(({ signal }) => signal).map(({ id, signal, samples }) => ({
  id,
  lines: [...samples, ...FURTHER_SAMPLES]
    .flatMap((sample) => sample.split('\n'))
    .filter((line) => signal?.line.test(line)),
}))

const ALL_LINES = [...HEADLINES, ...SIGNALS.flatMap(({ lines }) => lines)]

test('the headlines here are of every kind that the crash reader knows', () => {
  const kinds = CRASH_HEADLINES.match(/(?:\\.|\((?:\\.|[^)])*\)|[^|])+/g)!
  expect(kinds.filter((kind) => !HEADLINES.some((line) => new RegExp(kind).test(line)))).toEqual([])
  expect(HEADLINES.filter((line) => !isCrashHeadline(line))).toEqual([])
})

test.each(HEADLINES)('%s is an error line', (line) => {
  expect(line).toMatch(new RegExp(ERROR_HINT))
  expect(kindOf(line)).toBe('error')
})

test.each(SIGNALS)('the signal of $id is an error or a warning', ({ lines }) => {
  expect(lines).not.toEqual([])
  for (const line of lines) {
    expect(line).toMatch(new RegExp(ERROR_HINT))
    expect(kindOf(line), line).toMatch(/^(?:error|warning)$/)
  }
})

test('the marks, the counts of the tree and the level filter of search agree on those lines', async () => {
  const { service, search, ref, texts } = logOf(ALL_LINES.map((line) => `plain output\n${line}\n`).join(''))
  const errors = ALL_LINES.flatMap((line, at) => (kindOf(line) === 'error' ? [2 * at + 2] : []))
  expect(await texts({ level: 'warning' })).toEqual(ALL_LINES)
  expect(await service.findError(ref, 2 * ALL_LINES.length + 1, -1)).toBe(errors.at(-1))
  expect(await service.logState(ref)).toMatchObject({ errors: errors.length })

  const found = async (level: 'error' | 'warning') =>
    // Each character is a match of its own, so ripgrep's marks stand inside every hint.
    (await search('.', { regex: true, level })).lines.map(({ line }) => line)
  expect(await found('error')).toEqual(errors)
  expect(await found('warning')).toEqual(ALL_LINES.map((_, at) => 2 * at + 2))

  await expect
    .poll(() => service.fileTree('run', null, { text: '', errorsOnly: true }), { timeout: 20_000 })
    .toMatchObject([{ errors: errors.length }])
})

test('the finder gives the lines that the pattern matches', () => {
  const finder = new HintFinder(SEVERE_HINT)
  const pattern = new RegExp(SEVERE_HINT)
  const hint = fc.constantFrom(...SEVERE_HINT.split('|')).chain((each) => fc.stringMatching(new RegExp(`^${each}$`)))
  const part = fc.oneof(
    hint,
    hint.map((text) => text.slice(0, -1)),
    fc.constantFrom('\n', '\n', 'é', ' '),
  )
  const agrees = fc.property(fc.array(part), (parts) => {
    const units = Buffer.from(parts.join(''))
    const lines = units.toString().split(/(?<=\n)/)
    const found = finder.linesIn(units).map(({ start, end }) => units.toString('utf8', start, end))
    expect(found).toEqual(lines.filter((line) => pattern.test(line)))
  })
  fc.assert(agrees, { seed: 1, numRuns: 500 })
})

test('a hint that is too short to be found is refused', () => {
  expect(() => new HintFinder('Error|OOM')).toThrow('"OOM" is too short')
})

const FRAMES = (code: string) =>
  `Traceback (most recent call last):\n  File "/app/run.py", line 4, in main\n    ${code}\n`

test.each([
  ['wait()', 'Timeout', 'Timeout'],
  ['load()', 'OOM: 3 GB short', 'OOM'],
  ['load()', 'OOM', 'OOM'],
  ['load()', '_queue.Empty', '_queue.Empty'],
  ['raise bad_input(row)', 'bad_input: 7', 'bad_input'],
  ['load()', 'loss: 0.25', null],
  ['load()', 'Killed', null],
  ['load()', 'INFO: started', null],
])('after %s, the parser and the viewer take %s for the exception %s', async (code, last, type) => {
  const text = `${FRAMES(code)}${last}\nplain output\n`
  expect(diagnose(text).causes[0].root.type).toBe(type)
  if (type === null) return
  const { service, search, ref } = logOf(text)
  expect(await service.findError(ref, 0, 1)).toBe(4)
  expect((await search(last, { level: 'error', matchCase: true })).lines.at(-1)).toMatchObject({ line: 4 })
  await expect.poll(() => service.fileTree('run', null, { text: '', errorsOnly: true })).toMatchObject([{ errors: 1 }])
})

test('a word of other output among the frames is no exception', () => {
  const text = `${FRAMES('load()')}Ready\n  File "/app/load.py", line 9, in load\n    row['x']\nReady\nKeyError: 'x'\n`
  expect(diagnose(text).causes).toMatchObject([{ root: { type: 'KeyError', userFrame: { line: 9 } } }])
})
