import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cliPath, projectRoot } from '../support/folders'
import { realRay, runWithRay, workspace } from './support'

const ray = realRay('RAYCAUSE_TEST_RAY_TORCH')
const SCRIPT = `python deadlock.py >&2 &
until [ -e deadlock.ready ]; do kill -0 $! || exit 1; sleep 0.2; done
sleep 2
node "$@" "$RAY_TMPDIR/ray"`

test('an agent takes the stacks of a deadlock, and reads them', { timeout: 300_000 }, async ({ skip }) => {
  skip(ray.skipReason !== null, ray.skipReason ?? '')
  const command = ['bash', '-c', SCRIPT, 'bash', join(projectRoot, 'test/mcp/take-stacks.mjs'), cliPath]
  const env = { RAY_raylet_start_wait_time_s: '120', RAY_agent_register_timeout_ms: '120000' }
  const { stdout, stderr } = await runWithRay(ray, workspace('hangs'), command, { env })
  expect(stdout, stderr).toMatch(/^Cause 1: .*wait for each other[^]*^\| \d+: .*deadlock\.py/m)
})
