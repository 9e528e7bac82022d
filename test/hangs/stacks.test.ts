import { describe, expect, test } from 'vitest'
import { diagnoseText } from '../../src/core/explain/diagnose-text'
import { stackTree } from '../../src/core/model/stack-tree'
import { textFromString } from '../../src/core/text/read-text'
import { context } from '../diagnosis/support'
import { inCollective, inGet, LOCK, spyDump } from './made-up'
import { ranksOf, runOfFiles } from './support'

const pasted = (...parts) => diagnoseText(textFromString(parts.join('\n'), 'log.txt'), context)
const ofRanks = (stacks) => runOfFiles(stacks.map((frames, rank) => [`rank_${rank}.log`, spyDump(100 + rank, frames)]))
const WAITING = inCollective('all_reduce', 21)

test.each([
  ['lock', LOCK, 'RLock'],
  ['io', ['readinto (socket.py:706)', 'get (requests/api.py:73)', 'fetch (cache.py:9)'], 'timeout'],
  ['queue', ['wait (threading.py:327)', 'get (queue.py:171)', 'next_batch (cache.py:9)'], 'fill the queue'],
  [
    'data',
    ['get (queue.py:180)', '_try_get_data (torch/utils/data/dataloader.py:1243)', 'epoch (cache.py:9)'],
    'num_workers=0',
  ],
  ['child', ['_try_wait (subprocess.py:2011)', 'convert (cache.py:9)'], 'communicate'],
  ['sleep', ['time_sleep (python3.11)', 'poll (cache.py:9)'], 'deadline'],
  ['blocked', ['load (cache.py:9)'], '--native'],
])('the odd rank is set apart, with steps that fit: %s', async (state, frames, step) => {
  const [cause] = (await ofRanks([WAITING, WAITING, frames, WAITING])).causes
  expect(cause).toMatchObject({ origin: [{ rank: 2, pid: 102 }], root: { userFrame: { file: 'cache.py', line: 9 } } })
  expect(cause.stall.groups).toMatchObject([{ state }, { label: 'ranks 0, 1, 3', waitsFor: [0] }])
  expect(cause.nextSteps.join()).toContain(step)
})

test('a rank in another collective took a branch of its own', async () => {
  const [cause] = (await ofRanks([inCollective('barrier', 30), WAITING, WAITING])).causes
  expect(cause).toMatchObject({ rule: 'ranks-diverged', origin: [{ rank: 0 }], root: { userFrame: { line: 30 } } })
})

test('a rank that has returned is the origin, and no line is blamed', async () => {
  const [cause] = (await ofRanks([WAITING, [], WAITING])).causes
  expect(cause).toMatchObject({ origin: [{ rank: 1 }], root: { userFrame: null } })
})

test('ranks that all wait in one collective blame nobody', async () => {
  expect((await ofRanks([WAITING, WAITING])).causes).toMatchObject([
    { rule: 'collective-stuck', confidence: 'low', origin: [] },
  ])
})

test('the wait is followed through a rank’s `ray.get` to the actor that is stuck', () => {
  const { causes } = pasted(
    spyDump(1, WAITING),
    spyDump(2, inGet('step (train.py:12)')),
    spyDump(3, LOCK, { title: 'Cache.load' }),
    spyDump(4, [], { title: 'IDLE' }),
  )
  expect(causes).toMatchObject([{ origin: [{ name: 'Cache', pid: 3 }] }])
})

test('`ray stack` of two actors in `ray.get` names both lines', () => {
  const heading = (pid) => `Stack dump for ada ${pid} 0.5 1.0 ? Sl 10:00 0:01 ray::A.f`
  const { causes } = pasted(
    heading(1),
    spyDump(1, inGet('sync (ps.py:14)'), { title: 'Server.sync' }),
    heading(2),
    spyDump(2, inGet('step (ps.py:23)'), { title: 'Learner.step' }),
  )
  expect(causes).toMatchObject([{ rule: 'wait-cycle', confidence: 'medium', origin: [{ pid: 1 }, { pid: 2 }] }])
  expect(causes[0].explanation).toMatch(/ps\.py:14.*ps\.py:23/)
})

