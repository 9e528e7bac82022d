// The answers that are made from diagnoses.
import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../../core/model/clock'
import { plural } from '../../core/model/counts'
import type { RunDiagnosis } from '../../core/model/run'
import { runTitle } from '../../core/model/run-title'
import { compareRuns } from '../../core/report/compare'
import { DATA_NOTE } from '../../core/report/formats/brief-cause'
import { wholeCause } from '../../core/report/formats/whole-cause'
import { OUTCOME_LABELS } from '../../core/report/outcome-wording'
import { oneLine } from '../../core/report/plain-text'
import { RETRIED } from '../../core/report/runs-outline'
import { clip, runFacts, trialsText } from '../../core/report/wording'
import type { DiagnosedRun } from '../engine/diagnosed-run'
import { reasonOf } from '../sources/file-errors'
import { pageOf, pageOfLines } from './pages'
import type { Privacy } from './privacy'
import type { Runs } from './runs'

const RUNS_PER_PAGE = 10
const SHOWN = { text: 300, problems: 10 }
const WAIT_STEP = SECOND / 2
/** Ray writes a failure in pieces and to several files. */
const SETTLES_IN = 2 * SECOND

export async function listRuns(runs: Runs, page: number): Promise<string> {
  const all = await runs.scan()
  if (all.length === 0) throw new Error(runs.whyNone())
  const { items, footer } = pageOf(all, RUNS_PER_PAGE, page)
  const entries: string[][] = []
  for (const run of items) {
    const unreadable = async (error: unknown): Promise<string[]> => [
      `run ${run.id} cannot be read: ${await runs.privacy.hide(reasonOf(error))}`,
    ]
    entries.push(await runs.read(run).then(({ diagnosis }) => entryOf(diagnosis, runs.privacy), unreadable))
  }
  const problems = runs.problems.slice(0, SHOWN.problems).map((problem) => `Warning: ${problem}`)
  const lines = [...entries.flat(), ...(await runs.privacy.hide(problems))]
  const heading = `${plural(all.length, 'run')}, newest first.`
  return [heading, ...lines.map((line) => clip(oneLine(line), SHOWN.text)), ...footer, DATA_NOTE].join('\n')
}

async function entryOf(diagnosis: RunDiagnosis, privacy: Privacy): Promise<string[]> {
  const { run, trials, causes } = diagnosis
  const counts = [trialsText(trials), causes.length > 0 && plural(causes.length, 'cause')].filter(Boolean)
  const lines = [
    [OUTCOME_LABELS[run.outcome], `\`${runTitle(run)}\``, ...runFacts(run), ...counts].join(' · '),
    ...causes.slice(0, 1).map(({ title }) => `  Largest cause: ${title}`),
    ...run.paths.slice(0, 1).map((path) => `  ${path}`),
  ]
  const [first, ...rest] = await privacy.hide(lines, diagnosis)
  return [`run ${run.id}: ${first}`, ...rest]
}

export async function withStacks(runs: Runs, id: string | undefined, signal: AbortSignal): Promise<string> {
  const { run, diagnosis } = await runs.current(id)
  if (!run.takeStacks || diagnosis.run.state !== 'live') throw new Error('Stacks can be taken only of a live run.')
  await run.takeStacks({ signal })
  return runs.privacy.brief((await runs.read(run)).diagnosis, runs.problems)
}

export async function causeInFull(runs: Runs, run: string, id: string | undefined, page: number): Promise<string> {
  const { diagnosis } = await runs.asLastRead(run)
  const all = [...diagnosis.causes, ...diagnosis.recovered, ...diagnosis.noticed]
  const index = all.findIndex(({ fingerprint }) => fingerprint === id)
  if (id !== undefined && index < 0) throw new Error(`The run has no cause ${id}. Leave the id out to list them all.`)
  const value = await runs.privacy.hide(diagnosis)
  const labelled = [
    ...value.causes.map((cause) => ({ cause, label: 'Cause' })),
    ...value.recovered.map((cause) => ({ cause, label: RETRIED })),
    ...value.noticed.map((cause) => ({ cause, label: `Noticed ${plural(cause.count, 'time')}, but ended nothing` })),
  ]
  const wanted = labelled[index]
  const lines = wanted
    ? wholeCause(wanted.cause, wanted.label)
    : labelled.map(({ cause, label }) =>
        clip(oneLine(`id ${cause.fingerprint} · ${label}: ${cause.title}`), SHOWN.text),
      )
  const { items, footer } = pageOfLines(lines.length > 0 ? lines : ['No error was found in this run.'], page)
  return [...items, '', ...footer, DATA_NOTE].join('\n')
}

export async function compare(runs: Runs, beforeId: string, afterId: string | undefined): Promise<string> {
  const all = await runs.scan()
  const [before, after] = [runs.among(all, beforeId), runs.among(all, afterId)]
  if (before === after) {
    throw new Error('Both are the same run. If the new one has yet to start, call wait_for_run with newer_than.')
  }
  const earlier = (await runs.read(before)).diagnosis
  const later = (await runs.read(after)).diagnosis
  // The earlier run's titles may hold secrets that only that run shows to be such.
  return runs.privacy.brief(later, [], compareRuns([later], [earlier], earlier.run.name), earlier)
}

export interface Wait {
  run?: string | undefined
  newerThan?: string | undefined
  until: 'failure' | 'end'
  seconds: number
  signal: AbortSignal
  onWaited: (seconds: number) => void
}

export async function waitFor(runs: Runs, wait: Wait): Promise<string> {
  const { until, seconds, signal } = wait
  if (wait.run !== undefined && wait.newerThan !== undefined) throw new Error('Give run or newer_than, not both.')
  const began = Date.now()
  let run: DiagnosedRun | undefined
  for (let isFirst = true; ; isFirst = false) {
    const all = await runs.scan(isFirst)
    run = all.find((each) => each === run) ?? awaitedAmong(all, runs, wait)
    let diagnosis = run && (await runs.read(run, isFirst)).diagnosis
    const hasFailed = until === 'failure' && diagnosis?.run.state === 'live' && diagnosis.causes.length > 0
    if (run && hasFailed) {
      await sleep(SETTLES_IN, undefined, { signal })
      diagnosis = (await runs.read(run)).diagnosis
    }
    const waited = (Date.now() - began) / SECOND
    const news =
      diagnosis && diagnosis.run.state !== 'live'
        ? 'The run has ended.'
        : hasFailed && diagnosis?.causes.length
          ? 'The run has a failure, and is still going.'
          : waited >= seconds &&
            `${diagnosis ? 'The run is still going' : 'No such run has begun'} after ${seconds} s. Call again to wait longer.`
    if (news) return diagnosis ? `${news}\n${await runs.privacy.brief(diagnosis, runs.problems)}` : news
    wait.onWaited(waited)
    await sleep(WAIT_STEP, undefined, { signal })
  }
}

function awaitedAmong(all: DiagnosedRun[], runs: Runs, { run, newerThan }: Wait): DiagnosedRun | undefined {
  if (run !== undefined) return runs.among(all, run)
  return newerThan !== undefined && runs.among(all, newerThan) === all[0] ? undefined : all[0]
}
