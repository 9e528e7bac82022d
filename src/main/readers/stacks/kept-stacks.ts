import { SECOND, toWallTime } from '../../../core/model/clock'
import type { CodePaths, RunFacts } from '../../../core/model/facts'
import type { WorkerUnit } from '../../../core/model/unit'
import { parseJson } from '../../../core/text/json'
import { disk } from '../../sources/disk'
import { stampOf } from '../../sources/source'
import { dumpName, INDEX_NAME, KeptIndex } from '../../stacks/kept-format'
import { Place } from '../files/place'
import { Problems } from '../files/problems'
import { Turn } from '../files/turn'
import type { Addition, LocatedFile } from '../run-reader'
import { DumpFiles } from './dump-files'
import { observeOpenTasks } from './open-tasks'

const SLACK = 5 * SECOND

/** One driver may run several experiments in turn. */
function isOf({ jobId, takenAt }: KeptIndex, { run, experiment }: RunFacts): boolean {
  if (jobId !== null && run.jobId !== undefined && jobId !== run.jobId) return false
  const end = run.state === 'finished' ? (run.updatedAt ?? Infinity) : Infinity
  return !experiment || (takenAt >= (run.startedAt ?? 0) - SLACK && takenAt <= end + SLACK)
}

/** The newest stacks that Raycause has taken of one run. */
export class KeptStacks {
  files: LocatedFile[] = []
  private last: { stamp: string; addition: Addition | null } = { stamp: '', addition: null }

  constructor(private readonly codePaths: CodePaths) {}

  /** `folders` are those of the run's session, newest first. */
  async read(folders: string[], facts: RunFacts): Promise<Addition | null> {
    const places = folders.map((folder) => new Place(disk, folder, new Problems()))
    const stats = await Promise.all(places.map((place) => place.child(INDEX_NAME).statFile()))
    const stamp = [...stats.map(stampOf), facts.run.state, facts.run.jobId, facts.zoneOffset].join()
    if (stamp === this.last.stamp) return this.last.addition
    this.last = { stamp, addition: null }
    this.files = []
    for (const [at, place] of places.entries()) {
      const index = KeptIndex.safeParse(parseJson(await place.child(INDEX_NAME).head(stats[at]?.size ?? 0))).data
      if (index && isOf(index, facts)) return (this.last.addition = await this.additionOf(place, index, facts))
    }
    return null
  }

  private async additionOf(folder: Place, index: KeptIndex, { zoneOffset }: RunFacts): Promise<Addition> {
    const time = toWallTime(index.takenAt, zoneOffset)
    const processes = new Map(
      index.processes.map(({ pid, node }, at) => [folder.child(dumpName(at, pid)), { pid, node }]),
    )
    const dumps = new DumpFiles(this.codePaths)
    await dumps.update([...processes.keys()], new Turn(), (file) => ({
      source: 'recorder',
      time,
      process: processes.get(file),
    }))
    const tasks = observeOpenTasks(index.tasks, folder.child('tasks.txt').path, index.takenAt)
    const workers = index.processes.flatMap(({ pid, node, isDriver }): WorkerUnit[] =>
      isDriver ? [{ kind: 'driver', process: { pid, node } }] : [],
    )
    this.files = [...dumps.files, ...tasks.files]
    const observations = [...dumps.observations, ...tasks.observations]
    return { run: {}, observations, workers, consoles: [], warnings: [...index.problems, ...dumps.warnings] }
  }
}
