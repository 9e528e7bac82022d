import { wallTimeIn, type WallTime } from '../../../core/model/clock'
import type { Entry } from '../../sources/source'
import { STATE_FILE } from '../../readers/tune/state-file'
import { parseTrialFolderName } from '../../readers/tune/trial-folder'
import type { ExperimentFolder } from './walk'

interface Contents {
  states: string[]
  /** Those with an id in their name, which no other experiment can have. */
  trials: string[]
}

const contents = new WeakMap<Entry[], Contents>()

export function contentsOf({ entries, isLoneTrial, name }: ExperimentFolder): Contents {
  if (isLoneTrial) return { states: [], trials: [name] }
  const known = contents.get(entries) ?? {
    states: entries
      .map((entry) => entry.name)
      .filter((each) => STATE_FILE.test(each))
      .sort(),
    trials: entries
      .filter((entry) => entry.kind === 'folder' && parseTrialFolderName(entry.name))
      .map((entry) => entry.name)
      .sort(),
  }
  contents.set(entries, known)
  return known
}

/** When it was started or restored, oldest first. */
export function startsOf(folders: ExperimentFolder[]): WallTime[] {
  const all = folders.map(contentsOf)
  const states = all.flatMap(({ states }) => states)
  const names = states.length > 0 ? states : all.flatMap(({ trials }) => trials.slice(0, 1))
  return [...new Set(names.flatMap((name) => wallTimeIn(name) ?? []))].sort((a, b) => a - b)
}

/** The first and the last. */
export function endsOf(trials: string[]): string[] {
  return [...new Set([...trials.slice(0, 1), ...trials.slice(-1)])]
}

/** Paths change when folders are copied; the names of state files and of trials do not. */
function marksOf(folder: ExperimentFolder): string[] {
  const { states, trials } = contentsOf(folder)
  // Two sweeps of one name can start in the same second, but they never share a trial.
  return [folder.folder.path, ...endsOf(trials), ...states.map((state) => `${folder.name}/${state}`)]
}

function contradict(a: ExperimentFolder, b: ExperimentFolder): boolean {
  const [first, second] = [contentsOf(a).trials, contentsOf(b).trials]
  const [fewer, more] = first.length < second.length ? [first, second] : [second, first]
  return fewer.length > 0 && !more.includes(fewer[0] ?? '') && !more.includes(fewer.at(-1) ?? '')
}

/** Groups the folders that are copies of one experiment: its results, and its `driver_artifacts` in each session. */
export function groupCopies(folders: ExperimentFolder[]): ExperimentFolder[][] {
  const groups = new Set<ExperimentFolder[]>()
  const groupOf = new Map<ExperimentFolder, ExperimentFolder[]>()
  const byMark = new Map<string, ExperimentFolder[]>()
  for (const folder of folders) {
    const marks = marksOf(folder)
    const copies = folder.isLoneTrial
      ? folders.filter(
          (other) =>
            groupOf.has(other) &&
            (other.entries.some(({ name }) => name === folder.name) || areSiblings(folder, other)),
        )
      : marks.flatMap((mark) => byMark.get(mark) ?? []).filter((other) => !contradict(folder, other))
    const joined = [...new Set(copies.flatMap((copy) => groupOf.get(copy) ?? []))]
    const group = joined.some((other) => other.folder.path === folder.folder.path) ? joined : [...joined, folder]
    for (const member of group) {
      groups.delete(groupOf.get(member) ?? [])
      groupOf.set(member, group)
    }
    groups.add(group)
    for (const mark of marks) byMark.set(mark, [...(byMark.get(mark) ?? []), folder])
  }
  return [...groups]
}

function areSiblings(a: ExperimentFolder, b: ExperimentFolder): boolean {
  const parent = ({ folder, name }: ExperimentFolder): string => folder.path.slice(0, folder.path.lastIndexOf(name))
  return b.isLoneTrial && parent(a) === parent(b)
}
