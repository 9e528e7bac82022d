import { createHash } from 'node:crypto'
import { RUN_LIMITS } from '../../../core/limits'
import { toTime } from '../../../core/model/clock'
import { formatCount } from '../../../core/model/counts'
import { groupBy } from '../../../core/model/group-by'
import { baseName } from '../../../core/model/paths'
import { TextRun } from '../../readers/console/text-run'
import { isInside, Place } from '../../readers/files/place'
import { Problems } from '../../readers/files/problems'
import { oneAtATime, type Turn } from '../../readers/files/turn'
import { FolderRun } from '../../readers/folder-run'
import type { ReadOptions, RunFinder, RunReader, Scan } from '../../readers/run-reader'
import { isSessionName } from '../../readers/session/log-names'
import type { Session } from '../../readers/session/session'
import { STATE_FILE } from '../../readers/tune/state-file'
import { disk } from '../../sources/disk'
import type { Location } from '../../sources/source'
import { ownersOf, type TextHead, TextHeads } from './consoles'
import { failedScriptIn } from './failed-script'
import { DumpFinder } from './dumps'
import { ProgramFinder } from './find-programs'
import { withPrograms } from './join-programs'
import { Planner, type RunPlan } from './plans'
import { noFinds, type Finds, Walker } from './walk'

function merged(all: Finds[]): Finds {
  return {
    sessions: all.flatMap(({ sessions }) => sessions),
    experiments: all.flatMap(({ experiments }) => experiments),
    trainResults: all.flatMap(({ trainResults }) => trainResults),
    texts: all.flatMap(({ texts }) => texts),
    others: all.flatMap(({ others }) => others),
    isCutShort: all.some(({ isCutShort }) => isCutShort),
    isTooDeep: all.some(({ isTooDeep }) => isTooDeep),
    hasTooManyTexts: all.some(({ hasTooManyTexts }) => hasTooManyTexts),
    hasTooManyExports: all.some(({ hasTooManyExports }) => hasTooManyExports),
  }
}

/** The trials of a session's `logs` lie beside that folder, and without them a failed sweep looks healthy. */
function withItsSession({ source, path }: Location): Location {
  const parent = /^(.+)[\\/]logs[\\/]?$/.exec(path)?.[1]
  return { source, path: parent && isSessionName(baseName(parent)) ? parent : path }
}

class Finder implements RunFinder {
  readonly scan = oneAtATime((turn) => this.find(turn))
  private readonly problems = new Problems()
  private readonly walker = new Walker()
  private readonly planner = new Planner()
  private readonly heads = new TextHeads()
  private readonly programs = new ProgramFinder(this.heads)
  private readonly dumps = new DumpFinder((key) => this.newId(key))
  private readonly inputs: Place[]
  private readonly folderRuns = new Set<FolderRun>()
  private readonly runsByKey = new Map<string, FolderRun>()
  private readonly textRuns = new Map<string, TextRun>()
  private readonly ids = new Set<string>()

  constructor(
    inputs: Location[],
    private readonly options: ReadOptions,
  ) {
    // The order in which they are named must make no difference.
    this.inputs = inputs.map((input) => this.place(withItsSession(input))).sort((a, b) => (a.path < b.path ? -1 : 1))
  }

  private place({ source, path }: Location): Place {
    return new Place(source, path, this.problems)
  }

  private async find(turn: Turn): Promise<Scan> {
    const warnings: string[] = []
    const files: Place[] = []
    const searched = new Map<Place, Finds>()
    for (const input of this.inputs) {
      const kind = (await input.stat())?.kind
      if (kind === 'file' && STATE_FILE.test(input.name))
        warnings.push(`${input.path} is an experiment’s state, which holds no errors. Open the folder that it is in.`)
      else if (kind === 'file') files.push(input)
      else if (kind === 'folder') searched.set(input, await this.walker.walk(input, turn))
      else if (kind === 'other') warnings.push(`${input.path} is neither a file nor a folder.`)
    }
    const opened = merged([...searched.values()])
    const { plans: joined, unjoined } = await this.planner.plan(opened, await this.nearby(opened, turn), turn)
    const plans = await this.withJobs(joined, turn)
    const dumpSets = await this.dumps.find(this.inputs, files, opened.others, warnings)
    const dumped = new Set(dumpSets.flatMap((set) => set.files.map(({ path }) => path)))
    const isText = ({ path }: Place): boolean => !dumped.has(path)
    const texts = await this.sortTexts(files.filter(isText), opened.texts.filter(isText), plans)
    const readers = this.readersOf(plans, texts)
    const dumps = await this.dumps.assign(dumpSets, readers)
    const runs = [...new Set([...readers, ...dumps.keys()])]

    for (const [{ path }, finds] of searched) {
      const isEmpty = finds.sessions.length + finds.experiments.length + finds.trainResults.length === 0
      const earlier = warnings.length
      if (finds.isCutShort)
        warnings.push(
          `${path} holds more than ${RUN_LIMITS.searchedFolders} folders, and only the nearest were searched. Open a folder nearer to the run.`,
        )
      if (finds.isTooDeep)
        warnings.push(
          `${path} has folders below the limit of ${RUN_LIMITS.searchDepth} levels, and those were not searched. Open a folder nearer to the run.`,
        )
      if (finds.hasTooManyTexts)
        warnings.push(
          `${path} has a folder of more than ${formatCount(RUN_LIMITS.consolesPerFolder)} logs, and the rest of them were not read. Name the logs to read.`,
        )
      if (finds.hasTooManyExports)
        warnings.push(
          `${path} has a folder of more than ${RUN_LIMITS.exportsPerFolder} JSON or CSV files, and the rest of them were not read. Name the exports to read.`,
        )
      if (
        warnings.length === earlier &&
        isEmpty &&
        ![...texts.map(({ file }) => file), ...dumpSets.map(({ place }) => place)].some((each) =>
          isInside(each.path, path),
        )
      )
        warnings.push(`${path} holds no Ray results, sessions or logs.`)
    }
    for (const { path } of plans.length + dumpSets.length === 0 ? unjoined : []) {
      warnings.push(`${path} holds no trials. Ray Train keeps its errors in the Ray session: open that folder too.`)
    }
    const owned = [...plans.flatMap((plan) => [...plan.paths, ...plan.consoles]), ...texts.map(({ file }) => file)]
    const isOwned = (this.problems.isOwned = (path: string): boolean => owned.some((own) => isInside(path, own.path)))
    return { runs, dumps, warnings: [...warnings, ...this.problems.about((path) => !isOwned(path))] }
  }