test('a main thread that joins points at the thread that is stuck', () => {
  const { causes } = pasted(spyDump(1, ['join (threading.py:1119)', 'step (train.py:5)'], { thread: LOCK }))
  expect(causes[0].root.userFrame).toMatchObject({ file: 'cache.py', line: 9 })
})

test('stacks that change, and one sample of work, are no hang', () => {
  const running = (line) => spyDump(1, [`step (train.py:${line})`], { state: 'active+gil' })
  for (const run of [pasted(running(5), running(8)), pasted(running(5))]) {
    expect(run.causes).toEqual([])
    expect(run.noticed).toMatchObject([{ rule: 'no-stall' }])
  }
})

test('a hang keeps its fingerprint with other ranks, pids and lines', async () => {
  const moved = [LOCK[0], 'evict (cache.py:40)']
  const [first, second] = [await ofRanks([WAITING, LOCK]), await ofRanks([moved, WAITING, WAITING])]
  expect(first.causes[0].fingerprint).toBe(second.causes[0].fingerprint)
})

test('the tree merges what the ranks share', async () => {
  const { causes } = await ofRanks(Array.from({ length: 16 }, (_, rank) => (rank === 9 ? LOCK : WAITING)))
  expect(stackTree(causes[0].stall.groups)).toMatchObject([
    { label: 'ranks 0–15', branches: [{ label: 'rank 9' }, { label: 'ranks 0–8, 10–15' }] },
  ])
})

describe('other layouts', () => {
  const frame = (file, line, name, comma = '') => `  File "${file}", line ${line}${comma} in ${name}`
  const C10D = '/env/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py'
  const handler = (...frames) => ['Timeout (0:05:00)!', 'Thread 0x00007f01 (most recent call first):', ...frames]

  test('faulthandler’s dumps in a console, with their lines mixed', () => {
    const waiting = handler(frame(C10D, 3014, 'all_reduce'), frame('/app/train.py', 21, 'step')).map(
      (line) => `(Trainer pid=7) [rank0]: ${line}`,
    )
    const stuck = handler(frame('/app/cache.py', 9, 'evict'), frame('/app/train.py', 19, 'step')).map(
      (line) => `(Trainer pid=8) [rank1]: ${line}`,
    )
    const run = pasted(...waiting.flatMap((line, at) => [line, stuck[at]]))
    expect(run.causes).toMatchObject([
      { category: 'hang', origin: [{ rank: 1, pid: 8 }], root: { userFrame: { line: 9 } } },
    ])
  })

  test('the stacks of a crash are no hang', () => {
    const { causes } = pasted(
      'Fatal Python error: Segmentation fault',
      '',
      'Current thread 0x00007f01 (most recent call first):',
      frame('/app/sim.py', 3, 'step'),
    )
    expect(causes).toMatchObject([{ category: 'process-crash' }])
  })

  test('py-spy’s JSON', async () => {
    const json = (pid, filename, name) =>
      JSON.stringify([
        { pid, thread_name: 'MainThread', active: false, owns_gil: false, frames: [{ name, filename, line: 9 }] },
      ])
    const run = await runOfFiles([
      ['rank0.json', json(1, C10D, 'barrier')],
      ['rank1.json', json(2, '/app/cache.py', 'evict')],
    ])
    expect(run.causes).toMatchObject([
      { origin: [{ rank: 1, pid: 2 }], root: { userFrame: { file: '/app/cache.py' } } },
    ])
  })

  test('Ray Train’s hang detector, without py-spy and with a RAS report that lacks a comma', async () => {
    const plain = (...lines) =>
      ['[py-spy unavailable: py-spy not installed; Python-only traceback follows]', '', '# Thread 1401', ...lines].join(
        '\n',
      )
    const member = (rank, count) => ({
      rank,
      host: '10.0.0.1',
      pid: 50 + rank,
      cuda_dev: rank,
      collective_counts: { AllReduce: count },
    })
    const report = (last) =>
      JSON.stringify(
        { communicators: [{ hash: '0xab', ranks: [member(0, 8), member(1, 8), member(2, last)] }] },
        null,
        2,
      )
    const { causes } = await runOfFiles([
      ['.validate_storage_marker', ''],
      [
        'hang_detector/stack_traces/rank_0.log',
        plain(frame('/app/train.py', 22, 'step', ','), '    print(loss.item())'),
      ],
      ['hang_detector/stack_traces/rank_2.log', plain(frame('/app/cache.py', 9, 'evict', ','), '    with self.lock:')],
      ['hang_detector/nccl_ras/ncclras_2026-01-01-10-00-00.json', report(8)],
      ['hang_detector/nccl_ras/ncclras_2026-01-01-10-00-15.json', report(7).replace('"pid": 52,', '"pid": 52')],
    ])
    expect(causes[0].explanation).toContain('for rank 2, which waits for a lock at `cache.py:9`')
    expect(causes[0].origin).toMatchObject([{ rank: 2, pid: 52 }])
  })
})

