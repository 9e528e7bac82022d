import { basename, join } from 'node:path'
import type { CodePaths, RunFacts } from '../../../core/model/facts'
import type { RunDescription } from '../../../core/model/run'
import { sameItems } from '../../../core/model/same-items'
import { EventFolder, type RecordedEvent } from '../../capture/events'
import { CONSOLE_NAME, type KeptRecord, RECORD_VERSION } from '../../capture/record'
import { disk } from '../../sources/disk'
import { reasonOf } from '../../sources/file-errors'
import type { Location } from '../../sources/source'
import type { Addition, LocatedFile } from '../run-reader'
import { RecordedEvents } from './observe-events'
import { recordWarnings, workerWarnings } from './record-warnings'
import type { RunRecords } from './run-records'

/** The record of the run's last driver, once it has ended. A restored run may go on without it. */
function closingRecord(run: RunDescription, own: KeptRecord[]): KeptRecord | null {
  const last = own.at(-1)
  if (!last?.manifest.ending) return null
  const session = last.manifest.sessions.find(({ name }) => name === run.sessions.at(-1))
  if (run.sessions.length === 0) return last
  return session && run.job === null ? last : null
}

/** Such as `python train.py`. Other arguments may hold secrets, and a run's name goes into reports. */
function programName({ manifest: { command } }: KeptRecord): string {
  return command
    .filter((word, index) => index === 0 || /^[^\s=]+\.(?:py|sh)$/.test(word))
    .map((word) => basename(word))
    .join(' ')
}

/** What the records of `raycause run` show of one run. */
export class RecordReader {
  private readonly folders = new Map<string, EventFolder>()
  private readonly events: RecordedEvents
  private last: { inputs: unknown[]; addition: Addition } | null = null
  private records: KeptRecord[] = []

  constructor(codePaths: CodePaths) {
    this.events = new RecordedEvents(codePaths)
  }

  async read(facts: RunFacts, records: RunRecords, clusterFolders: Location[]): Promise<Addition> {
    this.records = records.own.filter(({ manifest }) => manifest.version <= RECORD_VERSION)
    for (const location of [...this.records.map(({ folder }) => ({ source: disk, path: folder })), ...clusterFolders]) {
      const folder = this.folders.get(location.path) ?? new EventFolder(location)
      this.folders.set(location.path, folder)
      await folder.read().catch((error: unknown) => folder.problems.add(`${location.path}: ${reasonOf(error)}.`))
    }
    const folders = [...this.folders.values()]
    const inputs = [
      facts,
      ...records.own,
      ...records.others,
      ...folders.flatMap((each) => [each.events, each.problems.size]),
    ]
    if (!this.last || !sameItems(this.last.inputs, inputs))
      this.last = { inputs, addition: this.additionTo(facts, records, folders) }
    return this.last.addition
  }

  /** The files of the records that are not among `listed`. */
  async files(listed: LocatedFile[]): Promise<LocatedFile[]> {
    const known = new Set(listed.flatMap(({ path, olderParts }) => [path, ...olderParts]))
    const files: LocatedFile[] = []
    for (const { folder } of this.records) {
      const consolePath = join(folder, CONSOLE_NAME)
      const events = [...(this.folders.get(folder)?.files.keys() ?? [])]
      for (const path of [consolePath, `${consolePath}.1`, ...events]) {
        const size = known.has(path) ? undefined : (await disk.stat(path))?.size
        const kind = events.includes(path) ? 'event' : 'console'
        const label = `Record · ${path.slice(folder.length + 1)}`
        if (size !== undefined) files.push({ source: disk, path, kind, label, size, trials: [], olderParts: [] })
      }
    }
    return files
  }

  private additionTo(facts: RunFacts, { own, others }: RunRecords, folders: EventFolder[]): Addition {
    const { run, experiment, hasUnfinishedWork, zoneOffset } = facts
    const isShared = !experiment && Boolean(facts.session?.jobs)
    const pids = new Set(facts.workers.map(({ process }) => process.pid))
    // The workers of all jobs write into one folder of a node.
    const isOwn = ({ file, pid }: RecordedEvent): boolean =>
      pids.has(pid ?? -1) || this.records.some(({ folder }) => file.startsWith(folder))
    const events = folders.flatMap((folder) => (isShared ? folder.events.filter(isOwn) : folder.events))
    const closing = closingRecord(run, this.records)
    const [first] = this.records
    const script = first && programName(first).split(' ').slice(1).at(-1)
    return {
      ...this.events.observe(events, this.records, closing, zoneOffset),
      consoles: [],
      run: {
        ...(run.kind === 'text' && first && { name: programName(first) }),
        ...(run.kind === 'session' && run.job === null && script && { script }),
        ...(closing && run.state === 'live' && { state: experiment && hasUnfinishedWork ? 'dead' : 'finished' }),
      },
      foreignFolders: others.map(({ folder }) => folder),
      warnings: [
        ...own.flatMap((record) => recordWarnings(record, events)),
        ...workerWarnings(this.records, experiment?.trials ?? [], events),
        ...folders.flatMap(({ problems }) => [...problems]),
      ],
    }
  }
}
