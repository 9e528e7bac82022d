import { correlate, type Correlation } from '../../core/correlate/correlate'
import { findAlerts } from '../../core/explain/alerts'
import { type Diagnosed, explainRun } from '../../core/explain/diagnose'
import { type Needs, NO_NEEDS, type RunFacts } from '../../core/model/facts'
import type { Finding } from '../../core/model/finding'
import { groupBy } from '../../core/model/group-by'
import type { RunDiagnosis, TrialMetrics } from '../../core/model/run'
import { sameItems } from '../../core/model/same-items'
import type { ReadingContext } from '../../core/observe/context'
import { isInside } from '../readers/files/place'
import type { Addition, FurtherReader, LocatedFile, RefreshOptions, RunReader } from '../readers/run-reader'
import { QuietWatch } from '../stacks/quiet-watch'
import type { DiagnosedRun } from './diagnosed-run'
import { sameJson } from './run-update'

const ALERT_INTERVAL = 1000
/** A log may point at another, but never far. */
const MOST_ROUNDS = 6

/** A run that is diagnosed from what its readers see. It reads the logs that the diagnosis asks for, and asks again. */
export class ReadRun implements DiagnosedRun {
  private needs = NO_NEEDS
  private readonly quiet = new QuietWatch(() => this.reader.files())
  private last: (Diagnosed & { inputs: unknown[]; alertsAt: number }) | null = null

  constructor(
    private readonly reader: RunReader,
    private readonly further: FurtherReader[],
    private readonly context: ReadingContext,
  ) {}

  get id(): string {
    return this.reader.id
  }

  get startedAt(): number | null {
    return this.reader.startedAt
  }

  get jobNames(): string[] {
    return this.reader.jobNames
  }

  get standsAlone(): boolean {
    return this.reader.logFolders().length === 0
  }

  metrics(trialId: string): Promise<TrialMetrics> {
    return this.reader.metrics(trialId)
  }

  activeFolders(): string[] {
    return this.reader.activeFolders()
  }

  forget(): void {
    this.last = null
    this.reader.forget?.()
  }

  async attemptFinding(trialId: string, attempt: number): Promise<Finding | null> {
    return this.last?.attemptFinding(trialId, attempt) ?? null
  }

  unitFinding(unitId: string, fingerprint: string): Finding | null {
    return this.last?.unitFinding(unitId, fingerprint) ?? null
  }

  /** A worker's log also belongs to the trial that the diagnosis has matched it to. */
  async files(): Promise<LocatedFile[]> {
    const { trials } = this.last?.diagnosis ?? (await this.refresh())
    const list = this.further.reduce(
      (inner, each) => () => each.files(inner),
      () => this.reader.files(),
    )
    const attempts = groupBy(
      trials.flatMap(({ id, attempts }) => attempts.map(({ pid, node }) => ({ id, pid, node }))),
      ({ pid, node }) => (node === null ? pid : null),
    )
    return (await list()).map((file) => {
      const matched = file.trials.length === 0 && attempts.get(file.pid ?? -1)
      return matched ? { ...file, trials: [...new Set(matched.map(({ id }) => id))] } : file
    })
  }

  async refresh(options: RefreshOptions = {}): Promise<RunDiagnosis> {
    const last = (this.last = await this.diagnose(options))
    // Silence is an alert too, so these can change while the files do not.
    const now = Date.now()
    if (now - last.alertsAt >= ALERT_INTERVAL) {
      // Trials are judged by their results, and a sweep has too many files to list again and again.
      const isWatched = last.diagnosis.run.state === 'live' && last.diagnosis.run.kind !== 'tune'
      const alerts = findAlerts(last.diagnosis, now, isWatched ? await this.quiet.check(now) : null)
      if (!sameJson(alerts, last.diagnosis.alerts)) last.diagnosis = { ...last.diagnosis, alerts }
      last.alertsAt = now
    }
    return last.diagnosis
  }

  async takeStacks(options: RefreshOptions = {}): Promise<void> {
    const [{ takeStacks }, { localSampler }] = [
      await import('../stacks/take-stacks'),
      await import('../stacks/local-sampler'),
    ]
    const { run } = await this.refresh()
    const [remote] = this.further.flatMap((each) => each.sampler?.(run) ?? [])
    await takeStacks(remote ?? localSampler(this.reader.logFolders(), run.jobId), () => this.refresh(), options)
  }

  private async diagnose(options: RefreshOptions): Promise<NonNullable<ReadRun['last']>> {
    for (const each of this.further) await each.prepare?.(options)
    let correlated: { inputs: unknown[]; facts: RunFacts; correlation: Correlation } | null = null
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const own = await this.reader.refresh({
        ...options,
        thorough: options.thorough && round === 0,
        needs: this.needs,
      })
      const additions: Addition[] = []
      for (const each of this.further)
        additions.push(...[await each.read(own, options)].filter((addition) => addition !== null))
      const inputs = [own, ...additions]
      if (!correlated && this.last && sameItems(inputs, this.last.inputs)) return this.last
      if (correlated && sameItems(inputs, correlated.inputs)) break
      const facts = additions.reduce(withAddition, own)
      correlated = { inputs, facts, correlation: correlate(facts) }
      const needs = withNeeds(this.needs, correlated.correlation.needs)
      if (needs === this.needs) break
      this.needs = needs
    }
    const { inputs, facts, correlation } = correlated as NonNullable<typeof correlated>
    const diagnosed = explainRun(facts, correlation, this.context, this.last?.diagnosis)
    const isSame =
      this.last &&
      sameItems(diagnosed.diagnosis.trials, this.last.diagnosis.trials) &&
      sameJson({ ...diagnosed.diagnosis, trials: null }, { ...this.last.diagnosis, trials: null, alerts: [] })
    return {
      ...diagnosed,
      ...(isSame && { diagnosis: this.last?.diagnosis ?? diagnosed.diagnosis }),
      inputs,
      alertsAt: 0,
    }
  }
}

function withAddition(facts: RunFacts, { run, nodes, events, foreignFolders = [], ...more }: Addition): RunFacts {
  const isOwn = ({ file }: { file: string }): boolean => !foreignFolders.some((folder) => isInside(file, folder))
  return {
    ...facts,
    run: { ...facts.run, ...run },
    nodes: nodes ?? facts.nodes,
    events: events ?? facts.events,
    consoles: [...facts.consoles.filter(isOwn), ...more.consoles],
    observations: [...facts.observations.filter(isOwn), ...more.observations],
    workers: [...facts.workers, ...more.workers],
    warnings: [...facts.warnings, ...more.warnings],
  }
}

/** A log that was needed once stays needed, or its answer would undo the question. The same object if none is new. */
function withNeeds(known: Needs, asked: Needs): Needs {
  const processes = new Map([...known.processes, ...asked.processes].map((each) => [`${each.pid} ${each.node}`, each]))
  const all: Needs = {
    processes: [...processes.values()],
    workerIds: [...new Set([...known.workerIds, ...asked.workerIds])],
    logs: [...new Set([...known.logs, ...asked.logs])],
  }
  const count = ({ processes, workerIds, logs }: Needs): number => processes.length + workerIds.length + logs.length
  return count(all) > count(known) ? all : known
}