describe('lines of a console', () => {
  const timeout = (rank, type = 'ALLREDUCE', group = '0(default_pg)') =>
    `(Trainer pid=${100 + rank}) [rank${rank}]:[E101 10:00:00.1 ProcessGroupNCCL.cpp:1] [PG ID 0 PG GUID ${group} Rank ${rank % 2}] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=31, OpType=${type}, Timeout(ms)=600000) ran for 600001 milliseconds before timing out.`
  const missing = (seconds) =>
    `(SynchronizationActor pid=5) The workers have been waiting for ${seconds} s for the following ranks to join the \`ray.train.report\` call: [3].`

  test('the rank that launched less is named by its counts', () => {
    const counts =
      '(Trainer pid=102) [rank2]:[E101 10:00:01.1 ProcessGroupNCCL.cpp:2] [PG ID 0 PG GUID 0(default_pg) Rank 2] Received a dump signal. Last enqueued NCCL work: 30, last completed NCCL work: 30.'
    expect(pasted(timeout(0), counts).causes).toMatchObject([
      { category: 'hang', confidence: 'high', origin: [{ rank: 2, pid: 102 }] },
    ])
  })

  test('the one rank that logged no timeout is named, unless Ray folded lines away', () => {
    expect(pasted(timeout(0), timeout(1), timeout(3)).causes).toMatchObject([
      { confidence: 'medium', origin: [{ rank: 2 }] },
    ])
    expect(pasted(timeout(0), timeout(1), `${timeout(3)} [repeated 2x across cluster]`).causes[0].origin).toEqual([])
  })

  test('different collectives are told with global ranks, and nobody is blamed', () => {
    const [cause] = pasted(
      timeout(1, 'ALLTOALL_BASE', '9(EXPERTS)'),
      timeout(7, '_REDUCE_SCATTER_BASE', '4(TENSORS)'),
    ).causes
    expect(cause.explanation).toMatch(
      /Rank 1 waits in `ALLTOALL` of `EXPERTS`; rank 7 waits in `REDUCE_SCATTER` of `TENSORS`/,
    )
    expect(cause.origin).toEqual([])
  })

  test('gloo’s timeouts point at the rank that had none', () => {
    const connected = [0, 1, 2].map(
      (rank) => `(Trainer pid=${100 + rank}) [Gloo] Rank ${rank} is connected to 2 peer ranks.`,
    )
    const raised = (rank) =>
      [
        'Traceback (most recent call last):',
        '  File "/app/train.py", line 21, in step',
        '    dist.all_reduce(x)',
        'RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:78] Timed out waiting 30000ms for recv operation to complete',
      ].map((line) => `(Trainer pid=${100 + rank}) ${line}`)
    const { causes } = pasted(...connected, ...raised(0), ...raised(2))
    expect(causes.map(ranksOf)).toEqual([[1]])
    expect(causes[0].category).toBe('hang')
  })

  test('a wait for `report` that the run got over is no cause', () => {
    const reported = (number) => `(RayTrainWorker pid=6) Reporting training result ${number}: TrainingReport()`
    expect(pasted(missing(60), missing(120)).causes.map(ranksOf)).toEqual([[3]])
    expect(pasted(missing(60), reported(4), reported(5)).causes).toEqual([])
    expect(pasted(missing(60), 'epoch 4', 'epoch 5', 'epoch 6').causes).toEqual([])
  })
})

