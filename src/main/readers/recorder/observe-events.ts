// The recorder's events as observations.
import { join } from 'node:path'
import { toWallTime } from '../../../core/model/clock'
import type { CodePaths, RunFacts } from '../../../core/model/facts'
import type { Observation, ParsedChain } from '../../../core/model/observation'
import type { WorkerUnit } from '../../../core/model/unit'
import { chainIn, type FailureFields, failureOf, inProcess, parsedChain } from '../../../core/observe/failure'
import { textFromString } from '../../../core/text/read-text'
import { describeEnding, hasFailed } from '../../capture/ending'
import type { RecordedEvent } from '../../capture/events'
import { type KeptRecord, MANIFEST_NAME } from '../../capture/record'
import { parsedOnce } from '../files/parsed-once'

export class RecordedEvents {
  private readonly chainOf = parsedOnce((event: RecordedEvent) => this.parse(event))

  constructor(private readonly codePaths: CodePaths) {}

  /** `closing` is the record of the run's last driver, if that has ended. */
  observe(
    events: RecordedEvent[],
    records: KeptRecord[],
    closing: KeptRecord | null,
    zoneOffset: number | null,
  ): Pick<RunFacts, 'observations' | 'workers'> {
    const observations: Observation[] = []
    const workers: WorkerUnit[] = []
    const fatal = new Set(records.map((record) => fatalException(record, events)))
    for (const event of events) {
      const { event: name, file, line, pid, trial, status } = event
      const process = pid === null ? null : { pid, node: null }
      const seen = {
        source: 'recorder',
        file,
        position: line,
        time: toWallTime(event.time, zoneOffset),
        process,
      } as const
      const header = { file, line, text: event.header }
      const add = (fields: Omit<FailureFields, 'source'>): void =>
        void observations.push(failureOf(this.chainOf(event), { ...seen, trial: trial ?? undefined, ...fields }))

      if (name === 'raised' || name === 'exit') add({ kind: 'raised' })
      else if (name === 'hard-exit') add({ kind: 'exited', statement: name, subject: String(status) })
      else if (name === 'unhandled') add({ kind: 'raised', setting: 'unfetched', isDriver: true })
      else if (fatal.has(event)) {
        add({ kind: 'raised', setting: 'main', isDriver: true })
        // A program that fails before Ray starts has no `driver` event.
        if (process && !workers.some((each) => each.process.pid === pid)) workers.push({ kind: 'driver', process })
      } else if (name === 'shutdown')
        observations.push({ ...seen, kind: 'ended', unit: 'worker', how: 'shut-down', evidence: header })
      else if (process && (name === 'worker' || name === 'driver'))
        workers.push({ kind: name, process, recordedStart: header })
    }

    const ending = closing?.manifest.ending
    if (closing && ending) {
      const event = eventsIn(closing, events).find((each) => each.event === 'ending')
      const evidence = {
        file: event?.file ?? join(closing.folder, MANIFEST_NAME),
        line: (event?.line ?? 0) + 1,
        text: describeEnding(ending),
      }
      const status = 'code' in ending ? String(ending.code) : ending.signal
      const time = toWallTime(closing.manifest.endedAt, zoneOffset)
      const seen = { source: 'recorder', file: evidence.file, position: evidence.line, time, process: null } as const
      observations.push({
        ...seen,
        kind: 'ended',
        unit: 'program',
        how: hasFailed(ending) ? 'failed' : 'succeeded',
        status,
        evidence,
      })
    }
    return { observations, workers }
  }

  private parse({ event, text: printed, file, line, pid, status }: RecordedEvent): ParsedChain {
    const text = textFromString(printed, file, line + 1)
    const chain = inProcess(chainIn(text), pid === null ? null : { pid, node: null })
    // The recorder prints the stack of `os._exit` as that of an exception.
    const exit = chain
      .slice(0, 1)
      .map((node) => ({ ...node, type: null, message: `The process called os._exit(${status}).` }))
    return parsedChain(event === 'hard-exit' ? exit : chain, text, this.codePaths)
  }
}

function eventsIn({ folder }: KeptRecord, events: RecordedEvent[]): RecordedEvent[] {
  return events.filter(({ file }) => file.startsWith(folder))
}

/** The exception that ended a failed program. Helpers, Ray's own among them, may die of theirs with no harm done. */
function fatalException(record: KeptRecord, all: RecordedEvent[]): RecordedEvent | undefined {
  if (!hasFailed(record.manifest.ending)) return undefined
  const events = eventsIn(record, all)
  const drivers = events.filter(({ event }) => event === 'driver').map(({ pid }) => pid)
  return events.findLast(({ event, pid }) => event === 'uncaught' && (drivers.length === 0 || drivers.includes(pid)))
}
