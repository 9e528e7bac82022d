import { groupBy } from '../../../core/model/group-by'
import { SECOND, type WallTime } from '../../../core/model/clock'
import type { ProcessName } from '../../../core/model/observation'
import type { ExperimentFolders } from '../../readers/tune/experiment'
import { parseTrialFolderName } from '../../readers/tune/trial-folder'
import type { Place } from '../../readers/files/place'
import type { Turn } from '../../readers/files/turn'
import type { Program } from '../../readers/session/programs'
import type { Session } from '../../readers/session/session'
import type { ConsoleOwner } from './consoles'
import { contentsOf, endsOf, groupCopies, startsOf } from './join-experiments'
import { findSessions, sampleProcesses } from './join-sessions'
import { Sessions } from './sessions'
import { startKey } from './start-keys'
import type { ExperimentFolder, Finds } from './walk'

/** A run's place among the programs of its latest session. */
export interface JobPlan {
  program: Program
  others: Program[]
  /** False for an experiment after which the program ran another. */
  endsWithIt: boolean
}

/** The folders and files that make up one run. */
export interface RunPlan extends ConsoleOwner {
  name: string
  /** A plan that shares one of these with an earlier plan is the same run. The first is free of paths. */
  keys: string[]
  experiment: ExperimentFolders | null
  /** When the experiment was started or restored. */
  experimentStarts: WallTime[]
  /** Oldest first. */
  sessions: Session[]
  /** Null where its session shows no program. */
  job: JobPlan | null
  sampleProcesses?: () => Promise<ProcessName[]>
  /** Other experiments ran in one of its sessions, or other trials than the ones that were opened. */
  sharesSession: boolean
  consoles: Place[]
  paths: Place[]
}

/** A session that fits no experiment now may do so once more of either is written. */
const FIRST_RETRY = 2 * SECOND
const LONGEST_RETRY = 60 * SECOND

function sharedLength(a: string, b: string): number {
  let length = 0
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === '/' || a[at] === '\\') length = at + 1
  return length
}

function completed(plan: Omit<RunPlan, 'nearness' | 'consoles' | 'starts' | 'job' | 'sharesSession'>): RunPlan {
  return {
    ...plan,
    consoles: [],
    job: null,
    sharesSession: false,
    starts: [...plan.experimentStarts, ...plan.sessions.flatMap(({ startedAt }) => startedAt ?? [])],
    nearness: (path) => Math.max(...plan.paths.map((own) => sharedLength(own.path, path))),
  }
}

function sessionPlan(session: Session, results: Place[]): RunPlan {
  const { name } = session
  const paths = [...results, ...session.folders]
  const keys = [name.startsWith('session_2') ? name : (paths[0]?.path ?? name)]
  return completed({
    name,
    keys,
    experiment: null,
    experimentStarts: [],
    sessions: [session],
    paths,
    marks: [name],
    sweeps: [],
  })
}

/** A lone driver's run begins with its session. */
export function programStart({ job, sessions }: RunPlan): WallTime | null {
  const isOwnStart = job && (job.program.submission !== null || job.others.length > 0)
  return (isOwnStart ? job.program.startedAt : null) ?? sessions[0]?.startedAt ?? null
}

/** The first program keeps the session's key, so that a live run stays the same run when a second one starts. */
export function programPlan(session: Session, program: Program, all: Program[], results: Place[]): RunPlan {
  const whole = sessionPlan(session, results)
  const { submission, jobIds, console, startedAt } = program
  const others = all.filter((other) => other !== program)
  const ownKey = `${whole.keys[0]}/${submission ?? jobIds[0]}`
  const drivers = session.gcs.jobs.filter(({ id }) => jobIds.includes(id))
  const starts = [startedAt, ...drivers.map((driver) => driver.startedAt)].filter((time) => time !== null)
  return {
    ...whole,
    name: submission ?? (others.length > 0 ? `Driver ${jobIds[0]}` : whole.name),
    keys: program === all[0] ? [...whole.keys, ownKey] : [ownKey],
    job: { program, others, endsWithIt: true },
    consoles: console ? [console] : [],
    marks: others.length > 0 ? [] : whole.marks,
    starts: others.length > 0 ? starts : [...whole.starts, ...starts],
  }
}

