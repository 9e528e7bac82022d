// Runs a tensor-, data- and pipeline-parallel job until its faults stop it, and gives each rank's Flight Recorder dump.
// A rank's program launches operations ahead of its GPU, up to the next place where it needs a result.

export interface Fault {
  rank: number
  /** The share of the rank's second step that it gets through. */
  after: number
  /** With `watchdog`, the GPU goes on for a while, but nothing notes that any more. */
  stops: 'program' | 'gpu' | 'watchdog'
}

export interface Job {
  tensor: number
  data: number
  stages: number
  /** The program waits for its GPU after so many operations. */
  lead: number
  hasHistory: boolean
  /** As with TORCH_NCCL_ENABLE_TIMING, which notes when an operation starts. */
  hasTiming: boolean
  /** Sends do not hold the GPU up, and receives are launched a layer before they are needed. */
  overlaps: boolean
  faults: Fault[]
}

interface Group {
  name: string
  ranks: number[]
}
interface Call {
  group: Group
  name: string
  number: number
  /** The same on all ranks that take part. */
  key: string
  ranks: number[]
  peer?: number
  /** The key of the receive whose result it needs. */
  needs?: string
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index)
const STEPS = 4

function programsOf({ tensor, data, stages, overlaps }: Job): Call[][] {
  const world = range(tensor * data * stages)
  const groups = new Map<string, Group>()
  const groupOf = (kind: string, isIn: (rank: number) => boolean): Group => {
    const ranks = world.filter(isIn)
    const key = `${kind} ${ranks.join()}`
    return groups.get(key) ?? (groups.set(key, { name: `${groups.size}`, ranks }).get(key) as Group)
  }
  const all = groupOf('all', () => true)
  const width = tensor * data
  return world.map((rank) => {
    const stage = Math.floor(rank / width)
    const ofTensor = groupOf('tensor', (other) => Math.floor(other / tensor) === Math.floor(rank / tensor))
    const ofStage = groupOf('expert', (other) => Math.floor(other / width) === stage)
    const ofData = groupOf('data', (other) => ofStage.ranks.includes(other) && other % tensor === rank % tensor)
    const pipeline = groupOf('pipeline', (other) => other % width === rank % width)
    const calls: Call[] = []
    const counts = new Map<string, number>()
    const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) as number
    function collective(group: Group, name: string): void {
      const number = count(group.name)
      if (group.ranks.length > 1)
        calls.push({ group, name, number, key: `${group.name} ${number}`, ranks: group.ranks })
    }
    function transfer(name: string, peer: number): void {
      const other = pipeline.ranks[peer]
      if (other === undefined) return
      const way = name === 'send' ? `${rank}>${other}` : `${other}>${rank}`
      const called = `${name} ${stage}${name === 'send' ? '->' : '<-'}${peer}`
      calls.push({
        group: pipeline,
        name: called,
        number: count('p2p'),
        key: `${way} ${count(way)}`,
        ranks: [rank, other],
        peer,
      })
    }
    for (const _ of range(STEPS)) {
      for (const direction of [1, -1]) {
        const before = calls.length
        transfer('recv', stage - direction)
        const received = calls[before]
        for (const _layer of range(2)) {
          collective(ofTensor, '_all_gather_base')
          if (data > 2 || stages > 1) collective(ofStage, 'all_to_all')
          collective(ofTensor, '_reduce_scatter_base')
        }
        if (overlaps && received) ((calls[before + 4] ?? calls.at(-1)) as Call).needs = received.key
        transfer('send', stage + direction)
      }
      collective(ofData, 'all_reduce')
      collective(all, 'all_reduce')
    }
    return calls
  })
}

export function simulate(job: Job): object[] {
  const programs = programsOf(job)
  const finished = new Set<string>()
  const ranks = programs.map((calls, rank) => {
    const fault = job.faults.find((each) => each.rank === rank)
    const stop = fault ? Math.floor(((1 + fault.after) * calls.length) / STEPS) : Infinity
    return { calls, fault, stop, launched: 0, passed: 0, started: new Set<string>() }
  })
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false
    for (const own of ranks) {
      const { calls, fault, stop } = own
      const last = { program: stop, gpu: Infinity, watchdog: stop + 3 }[fault?.stops ?? 'gpu']
      own.launched = Math.min(calls.length, last, (Math.floor(own.passed / job.lead) + 1) * job.lead)
      const call = calls[own.passed]
      if (!call || own.passed >= own.launched || (fault?.stops === 'gpu' && own.passed >= stop)) continue
      if (call.needs && !finished.has(call.needs)) continue
      own.started.add(call.key)
      if (call.ranks.every((rank) => ranks[rank]?.started.has(call.key))) finished.add(call.key)
      if (!finished.has(call.key) && !(job.overlaps && call.peer !== undefined)) continue
      own.passed++
      hasMoved = true
    }
  }

  return ranks.map(({ calls, fault, stop, launched, started }) => {
    const groups = [...new Set(calls.map(({ group }) => group))].sort((a, b) => Number(a.name) - Number(b.name))
    const status: Record<number, { last_enqueued_collective: number; last_completed_collective: number }> = {}
    const entries = calls.slice(0, launched).map(({ group, name, number, key, peer }, index) => {
      const isNoted = fault?.stops !== 'watchdog' || index < stop
      const isDone = isNoted && finished.has(key)
      const id = groups.indexOf(group)
      const completed = isDone ? number : (status[id]?.last_completed_collective ?? -1)
      status[id] = { last_enqueued_collective: number, last_completed_collective: completed }
      return {
        pg_id: id,
        process_group: [group.name, `GROUP_${group.name}`],
        collective_seq_id: peer === undefined ? number : 0,
        p2p_seq_id: peer === undefined ? 0 : number,
        profiling_name: `nccl:${name}`,
        input_sizes: [[4]],
        state: isDone ? 'completed' : job.hasTiming && isNoted && started.has(key) ? 'started' : 'scheduled',
        retired: isDone,
        is_p2p: peer !== undefined,
      }
    })
    const config = groups.map(({ name, ranks }) => [name, { name, desc: `GROUP_${name}`, ranks: `[${ranks.join()}]` }])
    return {
      pg_config: Object.fromEntries(config) as object,
      pg_status: status,
      entries: entries.filter(({ retired }) => job.hasHistory || !retired),
    }
  })
}
