import { describe, expect, onTestFinished, test } from 'vitest'
import { Members } from '../../src/core/correlate/hangs/members'
import { CONFIRMING_SAMPLES, stackWaits } from '../../src/core/correlate/hangs/stack-waits'
import { Workers } from '../../src/core/correlate/workers'
import { findAlerts } from '../../src/core/explain/alerts'
import { readDump } from '../../src/core/stacks/read-dump'
import { context } from '../diagnosis/support'
import { diagnoseJson } from '../support/cli'
import { isolatedEnvironment } from '../support/folders'
import { liveSession, LOCK_LINE } from './live-session'
import { inGet, spyDump } from './made-up'
import { recordedHang } from './recordings'

async function started(mode) {
  const session = await liveSession(mode)
  onTestFinished(() => void session.worker.kill())
  return session
}

describe.runIf(process.platform === 'linux')('--stacks', { timeout: 60_000 }, () => {
  test('samples only the run’s own process, only when asked, and the stall outlasts the process', async () => {
    const [{ path, worker }, env] = [await started('stuck'), isolatedEnvironment()]
    expect((await diagnoseJson([path], { env })).report.causes).toEqual([])
    const { status, report } = await diagnoseJson(['--stacks', path], { env })
    const stuck = [{ confidence: 'high', origin: [{ pid: worker.pid }], root: { userFrame: { line: LOCK_LINE } } }]
    expect([status, report.causes, report.warnings]).toMatchObject([1, stuck, []])
    worker.kill()
    expect((await diagnoseJson([path], { env })).report.causes).toMatchObject(stuck)
  })

  test('a long step is no cause', async () => {
    const { status, report } = await diagnoseJson(['--stacks', (await started('slow')).path])
    expect([status, report.noticed[0].summary]).toEqual([0, expect.stringContaining('may only be slow')])
  })

  test('says what to do without py-spy', async () => {
    const { stderr } = await diagnoseJson(['--stacks', (await started('unrecorded')).path], {
      env: { PATH: '/nowhere' },
    })
    expect(stderr).toMatch(/1 stack could not be taken: py-spy was not found\. Run `pip install py-spy`/)
  })

  test('says so when no run is live', async () => {
    expect((await diagnoseJson(['--stacks', recordedHang('pg')])).report.warnings).toContain(
      'No run is live, so no stacks were taken.',
    )
  })
})

test('a live run that has gone quiet raises an alert, judged by its own pauses', () => {
  const run = { run: { state: 'live' }, causes: [], noticed: [], trials: [], events: [] }
  const alertsAfter = (minutes, pause) => findAlerts(run, minutes * 60_000, { since: 0, longestBefore: pause * 60_000 })
  expect(alertsAfter(4, 0)).toEqual([{ kind: 'stalled', text: 'The run has printed nothing for 4 min.', trials: [] }])
  expect([alertsAfter(2, 0), alertsAfter(20, 10)]).toEqual([[], []])
})

test.each([
  [1, null, true],
  [2, null, false],
  [2, '10.0.0.2', true],
])('on %i nodes, with stacks from node %s, a cycle is certain: %s', (nodes, node, isCertain) => {
  const members = new Members(new Workers([]))
  for (const pid of [1, 2]) {
    const dump = spyDump(pid, inGet(`step (app.py:${pid})`)).repeat(CONFIRMING_SAMPLES)
    const seen = { source: 'recorder', file: `${pid}.txt`, position: 0, time: null, process: { pid, node } }
    members.addSamples(readDump(Buffer.from(dump), seen, context.codePaths))
  }
  expect(stackWaits(members.all, { ranks: 0, nodes })).toMatchObject({ kind: 'wait-cycle', isCertain })
})
