import pLimit from 'p-limit'
import type { RunDiagnosis } from '../../core/model/run'
import type { DiagnosedRun } from '../engine/diagnosed-run'
import type { RunSet } from '../engine/run-set'
import type { Privacy } from './privacy'

interface Inputs {
  set: RunSet
  /** The default and saved places, where no path was given. */
  searched: string[] | null
  warnings: string[]
}

export interface ReadRun {
  run: DiagnosedRun
  diagnosis: RunDiagnosis
}

/** The runs in what the server was started on. Nothing is read between calls, and no call can name a path. */
export class Runs {
  /** Sentences on the inputs that gave no run, as of the last scan. */
  problems: string[] = []
  private inputs: Inputs | null = null
  private readonly lastRead = new Map<string, ReadRun>()
  private readonly inOrder = pLimit(1)

  constructor(
    private readonly open: () => Promise<Inputs>,
    readonly privacy: Privacy,
  ) {}

  /** Newest first. Unless `thorough`, files are checked by turns, as when a run is watched. */
  scan(thorough = true): Promise<DiagnosedRun[]> {
    return this.inOrder(async () => {
      // The user may have logged in, or started the cluster, since the last call.
      if (thorough && this.inputs?.set.inputs.failures.length) this.close()
      const { set, searched, warnings } = (this.inputs ??= await this.open())
      if (thorough) set.inputs.forgetListings()
      const scan = await set.scan({ thorough })
      const absent = scan.runs.length === 0 ? set.inputs.missing.map((path) => `${path} does not exist yet.`) : []
      this.problems = [...set.inputs.failures, ...(searched ? [] : [...absent, ...scan.warnings]), ...warnings]
      return scan.runs
    })
  }

  read(run: DiagnosedRun, thorough = true): Promise<ReadRun> {
    return this.inOrder(async () => {
      const read = { run, diagnosis: await run.refresh({ thorough }) }
      this.lastRead.set(run.id, read)
      return read
    })
  }

  /** The run with this id, or else the newest, as it is now. */
  async current(id: string | undefined): Promise<ReadRun> {
    return this.read(this.among(await this.scan(), id))
  }

  /** The run as the caller last saw it, so that the ids of its causes and its pages still hold. */
  async asLastRead(id: string): Promise<ReadRun> {
    return this.lastRead.get(id) ?? this.current(id)
  }

  among(runs: DiagnosedRun[], id: string | undefined): DiagnosedRun {
    const run = id === undefined ? runs[0] : runs.find((each) => each.id === id)
    if (run) return run
    throw new Error(runs.length > 0 ? `No run has the id ${id}. list_runs gives the ids.` : this.whyNone())
  }

  whyNone(): string {
    const places = this.inputs?.searched?.join(' or ') ?? 'the paths that the server was started on'
    return [`No Ray run was found in ${places}.`, ...this.problems].join('\n')
  }

  close(): void {
    this.inputs?.set.inputs.close()
    this.inputs = null
    this.lastRead.clear()
  }
}
