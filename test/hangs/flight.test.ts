import fc from 'fast-check'
import { expect, test } from 'vitest'
import { flightDump, inCollective, LOCK, pickleOf, spyDump, stuckJob } from './made-up'
import { simulate } from './simulated-job'
import { ranksOf, runOfFiles } from './support'

const seed = Number(process.env.RAYCAUSE_FUZZ_SEED ?? 1)
const ALL = [0, 1, 2, 3]
const ofRanks = (groupsOf, ranks = ALL) =>
  runOfFiles(ranks.map((rank) => [`trace_${rank}`, pickleOf(flightDump(groupsOf(rank)))]))
const world = (enqueued, completed, more = {}) => ({ name: '0', ranks: ALL, enqueued, completed, ...more })

test('waits are followed across groups to exactly the ranks that stopped', async () => {
  const stuck = fc.uniqueArray(fc.nat(15), { minLength: 1, maxLength: 3 })
  await fc.assert(
    fc.asyncProperty(stuck, fc.constantFrom(0, 5), async (ranks, history) => {
      const { causes } = await runOfFiles(stuckJob(16, ranks, history))
      expect(causes.map(ranksOf)).toEqual([ranks.toSorted((a, b) => a - b)])
    }),
    { seed, numRuns: 15 },
  )
})

test('the ranks that wait are listed as units that followed', async () => {
  const { units } = await runOfFiles(stuckJob(4, [2]))
  expect(units.map(({ parts }) => parts[0].part)).toEqual(['followed', 'followed', 'began', 'followed'])
})

test('a rank whose GPU stopped is named even where it also seems to wait for another', async () => {
  const counts = [
    [20, 12],
    [20, 12],
    [12, 8],
    [14, 9],
    [20, 12],
    [20, 12],
  ]
  const ranks = [...counts.keys()]
  const { causes } = await ofRanks((rank) => [world(...counts[rank], { ranks })], ranks)
  expect(causes.map(ranksOf)).toEqual([[2, 3]])
  expect(causes[0].nextSteps.join()).toContain('Xid')
})

test('a rank that is behind because it waits to receive is not blamed', async () => {
  const pair = (enqueued, operation) => ({ name: '7', ranks: [1, 3], enqueued, completed: 5, operation })
  const stage = (enqueued) => ({ name: '4', ranks: [0, 1], enqueued, completed: 8 })
  const groups = [[stage(9)], [stage(8), pair(6, 'recv 0<-1')], [], [pair(5, 'send 1->0')]]
  expect((await ofRanks((rank) => groups[rank])).causes.map(ranksOf)).toEqual([[3]])
})

test.each([
  [{ operation: 'broadcast' }, 'Rank 1 waits in `broadcast`'],
  [{ size: 8 }, 'The size of the input differs: 8 on rank 1, 4 on ranks 0, 2, 3'],
])('a rank that launched something else under the same number: %o', async (odd, told) => {
  const [cause] = (await ofRanks((rank) => [world(7, 6, rank === 1 ? odd : {})])).causes
  expect(cause).toMatchObject({ rule: 'ranks-diverged', origin: [{ rank: 1 }] })
  expect(cause.explanation).toContain(told)
})

test('ranks that wait for each other in two groups have diverged', async () => {
  const { causes } = await ofRanks((rank) => [
    world(rank === 3 ? 6 : 7, 6),
    world(rank === 3 ? 3 : 2, 2, { name: '1' }),
  ])
  expect(causes).toMatchObject([{ rule: 'ranks-diverged', origin: [{ rank: 3 }] }])
})

test('a rank that left no dump is suspected only where the others agree', async () => {
  expect((await ofRanks(() => [world(7, 6)], [0, 1, 3])).causes).toMatchObject([
    { confidence: 'medium', origin: [{ rank: 2 }] },
  ])
  expect((await ofRanks((rank) => [world(rank === 1 ? 6 : 7, 6)], [0, 1, 3])).causes.map(ranksOf)).toEqual([[1]])
  expect((await ofRanks(() => [world(7, 6)], [0])).causes).toMatchObject([{ confidence: 'low', origin: [] }])
})

test('dumps with nothing unfinished show no hang, and no success either', async () => {
  const { causes, noticed, run } = await ofRanks(() => [world(7, 7)])
  expect([causes, noticed[0].rule, run.outcome]).toEqual([[], 'no-stall', 'unknown'])
})

test('a dump that cannot be read is named, and the rest still count', async () => {
  const files = stuckJob(8, [5])
  files[1][1] = files[1][1].subarray(0, 200)
  files[2][1] = Buffer.from('\x80\x02ccollections\nOrderedDict\n)R.', 'latin1')
  const { causes, warnings } = await runOfFiles(files)
  expect(causes.map(ranksOf)).toEqual([[5]])
  expect(warnings).toEqual([
    expect.stringMatching(/trace_1 is a pickle that is damaged/),
    expect.stringMatching(/trace_2 is a pickle that names a class or function/),
  ])
})

const jobs = fc.record({
  shape: fc.constantFrom([4, 2, 2], [2, 2, 4], [8, 2, 1], [1, 4, 4]),
  lead: fc.constantFrom(1, 3, 7, 20),
  hasHistory: fc.boolean(),
  overlaps: fc.boolean(),
  rank: fc.nat(15),
  after: fc.nat(19).map((share) => share / 20),
})

