import { EventEmitter } from 'node:events'
import { existsSync, statSync } from 'node:fs'
import type { Cause } from '../../core/model/run'
import type { Library, NewCause, OpenRequest, OpenResult, RunDiagnosis, Settings } from '../../core/protocol'
import type { Rule } from '../../core/rules/rule'
import { consolesWithoutSession } from '../capture/kept-consoles'
import { mergeChange } from '../settings/merge'
import { loadSettings, saveSettings } from '../settings/settings-file'
import { reasonOf } from '../sources/file-errors'
import { isBucketUrl } from '../typed-paths'
import { checkedPlaces, defaultPlaces } from './default-places'
import { bucketUrlsOf, inputListOf, keyOf, localPathsOf, withBucketFolders } from './input-list'
import { OpenInputs } from './open-inputs'
import { carriedMutes, mutedCauses } from './muted-causes'
import { PendingWork } from './pending-work'
import { loadTeamRules, readOptionsFrom } from './read-options'
import { newestFirst } from './run-set'
import { dashboardOfRayAddress } from './ray-address'
import { causeEntriesOf, newCauseOf, sameJson, summaryOf } from './run-update'
import type { TailedRun } from './tailed-run'
import { Tailer } from './tailer'
import { refusalOfPath } from './typed-files'
import { PLACES, Workspace } from './workspace'

const RECENT_PATHS = 10
const LIBRARY_INTERVAL = 100

export interface EngineOptions {
  /** Also follow Ray's default folders. */
  searchPlaces: boolean
  /** Set once the engine has kept failing, since a saved place may be why. */
  skipsSavedPlaces?: boolean
  /** The window is reached over a socket. */
  served: boolean
  ruleFiles: string[]
  /** Shown until the engine stops. */
  warnings: string[]
}

interface EngineEvents {
  library: [Library]
  run: [RunDiagnosis]
  cause: [NewCause]
  settings: [Settings]
  opened: [OpenRequest]
  closed: [key: string]
}

/** The live model behind all windows: what is open, its runs and the settings. */
export class Engine extends EventEmitter<EngineEvents> {
  private readonly tailer: Tailer = new Tailer({
    changed: (diagnosis) => {
      if (diagnosis) this.emit('run', diagnosis)
      // A folder that cannot be searched is reported by the next scan of its own set.
      this.workspace.joinNewRuns().catch(() => undefined)
      this.libraryChanged()
    },
    causeFound: (cause, diagnosis, atStart) => {
      if (this.settings.muted.includes(cause.fingerprint)) return
      const { fingerprintWithoutCall: fingerprint = '' } = cause
      // If it cannot be saved, the cause is as quiet, and only lacks its mark.
      if (this.settings.muted.includes(fingerprint))
        this.carryMutes([{ ...cause, fingerprint }], [diagnosis]).catch(() => undefined)
      else if (!atStart) this.emit('cause', newCauseOf(cause, diagnosis.run))
    },
  })
  private readonly workspace = new Workspace(
    this.tailer,
    () => readOptionsFrom(this.settings, this.team.rules),
    async () => (this.options.searchPlaces ? consolesWithoutSession() : []),
  )
  private readonly pending = new PendingWork((isUrgent) => (isUrgent ? this.sendLibrary() : this.libraryChanged()))
  private readonly opening = new Map<string, Promise<OpenResult>>()
  private readonly launchPaths: string[] = []
  private readonly launchUrls: string[] = []
  private readonly ignoredPlaces: string[]
  private launched: { key: string; serial: number } | null = null
  private libraryTimer: NodeJS.Timeout | undefined

  private constructor(
    private readonly options: EngineOptions,
    public settings: Settings,
    private team: { rules: Rule[]; problems: string[] },
  ) {
    super()
    this.setMaxListeners(0)
    this.ignoredPlaces = options.skipsSavedPlaces ? settings.places : []
  }

