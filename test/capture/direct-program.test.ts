import { ChildProcess } from 'node:child_process'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runDirectly } from '../../src/main/capture/direct-program'

test.skipIf(process.platform === 'win32')('a program that may not be signalled is awaited to its end', async () => {
  // What Node does for a child that runs as another user.
  const kill = vi.spyOn(ChildProcess.prototype, 'kill').mockImplementation(function (this: ChildProcess) {
    this.emit('error', Object.assign(new Error('kill EPERM'), { code: 'EPERM' }))
    return false
  })
  onTestFinished(() => kill.mockRestore())
  const ending = runDirectly({
    command: [process.execPath, '-e', 'process.exitCode = 7'],
    environment: process.env,
    descriptors: [],
    consolePath: null,
    onStart() {},
    onProblem() {},
    async beforeStop() {},
    onLostOutput() {},
  })
  process.emit('SIGALRM', 'SIGALRM')
  expect(kill).toHaveBeenCalledWith('SIGALRM')
  expect(await ending).toEqual({ code: 7 })
})
