import type { Rule } from '../../rule'
import { shownFor } from '../../run-settings'
import { fromUser } from '../../sample'
import { FLIGHT_RECORDER_STEP, SAME_COLLECTIVES_STEP, stallExplanation } from '../../stalls'
import { code, optional } from '../../wording'

export default {
  id: 'collective-timeout',
  category: 'cluster',
  title: 'A rank did not reach a collective operation in time',
  summary: 'NCCL\'s "Watchdog caught collective operation timeout": another rank hangs, died or skipped the operation.',
  signal: { line: /Watchdog caught collective operation timeout/, endsRun: true },
  observes: ['timed-out'],
  beats: ['nccl-error'],
  matches: (clues) => clues.saysOrAbortsWith('Watchdog caught collective operation timeout', 'watchdog got stuck'),
  explain(clues) {
    const source = clues.says('Watchdog caught') ? clues : clues.log
    const milliseconds = source.find(/Timeout\(ms\)=(\d+)/)
    const seconds = milliseconds && Math.round(Number(milliseconds) / 1000)
    const { stall } = clues.situation.observed
    const differ = new Set(stall?.groups.map(({ operation }) => operation)).size > 1
    return {
      title: differ ? 'Ranks timed out in different collectives' : undefined,
      confidence: 'high',
      explanation: stall
        ? stallExplanation(
            stall,
            differ
              ? 'The ranks wait in different collectives, and no line shows which is at fault.'
              : 'No line shows which rank did not come.',
          ) + optional` NCCL's watchdog gave up after ${seconds} seconds.`
        : `${optional`Rank ${source.find(/Rank (\d+)\]/)}` || 'A rank'} waited${optional` ${seconds} seconds`} in ${code(source.find(/OpType=(\w+)/), 'a collective operation')}${optional` number ${source.find(/SeqNum=(\d+)/)}`} for the others, and NCCL's watchdog then ended it. Some rank never got there.`,
      misleading:
        'The rank that reports the timeout was only waiting. Ray then sees a dead actor and guesses at memory.',
      nextSteps: [
        'Find the rank that logged no timeout, and see what it did last. While it hangs, `py-spy dump --pid PID` shows where.',
        !clues.uses('train') &&
          'If that rank raised an error, Ray logs it nowhere while its result is held and not fetched. Pass the results of all ranks to one `ray.get`, which raises the first error that comes.',
        SAME_COLLECTIVES_STEP,
        FLIGHT_RECORDER_STEP,
        `Rerun with \`NCCL_DEBUG=INFO\` and \`TORCH_DISTRIBUTED_DEBUG=DETAIL\`. If one rank is only slow, raise ${clues.uses('train') ? '`TorchConfig(timeout_s=...)`' : shownFor(clues, 'collectiveTimeout', 'the `timeout` of the process group')}.`,
      ],
    }
  },
  samples: [
    '[rank2]:[E ProcessGroupNCCL.cpp:563] [Rank 2] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=812, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600031 milliseconds before timing out.',
  ],
  nearMisses: [fromUser('TimeoutError: the watchdog saw no progress')],
} satisfies Rule
