import { SECOND } from '../../../core/model/clock'
import { type Headway, isFailure, type Observation } from '../../../core/model/observation'
import type { ReadingContext } from '../../../core/observe/context'
import { FileCursor, type Piece, wholeLines } from '../files/cursor'
import { OutputFile } from '../files/output-file'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'
import type { Session } from '../session/session'

const PERIOD = 2 * SECOND
const LOG_NAME = /^(?:controller_(\d+)|replica_(.+)_[^_]+|proxy_.+)\.log(?:\.\d+)?$/
/** A replica logs one such line for each request, whatever came of it. */
const ANSWERED = /[ "][A-Z]{3,9} \S+ (?:\d{3}|OK|ERROR|CANCELLED) [\d.]+ms/g
const FAILED = /-- Request failed|"message": ?"Request failed/g

interface ServeLog {
  output: OutputFile
  cursor: FileCursor
  deployment: string | undefined
  answered: number
  failed: number
}

/** The files in each node's `serve` folder. */
export class ServeReader {
  private readonly logs = new Map<string, ServeLog>()
  private checkedAt = -Infinity
  private readsErrors = false

  constructor(private readonly context: ReadingContext) {}

  get revision(): string {
    return [this.readsErrors, ...Array.from(this.logs.values(), (log) => log.answered + log.output.revision)].join()
  }

  get observations(): Observation[] {
    return [...this.logs.values()].flatMap(({ output, deployment, answered, failed }) => {
      const seen = { source: 'library-log', file: output.file.path, position: -1, time: null, process: null } as const
      const counted: Headway[] = deployment
        ? [{ ...seen, kind: 'progress', sign: 'requests', mark: deployment, count: answered, failed }]
        : []
      const printed = this.readsErrors ? (output.observed?.observations ?? []) : []
      return [...counted, ...printed.filter((each) => isFailure(each) && each.serving)]
    })
  }

  /**
   * Serve writes its errors to its workers' stderr as well, unless it is told not to, and those logs name the process.
   * So errors are taken from here only if `readsErrors`. `jobIds` are the run's, where its session has other programs.
   */
  async update(session: Session, jobIds: string[] | null, readsErrors: boolean, turn: Turn): Promise<void> {
    if (readsErrors === this.readsErrors && !turn.isDue(this.checkedAt, PERIOD)) return
    this.checkedAt = turn.now
    this.readsErrors = readsErrors
    const files: Place[] = []
    for (const { serveFolder } of session.nodes)
      for (const { name } of (await serveFolder?.list()) ?? [])
        if (serveFolder && LOG_NAME.test(name)) files.push(serveFolder.child(name))
    if (jobIds && !(await ranController(session, files, jobIds, turn))) return
    for (const file of files) await this.read(file, turn)
  }

  private async read(file: Place, turn: Turn): Promise<void> {
    const log = this.logs.get(file.path) ?? {
      output: new OutputFile(file, { source: 'worker-log', process: null }, this.context),
      cursor: new FileCursor((start, end) => file.read(start, end)),
      deployment: LOG_NAME.exec(file.name)?.[2],
      answered: 0,
      failed: 0,
    }
    this.logs.set(file.path, log)
    if (this.readsErrors) await log.output.update(turn, false)
    const stat = log.deployment ? await file.statFile() : null
    if (!stat) return
    if (log.cursor.isReplacedBy(stat)) log.answered = log.failed = 0
    const count = (piece: Piece): number => {
      const whole = wholeLines(piece)
      const text = piece.text(0, whole)
      log.answered += text.match(ANSWERED)?.length ?? 0
      log.failed += text.match(FAILED)?.length ?? 0
      return whole
    }
    await log.cursor.advance(stat.size, count, () => turn.pause(`Reading ${file.name}`, log.cursor.offset, stat.size))
  }
}

/** Every replica belongs to the job that started Serve's controller. */
async function ranController(session: Session, files: Place[], jobIds: string[], turn: Turn): Promise<boolean> {
  for (const pid of files.flatMap(({ name }) => LOG_NAME.exec(name)?.[1] ?? []))
    if (jobIds.includes((await session.jobOfProcess({ pid: Number(pid), node: null }, turn)) ?? '')) return true
  return false
}
