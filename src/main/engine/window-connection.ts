import { createBirpc } from 'birpc'
import type { Finding, Frame } from '../../core/model/finding'
import { baseName } from '../../core/model/paths'
import type { Library, NewCause, RunDiagnosis, Settings, WindowApi } from '../../core/protocol'
import { currentAccount } from '../account'
import { createLogService } from '../logs/log-service'
import { withUnits } from '../logs/unit-files'
import { isInside } from '../readers/files/place'
import type { LocatedFile } from '../readers/run-reader'
import { VERSION } from '../version'
import type { DiagnosedRun } from './diagnosed-run'
import type { Engine } from './engine'
import { mappingOf } from './mapped-folders'
import { withOwnFindings } from './own-findings'
import { codePathsOf } from './read-options'
import { checkedCalls, type RunApi } from './requests'
import { sameJson, updateBetween } from './run-update'
import { framesIn, readSourceContext } from './source-context'
import { completePath } from './typed-files'

export interface WindowConnection {
  receive(message: string): void
  close(): void
}

function serialize(message: { e?: unknown }): string {
  return JSON.stringify(message.e instanceof Error ? { ...message, e: { message: message.e.message } } : message)
}

/** A sweep's outcome cites its state file, which lies above the trials' files and is not listed as a log. */
async function withOutcomeFile(files: LocatedFile[], { run }: RunDiagnosis): Promise<LocatedFile[]> {
  const path = run.outcomeEvidence[0]?.file
  if (path === undefined || files.some((file) => file.path === path || file.olderParts.includes(path))) return files
  const label = baseName(path)
  // A trial's files may be listed from its other copy, in the session.
  const folders = [path.slice(0, -label.length), ...run.paths]
  const source = folders.map((folder) => files.find((file) => isInside(file.path, folder))).find(Boolean)?.source
  const stat = await source?.stat(path).catch(() => null)
  if (!source || stat?.kind !== 'file') return files
  return [...files, { source, path, label, kind: 'other', size: stat.size, trials: [], olderParts: [] }]
}

/** Answers one window's calls, and tells it what changes. */
export function connectWindow(engine: Engine, send: (message: string) => void): WindowConnection {
  let watched: { id: string; sent: RunDiagnosis | null } | null = null
  /** The frames of single attempts and units that this window has been shown, by run and place. */
  const shownFrames = new Map<string, Frame>()
  let receive: (message: string) => unknown = () => undefined

  async function openRun(id: string): Promise<{ run: DiagnosedRun; diagnosis: RunDiagnosis }> {
    const tailed = await engine.run(id)
    if (!tailed?.diagnosis) throw new Error(tailed?.problem ?? 'That run is not open.')
    return { run: tailed.run, diagnosis: tailed.diagnosis }
  }

  function shown(runId: string, finding: Finding | null): Finding | null {
    for (const frame of framesIn(finding?.chain ?? [])) shownFrames.set(`${runId} ${frame.file}:${frame.line}`, frame)
    return finding
  }

  const api: RunApi = {
    library: async () => engine.library(),
    open: (request) => engine.openForWindow(request),
    close: async (key) => engine.close(key),
    completePath,
    readOlderRuns: async () => engine.readOlderRuns(),
    cancelOpen: async () => engine.cancelOpen(),
    takeStacks: (runId) => engine.takeStacks(runId),
    settings: async () => engine.settings,
    changeSettings: (change, seen) => engine.changeSettings(change, seen),
    trialMetrics: async (runId, trialId) => (await openRun(runId)).run.metrics(trialId),

    async watchRun(id) {
      const watch = id === null ? null : { id, sent: null as RunDiagnosis | null }
      watched = watch
      if (watch) watch.sent = (await engine.run(watch.id))?.diagnosis ?? null
      return watch?.sent ?? null
    },

    attemptFinding: async (runId, trialId, attempt) =>
      shown(runId, await (await openRun(runId)).run.attemptFinding(trialId, attempt)),
    unitFinding: async (runId, unitId, fingerprint) =>
      shown(runId, (await openRun(runId)).run.unitFinding?.(unitId, fingerprint) ?? null),

    async sourceContext(runId, file, line) {
      const { causes, recovered, noticed } = (await openRun(runId)).diagnosis
      const frames = [...causes, ...recovered, ...noticed].flatMap(({ chain }) => framesIn(chain))
      const named = [...frames, ...shownFrames.values()].some((frame) => frame.file === file)
      if (!named) return { state: 'unavailable', reason: 'No frame of this run names that file.' }
      const printed =
        frames.find((frame) => frame.file === file && frame.line === line) ??
        shownFrames.get(`${runId} ${file}:${line}`)
      return readSourceContext({ file, line, code: printed?.code }, engine.settings)
    },

    async mapSource(file, checkout) {
      const added = mappingOf(file, checkout)
      const others = engine.settings.mappedFolders.filter((known) => !sameJson(known, added))
      await engine.changeSettings({ mappedFolders: [added, ...others] })
    },

    async exportReport(runId, request) {
      const { run, diagnosis } = await openRun(runId)
      const comparison = request.baseline && (await api.compare(runId, request.baseline))
      const { renderReport } = await import('../../core/report/render')
      return renderReport([await withOwnFindings(run.saved ?? diagnosis, run, request.scope)], request, {
        version: VERSION,
        warnings: [],
        comparison,
        account: currentAccount(),
        listsLeftovers: true,
      })
    },

    async compare(runId, baseline) {
      const { compareRuns } = await import('../../core/report/compare')
      const now = [(await openRun(runId)).diagnosis]
      if (baseline.kind === 'run') {
        const { diagnosis } = await openRun(baseline.runId)
        return compareRuns(now, [diagnosis], diagnosis.run.name)
      }
      const { readSavedReport } = await import('../../core/report/saved-report')
      return compareRuns(now, readSavedReport(baseline.text), baseline.name)
    },
  }

  const window = new Proxy({} as WindowApi, {
    get:
      (_, name: keyof WindowApi) =>
      (...values: never) => {
        if (!rpc.$closed) void rpc.$callEvent(name, ...values)
      },
  })
  const { close: closeLogs, ...logCalls } = createLogService(
    async (id) => {
      const { run, diagnosis } = await openRun(id)
      return withOutcomeFile(withUnits(await run.files(), diagnosis), diagnosis)
    },
    window,
    () => codePathsOf(engine.settings),
  )
  // No prototype: `constructor` and its kin are not calls.
  const calls = Object.assign(Object.create(null) as object, logCalls, checkedCalls(api))
  const rpc = createBirpc<WindowApi, object>(calls, {
    post: send,
    on: (listener) => void (receive = listener),
    serialize,
    deserialize: (message: string): unknown => JSON.parse(message),
  })

  const onLibrary = (library: Library): void => window.libraryChanged(library)
  const onCause = (cause: NewCause): void => window.causeAppeared(cause)
  const onSettings = (settings: Settings): void => window.settingsChanged(settings)
  const onRun = (diagnosis: RunDiagnosis): void => {
    if (diagnosis.run.id !== watched?.id || !watched.sent || watched.sent === diagnosis) return
    window.runChanged(updateBetween(watched.sent, diagnosis))
    watched.sent = diagnosis
  }
  engine.on('library', onLibrary).on('cause', onCause).on('settings', onSettings).on('run', onRun)

  return {
    receive(message) {
      // A message that is no call has no id to answer to.
      Promise.resolve(receive(message)).catch(() => undefined)
    },
    close() {
      engine.off('library', onLibrary).off('cause', onCause).off('settings', onSettings).off('run', onRun)
      closeLogs()
      rpc.$close()
    },
  }
}
