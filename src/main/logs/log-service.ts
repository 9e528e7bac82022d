import { LRUCache } from 'lru-cache'
import type { CodePaths } from '../../core/model/facts'
import type { LogApi, LogEvents, LogRef, TrialLog } from '../../core/model/logs'
import { checkArguments } from '../check-arguments'
import type { LocatedFile } from '../readers/run-reader'
import { errorCode, reasonOf } from '../sources/file-errors'
import { LOG_ARGUMENTS } from './arguments'
import { labelInTrial } from './file-tree'
import type { Log } from './log'
import { readPage } from './pages'
import { hasContent } from './run-files'
import { RunLogs } from './run-logs'
import { findMatch } from './search/find-match'
import { searchRun } from './search/search-run'
import { ownFiles } from './trial/gather'

const RUNS_KEPT = 2
const KIND_ORDER: LocatedFile['kind'][] = ['error', 'console', 'worker-err', 'worker-out', 'result', 'system']

function byUse(a: LocatedFile, b: LocatedFile): number {
  const rank = ({ kind }: LocatedFile): number => KIND_ORDER.indexOf(kind) + 1 || KIND_ORDER.length + 1
  return rank(a) - rank(b)
}

/** The Logs tab and search of one window. */
export function createLogService(
  filesOf: (runId: string) => Promise<LocatedFile[]>,
  events: LogEvents,
  codePaths: () => CodePaths = () => ({ own: [], library: [] }),
): LogApi & { close: () => void } {
  const closed = new AbortController()
  const runs = new LRUCache<string, RunLogs>({
    max: RUNS_KEPT,
    memoMethod: (id) =>
      new RunLogs(
        () => filesOf(id),
        () => events.logsChanged(id),
        closed.signal,
      ),
  })
  let searching = new AbortController()
  let finding = new AbortController()

  const run = (id: string): RunLogs => runs.memo(id)

  async function withLog<Result>(ref: LogRef, ask: (log: Log) => Result | Promise<Result>): Promise<Result> {
    try {
      return await ask(await run(ref.runId).log(ref))
    } catch (error) {
      throw errorCode(error) ? new Error(`${ref.path ?? 'A log'} cannot be read: ${reasonOf(error)}.`) : error
    }
  }

  const api: LogApi = {
    async fileTree(runId, folder, filter) {
      const tree = await run(runId).tree()
      run(runId).countErrors(tree.files)
      return tree.children(folder, filter)
    },

    async locateFile(runId, path) {
      const named = path === null ? null : await run(runId).files.find(path)
      const tree = await run(runId).tree()
      const filled = tree.files.filter(hasContent)
      const file = named ?? filled.find(({ kind }) => kind === 'console') ?? filled.sort(byUse)[0]
      return file ? tree.locate(file) : null
    },

    async trialLogs(runId, trialId) {
      const own = ownFiles(await run(runId).files.current(), trialId).sort(byUse)
      const files = own.map((file): TrialLog => ({
        ref: { kind: 'file', runId, path: file.path },
        label: labelInTrial(file),
      }))
      if (own.every(({ kind }) => kind === 'console')) return files
      const shared = (await run(runId).gather(trialId)).filter(({ isShared }) => isShared)
      const subject = own.some(({ unit }) => unit === trialId) ? 'process' : 'trial'
      const about = (path: string | null, label: string): TrialLog => ({
        ref: { kind: 'trial', runId, trialId, path },
        label,
      })
      return [
        about(null, 'All, merged by time'),
        ...files,
        ...shared.map(({ file }) => about(file.path, `${file.label} · about this ${subject}`)),
      ]
    },

    logState: (ref) => withLog(ref, (log) => log.state()),
    async readLog(ref, request) {
      const { at } = request
      // A line that the window has read comes with its file's id.
      if (typeof at === 'object' && 'file' in at && at.fileId === undefined) await run(ref.runId).catchUpWith(at.file)
      return withLog(ref, (log) => readPage(log, request, codePaths()))
    },
    findError: (ref, row, direction) => withLog(ref, (log) => log.findMark('errors', row, direction)),

    async findMatch(ref, request) {
      finding.abort()
      const { signal } = (finding = new AbortController())
      const file = ref.kind === 'file' ? await run(ref.runId).files.find(ref.path) : null
      return withLog(ref, (log) => findMatch(log, file, request, signal))
    },

    search(runId, searchId, query) {
      searching.abort()
      searching = new AbortController()
      return searchRun(run(runId).files.rounds(), query, searching.signal, (hits) => events.searchHits(searchId, hits))
    },

    cancelSearch: async () => searching.abort(),
  }

  return {
    ...checkArguments(api, LOG_ARGUMENTS),
    close() {
      closed.abort()
      searching.abort()
      finding.abort()
      runs.clear()
    },
  }
}
