// Several sources report one end: a trial's file, the console, the GCS and the dashboard.
import { addToGroup, groupBy } from '../../model/group-by'
import type { Incident, Link } from '../../model/incident'
import { type Failure, sameProcess } from '../../model/observation'
import { groupKeyOf } from '../../traceback/keys'
import { pidsOf } from '../incidents'
import type { Linking } from '../linking'
import { isUnexplained } from '../questions'
import type { Workers } from '../workers'

const AGAIN: Link = { kind: 'printed-again', confidence: 'high', reason: 'Another report of the same end.' }
const BEHIND: Link = { kind: 'same-process', confidence: 'high', reason: 'Says less about the same end.' }

export function linkSameEnd(linking: Linking): void {
  linkAnnouncements(linking)
  linkReportsOfProcess(linking)
}

/** The GCS names a dead worker only by its id. Where its own log is not at hand, a console may give its pid. */
export function withProcess(failure: Failure, workers: Workers): Failure {
  const { kind, workerId } = failure
  const process = kind === 'exited' && !failure.process && workerId && workers.withId(workerId)?.process
  return process ? { ...failure, process, named: [{ ...process, dead: true }] } : failure
}

/** Keeps `kept` as the origin, unless it is unexplained and the other is not. */
function join({ incidents }: Linking, kept: Incident, other: Incident): void {
  const saysMore = isUnexplained(kept.origin) && !isUnexplained(other.origin)
  if (saysMore) incidents.link(other, kept, BEHIND)
  else incidents.link(kept, other, AGAIN)
}

/** The driver prints each error that it writes to a trial's file. */
function linkAnnouncements(linking: Linking): void {
  const { failures, incidents, trials } = linking
  const announced = groupBy(failures, ({ source, trial }) => (source === 'console' ? trial : null))
  if (announced.size === 0) return
  for (const { id, attempts } of trials) {
    const reports = attempts.flatMap(({ failure }) => failure ?? [])
    for (const printings of groupBy(announced.get(id) ?? [], ({ file }) => file).values()) {
      printings.forEach((printed, index) => {
        const pids = new Set(pidsOf(printed))
        const report =
          reports.find((each) => pidsOf(each).some((pid) => pids.has(pid))) ??
          (printings.length === reports.length ? reports[index] : undefined) ??
          reports.find((each) => groupKeyOf(each) === groupKeyOf(printed)) ??
          reports.at(-1)
        if (report) join(linking, incidents.of(report), incidents.of(printed))
      })
    }
  }
}

/** The GCS logs a worker's exit, and the dashboard its failed task, whoever else has reported them. */
function linkReportsOfProcess(linking: Linking): void {
  const { failures, incidents } = linking
  const isListed = ({ kind, source }: Failure): boolean =>
    (kind === 'exited' && source === 'ray-log') || source === 'dashboard'
  const listed = failures.filter((failure) => isListed(failure) && failure.process)
  if (listed.length === 0) return
  const byPid = new Map<number, Failure[]>()
  for (const failure of failures) {
    // In a worker's log, only a caller's report of a death tells of another process's end.
    const isOwnOutput = failure.source === 'worker-log' && !failure.named.some(({ dead }) => dead)
    if (failure.kind === 'logged' || isOwnOutput || failure.source === 'recorder') continue
    for (const pid of pidsOf(failure)) addToGroup(byPid, pid, failure)
  }

  for (const record of listed) {
    const { process } = record
    const isSameEnd = (other: Failure): boolean => {
      if (!process || incidents.of(other) === incidents.of(record) || other.source === record.source) return false
      if (![...other.named, other.process ?? process].some((named) => sameProcess(process, named))) return false
      // A worker runs many tasks, and an actor many calls, so an exception is the same only if it is the same bug.
      const isTasksError = record.source === 'dashboard' && record.setting !== 'trial' && !isUnexplained(record)
      return !isTasksError || groupKeyOf(other) === groupKeyOf(record)
    }
    const other = byPid.get(process?.pid ?? -1)?.findLast(isSameEnd)
    if (!other) continue
    const [first, second] = [incidents.of(other), incidents.of(record)]
    if (other.source === 'dashboard' && !first.isFatal) join(linking, second, first)
    else join(linking, first, second)
  }
}
