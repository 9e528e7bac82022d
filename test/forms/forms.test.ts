// However a log is handed out, the diagnosis is that of the plain log.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { asTerminalShows } from '../../src/core/text/terminal'
import { serviceOver } from '../logs/support'
import { recording } from '../support/folders'
import { ENCODINGS } from '../traceback/generate'
import { BOXED, FORMS, LABELS, labelled, seeded } from './forms'
import { linesOf, opened, verdictOf } from './support'

const seed = Number(process.env.RAYCAUSE_FUZZ_SEED ?? 1)
const scale = Number(process.env.RAYCAUSE_FUZZ_SCALE ?? 1)

const RECORDINGS = [
  '2.0.0-process-deaths',
  '2.0.0-retries',
  '2.37.0-core-actor-crash',
  '2.37.0-core-actor-init',
  '2.37.0-pickling-error',
  '2.54.0-attribute-typo',
  '2.54.0-core-recovered',
  '2.54.0-core-task',
  '2.54.0-data-udf',
  '2.54.0-driver-sigterm',
]
const consoles = new Map()

async function consoleOf(name) {
  if (!consoles.has(name)) {
    const log = readFileSync(join(recording(name), 'console.txt'), 'utf8')
    consoles.set(name, { lines: linesOf(log), verdict: verdictOf((await opened(log)).diagnosis) })
  }
  return consoles.get(name)
}

async function shownAt(reader, { file, line }) {
  const { service } = serviceOver(() => reader.files())
  const request = { at: { file, line }, before: 0, after: 1, level: null, readable: true }
  return (await service.readLog({ kind: 'file', runId: 'run', path: file }, request)).lines[0]
}

test.each(Object.keys(FORMS))('%s gives the plain log’s diagnosis, and the viewer shows its evidence', async (form) => {
  const property = fc.asyncProperty(
    fc.constantFrom(...RECORDINGS),
    fc.constantFrom(...Object.keys(ENCODINGS)),
    fc.integer(),
    async (name, encoding, choices) => {
      const { lines, verdict } = await consoleOf(name)
      const content = ENCODINGS[encoding](FORMS[form](lines, seeded(choices)).replaceAll('\r\n', '\n'))
      const { diagnosis, reader, warnings } = await opened(content)
      expect({ ...verdictOf(diagnosis), warnings }).toEqual({ ...verdict, warnings: [] })
      for (const evidence of diagnosis.causes.map((cause) => cause.evidence[0])) {
        const shown = await shownAt(reader, evidence)
        expect(shown.line).toBe(evidence.line)
        expect(asTerminalShows(shown.text)).toContain(evidence.text.slice(0, 60).trim())
      }
    },
  )
  await fc.assert(property, { seed: seed + Object.keys(FORMS).indexOf(form), numRuns: 3 * scale, endOnFailure: true })
})

const rootsOf = ({ causes }) => causes.map(({ root, trials }) => [root.type, root.userFrame, trials])

test.each(Object.keys(BOXED))('%s gives the plain log’s roots', async (form) => {
  for (const name of RECORDINGS) {
    const { lines } = await consoleOf(name)
    const [plain, boxed] = [await opened(lines.join('\n')), await opened(BOXED[form](lines, seeded(seed)))]
    expect(rootsOf(boxed.diagnosis), name).toEqual(rootsOf(plain.diagnosis))
  }
})

test.each(RECORDINGS)('%s as UTF-16 with no byte order mark gives the plain log’s outcome and roots', async (name) => {
  const text = (await consoleOf(name)).lines.join('\n')
  const found = async (content) => {
    const { diagnosis } = await opened(content)
    return [diagnosis.run.outcome, rootsOf(diagnosis)]
  }
  const plain = await found(text)
  expect(await found(Buffer.from(text, 'utf16le'))).toEqual(plain)
  expect(await found(Buffer.from(text, 'utf16le').swap16())).toEqual(plain)
})

describe.each(Object.entries(LABELS))('%s', (_, label) => {
  const traceback = (line, error) => [
    'Traceback (most recent call last):',
    `  File "/srv/fit.py", line ${line}, in <module>`,
    '    step()',
    error,
  ]

  test.each([2, 12, 1100])('keeps %i ranks apart, and names the one that failed first', async (count) => {
    const logs = Array.from({ length: count }, (_, rank) =>
      rank === count - 1
        ? traceback(7, 'ZeroDivisionError: division by zero')
        : [
            'step 1',
            'step 2',
            ...traceback(9, 'RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4000'),
          ],
    )
    const { causes } = (await opened(labelled(logs, label, seeded(count)).join('\n'))).diagnosis
    expect(causes).toMatchObject([
      { root: { type: 'ZeroDivisionError', userFrame: { line: 7 } }, origin: [{ rank: count - 1 }] },
    ])
  })

  test('a console that two tasks print counts once', async () => {
    const { lines, verdict } = await consoleOf('2.0.0-process-deaths')
    expect(verdictOf((await opened(labelled([lines, lines], label, seeded(seed)).join('\n'))).diagnosis)).toEqual(
      verdict,
    )
  })
})

test('rich’s own traceback keeps a wrapped path and a wrapped message whole', async () => {
  const rows = [
    '/srv/a_rather_long_project_folder/sweeps_of_my',
    'own and',
    'others/and_more_folders_below_it/src/training_',
    'loop.py:2 in fit',
    '',
    '❱ 2 │   return int(size)',
  ]
  const log = [
    '╭────── Traceback (most recent call last) ───────╮',
    ...rows.map((row) => `│ ${row.padEnd(46)} │`),
    `╰${'─'.repeat(48)}╯`,
    'ValueError: invalid literal for int() with base ',
    "10: 'a value that is long enough to be wrapped ",
    "twice'",
  ]
  expect((await opened(log.join('\n'))).diagnosis.causes[0].root).toMatchObject({
    message: "invalid literal for int() with base 10: 'a value that is long enough to be wrapped twice'",
    userFrame: {
      file: '/srv/a_rather_long_project_folder/sweeps_of_myown and others/and_more_folders_below_it/src/training_loop.py',
      line: 2,
    },
  })
})

test('a log with neither times nor source lines is turned round by its first header', async () => {
  const log = [
    'Traceback (most recent call last):',
    '  File "/srv/main.py", line 3, in <module>',
    'ray.exceptions.RayTaskError(KeyError): ray::fit() (pid=9, ip=10.0.0.2)',
    '  File "/srv/fit.py", line 7, in fit',
    '  File "/srv/fit.py", line 2, in rate',
    "KeyError: 'lr'",
  ]
  const [cause] = (await opened(log.reverse().join('\n'))).diagnosis.causes
  expect([cause.root.userFrame.line, cause.evidence[0].line]).toEqual([2, 1])
})
