import { closeSync, openSync, writeSync } from 'node:fs'

const RANKS = 512
const RANKS_PER_NODE = 8

function tracebackOf(rank: number, round: number): string {
  const node = `10.0.${Math.floor(rank / RANKS_PER_NODE)}.7`
  const prefix = `\x1b[36m(WorkerDict pid=${20_000 + rank}, ip=${node})\x1b[0m [rank${rank}]: `
  return [
    'Traceback (most recent call last):',
    '  File "/app/train.py", line 88, in fit',
    '    loss = self.step(batch)',
    '  File "/env/lib/python3.11/site-packages/torch/nn/modules/module.py", line 1751, in _call_impl',
    '    return forward_call(*args, **kwargs)',
    '  File "/app/model.py", line 41, in forward',
    '    return self.head(hidden.view(-1, self.width))',
    `RuntimeError: shape '[-1, 4096]' is invalid for input of size ${1000 + round}`,
  ]
    .map((line) => `${prefix}${line}\n`)
    .join('')
}

/** Writes a console in which 512 ranks print the same traceback over and over. */
export function makeRankConsole(file: string, megabytes: number): void {
  const log = openSync(file, 'w')
  let size = writeSync(log, '2026-03-01 10:00:00,000\tINFO worker.py:1841 -- Connected to Ray cluster.\n')
  for (let round = 0; size < megabytes * 1e6; round++)
    size += writeSync(log, Array.from({ length: RANKS }, (_, rank) => tracebackOf(rank, round)).join(''))
  closeSync(log)
}
