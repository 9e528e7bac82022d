// Finds files of stacks and of collectives, and the run that they were taken of.
import { DUMP_LIMITS } from '../../../core/limits'
import { groupBy } from '../../../core/model/group-by'
import { isPickle } from '../../../core/stacks/pickle'
import { DUMP_HEAD, formatOf } from '../../../core/stacks/read-dump'
import { isInside, type Place } from '../../readers/files/place'
import type { RunReader } from '../../readers/run-reader'
import { DumpRun } from '../../readers/stacks/dump-run'
import { stampOf, type Entry } from '../../sources/source'

const MAY_BE_DUMP =
  /(?:\d|stack|spy|dump|trace|hang|ncclras)[^.]*(?:\.(?:txt|log|out|json|pkl|pickle|dump|stack))?$|^ncclras.*\.json$/i
/** Files that differ only in their numbers are all dumps if one of the first few is. */
const TRIED_OF_A_NAME = 3
const MOST_NAMES = 200
const PID = /^Process (\d{1,10}):/m

export interface ListedFolder {
  folder: Place
  entries: Entry[]
}

/** The dumps of one folder, or one that was opened by name. */
export interface DumpSet {
  place: Place
  files: Place[]
  wasOpened: boolean
}

export class DumpFinder {
  private readonly kinds = new Map<string, { stamp: string; isDump: boolean }>()
  private readonly ofListing = new WeakMap<Entry[], Place[]>()
  private readonly owners = new Map<string, RunReader | null>()
  private readonly ownRuns = new Map<string, DumpRun>()

  constructor(private readonly newId: (key: string) => string) {}

  async find(inputs: Place[], opened: Place[], folders: ListedFolder[], warnings: string[]): Promise<DumpSet[]> {
    const sets: DumpSet[] = []
    for (const file of opened)
      if (await this.isDump(file, true)) sets.push({ place: file, files: [file], wasOpened: true })
    for (const { folder, entries } of folders) {
      const files = this.ofListing.get(entries) ?? (await this.dumpsIn(folder, entries))
      // A file that is still empty may yet become one.
      if (files.length > 0) this.ofListing.set(entries, files)
      if (files.length > DUMP_LIMITS.files)
        warnings.push(`${folder.path} holds more than ${DUMP_LIMITS.files} dumps, and none was read.`)
      else if (files.length > 0)
        sets.push({ place: folder, files, wasOpened: inputs.some(({ path }) => path === folder.path) })
    }
    return sets
  }

  /** Dumps that fit no run make one: all that were opened, with their subfolders, and the others by the folder above theirs. */
  async assign(sets: DumpSet[], runs: RunReader[]): Promise<Map<RunReader, Place[]>> {
    const owned = new Map<DumpSet, RunReader | null>()
    for (const set of sets) owned.set(set, runs.length === 1 ? (runs[0] ?? null) : await this.ownerOf(set, runs))
    const opened = new Set(sets.flatMap(({ wasOpened, place }) => (wasOpened ? place.path : [])))
    const alone = groupBy(sets, (set) => {
      const above = set.place.path.slice(0, -set.place.name.length - 1)
      return owned.get(set) ? null : set.wasOpened || opened.has(above) ? '' : above
    })
    for (const group of alone.values()) {
      const places = group.map(({ place }) => place)
      const key = `${places[0]?.path}${places[0]?.source.contentHash ?? ''}`
      const run = this.ownRuns.get(key) ?? new DumpRun(this.newId(key), places)
      this.ownRuns.set(key, run)
      for (const set of group) owned.set(set, run)
    }
    return new Map(
      [...groupBy(sets, (set) => owned.get(set))].map(([run, own]) => [run, own.flatMap(({ files }) => files)]),
    )
  }

  /** The run whose folder holds them, or whose worker they name, or else the only one that has not ended well. */
  private async ownerOf({ place, files }: DumpSet, runs: RunReader[]): Promise<RunReader | null> {
    const key = `${runs.length} ${place.path}`
    const known = this.owners.get(key)
    if (known !== undefined) return known
    const pid = Number(PID.exec((await files[0]?.head(DUMP_HEAD)) ?? '')?.[1])
    const all = []
    for (const run of runs) all.push({ run, facts: await run.refresh() })
    const unfinished = all.filter(
      ({ facts }) =>
        facts.run.state !== 'finished' ||
        facts.observations.some((each) => each.kind === 'ended' && each.how === 'stopped'),
    )
    const owner =
      all.find(({ facts }) => facts.run.paths.some((path) => isInside(place.path, path))) ??
      all.find(
        ({ facts }) =>
          facts.workers.some(({ process }) => process.pid === pid) ||
          facts.experiment?.trials.some(({ result }) => result?.process?.pid === pid),
      ) ??
      (unfinished.length === 1 ? unfinished[0] : undefined)
    this.owners.set(key, owner?.run ?? null)
    return owner?.run ?? null
  }

  private async dumpsIn(folder: Place, entries: Entry[]): Promise<Place[]> {
    const names = entries.filter(({ kind, name }) => kind === 'file' && MAY_BE_DUMP.test(name)).map(({ name }) => name)
    const found: Place[][] = []
    for (const alike of [...groupBy(names, (name) => name.replace(/\d+/g, '0')).values()].slice(0, MOST_NAMES)) {
      const files = alike.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).map((name) => folder.child(name))
      for (const file of files.slice(0, TRIED_OF_A_NAME)) {
        if (!(await this.isDump(file, false))) continue
        // Of NCCL's reports, the last shows the hang.
        found.push(file.name.startsWith('ncclras') ? files.slice(-1) : files)
        break
      }
    }
    // The report in JSON names every rank, and that in text only some.
    const isJson = ({ name }: Place): boolean => name.endsWith('.json')
    const reports = found.flat().filter(({ name }) => name.startsWith('ncclras'))
    const spare = new Set(reports.some(isJson) ? reports.filter((file) => !isJson(file)) : [])
    return found.flat().filter((file) => !spare.has(file))
  }

  /** A pickle that was opened by name is taken for one, so that the reader says why it is not. */
  private async isDump(file: Place, wasOpened: boolean): Promise<boolean> {
    const stat = await file.statFile()
    const known = this.kinds.get(file.path)
    if (!stat || known?.stamp === stampOf(stat)) return known?.isDump ?? false
    const head = await file.read(0, DUMP_HEAD)
    const format = formatOf(head)
    // A program's log may begin with a dump, and is then read as a console, which shows its stacks too.
    const isLog =
      (format === 'ras' || (format === 'stacks' && stat.size > DUMP_HEAD)) &&
      /Traceback \(most|Error: |WorkNCCL/.test(await file.tail(DUMP_HEAD))
    const isDump = (format !== null && !isLog) || (wasOpened && isPickle(head))
    this.kinds.set(file.path, { stamp: stampOf(stat), isDump })
    return isDump
  }
}

/** Ray Train's hang detector writes a folder for each of its tools into the run's results. */
export async function hangDetectorFolders({ folder, entries }: ListedFolder): Promise<ListedFolder[]> {
  if (!entries.some(({ name }) => name === 'hang_detector')) return []
  const parent = folder.child('hang_detector')
  const tools = (await parent.list()).filter(({ kind }) => kind === 'folder').map(({ name }) => parent.child(name))
  return Promise.all(tools.map(async (tool) => ({ folder: tool, entries: await tool.list() })))
}
