import { latest, SECOND, timeApart, toTime, type WallTime, zoneOffset } from '../../../core/model/clock'
import type { Time } from '../../../core/model/run'
import type { TrialResult } from '../../../core/model/unit'
import { Listing } from '../files/listing'
import type { Place } from '../files/place'
import { readAhead } from '../files/read-ahead'
import type { Turn } from '../files/turn'
import { SavedStates } from './saved-states'
import { isTrialFile, parseTrialFolderName, TrialFolder } from './trial-folder'

const RESULT_PERIOD = SECOND / 2
/** A file may be written in pieces. */
const SETTLES_IN = 2 * SECOND
const WAITING_PERIOD = SECOND / 4
const QUIET_RUN_PERIOD = 5 * SECOND
/** Ended trials take turns. Each is checked once in this time, or less often where there are many. */
const ROUND = 30 * SECOND
const ENDED_PER_SECOND = 50

export interface ExperimentFolders {
  /** The experiment's copies: `driver_artifacts` of the newest session first, the results last. */
  copies: Listing[]
  /** Trial folders that were opened by themselves. If there are any, other trials are left out. */
  loneTrials: Place[]
}

/** The trials of one experiment: the union of its state files and trial folders. */
export class Experiment {
  revision = 0
  readonly states = new SavedStates()
  /** By folder name, or by id for a trial that has no folder yet. */
  readonly trials = new Map<string, TrialFolder>()
  /** Trials that a later restore or start no longer lists. */
  private readonly superseded = new Set<TrialFolder>()
  /** Trials whose files have changed since the set was last emptied. */
  readonly changed = new Set<TrialFolder>()
  /** When a file of it was last seen to change. */
  grewAt: number | null = null
  private listings: Listing[] = []
  private hasBeenRead = false
  private lastReport: TrialResult | null = null
  private lastError: WallTime | null = null
  private loneTrials: Place[] = []
  private readonly listed = new WeakSet<object>()
  private readonly undecided = new Map<string, Listing>()
  private readonly folderNames = new Map<string, string>()
  /** Trials whose files may change at any moment. */
  private readonly open = new Set<TrialFolder>()
  private rota: TrialFolder[] = []
  private rotaAt = -Infinity
  private statesRevision = 0

  setFolders({ copies, loneTrials }: ExperimentFolders): void {
    this.listings = copies
    this.loneTrials = loneTrials
  }

  get unfinishedTrials(): TrialFolder[] {
    return [...this.open].filter((trial) => trial.isUnfinished && !this.superseded.has(trial))
  }

  get zoneOffset(): number | null {
    return this.states.zoneOffset ?? zoneOffset(this.lastReport?.wallTime ?? null, this.lastReport?.time ?? null)
  }

  /** The newest time inside its files. */
  get lastTime(): Time | null {
    return latest([this.states.startedAt, this.lastReport?.time, toTime(this.lastError, this.zoneOffset)])
  }

  async update(turn: Turn, live: boolean, onChange: (trial: TrialFolder) => void): Promise<void> {
    const revision = this.revision
    for (const listing of this.listings) await listing.update(turn)
    await this.states.update(this.listings, turn)
    if (this.states.revision !== this.statesRevision) this.addSavedTrials()
    await this.addFolders(turn)

    const due = this.dueTrials(turn, live || turn.now - (this.grewAt ?? -Infinity) < ROUND)
    const sources = this.listings.map(({ folder }) => folder.source)
    const updated = readAhead(due.entries(), sources, async ([index, trial]) => {
      const before = trial.revision
      await trial.update(turn, RESULT_PERIOD)
      return { index, trial, before }
    })
    for await (const { index, trial, before } of updated) {
      if (trial.revision !== before) {
        this.noteChange(trial)
        if (this.hasBeenRead) trial.changedAt = turn.now
        onChange(trial)
      }
      const awaitsError = trial.saved?.status === 'ERROR' && trial.blocks.length === 0
      if (!trial.isUnfinished && !awaitsError && turn.now - trial.changedAt > SETTLES_IN) this.open.delete(trial)
      if (index % 32 === 31 || index === due.length - 1) await turn.pause('Reading trials', index, due.length)
    }
    if (this.hasBeenRead && this.revision !== revision && this.listings.every(({ exists }) => exists))
      this.grewAt = turn.now
    this.hasBeenRead = true
  }

