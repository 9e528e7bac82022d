// The processes of a run on this machine.
import { basename, dirname } from 'node:path'
import { parseWorkerLogName } from '../readers/session/log-names'
import type { Location } from '../sources/source'
import { heldFile, rayTitleOf } from './processes'
import { pySpyDump } from './py-spy'
import { ANSWERS_NAME, recorderDump } from './recorder-dump'
import type { Sampler, Target } from './sampling'

/** A worker that Ray started ahead of any job has all `f` for an id. */
const JOB_OF_WORKER = /^worker-[0-9a-f]+-((?!f{8})[0-9a-f]{8})-(\d+)\.out$/

/** Null unless the process holds open the file that shows it to be the run's. An idle worker has nothing to show. */
export async function localTarget(pid: number, ownFile: string, isDriver: boolean): Promise<Target | null> {
  const own = await heldFile(pid, (path) => path.endsWith(ownFile))
  if (!own || (await rayTitleOf(pid))?.startsWith('ray::IDLE')) return null
  const isAnswers = (path: string): boolean =>
    basename(path) === `${pid}.txt` && basename(dirname(path)) === ANSWERS_NAME
  const answers = isAnswers(own.path) ? own : await heldFile(pid, isAnswers)
  const held = answers ?? own
  const sources = new Map<string, string>()
  async function dump(): Promise<string | null> {
    const title = await rayTitleOf(pid)
    if (!(await held.isStillHeld())) return null
    const stacks = answers ? await recorderDump(pid, answers.path, sources) : await pySpyDump(pid)
    return stacks && withHeading(pid, title, stacks)
  }
  return { pid, node: null, isDriver, dump }
}

/** py-spy's own heading holds a driver's whole command line, and that may hold secrets. */
export function withHeading(pid: number, title: string | null, stacks: string): string {
  return `Process ${pid}: ${title ?? 'python'}\n${stacks.replace(/^Process \d+:[^]*?^(?=Python v|Thread )/m, '')}`
}

export function localSampler(logFolders: Location[], jobId: string | undefined): Sampler {
  return {
    async targets() {
      const found: Target[] = []
      for (const { source, path } of logFolders.filter((folder) => folder.source.localPath(folder.path))) {
        const names = (await source.list(path)).map(({ name }) => name)
        const jobOfPid = new Map(
          names.map((name) => JOB_OF_WORKER.exec(name)).map((match) => [Number(match?.[2]), match?.[1]]),
        )
        for (const name of names) {
          const log = parseWorkerLogName(name)
          if (!log?.kind.startsWith('core-')) continue
          const isDriver = log.kind === 'core-driver'
          const job = isDriver ? log.workerId.slice(0, 8) : jobOfPid.get(log.pid)
          const target = jobId && job && job !== jobId ? null : await localTarget(log.pid, name, isDriver)
          if (target) found.push(target)
        }
      }
      return found
    },
  }
}