  private async nearby(opened: Finds, turn: Turn): Promise<Finds> {
    if (!opened.experiments.some(({ session }) => session === null) && opened.trainResults.length === 0)
      return noFinds()
    const roots = this.options.tempRoots.filter((root) => !this.inputs.some(({ path }) => isInside(root, path)))
    const all: Finds[] = []
    // Other users' sessions are often unreadable, and that is no news.
    for (const root of roots) all.push(await this.walker.walk(new Place(disk, root, new Problems()), turn, 1))
    return merged(all)
  }

  private async withJobs(joined: RunPlan[], turn: Turn): Promise<RunPlan[]> {
    const plans = new Set(joined)
    const bySession = groupBy(
      joined.flatMap((plan) => plan.sessions.map((session) => ({ plan, session }))),
      ({ session }) => session,
    )
    for (const [session, uses] of bySession) {
      const before = uses.map(({ plan }) => plan)
      const addsOthers = session.folders.some(({ path }) => this.inputs.some((input) => isInside(path, input.path)))
      const programs = await this.programs.of(session, turn)
      const own = await withPrograms(session, programs, before, { addsOthers, heads: this.heads, turn })
      for (const plan of before) if (!own.includes(plan)) plans.delete(plan)
      for (const plan of own) plans.add(plan)
      await this.addKeptConsoles(session, own)
    }
    return [...plans]
  }

  /** The recorder's reader tells which of them are an experiment's own. */
  private async addKeptConsoles(session: Session, plans: RunPlan[]): Promise<void> {
    for (const location of await this.options.keptConsoles(session.name)) {
      const file = this.place(location)
      const head = plans.length > 1 ? await this.heads.of(file, false) : null
      const owners = head ? ownersOf(head, plans) : plans
      for (const plan of plans) if (plan.experiment || owners.includes(plan)) plan.consoles.push(file)
    }
  }

  /** Gives consoles to their runs, and returns the texts that stand alone. */
  private async sortTexts(opened: Place[], beside: Place[], plans: RunPlan[]): Promise<TextHead[]> {
    const alone = new Map<string, TextHead>()
    for (const [file, head] of await this.heads.ofEach([...opened, ...beside], opened)) {
      if (!head || !(opened.includes(file) || head.isRayOutput)) continue
      const isRunsOwn =
        file.name === 'error.txt' && plans.some(({ paths }) => paths.some(({ path }) => isInside(file.path, path)))
      const owners = isRunsOwn || plans.length === 0 ? [] : ownersOf(await this.heads.withEnd(head), plans)
      const script = await failedScriptIn(head.file, owners[0]?.job)
      for (const plan of script ? [] : owners) plan.consoles.push(head.file)
      if (script) alone.set(head.file.path, { ...head, jobs: [], script })
      else if (owners.length === 0 && !isRunsOwn) alone.set(head.file.path, head)
      else this.textRuns.delete(head.file.path)
    }
    return [...alone.values()]
  }

  private readersOf(plans: RunPlan[], texts: TextHead[]): RunReader[] {
    const current = new Set<FolderRun>()
    for (const plan of plans) {
      const known = plan.keys.flatMap((key) => this.runsByKey.get(key) ?? []).filter((run) => !current.has(run))
      const run = known[0] ?? new FolderRun(this.newId(plan.keys[0] ?? ''), plan, this.options, this.problems)
      for (const other of known) this.folderRuns.delete(other)
      for (const key of plan.keys) this.runsByKey.set(key, run)
      run.setPlan(plan)
      current.add(run)
      this.folderRuns.add(run)
    }
    // A session stands for itself only until an experiment shows up in it.
    for (const run of this.folderRuns) {
      const isTakenOver = (): boolean =>
        plans.some(({ sessions }) => sessions.some((session) => run.standsFor(session)))
      if (!current.has(run) && isTakenOver()) this.folderRuns.delete(run)
    }
    for (const { file, time, jobs, script } of texts) {
      if (this.textRuns.has(file.path)) continue
      const id = this.newId(file.path + (file.source.contentHash ?? ''))
      this.textRuns.set(file.path, new TextRun(id, toTime(time, null), jobs, file, this.options, this.problems, script))
    }
    return [...this.folderRuns, ...this.textRuns.values()].sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0))
  }

  private newId(key: string): string {
    const id = createHash('sha256').update(key).digest('hex').slice(0, 12)
    if (this.ids.has(id)) return this.newId(`${key}+`)
    this.ids.add(id)
    return id
  }
}

/** Inputs are folders at any level of a run, folders that hold runs, or text files. They need not exist yet. */
export function createRunFinder(inputs: Location[], options: ReadOptions): RunFinder {
  return new Finder(inputs, options)
}
