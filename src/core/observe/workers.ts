// What a program's output says of the workers that printed it.
import type { Failure, ProcessName } from '../model/observation'
import type { WorkerUnit } from '../model/unit'
import { Output } from './output'

const MAGIC_NAME = /^:(actor|task)_name:(.+)/
/** Gloo prints this for each process group, and the first is the whole world. */
const GLOO_RANK = /\[Gloo\] Rank (\d{1,6}) is connected(?: to (\d{1,6}) peer)?/
const TRAIN_RANK = /\(ip=([^,]{1,60}), pid=(\d{1,10})\) world_rank=(\d{1,6})/g
const DEAD_WORKER = /Worker ID: ([0-9a-f]{56}) .{0,100}Worker IP address: (\S{1,60}) .{0,30}Worker PID: (\d{1,10})/

export function observeWorkers(output: Output, failures: Failure[]): WorkerUnit[] {
  const workers = new Map<string, WorkerUnit>()
  const dead: WorkerUnit[] = []
  let worldPeers: string | undefined
  const note = (position: number, facts: Partial<WorkerUnit>): void => {
    const { process } = output.seenAt(position)
    if (!process) return
    const { process: name, rank } = output.stripped(position)
    const known = workers.get(keyOf(process)) ?? { kind: 'worker', process, name }
    const worldSize = known.worldSize ?? facts.worldSize
    workers.set(keyOf(process), { ...known, ...facts, worldSize, rank: rank ?? known.rank ?? facts.rank })
  }
  output.lines.forEach(({ text }, position) => {
    const [, kind, name] = (text.startsWith(':') && MAGIC_NAME.exec(text)) || []
    const [, rank, peers] = (text.includes('[Gloo]') && GLOO_RANK.exec(text)) || []
    if (name) note(position, { kind: kind === 'actor' ? 'actor' : 'task', name })
    // A console may have folded a worker's first line away, and kept the one of a smaller group.
    else if (rank && Number(peers) < Number((worldPeers ??= peers))) return
    else if (rank) note(position, { rank: Number(rank), worldSize: peers ? Number(peers) + 1 : undefined })
    else if (!output.isWorkerLog && text.includes('world_rank='))
      for (const listed of ranksListedIn(text)) workers.set(keyOf(listed.process), listed)
    else if (!output.isWorkerLog && text.includes('Worker ID: ')) dead.push(...deadWorkerIn(text))
  })
  for (const { position } of failures) note(position, {})
  // Train's list says more than a line's prefix.
  const isListed = ({ kind }: WorkerUnit): number => Number(kind === 'rank')
  return [...[...workers.values()].sort((a, b) => isListed(b) - isListed(a)), ...dead]
}

/** Containers give out the same pids on every node. */
function keyOf({ pid, node }: ProcessName): string {
  return `${pid} ${node}`
}

function deadWorkerIn(text: string): WorkerUnit[] {
  const [, workerId, node = null, pid] = DEAD_WORKER.exec(text) ?? []
  return workerId ? [{ kind: 'worker', workerId, process: { pid: Number(pid), node } }] : []
}

/** Train lists the workers of each group that it starts. */
export function ranksListedIn(text: string): WorkerUnit[] {
  return Array.from(text.matchAll(TRAIN_RANK), ([, node = null, pid, rank]) => ({
    kind: 'rank',
    process: { pid: Number(pid), node },
    rank: Number(rank),
  }))
}
