import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { RECORD_LIMITS } from '../../src/core/limits'
import { scratchFolder } from '../support/folders'
import { cannotRun, python, RUN, user } from './support'

const code = (text: string) => [python, '-c', text]
const until = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 30_000 })

function countsSignal(name: string) {
  return code(`import signal, time
seen = []
signal.signal(signal.${name}, lambda *_: seen.append(1))
print('ready', flush=True)
while not seen: time.sleep(0.01)
time.sleep(0.6)
print(len(seen))`)
}

describe.skipIf(cannotRun)('raycause run behaves like the bare command', () => {
  test('in its arguments, stdin, stdout and stderr, and adds nothing when all goes well', async () => {
    const program = code(
      `import sys\nprint(sys.argv[1:], sys.stdin.read())\nopen('/dev/stderr', 'w').write('no newline')`,
    )
    expect(await user().run([...program, '--open', 'a b', '$HOME', ''], 'typed')).toEqual({
      code: 0,
      signal: null,
      stdout: "['--open', 'a b', '$HOME', ''] typed\n",
      stderr: 'no newline',
    })
  })

  test('in its environment, path, descriptors and signal handling', async () => {
    const someone = user({ LANG: 'C', PYTHONPATH: '/some/where' })
    const program = code(`import os, signal, sys
print(sorted((k, v) for k, v in os.environ.items() if k not in ('PYTHONPATH', 'RAYCAUSE_RECORD')))
print(sys.path, os.getcwd(), os.listdir('/dev/fd'), [signal.getsignal(n) for n in range(1, 28)])`)
    expect(await someone.run(program)).toEqual(await someone.start(program).finished)
  })

  test('in the order of stdout and stderr where both go to one place', async () => {
    const program = code(`import os\nfor n in range(400): os.write(1 + n % 2, b'%d ' % n)`)
    const { stdout } = await user().start(['sh', '-c', '"$@" 2>&1', 'sh', ...RUN, ...program]).finished
    expect(stdout).toBe(Array.from({ length: 400 }, (_, n) => `${n} `).join(''))
  })

  const inShell = (script: string, variables = {}) =>
    user(variables).start(['/bin/bash', '-c', script, 'bash', ...RUN]).finished

  test.each([
    ['with', {}],
    ['without', { PATH: '' }],
  ])('in the files that it inherits, %s Python', async (_, variables) => {
    const script = `echo in >i; "$@" /bin/sh -c 'read word <&9; echo $word >&3' 3>o 9<i; read word <o; echo $word`
    expect(await inShell(script, variables)).toMatchObject({ stdout: 'in\n', stderr: '' })
  })

  test.runIf(process.platform === 'linux')('in the pipes that it inherits', async () => {
    const { stdout } = await inShell(`"$@" sh -c 'cat <&4 >&5' 4< <(echo piped) 5>&1 >/dev/null | cat`)
    expect(stdout).toBe('piped\n')
  })

  test.runIf(process.platform === 'linux')('in arguments, variables and a folder that are not UTF-8', async () => {
    const program = `sh -c 'printf %s "$1$2$V$(basename "$(pwd -P)")" | od -An -tx1' sh $'\\xe9' $'\\xe8'`
    const { stdout } = await inShell(`mkdir $'\\xfc'; cd $'\\xfc'; V=$'\\xff' "$@" ${program}`)
    expect(stdout.trim()).toBe('e9 e8 ff fc')
  })

  test.runIf(process.platform === 'linux').each(['exit 0', 'echo a; exit 7', 'echo a'])(
    'in the status of `%s` when stdout is full',
    async (program) => {
      const { stdout } = await inShell(
        `sh -c '${program}' >/dev/full; echo $?; "$@" sh -c '${program}' >/dev/full; echo $?`,
      )
      const [bare, relayed] = stdout.split('\n')
      expect(relayed).toBe(bare)
    },
  )

  test('when stdout fills up later, it runs on, and the loss is told', async () => {
    const script = `head -c 99000 /dev/zero >out; ulimit -f 100; "$@" sh -c 'seq 2000; sleep 0.2; seq 2000' >>out`
    expect(await inShell(script)).toMatchObject({ code: 0, stderr: expect.stringContaining('could not be written') })
  })

  test('in its exit status', async () => {
    const { code: status, stdout, stderr } = await user().run(code('raise SystemExit(7)'))
    expect([status, stdout]).toEqual([7, ''])
    expect(stderr).toContain('exit status 7')
  })

  test.each(['SIGTERM', 'SIGKILL', 'SIGUSR1'])('when %s ends it', async (signal) => {
    expect(await user().run(code(`import os, signal; os.kill(os.getpid(), signal.${signal})`))).toMatchObject({
      signal,
    })
  })

  test('when it crashes, with the status that a shell would show', async () => {
    expect((await user().run(['sh', '-c', 'ulimit -c 0; kill -SEGV $$'])).code).toBe(139)
  })

  test.each([
    ['SIGINT', 'Raycause alone', 1],
    ['SIGINT', 'the process group', -1],
    ['SIGTERM', 'Raycause alone', 1],
    ['SIGTERM', 'the process group', -1],
    ['SIGUSR1', 'Raycause alone', 1],
    ['SIGHUP', 'Raycause alone', 1],
  ])('%s sent to %s arrives once', async (signal, _, sign) => {
    const { pid, output, finished } = user().start([...RUN, ...countsSignal(signal)])
    await until(() => output.stdout !== '')
    process.kill(sign * pid, signal)
    expect(await finished).toMatchObject({ code: 0, stdout: 'ready\n1\n', stderr: '' })
  })

  test('under nohup, it outlives a hang-up', async () => {
    const program = code(`import time; print('ready', flush=True); time.sleep(1); print('done')`)
    const { pid, output, finished } = user().start(['bash', '-c', 'nohup "$@"; exit', 'bash', ...RUN, ...program])
    await until(() => output.stdout !== '')
    process.kill(-pid, 'SIGHUP')
    expect((await finished).stdout).toBe('ready\ndone\n')
  })

  test('SIGKILL to Raycause ends the program', async () => {
    const { pid, output, finished } = user().start([
      ...RUN,
      ...code(`import time; print(1, flush=True); time.sleep(99)`),
    ])
    await until(() => output.stdout !== '')
    process.kill(pid, 'SIGKILL')
    // The pipes close only when the program has gone too.
    expect((await finished).signal).toBe('SIGKILL')
  })

  test('it ends when its reader does', async () => {
    const { stdout } = await user().start(['sh', '-c', '"$@" | head -1', 'sh', ...RUN, 'yes']).finished
    expect(stdout).toBe('y\n')
  })

  test('a child left in the background does not hold it up, and can still print', async () => {
    const someone = user()
    const script = '(while [ ! -e go ]; do sleep 0.05; done; echo late) & echo early'
    const { child, finished } = someone.start([...RUN, 'sh', '-c', script])
    await until(() => child.exitCode === 0)
    writeFileSync(join(someone.home, 'go'), '')
    expect((await finished).stdout).toBe('early\nlate\n')
  })

  test.each([
    ['no-such-program', 127, 'command not found'],
    ['/', 126, 'permission denied'],
  ])('when %s cannot start', async (program, status, reason) => {
    const someone = user()
    expect(await someone.run([program])).toMatchObject({ code: status, stderr: `raycause: ${program}: ${reason}\n` })
    expect(someone.records()).toEqual([])
  })

  test('on a machine without Python', async () => {
    const someone = user({ PATH: scratchFolder() })
    const result = await someone.run(['/bin/sh', '-c', 'read word; echo $word; echo two >&2; exit 3'], 'one\n')
    expect(result).toMatchObject({ code: 3, stdout: 'one\n', stderr: expect.stringMatching(/^two\n/) })
    expect(someone.kept('console.txt')).toContain('one\n')
  })

  test("the user's own sitecustomize still runs", async () => {
    const folder = scratchFolder()
    writeFileSync(join(folder, 'sitecustomize.py'), 'print("mine")\nVALUE = 5')
    const { stdout } = await user({ PYTHONPATH: folder }).run(code('import sitecustomize; print(sitecustomize.VALUE)'))
    expect(stdout).toBe('mine\n5\n')
  })

  test('where no record can be written, it runs all the same and says so', async () => {
    const file = join(scratchFolder(), 'file')
    writeFileSync(file, '')
    const result = await user({ RAYCAUSE_HOME: file }).run(code('print(1); raise SystemExit(4)'))
    expect(result).toMatchObject({ code: 4, stdout: '1\n', stderr: expect.stringContaining('Nothing was recorded') })
  })
})

