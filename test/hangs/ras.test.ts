import { expect, test } from 'vitest'
import { diagnoseText } from '../../src/core/explain/diagnose-text'
import { textFromString } from '../../src/core/text/read-text'
import { context } from '../diagnosis/support'
import { rasText } from './made-up'
import { ranksOf, runOfFiles } from './support'

const pasted = (text) => diagnoseText(textFromString(text, 'log.txt'), context)
const where = (rank) => `GPU ${rank % 8} managed by process ${700 + rank} on node 10.0.0.${1 + (rank >> 3)}`
const mismatch = (id, kind, ...lines) => [
  `${id} MISMATCH`,
  `  Communicator ranks have different ${kind} operation counts`,
  ...lines.map((line) => `  ${line}`),
  '',
]
const WORLD = '#0-0 (00000000000000a1)'
const ONE_BEHIND = rasText(
  mismatch(
    WORLD,
    'AllReduce',
    '15 ranks have launched up to operation 90',
    `Rank 9 has launched up to operation 89 -- ${where(9)}`,
  ),
)

test('the rank that has launched less is named, in a file, pasted, or under a prefix', async () => {
  const prefixed = ONE_BEHIND.replace(/^/gm, '(TrainController pid=5) ')
  for (const { causes } of [
    await runOfFiles([['ncclras_report.txt', ONE_BEHIND]]),
    pasted(ONE_BEHIND),
    pasted(prefixed),
  ]) {
    expect(causes).toMatchObject([{ confidence: 'medium', origin: [{ rank: 9, pid: 709, node: '10.0.0.2' }] }])
    expect(causes[0].explanation).toMatch(/^Ranks 0–8 and 10–15 wait in `AllReduce`.* for rank 9.*healthy job/)
  }
})

test('where the named ranks are ahead, the others are waited for', () => {
  const ahead = ['2 ranks have launched up to operation 8', `Rank 2 -- ${where(2)}`, `Rank 3 -- ${where(3)}`]
  const { causes } = pasted(rasText(mismatch(WORLD, 'AllGather', '14 ranks have launched up to operation 7', ...ahead)))
  expect(causes.map(ranksOf)).toEqual([[0, 1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]])
})

test('no rank is named where the report only counts them', () => {
  const halves = ['9 ranks have launched up to operation 8', '7 ranks have not launched any operations']
  const [cause] = pasted(rasText(mismatch(WORLD, 'Broadcast', ...halves))).causes
  expect(cause.explanation).toMatch(/^9 processes wait in `Broadcast`.* for 7 processes/)
  expect(new Set(ranksOf(cause))).toEqual(new Set([null]))
})

test('a rank of a small communicator is told by its global number, and its neighbours are not blamed', () => {
  const missed = [4, 5, 6, 7].map((rank) => `Rank ${rank} -- ${where(rank)}`)
  const { causes } = pasted(
    rasText([
      ...mismatch(
        WORLD,
        'AllReduce',
        '12 ranks have launched up to operation 9',
        '4 ranks have launched up to operation 8',
        ...missed,
      ),
      ...mismatch(
        '#1-0 (00000000000000b2)',
        'AllGather',
        '3 ranks have launched up to operation 31',
        `Rank 2 has launched up to operation 30 -- ${where(6)}`,
      ),
    ]),
  )
  expect(causes.map(ranksOf)).toEqual([[6]])
})

test('a process that does not answer is the origin, in text and in JSON', async () => {
  const text = rasText([
    'DEAD',
    '  1 job process is considered dead (unreachable via the RAS network)',
    '  Process 703 on node 10.0.0.1 managing GPU 3',
    '',
    `${WORLD} INCOMPLETE`,
    '  Missing communicator data from 1 rank',
    `  Rank 3 -- ${where(3)}`,
  ])
  const member = (rank) => ({ rank, host: '10.0.0.1', pid: 700 + rank, collective_counts: { AllReduce: 4 } })
  const json = JSON.stringify({
    communicators: [{ hash: '0xa1', ranks: [0, 1, 2].map(member), missing_ranks: [member(3)] }],
  })
  for (const file of [
    ['ncclras.txt', text],
    ['ncclras.json', json],
  ]) {
    const { causes } = await runOfFiles([file])
    expect(causes).toMatchObject([{ origin: [{ rank: 3, pid: 703 }] }])
    expect(causes[0].explanation).toContain('Rank 3 does not answer')
  }
})

test('only the last of several reports counts', () => {
  expect(pasted(ONE_BEHIND + rasText([])).causes).toEqual([])
})
