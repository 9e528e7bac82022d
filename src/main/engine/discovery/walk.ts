import { SECOND } from '../../../core/model/clock'
import { RUN_LIMITS } from '../../../core/limits'
import { EXPORT_NAME } from '../../sources/exports/export-file'
import type { Entry } from '../../sources/source'
import { Listing } from '../../readers/files/listing'
import type { Place } from '../../readers/files/place'
import type { Turn } from '../../readers/files/turn'
import { isSessionName, SESSION_NAME } from '../../readers/session/log-names'
import { hangDetectorFolders, type ListedFolder } from './dumps'
import { folderKind } from './folder-kind'
import { collectedNodes, HISTORY_FOLDER } from './kuberay'

/** Far from any run, a folder is looked at this seldom. */
const BARREN_PERIOD = 20 * SECOND
const ALWAYS_WATCHED = 200
const NEVER_HOLDS_RUNS =
  /^(?:\..*|node_modules|__pycache__|site-packages|conda-meta|checkpoint_\d+|runtime_resources|sockets|cluster-metadata)$/
/** CloudWatch exports to S3 as `000000.gz`. */
const TEXT_NAME = /\.(?:txt|log|out|err|o\d+|e\d+)$|^(?:std(?:out|err)|\d{6})$/

export interface SessionFolder {
  folder: Place
  logs: Place
  /** Null for a `logs` folder that was taken out of its session. */
  name: string | null
}

export interface ExperimentFolder {
  folder: Place
  name: string
  listing: Listing
  entries: Entry[]
  /** For a `driver_artifacts` folder: the session that holds it. */
  session: string | null
  /** `folder` is one trial that was opened by itself. */
  isLoneTrial: boolean
}

export interface Finds {
  sessions: SessionFolder[]
  experiments: ExperimentFolder[]
  /** Train v2 keeps only checkpoints in its results. */
  trainResults: Place[]
  /** Text files in the opened folder, or beside a run's folders. */
  texts: Place[]
  /** The folders that may hold stacks or dumps. */
  others: ListedFolder[]
  isCutShort: boolean
  /** Some folders lie below the deepest level that is searched. */
  isTooDeep: boolean
  hasTooManyTexts: boolean
  hasTooManyExports: boolean
}

interface Visit {
  folder: Place
  depth: number
  parent: Visit | null
  entries: Entry[]
}

export function noFinds(): Finds {
  return {
    sessions: [],
    experiments: [],
    trainResults: [],
    texts: [],
    others: [],
    isCutShort: false,
    isTooDeep: false,
    hasTooManyTexts: false,
    hasTooManyExports: false,
  }
}

/** Searches a folder for runs, nearest first. It keeps its listings, so that searching again costs one stat a folder. */
export class Walker {
  private readonly listings = new Map<string, Listing>()
  private readonly fruitful = new Set<string>()

  async walk(root: Place, turn: Turn, depthLimit = RUN_LIMITS.searchDepth): Promise<Finds> {
    const finds = noFinds()
    const queue: Visit[] = [{ folder: root, depth: 0, parent: null, entries: [] }]
    const holders = new Set<Visit>(queue)
    const seen = new Set<string>()

    for (const [index, visit] of queue.entries()) {
      await turn.pause(`Searching ${root.path}`, index, null)
      const isWatched = index < ALWAYS_WATCHED || this.fruitful.has(visit.folder.path)
      const listing = await this.list(visit.folder, isWatched ? 0 : BARREN_PERIOD, turn)
      // Links can lead to one folder by several paths, or round in a loop.
      if (visit.folder.isLocal && listing.identity !== '' && seen.has(listing.identity)) continue
      seen.add(listing.identity)
      visit.entries = listing.entries

      if (await this.recognise(visit, finds, turn)) {
        this.fruitful.add(visit.folder.path)
        for (let holder = visit.parent; holder; holder = holder.parent) {
          holders.add(holder)
          this.fruitful.add(holder.folder.path)
        }
        holders.delete(visit)
        finds.others.push(...(await hangDetectorFolders(visit)))
        continue
      }
      finds.others.push(visit)
      const folders = visit.entries.filter(({ kind, name }) => kind === 'folder' && !NEVER_HOLDS_RUNS.test(name))
      const room = visit.depth < depthLimit ? RUN_LIMITS.searchedFolders - queue.length : 0
      finds.isTooDeep ||= visit.depth >= depthLimit && folders.length > 0
      finds.isCutShort ||= visit.depth < depthLimit && folders.length > room
      for (const { name } of folders.sort((a, b) => Number(a.isLink) - Number(b.isLink)).slice(0, room)) {
        const folder = visit.folder.child(name)
        // A bucket keeps the answer until the folder's turn comes.
        if (folder.source.parallelReads && !this.listings.has(folder.path)) void folder.list()
        queue.push({ folder, depth: name === HISTORY_FOLDER ? 0 : visit.depth + 1, parent: visit, entries: [] })
      }
    }
    for (const { folder, entries } of holders) {
      const texts = entries.filter(({ kind, name }) => kind === 'file' && TEXT_NAME.test(name))
      finds.hasTooManyTexts ||= texts.length > RUN_LIMITS.consolesPerFolder
      const exports = entries.filter(({ kind, name }) => kind === 'file' && EXPORT_NAME.test(name))
      finds.hasTooManyExports ||= exports.length > RUN_LIMITS.exportsPerFolder
      const tried = [...texts.slice(0, RUN_LIMITS.consolesPerFolder), ...exports.slice(0, RUN_LIMITS.exportsPerFolder)]
      finds.texts.push(...tried.map(({ name }) => folder.child(name)))
    }
    return finds
  }

