import pLimit from 'p-limit'
import type { Cause, RunDiagnosis } from '../../core/model/run'
import { renderCause, renderOutcome } from '../../core/report/render-watch'
import { currentAccount } from '../account'
import { Tailer } from '../engine/tailer'
import type { DiagnoseOptions } from './diagnose-command'
import { exitStatusOf } from './exit-status'
import { openRuns } from './open-runs'
import { EXIT, onStopSignal, say, wantsColour } from './terminal'
import { limitHeapGrowth } from './heap-growth'
import { formatOf, loadBaseline, writeReport } from './write-report'

const WATCHED = 'watched'
const OFFER_STACKS = 'To see why, run `raycause diagnose --stacks` on it.'

/**
 * Prints each cause as it is found and each run's outcome as it ends, until a signal comes. With `output`, the whole
 * report is written then.
 */
export async function watchCommand(paths: string[], options: DiagnoseOptions): Promise<number> {
  const format = formatOf(options)
  if (format !== 'text' && format !== 'json' && options.output === undefined) {
    throw new Error(`--watch prints text or json. For ${format}, add --output FILE: it is written when you stop.`)
  }
  const baseline = await loadBaseline(options.baseline)
  const { set, searched, warnings } = await openRuns(paths, options)
  limitHeapGrowth(30)
  const { inputs } = set
  if (inputs.failures.length > 0 && !searched) throw new Error(inputs.failures.join('\n'))

  const style = {
    format: format === 'json' ? 'json' : 'text',
    colour: wantsColour(process.stdout),
    width: process.stdout.columns,
    anonymize: options.anonymize ?? false,
    words: options.hide,
    account: currentAccount(),
  } as const
  const known = new Set(baseline?.runs.flatMap(({ causes }) => causes.map(({ fingerprint }) => fingerprint)))
  const said = new Set<string>()
  const outcomes = new Map<string, string>()
  const inTurn = pLimit(1)

  function sayOnce(key: string, text: string): void {
    // These lines name paths and hosts.
    if (!said.has(key) && !style.anonymize && !style.words) say(text)
    said.add(key)
  }

  /** Inputs that give no run, and runs that cannot be read. A default place with no runs in it is no news. */
  function inputProblems(): string[] {
    const scanned = searched ? [] : tailer.warningsOf(WATCHED)
    return [...inputs.failures, ...scanned, ...tailer.runs.flatMap(({ problem }) => problem ?? [])]
  }

  function changed(diagnosis: RunDiagnosis | null): void {
    for (const warning of [...inputProblems(), ...(diagnosis?.warnings ?? [])]) sayOnce(warning, warning)
    for (const { kind, text } of diagnosis?.alerts ?? [])
      sayOnce(
        `${diagnosis?.run.id} ${kind}`,
        kind === 'silent' || kind === 'stalled' ? `${text} ${OFFER_STACKS}` : text,
      )
    if (diagnosis && diagnosis.run.state !== 'live') printOutcome(diagnosis)
  }

  function printOutcome(diagnosis: RunDiagnosis): void {
    const { id, outcome, outcomeReason } = diagnosis.run
    const told = `${outcome} ${outcomeReason}`
    if (outcomes.get(id) === told) return
    outcomes.set(id, told)
    // Programs take each line of the JSON for a cause.
    const stream = style.format === 'json' ? process.stderr : process.stdout
    void inTurn(async () => {
      stream.write(await renderOutcome(diagnosis, { ...style, colour: wantsColour(stream), width: stream.columns }))
    })
  }

  function causeFound(cause: Cause, { run }: RunDiagnosis): void {
    process.exitCode = EXIT.causesFound
    if (known.has(cause.fingerprint)) return
    void inTurn(async () => {
      const text = (await renderCause({ ...cause, job: run.job }, style)).trimEnd()
      process.stdout.write(style.format === 'json' ? `${text}\n` : `${text}\n\n`)
    })
  }

  const tailer = new Tailer({ changed, causeFound })
  const stopped = new Promise<void>((resolve) => onStopSignal(() => resolve()))
  warnings.forEach(say)
  if (!searched) for (const path of inputs.missing) say(`${path} does not exist yet. Waiting for it.`)
  await tailer.follow(WATCHED, set, { most: searched ? 1 : Infinity, background: false })
  if (options.stacks) await (await import('./take-stacks')).takeStacksOf(tailer.runs.map(({ run }) => run))
  say(`Watching ${searched?.join(' and ') ?? 'for failures'}. Press Ctrl+C to stop.`)
  await stopped

  tailer.stop()
  const runs = tailer.runs.flatMap(({ run, diagnosis }) => run.saved ?? diagnosis ?? [])
  runs.forEach(printOutcome)
  await inTurn(() => undefined)
  if (options.output !== undefined) await writeReport(runs, [...inputProblems(), ...warnings], baseline, options)
  inputs.close()
  return exitStatusOf(runs, options)
}
