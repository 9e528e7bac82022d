// The lines of a program's output that say what a rank waits for.
import { SECOND } from '../model/clock'
import type { CollectiveRecord, MissingRanks, Operation, ProcessGroup } from '../model/waits'
import { rankIn } from '../model/unit-names'
import { RAS_HINT, readRasText } from '../stacks/ras-text'
import type { Output } from './output'

/** Each of these lines holds one of them, so the excerpts of a long log keep them. */
export const WAIT_HINT = `WorkNCCL|ast enqueued|following ranks|monitoredBarrier|${RAS_HINT}`

const MAY_BE_WAIT = new RegExp(WAIT_HINT)
const LONGEST_LINE = 2000
const TIMEOUT = /collective operation timeout: WorkNCCL\(SeqNum=(\d{1,15}), OpType=(\w{1,60})/
const COUNTS = /ast enqueued (?:NCCL )?work: (-?\d{1,15}), last completed (?:NCCL )?work: (-?\d{1,15})/
const FAILED_WORK = /(?:at work(?: sequence id)?|Timeout at NCCL work): (\d{1,15})/
const GROUP = /\[PG (?:ID \d+ PG GUID )?(\w{1,64})(?: ?\(([^()]{0,100})\))? Rank (\d{1,6})\]/
const NOT_JOINED =
  /waiting for ([\d.]{1,15}) ?s for the following ranks to join the `?([\w.]{1,60})`? call: \[([\d, ]*)|timed out after ([\d.]{1,15}) seconds\. The following ranks have not joined[^[]{0,60}\[([\d, ]*)/
const NOT_PASSED = /Ranks? (\d[\d, ]{0,1000}) failed to pass monitoredBarrier in (\d{1,15}) ms/

export function observeWaits(output: Output): (CollectiveRecord | MissingRanks)[] {
  const records = new Map<string, CollectiveRecord>()
  let missing: MissingRanks | null = null
  for (const [position, line] of output.lines.entries()) {
    if (!MAY_BE_WAIT.test(line.text)) continue
    const text = line.text.slice(0, LONGEST_LINE)
    missing = missingRanksAt(output, position, text) ?? missing
    if (!TIMEOUT.test(text) && !COUNTS.test(text)) continue

    const { speaker, rank, process = '', repeated } = output.stripped(position, LONGEST_LINE)
    const [, name, description = '', groupRank] = GROUP.exec(text) ?? []
    // Only the default group counts its ranks as the launcher does.
    const shownRank =
      speaker === '' && !output.isWorkerLog && (name ?? '0') === '0' ? /Rank (\d{1,6})\]/.exec(text)?.[1] : null
    const globalRank =
      rank ?? rankIn(process) ?? (name === '0' ? Number(groupRank) : shownRank ? Number(shownRank) : null)
    const key = output.isWorkerLog ? '' : speaker || String(globalRank)
    const record = records.get(key) ?? {
      ...output.seenAt(position),
      kind: 'collectives',
      form: 'timeout',
      rank: null,
      groups: [],
      pending: [],
      evidence: output.cite(position),
    }
    records.set(key, record)
    record.rank ??= globalRank
    record.isFolded ||= repeated
    addLine(record, text, name === undefined ? null : { name, description })
  }
  return [...records.values(), ...readRasText(output), ...(missing ? [missing] : [])]
}

/** The watchdog names the operation on one line, and its group on the next. */
function addLine(record: CollectiveRecord, text: string, named: ProcessGroup | null): void {
  let group = named && record.groups.find(({ name }) => name === named.name)
  if (named && !group) record.groups.push((group = named))
  const [, timedOut, type] = TIMEOUT.exec(text) ?? []
  const number = Number(timedOut ?? FAILED_WORK.exec(text)?.[1])
  let operation: Operation | undefined = record.pending.find((each) => each.number === number)
  if (!operation && !Number.isNaN(number)) record.pending.push((operation = { group: '', name: 'collective', number }))
  if (operation && type) operation.name = type.replace(/^_|_BASE$/g, '')
  if (operation && group) operation.group = group.name
  record.waited ??= Number(/Timeout\(ms\)=(\d{1,15})/.exec(text)?.[1]) || undefined
  const [, enqueued, completed] = COUNTS.exec(text) ?? []
  if (group && enqueued)
    group.counts = { enqueued: Math.max(0, Number(enqueued)), completed: Math.max(0, Number(completed)) }
}

function missingRanksAt(output: Output, position: number, text: string): MissingRanks | null {
  const [, waited, call, absent, timeout, late] = NOT_JOINED.exec(text) ?? []
  const [, failed, milliseconds] = NOT_PASSED.exec(text) ?? []
  const ranks = (absent ?? late ?? failed)?.match(/\d+/g)?.map(Number)
  if (!ranks) return null
  const worldSize = Number(/called by all (\d{1,5}) workers/.exec(output.lines[position - 1]?.text ?? '')?.[1]) || null
  return {
    ...output.seenAt(position),
    kind: 'missing-ranks',
    call: call ?? (failed ? 'monitored_barrier' : 'ray.train.report'),
    ranks,
    worldSize,
    waited: Number(milliseconds ?? Number(waited ?? timeout) * SECOND) || 0,
    evidence: output.cite(position),
  }
}
