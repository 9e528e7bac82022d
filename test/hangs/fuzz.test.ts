import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { correlate } from '../../src/core/correlate/correlate'
import { explainRun } from '../../src/core/explain/diagnose'
import { diagnoseText } from '../../src/core/explain/diagnose-text'
import { factsOf } from '../../src/core/model/facts'
import { readPickle, UnreadableDump } from '../../src/core/stacks/pickle'
import { readDump } from '../../src/core/stacks/read-dump'
import { textFromString } from '../../src/core/text/read-text'
import { context } from '../diagnosis/support'
import { flightDump, inCollective, LOCK, pickleOf, rasText, spyDump } from './made-up'

const settings = {
  seed: Number(process.env.RAYCAUSE_FUZZ_SEED ?? 1),
  numRuns: 200 * Number(process.env.RAYCAUSE_FUZZ_SCALE ?? 1),
}

const FLIGHT = flightDump(
  [
    { name: '0', ranks: [0, 1], enqueued: 3, completed: 1 },
    { name: '1', ranks: [0, 1], enqueued: 2, completed: 1, operation: 'send 0->1' },
  ],
  1,
)
const RAS = {
  communicators: [
    {
      hash: '0x1',
      ranks: [0, 1].map((rank) => ({ rank, pid: rank + 1, collective_counts: { AllReduce: rank } })),
      missing_ranks: [{ rank: 2 }],
    },
  ],
}
const RAS_TEXT = rasText([
  '#0-0 (a1) INCOMPLETE',
  '  Missing communicator data from 1 rank',
  '  Rank 3 -- [process information not found]',
  '#0-0 (a1) MISMATCH',
  '  Communicator ranks have different AllReduce operation counts',
  '  14 ranks have launched up to operation 9',
  '  Rank 1 has not launched any operations -- GPU 1 managed by process 7 on node a',
])
const SPY = [{ pid: 1, owns_gil: false, frames: [{ name: 'f', filename: 'a.py', line: 1 }] }]
const STACKS = spyDump(1, LOCK) + spyDump(2, inCollective('barrier', 3))

/** Reads it as two ranks' dumps, and diagnoses those. A refusal is the only error allowed. */
function diagnose(...files) {
  const observations = files.flatMap((bytes, rank) => {
    try {
      return readDump(
        bytes,
        { source: 'dump', file: `trace_${rank}`, position: 0, time: null, process: null },
        context.codePaths,
      )
    } catch (error) {
      if (error instanceof UnreadableDump) return []
      throw error
    }
  })
  const facts = {
    ...factsOf({ id: 'a', name: 'a', kind: 'text', state: 'finished', paths: [], sessions: [] }),
    observations,
  }
  const { causes, noticed } = explainRun(facts, correlate(facts), context).diagnosis
  for (const { explanation, stall } of [...causes, ...noticed]) {
    expect(explanation).not.toMatch(/\bNaN\b|\[object/)
    for (const index of stall.groups.flatMap(({ waitsFor }) => waitsFor))
      expect(index).toBeLessThan(stall.groups.length)
  }
}

const damaged = (bytes) =>
  fc
    .array(fc.tuple(fc.nat(bytes.length), fc.nat(6), fc.uint8Array({ maxLength: 4 })), { maxLength: 5 })
    .map((edits) =>
      edits.reduce(
        (now, [at, cut, added]) => Buffer.concat([now.subarray(0, at), added, now.subarray(at + cut)]),
        bytes,
      ),
    )

function withField(value, path, other) {
  const keys = value && typeof value === 'object' ? Object.keys(value) : []
  if (path.length === 0 || keys.length === 0) return other
  const key = keys[path[0] % keys.length]
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: withField(value[key], path.slice(1), other),
  })
}

test.each([
  ['a pickle', pickleOf(FLIGHT)],
  ['JSON', Buffer.from(JSON.stringify(FLIGHT))],
  ['a RAS report', Buffer.from(JSON.stringify(RAS, null, 1))],
  ['a RAS report in text', Buffer.from(RAS_TEXT)],
  ['stacks', Buffer.from(STACKS)],
])('damaged bytes of %s are read or refused', (_, bytes) => {
  fc.assert(
    fc.property(damaged(bytes), (changed) => diagnose(changed, bytes)),
    settings,
  )
})

test('any field of a dump may hold any value', () => {
  const path = fc.array(fc.nat(), { minLength: 1, maxLength: 5 })
  const json = (value) => Buffer.from(JSON.stringify(value))
  fc.assert(
    fc.property(fc.constantFrom(FLIGHT, RAS, SPY), path, fc.jsonValue({ maxDepth: 2 }), (dump, at, other) =>
      diagnose(json(withField(dump, at, other)), json(dump)),
    ),
    settings,
  )
})

test('lines of stacks and timeouts in any order are diagnosed', () => {
  const lines = [
    ...STACKS.split('\n'),
    ...RAS_TEXT.split('\n').slice(-8),
    'Current thread 0x01 (most recent call first):',
    '# Thread 1',
    '  File "/app/a.py", line 3 in f',
    '[rank1]:[E] [PG ID 0 PG GUID 0 Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=3, OpType=ALLREDUCE)',
    '[rank0]:[E] [PG 0 Rank 0] last enqueued work: 2, last completed work: -1',
    'waiting for 60.1 s for the following ranks to join the `ray.train.report` call: [0, 1',
  ]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...lines), { maxLength: 30 }), (some) => {
      for (const { explanation } of diagnoseText(textFromString(some.join('\n'), 'log'), context).causes)
        expect(explanation).not.toMatch(/undefined|NaN/)
    }),
    settings,
  )
})

test('what Python pickles reads back, in each binary protocol', () => {
  const values = [
    ...fc.sample(fc.jsonValue({ maxDepth: 3 }), { ...settings, numRuns: 40 }),
    [-1, 255, 65_536, -(2 ** 40), 2 ** 52, 'é'.repeat(300)],
  ]
  const program =
    'import json, pickle, sys\nvalue = json.load(sys.stdin)\nfor protocol in range(2, 6): print(pickle.dumps([value, value], protocol).hex())'
  const input = JSON.stringify(values)
  for (const hex of execFileSync('python3', ['-X', 'utf8', '-c', program], { input, encoding: 'utf8' })
    .trim()
    .split('\n'))
    expect(JSON.stringify(readPickle(Buffer.from(hex, 'hex')))).toBe(`[${input},${input}]`)
})

test('a pickle that is nested too deep is refused', () => {
  expect(() => readPickle(Buffer.from(`\x80\x02${']('.repeat(100)}`, 'latin1'))).toThrow('more than 64 levels')
})
