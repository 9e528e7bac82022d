import { join } from 'node:path'
import { expect, test } from 'vitest'
import { diagnoseJson } from '../support/cli'
import { projectRoot } from '../support/folders'

const example = (name: string) => diagnoseJson([join(projectRoot, 'resources/example', name)])

// It is test/real-ray/scenarios/example, recorded with Ray 2.54 and trimmed to the files that are read.
test('the example of a sweep has a masked typo, a divergence, a crash and a recovered trial', async () => {
  const { report } = await example('sweep')
  expect(report).toMatchObject({
    summary: { trials: 14, failed: 9 },
    runs: [{ state: 'finished' }],
    causes: [
      { root: { type: 'AttributeError', userFrame: { line: 10 } } },
      { category: 'numerical', suspects: [{ parameter: 'hp.lr' }] },
      { rule: 'segfault', root: { userFrame: { function: 'fused_scale' } } },
    ],
    warnings: [],
  })
  expect(report.causes[0].chain.map(({ role }) => role)).toContain('mask')
  expect(report.trials.filter(({ status }) => status === 'recovered')).toHaveLength(1)
})

// The other two are test/fixtures' `verl-group` and `rank-stacks`, trimmed in the same way.
test('the example of a group has one rank that failed before its peers timed out', async () => {
  const { report } = await example('ranks')
  expect(report).toMatchObject({
    runs: [{ ray: '2.54.0', outcome: 'failed' }],
    causes: [{ origin: [{ kind: 'rank', rank: 2 }], root: { userFrame: { function: 'policy_loss' } } }],
    warnings: [],
  })
  expect(report.causes[0].chain.map(({ role }) => role)).toContain('consequence')
})

test('the example of a hang has a rank that waits for a lock', async () => {
  const { report } = await example('hang')
  expect(report).toMatchObject({
    runs: [{ ray: '2.54.0', outcome: 'failed' }],
    causes: [{ category: 'hang', origin: [{ kind: 'rank', rank: 1 }], root: { userFrame: { function: 'evict' } } }],
    warnings: [],
  })
})
