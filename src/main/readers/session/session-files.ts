import { processesIn } from '../../../core/observe/processes'
import type { TrialFolder } from '../tune/trial-folder'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'
import type { LocatedFile } from '../run-reader'
import { isJobConsole, jobOfConsole, parseWorkerLogName, type WorkerLogName } from './log-names'
import { namesOf, type Program } from './programs'
import type { Session } from './session'

const FOLDER_DEPTH = 3
const MAGIC_LINES = 512
const MAGIC_NAME = /^:(?:actor|task)_name:(.+?)\r?\n/gm
const STREAMS = { 'worker-out': 'stdout', 'worker-err': 'stderr', 'core-worker': 'core log', 'core-driver': 'core log' }

interface Owner {
  trial: TrialFolder
  node: string | null
}

interface Log {
  file: Place
  name: string
  /** Its path below `logs`. */
  label: string
  olderParts: string[]
}

/** By pid: a trial's own processes, those that its errors name, and the ranks of a Train run named after it. */
function ownersOf(trials: TrialFolder[], session: Session): Map<number, Owner[]> {
  const owners = new Map<number, Owner[]>()
  for (const trial of trials) {
    const ranks = session.train.filter(({ runName }) => runName.includes(trial.id))
    const processes = [
      trial.result?.process,
      ...[...trial.blocks, ...ranks].flatMap(({ text }) => processesIn(text)),
      ...ranks.map(({ pid }) => (pid === null ? null : { pid, node: null })),
    ]
    for (const process of processes) {
      if (!process) continue
      const known = owners.get(process.pid) ?? []
      known.push({ trial, node: process.node })
      owners.set(process.pid, known)
    }
  }
  return owners
}

async function logsIn(folder: Place, prefix = '', depth = FOLDER_DEPTH): Promise<Log[]> {
  // In reverse, a worker's output comes before its core log, which takes its name from it.
  const entries = (await folder.list()).sort((a, b) => (a.name < b.name ? 1 : -1))
  const names = new Set(entries.map(({ name }) => name))
  const logs: Log[][] = []
  for (const { name, kind, isLink } of entries) {
    const file = folder.child(name)
    if (kind === 'folder' && depth > 0 && !isLink) logs.push(await logsIn(file, `${prefix}${name}/`, depth - 1))
    // A link may lead out of the run.
    if (kind !== 'file' || isLink || (/\.\d+$/.test(name) && names.has(name.replace(/\.\d+$/, '')))) continue
    const olderParts: string[] = []
    for (let part = 1; names.has(`${name}.${part}`); part++) olderParts.unshift(`${file.path}.${part}`)
    logs.push([{ file, name, label: prefix + name, olderParts }])
  }
  return logs.flat()
}

function kindOf(label: string): LocatedFile['kind'] {
  if (isJobConsole(label)) return 'console'
  return /^(?:export_)?events\//.test(label) ? 'event' : 'system'
}

/** The submission id or Ray's own id of the job whose log this is. */
async function jobOfLog(name: string, session: Session, turn: Turn): Promise<string | null | undefined> {
  const worker = parseWorkerLogName(name)
  if (!worker) return jobOfConsole(name) ?? /^(?:supervisor|runtime_env_setup)-(.+)\.log$/.exec(name)?.[1]
  return worker.jobId ?? (await session.workerWithId(worker.workerId, turn))?.job(false)
}

/** Lists a session's logs for the viewer, each worker's with its name and its trials. */
export class SessionFiles {
  /** With the size of the log that the name was read from. */
  private readonly names = new Map<string, { name: string; size: number }>()

  async list(session: Session, trials: TrialFolder[], others: Program[], turn: Turn): Promise<LocatedFile[]> {
    const foreign = new Set(others.flatMap(namesOf))
    const owners = ownersOf(trials, session)
    const files: LocatedFile[] = []
    for (const { folder, addresses } of session.nodes) {
      const node = addresses.length === 1 ? addresses[0] : undefined
      const isHere = (owner: Owner): boolean =>
        session.gcs.nodes.length <= 1 || !node || !owner.node || owner.node === node
      for (const { file, name, label, olderParts } of await logsIn(folder)) {
        if (foreign.size > 0 && foreign.has((await jobOfLog(name, session, turn)) ?? '')) continue
        const stat = await file.stat()
        if (!stat) continue
        const listed: LocatedFile = {
          path: file.path,
          source: file.source,
          size: stat.size,
          kind: kindOf(label),
          label,
          trials: [],
          olderParts,
          node,
        }
        files.push(listed)
        const worker = parseWorkerLogName(name)
        if (worker) {
          const own = [
            ...new Set(
              owners
                .get(worker.pid)
                ?.filter(isHere)
                .map(({ trial }) => trial),
            ),
          ]
          const trainable = own.find(({ result }) => result?.process?.pid === worker.pid)?.saved?.trainable
          listed.label = `${trainable ?? (await this.nameOf(file, worker, stat.size))} · pid ${worker.pid} · ${STREAMS[worker.kind]}`
          listed.kind = worker.kind === 'core-driver' ? 'core-worker' : worker.kind
          listed.pid = worker.pid
          listed.trials = own.map(({ id }) => id)
        }
        if (files.length % 64 === 0) await turn.pause('Listing files', files.length, null)
      }
    }
    return files
  }

  /** Ray writes the actor's or task's name at the top of a worker's output. It is not worth a download. */
  private async nameOf(file: Place, { kind, workerId }: WorkerLogName, size: number): Promise<string> {
    if (kind === 'core-driver') return 'driver'
    const known = this.names.get(workerId) ?? { name: 'worker', size: 0 }
    if (kind === 'core-worker' || file.source.downloadsFiles || known.size >= Math.min(size, MAGIC_LINES))
      return known.name
    const name = [...(await file.textFrom(0, MAGIC_LINES)).matchAll(MAGIC_NAME)].at(-1)?.[1] ?? known.name
    this.names.set(workerId, { name, size })
    return name
  }
}