describe.skipIf(cannotRun)('the record', () => {
  test('of a program that fails before Ray starts is diagnosed at once, and found later', async () => {
    const someone = user()
    writeFileSync(
      join(someone.home, 'train.py'),
      `import logging
try: open('cache')
except OSError: logging.exception('No cache')
secret = 'hun' + 'ter2'
{}['lr']`,
    )
    const { code: status, stdout, stderr } = await someone.run([python, 'train.py'])
    expect([status, stdout]).toEqual([1, ''])
    expect(stderr.split('raycause: ')[1]).toMatch(/KeyError.*train\.py:5/s)

    const { causes, noticed, runs } = await someone.diagnose()
    expect(causes.map(({ root }) => [root.type, root.userFrame.line])).toEqual([['KeyError', 5]])
    expect(causes[0].origin).toMatchObject([{ kind: 'driver' }])
    expect(noticed).toMatchObject([{ root: { type: 'FileNotFoundError' } }])
    expect(runs).toMatchObject([{ state: 'finished', name: expect.stringMatching(/^python\S* train\.py$/) }])

    const [record] = someone.records()
    expect(JSON.parse(someone.kept('run.json'))).toMatchObject({ version: 1, ending: { code: 1 } })
    expect(statSync(record).mode & 0o777).toBe(0o700)
    for (const name of readdirSync(record)) {
      expect(statSync(join(record, name)).mode & 0o777).toBe(0o600)
      expect(someone.kept(name)).not.toContain('hunter2')
    }
  })

  test('keeps the error of a thread as the cause of a hang that the user ends', async () => {
    const someone = user()
    writeFileSync(
      join(someone.home, 'train.py'),
      `import threading
loader = threading.Thread(target=lambda: 1 / 0)
loader.start(); loader.join()
raise KeyboardInterrupt`,
    )
    expect((await someone.run([python, 'train.py'])).signal).toBe('SIGINT')
    expect((await someone.diagnose()).causes.map(({ root }) => root.type)).toContain('ZeroDivisionError')
  })

  // Elsewhere there is always a display, and a window would open.
  test.runIf(process.platform === 'linux')('is served with --open, as soon as its session starts', async () => {
    const someone = user()
    const program = code(`import os, time
os.makedirs('tmp/ray/session_2026-01-02_00-00-00_000000_%d/logs' % os.getpid())
while not os.path.exists('go'): time.sleep(0.05)`)
    const { output, finished } = someone.start([...RUN.slice(0, -1), '--open', '--', ...program])
    const address = /http:\/\/127\S+\n/
    await until(() => address.test(output.stderr))
    expect((await fetch(address.exec(output.stderr)?.[0] ?? '', { redirect: 'manual' })).status).toBeLessThan(400)
    writeFileSync(join(someone.home, 'go'), '')
    expect(await finished).toMatchObject({ code: 0, stdout: '' })
  })

  test('keeps the end of a console that passes its limit', async () => {
    const someone = user()
    const flood = code(`for _ in range(${(2.5 * RECORD_LIMITS.consoleSize) / 1024}): print('x' * 1023)\nprint('last')`)
    await someone.start(['sh', '-c', '"$@" >/dev/null', 'sh', ...RUN, ...flood]).finished
    expect(someone.kept('console.txt').slice(-100)).toContain('x\nlast\n')
    expect(someone.kept('console.txt.1').length).toBeLessThanOrEqual(RECORD_LIMITS.consoleSize)
    expect(existsSync(join(someone.records()[0], 'console.txt.2'))).toBe(false)
  })

  test('is tied to its session even where the recorder cannot attach', async () => {
    const someone = user()
    mkdirSync(join(someone.home, 'tmp', 'ray', 'session_2026-01-01_00-00-00_000000_1'), { recursive: true })
    const program = `import os; os.mkdir('tmp/ray/session_2026-01-02_00-00-00_000000_%d' % os.getpid())`
    await someone.run([python, '-I', '-c', program])
    const { sessions } = JSON.parse(readFileSync(join(someone.records()[0], 'run.json'), 'utf8'))
    expect(sessions).toMatchObject([{ name: expect.stringContaining('2026-01-02') }])
  })
})