  static async start(options: EngineOptions): Promise<Engine> {
    const { settings, problem } = await loadSettings()
    const warnings = [...options.warnings, ...(problem ? [problem] : [])]
    return new Engine({ ...options, warnings }, settings, await loadTeamRules(options.ruleFiles))
  }

  library(): Library {
    const { runs } = this.tailer
    const diagnoses = runs.flatMap(({ diagnosis }) => diagnosis ?? []).sort((a, b) => newestFirst(a.run, b.run))
    const openings = this.workspace.openings()
    const opened = [...new Set(openings.flatMap(({ paths }) => paths))].map((path) => ({
      path,
      isFile: existsSync(path) && statSync(path, { throwIfNoEntry: false })?.isFile(),
      origin: 'opened' as const,
    }))
    const problems = [...this.team.problems, ...runs.flatMap(({ problem }) => problem ?? [])]
    const { launched } = this
    return {
      runs: diagnoses.map(summaryOf),
      causes: causeEntriesOf(diagnoses),
      offeredCluster: dashboardOfRayAddress(process.env.RAY_ADDRESS),
      places: [...this.places(), ...opened].map((place) => ({
        ...place,
        exists: isBucketUrl(place.path) || existsSync(place.path),
      })),
      openings,
      olderRuns: this.tailer.olderRuns,
      launched: launched && { ...this.workspace.resultOf(launched.key), serial: launched.serial },
      progress: this.pending.progress,
      warnings: [...new Set([...this.options.warnings, ...this.workspace.failuresOfPlaces(), ...problems])],
    }
  }

  /** The run, read at least once. */
  async run(id: string): Promise<TailedRun | undefined> {
    const tailed = this.tailer.run(id)
    if (tailed?.isUnread) await tailed.refresh()
    return tailed
  }

  /** Opens what the host was asked to: windows go to it by themselves. */
  async launch(request: OpenRequest, serial: number): Promise<void> {
    this.launchPaths.push(...localPathsOf(request))
    this.launchUrls.push(...bucketUrlsOf(request))
    await this.open(request)
    if (serial < (this.launched?.serial ?? 0)) return
    this.launched = { key: keyOf(request), serial }
    this.sendLibrary()
  }

  async openForWindow(request: OpenRequest): Promise<OpenResult> {
    const paths = this.options.served ? localPathsOf(request) : []
    const problems = (await Promise.all(paths.map((path) => refusalOfPath(path, this.launchPaths)))).filter(
      (problem) => problem !== null,
    )
    if (problems.length > 0) return { runIds: [], problems }
    return this.open(this.options.served ? withBucketFolders(request, this.launchUrls) : request)
  }

  /** A request that is already being opened is not opened a second time. */
  open(request: OpenRequest): Promise<OpenResult> {
    const key = keyOf(request)
    const result = this.opening.get(key) ?? this.openAs(key, request).finally(() => this.opening.delete(key))
    this.opening.set(key, result)
    return result
  }

  close(key: string): void {
    if (this.launched?.key === key) this.launched = null
    this.workspace.remove(key)
    this.emit('closed', key)
  }

  readOlderRuns(): void {
    this.workspace.followOlderRuns()
  }

  async takeStacks(id: string): Promise<string | null> {
    const tailed = await this.run(id)
    if (!tailed?.run.takeStacks) throw new Error('Stacks can be taken only of a live run.')
    if (!(await this.pending.run('Taking stacks', async (options) => tailed.run.takeStacks?.(options)))) return null
    // A refresh that is under way may have begun before they were kept.
    await tailed.refresh()
    await tailed.refresh()
    const { causes = [], noticed = [] } = tailed.diagnosis ?? {}
    return [...causes, ...noticed].find(({ stall }) => stall)?.fingerprint ?? null
  }

  cancelOpen(): void {
    this.pending.cancel()
  }

