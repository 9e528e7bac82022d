import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { cannotRun, python, RUN, user } from './support'

const COUNTS_INTERRUPTS = `
import os, signal, sys, time
if 'leave' in sys.argv: os.setpgrp()
seen = []
signal.signal(signal.SIGINT, lambda *_: seen.append(1))
print('ready')
while not seen: time.sleep(0.01)
time.sleep(0.6)
print('interrupts', len(seen))`

/** Types `raycause run -- python program.py` and then `rest` at a shell's prompt. */
async function atTerminal(program: string, rest: string, steps: unknown[][]) {
  const someone = user()
  writeFileSync(join(someone.home, 'program.py'), program)
  const line = `${[...RUN, python].map((word) => `'${word}'`).join(' ')} program.py ${rest}\n`
  const all = [['see', 'prompt> '], ['type', line], ...steps, ['see', 'prompt> ']]
  const driver = join(import.meta.dirname, 'at_terminal.py')
  const { stdout, stderr } = await someone.start([python, driver, JSON.stringify(all)]).finished
  expect(stderr).toBe('')
  return { screen: stdout, ...someone }
}

describe.skipIf(cannotRun)('raycause run at a terminal', () => {
  test('the program sees a terminal of the right size, and its colours and redraws arrive unchanged', async () => {
    const { screen, kept } = await atTerminal(
      `import os
print([os.isatty(n) for n in (0, 1, 2)], tuple(os.get_terminal_size(1)))
print('\\x1b[32m10%\\r100%\\x1b[0m')`,
      '',
      [],
    )
    expect(screen).toContain('[True, True, True] (100, 30)\r\n\x1b[32m10%\r100%\x1b[0m\r\n')
    expect(kept('console.txt')).toContain('10%\r100%\x1b[0m\n')
  })

  test('a redirected stream is no terminal, and the other stays one', async () => {
    const program = `import os, sys\nprint(os.isatty(1))\nprint('stderr', os.isatty(2), file=sys.stderr)`
    const { screen, home } = await atTerminal(program, '> out.txt', [])
    expect(screen).toContain('stderr True')
    expect(readFileSync(join(home, 'out.txt'), 'utf8')).toBe('False\n')
  })

  test.each(['', 'leave'])('one Ctrl+C arrives once (%s)', async (words) => {
    const { screen } = await atTerminal(COUNTS_INTERRUPTS, words, [
      ['see', 'ready'],
      ['type', '\x03'],
    ])
    expect(screen).toContain('interrupts 1')
  })

  test.each(['', 'leave'])('Ctrl+Z stops the job, and after fg it reads what is typed (%s)', async (words) => {
    const program = `import os, sys
if 'leave' in sys.argv: os.setpgrp()
print('got', input('first? ').upper())
print('got', input('second? ').upper())`
    const { screen } = await atTerminal(program, words, [
      ['see', 'first? '],
      ['type', 'one\n'],
      ['see', 'second? '],
      ['type', '\x1a'],
      ['see', 'Stopped'],
      ['see', 'prompt> '],
      // The shell waits only for its own child. Until the program has stopped too, it can take what is typed.
      ['pause', 1],
      ['type', 'fg\n'],
      ['see', 'program.py'],
      ['type', 'two\n'],
    ])
    expect(screen).toMatch(/got ONE.*got TWO/s)
  })

  test('a password is not shown or kept', async () => {
    const { screen, kept } = await atTerminal(`import getpass\nprint('length', len(getpass.getpass()))`, '', [
      ['see', 'Password'],
      ['type', 'hunter2\n'],
    ])
    expect(screen).toContain('length 7')
    expect(screen + kept('console.txt')).not.toContain('hunter2')
  })

  test('the program learns of a new window size', async () => {
    const program = `import os, signal, time
sizes = []
signal.signal(signal.SIGWINCH, lambda *_: sizes.append(os.get_terminal_size(1).columns))
print('ready')
while 61 not in sizes: time.sleep(0.01)
print('columns', sizes[-1])`
    const { screen } = await atTerminal(program, '', [
      ['see', 'ready'],
      ['resize', [20, 61]],
    ])
    expect(screen).toContain('columns 61')
  })
})