test.each([
  ['program stops', { stops: 'program' }, 'high'],
  ['program stops, and another rank’s dump is lost', { stops: 'program', lost: 5 }, 'high'],
  ['program stops and leaves no dump', { stops: 'program', lost: 0 }, 'medium'],
  ['GPU stops, where dumps say what has started', { stops: 'gpu', hasTiming: true }, 'high'],
])('in a parallel job, the rank is named whose %s', async (_, { stops, hasTiming = false, lost = NaN }, confidence) => {
  const property = fc.asyncProperty(jobs, async ({ shape: [tensor, data, stages], rank, after, ...rest }) => {
    const dumps = simulate({ tensor, data, stages, ...rest, hasTiming, faults: [{ rank, after, stops }] })
    const files = dumps.map((dump, own) => [`trace_${own}`, pickleOf(dump)])
    const { causes } = await runOfFiles(files.filter((_file, own) => own !== (rank + lost) % 16))
    expect(causes).toMatchObject([{ confidence, origin: [{ rank }] }])
  })
  await fc.assert(property, { seed, numRuns: 12 })
})

test('where all have launched a collective that does not end, its ranks are named, and not for certain', async () => {
  const job = { tensor: 4, data: 2, stages: 2, lead: 7, faults: [{ rank: 9, after: 0.1, stops: 'gpu' }] }
  const { causes } = await runOfFiles(simulate(job).map((dump, rank) => [`trace_${rank}`, pickleOf(dump)]))
  expect(causes.map(ranksOf)).toEqual([[8, 9, 10, 11]])
  expect(causes[0].confidence).toBe('medium')
  expect(causes[0].explanation).toContain('TORCH_NCCL_ENABLE_TIMING')
})

test('a mismatch in a small group is named, though the rest of the job waits for that whole group', async () => {
  const small = (rank) => world(3, 2, { name: '1', ranks: [0, 1, 2], size: rank === 2 ? 8 : 4 })
  const { causes } = await ofRanks((rank) => (rank < 3 ? [world(6, 6), small(rank)] : [world(7, 6)]))
  expect(causes).toMatchObject([{ rule: 'ranks-diverged', origin: [{ rank: 2 }] }])
})

test('ranks that have launched the same collectives of two groups in another order have diverged', async () => {
  const groups = [world(7, 6), world(3, 2, { name: '1' })]
  const { causes } = await ofRanks((rank) => (rank === 3 ? groups.toReversed() : groups))
  expect(causes).toMatchObject([{ rule: 'ranks-diverged', origin: [{ rank: 3 }] }])
})

test('two ranks that both receive first are both named', async () => {
  const groupsOf = (rank) => [world(1, 0, { ranks: [0, 1], operation: `recv ${rank}<-${1 - rank}` })]
  expect((await ofRanks(groupsOf, [0, 1])).causes.map(ranksOf)).toEqual([[0, 1]])
})

test('a rank whose stack shows a receive that its dump lacks is not blamed', async () => {
  const stacks = [inCollective('recv', 27), inCollective('all_reduce', 34), inCollective('all_reduce', 34), LOCK]
  const files = ALL.flatMap((rank) => [
    [`trace_${rank}`, pickleOf(flightDump([world(rank % 3 === 0 ? 3 : 4, 3)]))],
    [`rank_${rank}.log`, spyDump(100 + rank, stacks[rank])],
  ])
  expect((await runOfFiles(files)).causes.map(ranksOf)).toEqual([[3]])
})

test('where groups do not list their ranks, nobody is blamed for a rank that left no dump', async () => {
  const group = (name, enqueued) => ({ name, ranks: [], enqueued, completed: 3 })
  const groups = [[group('3', 4)], [group('4', 4)], [group('2', 4), group('3', 3)]]
  const { causes } = await ofRanks((rank) => groups[rank], [0, 1, 2])
  expect(causes).toMatchObject([{ rule: 'collective-stuck', origin: [] }])
})

test('a stack’s collective is not given the group of another call', async () => {
  const stacks = ALL.map((rank) => [`rank_${rank}.log`, spyDump(100 + rank, rank ? inCollective('barrier', 21) : LOCK)])
  const [cause] = (await runOfFiles([...stuckJob(4, [0]), ...stacks])).causes
  expect(cause.explanation).toContain('wait in `barrier` at `train.py:21` for rank 0')
})

test('a rank stands at its oldest operation, though it has launched later ones in other groups', async () => {
  const { causes } = await ofRanks((rank) => [
    ...(rank < 3 ? [world(7, 6, { name: '1', ranks: [0, 1, 2], size: rank === 1 ? 8 : 4 })] : []),
    world(3, 2, { operation: 'barrier' }),
  ])
  expect(causes[0].explanation).toContain('Rank 1 waits in `all_reduce` of `GROUP_1`')
  expect(causes[0].explanation).toContain('The size of the input differs')
})

test('a rank that is alone in a collective is told from the few that wait for it', async () => {
  const ranks = [...Array(16).keys()]
  const { causes } = await ofRanks((rank) => {
    const row = { name: `${1 + (rank >> 2)}`, ranks: ranks.filter((other) => other >> 2 === rank >> 2) }
    const column = { name: `${5 + (rank % 4)}`, ranks: ranks.filter((other) => other % 4 === rank % 4) }
    return [
      world(rank === 0 ? 2 : 1, 1, { ranks, operation: 'barrier' }),
      world(rank === 0 ? 5 : 6, rank < 4 ? 5 : 6, row),
      world(rank === 0 ? 5 : 6, 5, { ...column, operation: 'reduce_scatter' }),
    ]
  }, ranks)
  expect(causes.map(ranksOf)).toEqual([[0]])
})
