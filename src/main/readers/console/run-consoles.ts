import type { RunFacts } from '../../../core/model/facts'
import type { ReadingContext } from '../../../core/observe/context'
import { OutputFile } from '../files/output-file'
import { Place } from '../files/place'
import { RotatedOutput } from '../files/rotated-output'
import { Turn } from '../files/turn'
import type { LocatedFile } from '../run-reader'
import { jobOfConsole } from '../session/log-names'

/** The consoles of one run. */
export class RunConsoles {
  private readonly byPath = new Map<string, { output: RotatedOutput; job: string | undefined }>()

  constructor(private readonly context: ReadingContext) {}

  get files(): OutputFile[] {
    return [...this.byPath.values()].map(({ output }) => output.newest)
  }

  get revision(): string {
    return [...this.byPath.values()].map(({ output }) => output.revision).join()
  }

  /** By path, so that the order in which inputs are named makes no difference. */
  get facts(): Pick<RunFacts, 'consoles' | 'observations' | 'workers'> {
    const parts = [...this.byPath]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([, { output, job }]) => output.parts.map(({ file, observed }) => ({ file: file.path, job, observed })))
    return {
      consoles: parts.map(({ file, job, observed }) => ({
        file,
        job,
        trials: observed?.trials ?? [],
        setup: observed?.setup,
        lastLine: observed?.lastLine,
      })),
      observations: parts.flatMap(({ observed }) => observed?.observations ?? []),
      workers: parts.flatMap(({ observed }) => observed?.workers ?? []),
    }
  }

  /** A console that has vanished stays. One that is still there but no longer listed has gone to another run. */
  async update(files: Place[], turn: Turn): Promise<void> {
    for (const file of files.filter(({ path }) => !this.byPath.has(path))) {
      const job = jobOfConsole(file.name)
      this.byPath.set(file.path, {
        job,
        output: new RotatedOutput(file, { source: 'console', process: null, job }, this.context),
      })
    }
    for (const [path, { output }] of this.byPath) {
      if (files.some((file) => file.path === path) || !(await output.newest.file.stat())) await output.update(turn)
      else this.byPath.delete(path)
    }
  }

  async list(): Promise<LocatedFile[]> {
    const listed: LocatedFile[] = []
    for (const { output } of this.byPath.values()) {
      const { file } = output.newest
      const { path, source, name } = file
      const size = (await file.statFile())?.size ?? 0
      const olderParts = output.parts.slice(0, -1).map((part) => part.file.path)
      listed.push({
        path,
        source,
        size,
        kind: name === 'error.txt' ? 'error' : 'console',
        label: name,
        trials: [],
        olderParts,
      })
    }
    return listed
  }
}