  async followPlaces(): Promise<void> {
    const paths = this.places().map(({ path }) => path)
    if (paths.length === 0 && !this.workspace.has(PLACES)) return
    await this.pending.run('Looking for runs', async (options) => {
      const inputs = await OpenInputs.open({ paths }, options)
      await this.workspace.add(PLACES, inputs, options)
      const [newest] = this.tailer.runIdsOf(PLACES)
      if (newest) await this.run(newest)
    })
  }

  async changeSettings(change: Partial<Settings>, seen: Partial<Settings> = this.settings): Promise<Settings> {
    const places = change.places && { places: checkedPlaces(change.places, seen.places ?? []) }
    const before = this.settings
    this.adopt(await saveSettings((saved) => mergeChange({ ...change, ...places }, seen, saved)))

    if (!sameJson(before.codePaths, this.settings.codePaths)) await this.rereadKeepingMutes()
    if (!sameJson(before.places, this.settings.places)) await this.followPlaces()
    return this.settings
  }

  async useRuleFiles(files: string[]): Promise<void> {
    this.team = await loadTeamRules(files)
    await this.workspace.reread()
    this.libraryChanged()
  }

  stop(): void {
    this.pending.cancelAll()
    this.tailer.stop()
    clearTimeout(this.libraryTimer)
    this.workspace.close()
  }

  private async rereadKeepingMutes(): Promise<void> {
    const muted = this.tailer.runs.flatMap(({ diagnosis }) => (diagnosis ? mutedCauses(diagnosis, this.settings) : []))
    await this.workspace.reread()
    if (muted.length === 0) return
    const runs = await Promise.all([...new Set(muted.map(({ run }) => run))].map((id) => this.run(id)))
    const diagnoses = runs.flatMap((tailed) => tailed?.diagnosis ?? [])
    await this.carryMutes(muted, diagnoses)
  }

  private async carryMutes(before: Cause[], now: RunDiagnosis[]): Promise<void> {
    this.adopt(await saveSettings((settings) => carriedMutes(settings, before, now)))
  }

  private async openAs(key: string, request: OpenRequest): Promise<OpenResult> {
    const done = await this.pending.run('Opening', async (options) => {
      const inputs = await OpenInputs.open(inputListOf(request), options)
      await this.workspace.add(key, inputs, options)
    })
    if (!done) return { runIds: [], problems: [] }
    this.emit('opened', request)
    const result = this.workspace.resultOf(key)
    if (result.runIds.length > 0)
      this.remember([...localPathsOf(request), ...bucketUrlsOf(request).filter((url) => !url.includes('@'))])
    return result
  }

  private places(): { path: string; origin: 'default' | 'saved' }[] {
    const defaults = this.options.searchPlaces ? defaultPlaces() : []
    const saved = this.settings.places.filter((path) => !this.ignoredPlaces.includes(path) && !defaults.includes(path))
    return [
      ...defaults.map((path) => ({ path, origin: 'default' as const })),
      ...saved.map((path) => ({ path, origin: 'saved' as const })),
    ]
  }

  private remember(paths: string[]): void {
    if (paths.length === 0) return
    saveSettings(({ recent }) => ({ recent: [...new Set([...paths, ...recent])].slice(0, RECENT_PATHS) })).then(
      ({ recent }) => this.adopt({ ...this.settings, recent }),
      (error: unknown) => this.options.warnings.push(`The recent paths were not saved: ${reasonOf(error)}`),
    )
  }

  private adopt(settings: Settings): void {
    this.settings = settings
    this.emit('settings', settings)
  }

  /** Bursts of changes reach the windows as one. */
  private libraryChanged(): void {
    this.libraryTimer ??= setTimeout(() => this.sendLibrary(), LIBRARY_INTERVAL)
  }

  private sendLibrary(): void {
    clearTimeout(this.libraryTimer)
    this.libraryTimer = undefined
    this.emit('library', this.library())
  }
}
