import { latest, toTime } from '../../../core/model/clock'
import { factsOf, type RunFacts } from '../../../core/model/facts'
import type { RunDescription, TrialMetrics } from '../../../core/model/run'
import { runState } from '../../../core/model/run-state'
import type { Location } from '../../sources/source'
import { OutputFile } from '../files/output-file'
import { Place } from '../files/place'
import { Problems } from '../files/problems'
import { oneAtATime, Turn } from '../files/turn'
import type { LocatedFile, ReadOptions, RunReader } from '../run-reader'
import { withoutQuotedJobs } from './own-output'
import { RunConsoles } from './run-consoles'

/** A text that belongs to no run at hand: a console, a pasted log, an error.txt, a notebook. */
export class TextRun implements RunReader {
  readonly refresh = oneAtATime((turn) => this.read(turn))
  private readonly consoles: RunConsoles
  private last: { stamp: string; facts: RunFacts } | null = null

  constructor(
    readonly id: string,
    readonly startedAt: number | null,
    readonly jobNames: string[],
    private readonly file: Place,
    options: ReadOptions,
    private readonly problems: Problems,
    private readonly script?: string,
  ) {
    this.consoles = new RunConsoles(options)
  }

  async files(): Promise<LocatedFile[]> {
    if (!this.last) await this.refresh()
    const trials = this.last?.facts.consoles.flatMap((each) => each.trials.map(({ id }) => id)) ?? []
    return (await this.consoles.list()).map((file) => ({ ...file, trials }))
  }

  async metrics(): Promise<TrialMetrics> {
    return { series: [], lastCheckpoint: null }
  }

  logFolders(): Location[] {
    return []
  }

  activeFolders(): string[] {
    return []
  }

  private async read(turn: Turn): Promise<RunFacts> {
    const { consoles, file } = this
    await consoles.update([file], turn)
    const { observed, startedAt, lastTime, grewAt, isGone } = consoles.files[0] as OutputFile
    const vitals = { driver: 'unknown', hasHeartbeat: false, reportInterval: 0, hasUnfinishedWork: false } as const
    const state = runState({ ...vitals, now: turn.now, activeAt: grewAt })
    const stamp = [consoles.revision, isGone, state, this.problems.revision].join()
    if (stamp === this.last?.stamp) return this.last.facts

    const run: RunDescription = {
      id: this.id,
      name: file.name,
      kind: 'text',
      job: this.jobNames.length === 1 ? (this.jobNames[0] ?? null) : null,
      state,
      ...(observed?.platform ?? { ray: null, python: null, os: null }),
      startedAt: toTime(startedAt, null),
      updatedAt: latest([toTime(lastTime, null), grewAt]),
      paths: [file.path],
      sessions: [],
      ...(isGone && { gone: [file.path] }),
    }
    const warnings = this.problems.about((path) => path.replace(/\.\d+$/, '') === file.path || path === file.path)
    const unread = this.problems.unread((path) => path.startsWith(file.path))
    const printed = this.script ? withoutQuotedJobs(consoles.facts, this.script) : consoles.facts
    this.last = { stamp, facts: { ...factsOf(run), ...printed, warnings, unread } }
    return this.last.facts
  }
}
