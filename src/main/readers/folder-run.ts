import { RUN_LIMITS } from '../../core/limits'
import { latest, SECOND, toTime } from '../../core/model/clock'
import { NO_NEEDS, type RunFacts } from '../../core/model/facts'
import { isFailure, type Observation, type ProcessName } from '../../core/model/observation'
import type { RunState, TrialMetrics } from '../../core/model/run'
import { runState } from '../../core/model/run-state'
import { programStart, type RunPlan } from '../engine/discovery/plans'
import type { Location } from '../sources/source'
import { withoutOtherJobs } from './console/own-output'
import { RunConsoles } from './console/run-consoles'
import { describeRun } from './describe-run'
import { isInside, type Place } from './files/place'
import type { Problems } from './files/problems'
import { oneAtATime, Turn } from './files/turn'
import type { LocatedFile, ReadOptions, RunReader } from './run-reader'
import { ServeReader } from './serve/serve-reader'
import { namesOf, type Program } from './session/programs'
import type { Session } from './session/session'
import { SessionFiles } from './session/session-files'
import { SessionReader } from './session/session-reader'
import { WorkerReader } from './session/worker-reader'
import { Experiment } from './tune/experiment'
import { firstCauseFinder } from './tune/first-cause'
import { readMetrics } from './tune/metrics'
import { trialFiles } from './tune/trial-files'
import { TrialUnits } from './tune/trial-units'
import { writtenNumbers } from './tune/written-numbers'
import { readVitals, type RunVitals } from './vitals'

/** The logs that are read on demand are looked at again this often in a live run, and far less often after it. */
const REVIEW_PERIOD = 2 * SECOND

type Logged = Pick<RunFacts, 'observations' | 'workers'>
const NOTHING_LOGGED: Logged = { observations: [], workers: [] }
const NOT_READ = { stamp: '', at: -Infinity, needs: NO_NEEDS, facts: NOTHING_LOGGED }

interface Readers {
  experiment: Experiment
  trials: TrialUnits
  session: SessionReader
  workers: WorkerReader
  serve: ServeReader
  consoles: RunConsoles
  sessionFiles: SessionFiles
}

function newReaders(options: ReadOptions): Readers {
  const experiment = new Experiment()
  return {
    experiment,
    trials: new TrialUnits(experiment, options.codePaths),
    session: new SessionReader(options),
    workers: new WorkerReader(options),
    serve: new ServeReader(options),
    consoles: new RunConsoles(options),
    sessionFiles: new SessionFiles(),
  }
}

/** A run that is read from folders: an experiment with its sessions, or a session by itself. */
export class FolderRun implements RunReader {
  readonly refresh = oneAtATime((turn) => this.read(turn))
  private kept: Readers | null = null
  private state: RunState | null = null
  private logged = NOT_READ
  private last: { stamp: string; logged: unknown; facts: RunFacts } | null = null

  constructor(
    readonly id: string,
    private plan: RunPlan,
    private readonly options: ReadOptions,
    private readonly problems: Problems,
  ) {}

  /** Made at the first read: of thousands of runs in a folder, few are ever read. */
  private get readers(): Readers {
    return (this.kept ??= newReaders(this.options))
  }

  forget(): void {
    this.kept = this.last = null
    this.logged = NOT_READ
  }

  get startedAt(): number | null {
    return toTime(this.plan.experimentStarts.at(-1) ?? programStart(this.plan), null)
  }

  get jobNames(): string[] {
    return this.plan.job ? namesOf(this.plan.job.program) : []
  }

  /** The other programs of its latest session. */
  private get others(): Program[] {
    return this.plan.job?.others ?? []
  }

  /** Folders that have vanished stay part of the run. */
  setPlan(plan: RunPlan): void {
    const withOld = (now: Place[], before: Place[]): Place[] => [
      ...now,
      ...before.filter((old) => !now.some(({ path }) => path === old.path)),
    ]
    const sessions = [...new Set([...this.plan.sessions, ...plan.sessions])].sort(
      (a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0),
    )
    const experiment = plan.experiment && {
      ...plan.experiment,
      copies: [...new Set([...plan.experiment.copies, ...(this.plan.experiment?.copies ?? [])])],
    }
    this.plan = { ...plan, sessions, experiment, paths: withOld(plan.paths, this.plan.paths) }
  }