describe('ranks that stand alike in a native call, as in a wait for a handle,', () => {
  const NATIVE = ['step (train.py:35)']

  test('wait for the one that is stuck elsewhere', async () => {
    const { causes } = await ofRanks([inCollective('recv', 27), NATIVE, NATIVE, LOCK])
    expect(causes.map(ranksOf)).toEqual([[3]])
  })

  test('are not blamed for a collective that only one rank calls', async () => {
    const { causes } = await ofRanks([NATIVE, NATIVE, inCollective('barrier', 31), NATIVE])
    expect(causes).toMatchObject([{ rule: 'ranks-diverged', confidence: 'medium', origin: [{ rank: 2 }] }])
  })
})

test('different collectives are no certain cause while a rank’s stack is missing', async () => {
  const files = [0, 1, 3].map((rank) => [`rank_${rank}.log`, spyDump(100 + rank, inCollective('all_reduce', rank & 2))])
  expect((await runOfFiles(files)).causes).toMatchObject([{ confidence: 'medium' }])
})

test('an actor that is caught awake in `ray.get` still waits', () => {
  const store = spyDump(11, inGet('refresh (app.py:13)'), { title: 'Store.refresh', state: 'active' })
  const worker = spyDump(12, inGet('compute (app.py:23)'), { title: 'Worker.compute' })
  expect(pasted(store, worker).causes).toMatchObject([{ rule: 'wait-cycle' }])
})

test('different collectives are no certain cause by stacks that were handed in, since the last rank’s may be missing', async () => {
  const { causes } = await ofRanks([WAITING, WAITING, inCollective('recv', 30)])
  expect(causes).toMatchObject([{ rule: 'ranks-diverged', confidence: 'medium' }])
})

test('a rank that left no stack is named', async () => {
  const { causes } = await runOfFiles([0, 2].map((rank) => [`rank_${rank}.log`, spyDump(100 + rank, WAITING)]))
  expect(causes[0].explanation).toContain('There is no stack of rank 1.')
})

test('a dump that ends before the main thread does not show that its rank has left', async () => {
  const cut = 'Thread 0x00007f01 (most recent call first):\n  File "/env/lib/python3.11/threading.py", line 327 in wait'
  const { causes } = await runOfFiles([
    ['rank_0.log', spyDump(100, WAITING)],
    ['rank_1.log', cut],
  ])
  expect(causes).toMatchObject([{ confidence: 'medium', origin: [{ rank: 1 }] }])
  expect(causes[0].explanation).toContain('left no stack')
})

describe('the processes around a rank', () => {
  const READING = ['readinto (socket.py:706)', 'fetch (cache.py:9)']
  const FORKED = [
    'run (multiprocessing/process.py:108)',
    '_bootstrap (multiprocessing/process.py:314)',
    'step (train.py:15)',
  ]
  const LOADER = ['_worker_loop (torch/utils/data/_utils/worker.py:351)', ...FORKED]
  const NEXT_ITEM = 'get (multiprocessing/queues.py:113)'

  test.each([
    ['a data loader’s idle worker', [NEXT_ITEM, ...LOADER]],
    ['a pool’s idle worker', [NEXT_ITEM, 'worker (multiprocessing/pool.py:114)', ...FORKED]],
    ['torchrun', ['_invoke_run (torch/distributed/elastic/agent/server/api.py:870)']],
    ['the parent of spawned ranks', ['join (torch/multiprocessing/spawn.py:144)', '<module> (train.py:60)']],
  ])('%s holds nobody up', (_name, frames) => {
    expect(pasted(spyDump(1, frames), spyDump(2, WAITING), spyDump(3, READING)).causes).toMatchObject([
      { origin: [{ pid: 3 }] },
    ])
  })

  test('a forked process is judged by its own frames', () => {
    const [cause] = pasted(spyDump(1, [...READING, ...LOADER])).causes
    expect(cause).toMatchObject({ root: { userFrame: { line: 9 } }, stall: { groups: [{ state: 'io' }] } })
  })

  test('a child that runs only a library’s code is at work', () => {
    const child = ['all_reduce (vllm/distributed/pynccl.py:126)', ...FORKED.slice(0, 2)]
    expect(pasted(spyDump(1, child)).causes).toMatchObject([{ rule: 'collective-stuck' }])
  })

  test('a rank’s file may also hold its children', async () => {
    const child = (rank) =>
      spyDump(200 + rank, [NEXT_ITEM, ...LOADER]).replace('\n\n', `\nParent Process ${100 + rank}: python\n\n`)
    const files = [WAITING, READING].map((frames, rank) => [
      `rank_${rank}.log`,
      spyDump(100 + rank, frames) + child(rank),
    ])
    expect((await runOfFiles(files)).causes).toMatchObject([{ origin: [{ rank: 1, pid: 101 }] }])
  })
})