function experimentPlan(group: ExperimentFolder[], sessions: Session[], opened: Set<ExperimentFolder>): RunPlan {
  const whole = group.filter(({ isLoneTrial }) => !isLoneTrial)
  const loneTrials = whole.some((copy) => opened.has(copy)) ? [] : group.filter(({ isLoneTrial }) => isLoneTrial)
  const results = whole.filter(({ session }) => session === null)
  const artifacts = whole
    .filter(({ session }) => session !== null)
    .sort((a, b) => (a.folder.path < b.folder.path ? 1 : -1))
  const name = (loneTrials.length === 1 ? loneTrials[0] : (results[0] ?? group[0]))?.name ?? ''
  const contents = (loneTrials.length > 0 ? loneTrials : whole).map(contentsOf)
  const firstOf = (names: string[]): string[] => names.sort().slice(0, 1)
  const trials = contents.flatMap((each) => endsOf(each.trials))
  const folders = (copies: ExperimentFolder[]): Place[] => copies.map(({ folder }) => folder)
  return completed({
    name,
    keys: [
      ...firstOf(contents.flatMap(({ states }) => states)).flatMap((state) =>
        startKey(
          name,
          state,
          contents.map((each) => each.trials),
        ),
      ),
      ...firstOf([...trials]),
      ...(loneTrials.length > 0 ? loneTrials : whole).map(({ folder }) => folder.path),
    ],
    experiment: { copies: [...artifacts, ...results].map(({ listing }) => listing), loneTrials: folders(loneTrials) },
    experimentStarts: startsOf(group),
    sessions: sessions.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0)),
    paths: [...folders([...loneTrials, ...results]), ...sessions.flatMap((session) => session.folders)],
    marks: [`/${name}\n`, `/${name}\r`, `/${name}/`, `\\${name}`],
    sweeps: trials.flatMap((trial) => /^([0-9a-f]{5})_/.exec(parseTrialFolderName(trial)?.id ?? '')?.slice(1) ?? []),
  })
}

/** Joins what was found into runs. */
export class Planner {
  private readonly sessions = new Sessions()
  private readonly joined = new Map<string, { sessions: Session[]; at: number; period: number; stamp: string }>()

  /** `nearby` is what lies in Ray's temp folders: it counts only where it belongs to something that was opened. */
  async plan(opened: Finds, nearby: Finds, turn: Turn): Promise<{ plans: RunPlan[]; unjoined: Place[] }> {
    const byFolder = new Map<string, Session>()
    for (const found of [...opened.sessions, ...nearby.sessions])
      byFolder.set(found.folder.path, await this.sessions.of(found))
    const all = [...new Set(byFolder.values())]
    const openedFolders = new Set(opened.experiments)
    const openedSessions = new Set(opened.sessions.flatMap(({ folder }) => byFolder.get(folder.path) ?? []))

    const plans: RunPlan[] = []
    const folders = [...opened.experiments, ...nearby.experiments].sort(
      (a, b) => Number(a.isLoneTrial) - Number(b.isLoneTrial),
    )
    const inSessions = folders.filter(({ session }) => session !== null)
    for (const group of groupCopies(folders)) {
      const [first] = group
      if (!first || !group.some((copy) => openedFolders.has(copy))) continue
      if (
        startsOf(group).length === 0 &&
        !group.some(({ entries, isLoneTrial }) => isLoneTrial || entries.some(({ kind }) => kind === 'folder'))
      )
        continue
      const holding = group.flatMap(({ session }) => byFolder.get(session ?? '') ?? [])
      const sessions =
        holding.length > 0 ? [...new Set(holding)] : await this.sessionsOf(first, startsOf(group), all, turn)
      const plan = experimentPlan(group, sessions, openedFolders)
      let sampled: Promise<ProcessName[]> | undefined
      plan.sampleProcesses = () => (sampled ??= sampleProcesses(group.find(({ session }) => session === null) ?? first))
      const isBeside = ({ session }: ExperimentFolder): boolean =>
        sessions.some((each) => each === byFolder.get(session ?? ''))
      plan.sharesSession =
        plan.experiment?.loneTrials.length !== 0 ||
        inSessions.some((other) => isBeside(other) && !group.includes(other))
      plans.push(plan)
    }
    const uses = groupBy(
      plans.flatMap(({ sessions }) => sessions),
      (session) => session,
    )
    for (const plan of plans) plan.sharesSession ||= plan.sessions.some((each) => (uses.get(each)?.length ?? 0) > 1)

    const unjoined = new Set(opened.trainResults)
    for (const session of all) {
      const isUsed = uses.has(session)
      if (unjoined.size > 0) await session.update(turn)
      const results = opened.trainResults.filter(({ name }) => session.train.some(({ runName }) => runName === name))
      for (const folder of results) unjoined.delete(folder)
      if (!isUsed && (openedSessions.has(session) || results.length > 0)) plans.push(sessionPlan(session, results))
    }
    return { plans, unjoined: [...unjoined] }
  }

  private async sessionsOf(
    experiment: ExperimentFolder,
    starts: WallTime[],
    sessions: Session[],
    turn: Turn,
  ): Promise<Session[]> {
    if (sessions.length === 0) return []
    const known = this.joined.get(experiment.folder.path)
    const stamp = [starts.length, sessions.length, Math.min(experiment.entries.length, 8)].join()
    const isSettled = known && known.sessions.length >= starts.length && known.sessions.length > 0

    if (known && (isSettled || (known.stamp === stamp && !turn.isDue(known.at, known.period)))) return known.sessions
    const found = [
      ...new Set([...(known?.sessions ?? []), ...(await findSessions(experiment, starts, sessions, turn))]),
    ]
    const period = known?.stamp === stamp ? Math.min(2 * known.period, LONGEST_RETRY) : FIRST_RETRY
    this.joined.set(experiment.folder.path, { sessions: found, at: turn.now, period, stamp })
    return found
  }
}