  private dueTrials(turn: Turn, live: boolean): TrialFolder[] {
    if (turn.thorough) return [...this.trials.values()]
    const due = new Set<TrialFolder>()
    for (const trial of this.open) {
      const isWaiting = !trial.result && trial.saved?.status === 'PENDING'
      if (turn.isDue(trial.checkedAt, !live ? QUIET_RUN_PERIOD : isWaiting ? WAITING_PERIOD : 0)) due.add(trial)
    }
    for (const part of turn.hints.flatMap((hint) => hint.split(/[\\/]/).slice(-2))) {
      const trial = this.trials.get(part)
      if (trial) due.add(trial)
    }
    const interval = Math.max(ROUND / this.trials.size, SECOND / ENDED_PER_SECOND)
    const count = Math.min(this.trials.size, Math.floor(timeApart(turn.now, this.rotaAt) / interval))
    if (count > 0) this.rotaAt = turn.now
    for (let taken = 0; taken < count; taken++) {
      if (this.rota.length === 0) this.rota = [...this.trials.values()]
      const trial = this.rota.pop()
      if (trial) due.add(trial)
    }
    return [...due]
  }

  private noteChange(trial: TrialFolder): void {
    const { result, blocks } = trial
    if ((result?.time ?? 0) > (this.lastReport?.time ?? 0)) this.lastReport = result
    this.lastError = latest([this.lastError, blocks.at(-1)?.time])
    this.changed.add(trial)
    this.open.add(trial)
    this.revision++
  }

  private forget(key: string): void {
    const trial = this.trials.get(key)
    if (!trial) return
    this.trials.delete(key)
    this.open.delete(trial)
    this.changed.add(trial)
  }

  private trialAt(key: string): TrialFolder | null {
    if (this.loneTrials.length > 0 && !this.loneTrials.some(({ name }) => name === key)) return null
    let trial = this.trials.get(key)
    if (!trial) this.trials.set(key, (trial = new TrialFolder(key)))
    return trial
  }

  private addSavedTrials(): void {
    this.statesRevision = this.states.revision
    this.revision++
    const states = this.states.trials
    const newest = new Set(states.at(-1))
    this.superseded.clear()
    for (const saved of new Map(states.flat().map((trial) => [trial.id, trial])).values()) {
      if (saved.folderName !== null && saved.folderName !== saved.id) this.forget(saved.id)
      const trial = this.trialAt(saved.folderName ?? this.folderNames.get(saved.id) ?? saved.id)
      if (!trial) continue
      const before = trial.revision
      trial.save(saved)
      if (trial.revision !== before) this.noteChange(trial)
      if (!newest.has(saved)) this.superseded.add(trial)
    }
  }

  private async addFolders(turn: Turn): Promise<void> {
    for (const folder of this.loneTrials) this.addCopy(folder.name, folder)
    for (const { folder, entries } of this.listings) {
      if (this.listed.has(entries)) continue
      this.listed.add(entries)
      for (const { name, kind } of entries) {
        if (kind !== 'folder') continue
        const child = folder.child(name)
        if (this.trials.has(name) || parseTrialFolderName(name)) this.addCopy(name, child)
        else if (!this.undecided.has(child.path)) this.undecided.set(child.path, new Listing(child))
      }
    }
    // A folder with a name of the user's choosing is a trial's once a state file or its content says so.
    for (const [path, listing] of this.undecided) {
      const { name } = listing.folder
      if (!this.trials.has(name) && !(await listing.update(turn)).some((entry) => isTrialFile(entry.name))) continue
      this.undecided.delete(path)
      this.addCopy(name, listing.folder)
    }
  }

  private addCopy(name: string, folder: Place): void {
    const trial = this.trialAt(name)
    if (!trial || trial.copies.some(({ path }) => path === folder.path)) return
    const rank = ({ path }: Place): number => {
      const index = this.listings.findIndex((listing) => path.startsWith(listing.folder.path))
      return index < 0 ? this.listings.length : index
    }
    trial.copies = trial.copies.concat(folder)
    // At the first read they come in order.
    if (this.hasBeenRead || this.loneTrials.length > 0) trial.copies.sort((a, b) => rank(a) - rank(b))
    // Ray 2.0 saves a waiting trial without the name of its folder.
    const id = trial.saved ? undefined : parseTrialFolderName(name)?.id
    const waiting = id && this.trials.get(id)?.saved
    if (id) this.folderNames.set(id, name)
    if (waiting) {
      trial.save(waiting)
      this.forget(id)
    }
    trial.markChanged()
    this.noteChange(trial)
  }
}
