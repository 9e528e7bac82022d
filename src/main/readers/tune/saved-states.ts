import { wallTimeIn, zoneOffset } from '../../../core/model/clock'
import type { Time } from '../../../core/model/run'
import type { Evidence } from '../../../core/model/text'
import type { SavedTrial } from '../../../core/model/unit'
import { stampOf } from '../../sources/source'
import type { Listing } from '../files/listing'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'
import { readStateEnd, readStateFile, type SavedState, STATE_FILE } from './state-file'

interface Copy {
  file: Place
  stamp: string
  isWhole: boolean
  /** Its stamp when its trials were last read. */
  readStamp?: string
}

/** An experiment's state files: one for each start or restore, each with a copy in the session and in the results. */
export class SavedStates {
  revision = 0
  private readonly copies = new Map<string, Copy[]>()
  private readonly states = new Map<string, SavedState>()
  private readonly seen = new WeakSet<object>()

  /** Whether they can be trusted to list every trial that has ended. */
  get areWhole(): boolean {
    return this.states.size > 0 && [...this.states.values()].every(({ isWhole }) => isWhole)
  }

  /** Oldest first, so that later ones overrule. */
  get trials(): SavedTrial[][] {
    return [...this.states.keys()].sort().map((name) => this.states.get(name)?.trials ?? [])
  }

  get startedAt(): Time | null {
    return this.states.get([...this.states.keys()].sort()[0] ?? '')?.startedAt ?? null
  }

  /** A state file's name holds the same moment as its `start_time`. */
  get zoneOffset(): number | null {
    const offsets = Array.from(this.states, ([name, state]) => zoneOffset(wallTimeIn(name), state.startedAt))
    return offsets.find((offset) => offset !== null) ?? null
  }

  get experimentPath(): string | null {
    return [...this.states.values()].findLast(({ experimentPath }) => experimentPath)?.experimentPath ?? null
  }

  get failsFast(): boolean {
    return [...this.states.values()].some(({ failsFast }) => failsFast)
  }

  /** Stands for the latest state file where it must be cited. */
  get newest(): Evidence | null {
    const file = this.copies.get([...this.copies.keys()].sort().at(-1) ?? '')?.at(-1)?.file
    return file ? { file: file.path, line: 1, text: `${file.name} holds the status of each trial.` } : null
  }

  get damaged(): Place[] {
    return [...this.copies.values()]
      .flat()
      .flatMap(({ file, isWhole, stamp }) => (isWhole || !stamp || file.isUnreadable ? [] : [file]))
  }

  /** `folders` come freshest first. */
  async update(folders: Listing[], turn: Turn): Promise<void> {
    for (const { folder, entries } of folders) {
      if (this.seen.has(entries)) continue
      this.seen.add(entries)
      for (const { name } of entries) if (STATE_FILE.test(name)) this.add(name, folder.child(name), folders)
    }
    for (const [name, copies] of this.copies) await this.read(name, copies, turn)
  }

  private add(name: string, file: Place, folders: Listing[]): void {
    const copies = this.copies.get(name) ?? []
    if (copies.some((copy) => copy.file.path === file.path)) return
    const rank = (copy: Copy): number => folders.findIndex(({ folder }) => folder.child(name).path === copy.file.path)
    this.copies.set(
      name,
      [...copies, { file, stamp: '', isWhole: true }].sort((a, b) => rank(a) - rank(b)),
    )
  }

  private async read(name: string, copies: Copy[], turn: Turn): Promise<void> {
    let hasWholeCopy = false
    for (const copy of copies) {
      const stat = await copy.file.statFile()
      const stamp = stampOf(stat)
      if (stat && !hasWholeCopy && stamp !== copy.readStamp) {
        const state = await readStateFile(copy.file, stat.size, turn)
        const known = this.states.get(name)
        // Ray rewrites the file in place: half of it adds to what was known, and takes nothing away.
        if (state.isWhole || !known || state.trials.length > known.trials.length) this.states.set(name, state)
        Object.assign(copy, { isWhole: state.isWhole, readStamp: copy.file.isUnreadable ? undefined : stamp })
        if (!copy.file.isUnreadable) this.revision++
      } else if (stat && stamp !== copy.stamp) {
        copy.isWhole = (await readStateEnd(copy.file)).isWhole
        this.revision++
      }
      copy.stamp = stamp
      hasWholeCopy ||= stat !== null && copy.isWhole
    }
  }
}