  standsFor(session: Session): boolean {
    return this.plan.experiment === null && this.plan.sessions.includes(session)
  }

  async files(): Promise<LocatedFile[]> {
    if (!this.last) await this.refresh()
    const turn = new Turn()
    const trials = [...this.readers.experiment.trials.values()]
    const lists = [await trialFiles(trials, turn)]
    for (const session of this.plan.sessions) {
      const others = session === this.plan.sessions.at(-1) ? this.others : []
      lists.push(await this.readers.sessionFiles.list(session, trials, others, turn))
    }
    lists.push(await this.readers.consoles.list())
    return [...new Map(lists.flat().map((file) => [file.path, file])).values()]
  }

  async metrics(trialId: string): Promise<TrialMetrics> {
    if (!this.last) await this.refresh()
    const trial = [...this.readers.experiment.trials.values()].find(({ id }) => id === trialId)
    const metrics = await readMetrics(trial)
    return { ...metrics, writtenNumbers: writtenNumbers((await trial?.paramsText()) ?? '') }
  }

  logFolders(): Location[] {
    return this.plan.sessions.flatMap(({ nodes }) => nodes.map(({ folder }) => folder))
  }

  activeFolders(): string[] {
    if (this.state !== 'live') return []
    const folders = [
      ...(this.plan.experiment?.copies.slice(0, 1).map(({ folder }) => folder) ?? []),
      ...this.plan.sessions.slice(-1).flatMap(({ folders }) => folders),
      ...(this.kept?.experiment.unfinishedTrials.flatMap(({ copies }) => copies.slice(0, 1)) ?? []),
    ]
    return folders.flatMap(({ source, path }) => source.localPath(path) ?? [])
  }

  private async read(turn: Turn): Promise<RunFacts> {
    const { plan, options, readers } = this
    const experiment = plan.experiment && readers.experiment
    // Sessions first: once a driver is known to have ended, all that it saved is there to be read.
    for (const session of plan.sessions) await session.update(turn)
    if (plan.experiment) readers.experiment.setFolders(plan.experiment)
    await experiment?.update(turn, this.state === 'live', firstCauseFinder(readers.trials, options, turn))
    await readers.trials.update(turn)

    const zoneOffset = experiment?.zoneOffset ?? null
    const vitals = await readVitals(plan, experiment, zoneOffset, turn)
    const state = (this.state = runState(vitals))
    await readers.consoles.update(plan.consoles, turn)
    const logged = await this.readSession(vitals, turn)
    const jobIds = this.others.length > 0 ? vitals.jobs.map(({ id }) => id) : null
    const isLarge = readers.trials.units.length > RUN_LIMITS.searchedTrials
    await readers.workers.update(
      { sessions: plan.sessions, ownProcesses: () => this.ownProcesses(), jobIds, isLarge, isLive: state === 'live' },
      turn,
    )
    const session = plan.sessions.at(-1)
    if (session?.nodes.some(({ serveFolder }) => serveFolder) && !experiment) {
      const isToldElsewhere = readers.workers.facts.observations.some((each) => isFailure(each) && each.serving)
      await readers.serve.update(session, jobIds, !isToldElsewhere && turn.needs !== NO_NEEDS, turn)
    }
    // A run that has only gone silent may be waiting for its next upload.
    const hasEnded = state === 'finished' || vitals.driver === 'ended'
    for (const { source, path } of plan.paths) source.setEnded?.(path, hasEnded)
    const gone: string[] = []
    for (const place of plan.paths) if (place.isLocal && !(await place.stat())) gone.push(place.path)

    const parts = [
      this.problems,
      readers.experiment,
      readers.trials,
      ...plan.sessions,
      readers.consoles,
      readers.workers,
      readers.serve,
    ]
    const stamp = [
      ...parts.map(({ revision }) => revision),
      state,
      vitals.updatedAt,
      plan.paths.length,
      gone.length,
      this.others.length,
      plan.job?.endsWithIt,
      plan.job?.program.entrypoint,
      ...this.jobNames,
    ].join()
    if (this.last?.stamp === stamp && this.last.logged === logged) return this.last.facts

    const own = [...plan.paths, ...plan.consoles]
    const isOwn = (path: string): boolean => own.some((place) => isInside(path, place.path))
    const problems = this.problems.about(isOwn)
    const printed = withoutOtherJobs(readers.consoles.facts, plan.job?.program, this.others)
    const written = readers.workers.facts
    const { areWhole: hasState, failsFast, newest: stateFile } = readers.experiment.states
    const endedAt = latest(vitals.jobs.map((job) => job.endedAt)) ?? session?.lastTime ?? null
    const { program, endsWithIt = true } = plan.job ?? {}
    const jobEnd = endsWithIt && program?.submission ? session?.jobEnd(program.submission) : undefined
    const jobs = this.others.length > 0 || experiment ? (endsWithIt ? this.jobNames : []) : null
    const otherJobs = this.others.flatMap(({ submission, startedAt }) => {
      if (submission === null) return []
      const end = session?.jobEnd(submission)
      return { startedAt, endedAt: end?.time ?? null, hasSucceeded: end?.how === 'succeeded' }
    })
    const facts: RunFacts = {
      ...describeRun({
        id: this.id,
        plan,
        experiment,
        consoles: readers.consoles.files,
        state,
        vitals,
        zoneOffset,
        gone,
        problems,
      }),
      zoneOffset,
      unread: this.problems.unread(isOwn),
      hasUnfinishedWork: vitals.hasUnfinishedWork,
      experiment: experiment && { trials: readers.trials.units, hasState, failsFast, stateFile },
      session: session
        ? { hasHeadLogs: session.hasHeadLogs, endedAt, jobs, isJobGuessed: program?.isGuessed, otherJobs }
        : null,
      consoles: printed.consoles,
      workers: [...logged.workers, ...written.workers, ...printed.workers],
      observations: [
        ...logged.observations,
        ...(jobEnd ? [jobEnd] : []),
        ...written.observations,
        ...readers.serve.observations,
        ...printed.observations,
      ],
    }
    this.last = { stamp, logged, facts }
    return facts
  }