describe('threads pasted without their process', () => {
  const thread = (id, ...frames) =>
    [`Thread ${id} (idle): "MainThread"`, ...frames.map((frame) => `    ${frame}`)].join('\n')

  test('are of one process only if their ids say so', () => {
    expect(pasted(thread(1, ...WAITING), 'And the other:', thread(2, ...LOCK)).causes).toMatchObject([
      { root: { userFrame: { line: 9 } } },
    ])
    expect(pasted(thread(1, ...WAITING), 'And later:', thread(1, ...LOCK)).causes).toEqual([])
  })

  test('may have a remark beside a frame', () => {
    expect(pasted(thread(1, `${LOCK[0]}`, `${LOCK[1]}   <-- here`)).causes[0].root.userFrame.line).toBe(9)
  })

  test('an event loop with nothing to run is not stuck', () => {
    const loop = ['select (selectors.py:415)', '_run_once (asyncio/base_events.py:1854)', 'main (app.py:42)']
    expect(pasted(thread(1, ...loop)).causes).toEqual([])
  })
})

test.each([
  ['sleeps', ['time_sleep (python3.11)', 'save (cache.py:4)'], 'medium'],
  ['runs a program', ['_try_wait (subprocess.py:2011)', 'save (cache.py:4)'], 'medium'],
  ['waits for a result', inGet('save (cache.py:4)'), 'medium'],
  ['waits for a lock too', [LOCK[0], 'save (cache.py:4)'], 'high'],
])('a wait for a lock beside another call of the actor that %s', (_name, frames, confidence) => {
  const thread = [...frames, 'actor_method_executor (ray/_private/function_manager.py:740)']
  expect(pasted(spyDump(1, LOCK, { thread })).causes).toMatchObject([{ confidence }])
})

test.each([
  [inGet('main (app.py:3)'), 'high'],
  [['prepare (app.py:7)'], 'medium'],
])('an idle rank has left for certain only if nothing may still feed it: %s', async (frames, confidence) => {
  const { causes } = await runOfFiles([
    ['rank_0.log', spyDump(100, WAITING)],
    ['rank_1.log', spyDump(101, [])],
    ['loader-stack.log', spyDump(7, frames, { title: 'Loader.next' })],
  ])
  expect(causes).toMatchObject([{ confidence, origin: [{ rank: 1 }] }])
})

test('nested tasks in `ray.get` are no cycle', () => {
  const task = (pid, name) => spyDump(pid, inGet(`${name} (app.py:${pid})`), { title: name })
  expect(pasted(task(1, 'outer'), task(2, 'inner')).causes).toMatchObject([{ rule: 'held-up', confidence: 'medium' }])
})

test('a collective on autograd’s thread is placed at the call of `backward`', () => {
  const backward = ['_engine_run_backward (torch/autograd/graph.py:825)', 'step (train.py:18)']
  const hook = 'Thread 9 (active): "Dummy-1"\n    all_reduce (torch/distributed/distributed_c10d.py:3014)'
  expect(pasted(spyDump(1, backward), hook, spyDump(2, LOCK)).causes[0].explanation).toContain(
    'in `all_reduce` at `train.py:18` for',
  )
})

test('ranks that spin at one line are said to wait there', async () => {
  const files = [0, 1].map((rank) => [
    `rank_${rank}.log`,
    spyDump(100 + rank, ['step (train.py:33)'], { state: 'active' }),
  ])
  const { causes } = await runOfFiles([...files, ['rank_2.log', spyDump(102, LOCK)]])
  expect(causes[0].explanation).toContain('Ranks 0 and 1 wait at `train.py:33` for rank 2')
})