  private listingOf(folder: Place): Listing {
    const listing = this.listings.get(folder.path) ?? new Listing(folder)
    this.listings.set(folder.path, listing)
    return listing
  }

  private async list(folder: Place, period: number, turn: Turn): Promise<Listing> {
    const listing = this.listingOf(folder)
    if (turn.isDue(listing.checkedAt, period)) await listing.update(turn)
    return listing
  }

  private async recognise({ folder, entries, parent }: Visit, finds: Finds, turn: Turn): Promise<boolean> {
    const has = (name: string): boolean => entries.some((entry) => entry.name === name && entry.kind === 'folder')
    const isSession =
      isSessionName(folder.name) ||
      (has('artifacts') && has('logs') && (await folder.child('logs').child('raylet.out').statFile()) !== null)
    const list = async (inner: Place): Promise<Entry[]> => (await this.list(inner, 0, turn)).entries
    const nodes = isSession && !has('artifacts') ? await collectedNodes(folder, entries, list) : []
    if (isSession && (has('logs') || has('artifacts') || nodes.length > 0)) {
      const name = SESSION_NAME.exec(folder.name)?.[0] ?? null
      for (const node of nodes.length > 0 ? nodes : [{ folder, logs: folder.child('logs') }])
        finds.sessions.push({ ...node, name })
      if (has('artifacts')) await this.addArtifacts(folder, finds, turn)
      return true
    }

    const kind = await folderKind(folder, entries)
    const session = SESSION_NAME.exec(folder.path)?.[0] ?? null
    if (kind === 'logs') finds.sessions.push({ folder, logs: folder, name: session })
    else if (kind === 'train-results') finds.trainResults.push(folder)
    else if (kind === 'experiment') {
      const name =
        folder.name === 'driver_artifacts' ? (folder.path.split(/[\\/]/).filter(Boolean).at(-2) ?? '') : folder.name
      finds.experiments.push({
        folder,
        name,
        listing: this.listingOf(folder),
        entries,
        session: null,
        isLoneTrial: false,
      })
    } else if (kind === 'trial' && !parent) {
      finds.experiments.push({
        folder,
        name: folder.name,
        listing: this.listingOf(folder),
        entries,
        session: null,
        isLoneTrial: true,
      })
    } else if (kind === 'trial' && parent && !finds.experiments.some((known) => known.folder === parent.folder)) {
      // Trial folders with no state file beside them, as the oldest releases leave them.
      finds.experiments.push({
        ...parent,
        name: parent.folder.name,
        listing: this.listingOf(parent.folder),
        session: null,
        isLoneTrial: false,
      })
    }
    return kind !== 'other'
  }

  private async addArtifacts(session: Place, finds: Finds, turn: Turn): Promise<void> {
    const subfolders = async (folder: Place): Promise<Place[]> =>
      (await this.list(folder, 0, turn)).entries
        .filter(({ kind }) => kind === 'folder')
        .map(({ name }) => folder.child(name))
    for (const dated of await subfolders(session.child('artifacts'))) {
      for (const experiment of await subfolders(dated)) {
        const folder = experiment.child('driver_artifacts')
        const listing = await this.list(folder, 0, turn)
        const { entries } = listing
        if (entries.length === 0) continue
        finds.experiments.push({
          folder,
          name: experiment.name,
          listing,
          entries,
          session: session.path,
          isLoneTrial: false,
        })
      }
    }
  }
}
