// For this recording the first release gave the fingerprint that has no line of the user's, whatever the inputs held.
import { expect, test } from 'vitest'
import { compareRuns } from '../../src/core/report/compare'
import { onlyRun, program, rayFolders } from '../runs/support'

test('a cause is still there when only one of two reports shows the call that led to it', async () => {
  const folder = program('data-bad-file')
  const [whole, files] = [await onlyRun([folder]), await onlyRun(rayFolders(folder))]
  expect(files.causes).toMatchObject([{ fingerprint: '52b823e28c8f' }])
  expect(whole.causes).toMatchObject([{ fingerprint: 'f05101996b82', fingerprintWithoutCall: '52b823e28c8f' }])
  for (const [now, before] of [
    [whole, files],
    [files, whole],
  ])
    expect(compareRuns([now], [before], 'before.json').causes).toMatchObject([{ status: 'still-there' }])
})