  /** The same object while Ray's own logs say the same. */
  private async readSession({ jobs }: RunVitals, turn: Turn): Promise<Logged> {
    const { plan, state, logged } = this
    const session = plan.sessions.at(-1)
    const isShared = this.others.length > 0
    const stamp = [session?.name, session?.revision, state, isShared, ...jobs.map(({ id }) => id)].join()
    const isDue = turn.isDue(logged.at, state === 'live' ? REVIEW_PERIOD : 30 * REVIEW_PERIOD)
    if (!session || (stamp === logged.stamp && turn.needs === logged.needs && !isDue)) return logged.facts
    const otherIds = new Set(this.others.flatMap(({ jobIds }) => jobIds))
    const facts = await this.readers.session.read(
      {
        session,
        jobs,
        isShared,
        otherDrivers: session.gcs.jobs.filter(({ id }) => otherIds.has(id)),
        hasConsole: Boolean(plan.job?.program.console),
        asksDrivers:
          !plan.experiment ||
          state === 'dead' ||
          this.readers.trials.units.some(({ errors }) => errors.some(({ symptom }) => symptom)),
        isLive: state === 'live',
      },
      turn,
    )
    // A failure is parsed once, so it is the same object; the other observations are small.
    const isSame = (each: Observation, index: number): boolean => {
      const known = logged.facts.observations[index]
      return each === known || (!isFailure(each) && JSON.stringify(each) === JSON.stringify(known))
    }
    const isUnchanged =
      stamp === logged.stamp &&
      facts.observations.length === logged.facts.observations.length &&
      facts.observations.every(isSame)
    this.logged = { stamp, at: turn.now, needs: turn.needs, facts: isUnchanged ? logged.facts : facts }
    return this.logged.facts
  }

  /** Null where every worker of its job is this run's. */
  private ownProcesses(): ProcessName[] | null {
    const { plan } = this
    const isOnlyOne = plan.sessions.length === 1 || plan.sessions.every(({ gcs }) => gcs.jobs.length <= 1)
    if (!plan.experiment || (!plan.sharesSession && isOnlyOne)) return null
    return this.readers.trials.units.flatMap(({ result, errors }) => [
      ...(result?.process ? [result.process] : []),
      ...errors.flatMap(({ named }) => named),
    ])
  }
}
