// How a run ended. Finding nothing is not success: that takes evidence like any other claim.
import { formatCount, plural } from '../model/counts'
import type { RunFacts } from '../model/facts'
import type { Beginning, Ending, Observation } from '../model/observation'
import type { Cause, Outcome, RunOutcome, TrialInfo } from '../model/run'
import type { Evidence } from '../model/text'
import { isNamedJob } from '../observe/job-lines'
import type { Correlation } from './correlate'
import { endedWell, hasEnded, type TrialCourse } from './trials'

const KEEP_CONSOLE =
  'To keep it next time, start the program as `raycause run -- python your_script.py`, or add `2>&1 | tee console.txt`.'
const DEAD_THREAD =
  'A thread, task or child process of your code died, and is listed as noticed. If the run hung or timed out, start there.'

type Told = Pick<Cause, 'category' | 'rule' | 'evidence'>

export function runOutcome(
  outcome: Outcome,
  outcomeReason: string,
  evidence: Evidence[] = [],
  outcomeSteps: string[] = [],
): RunOutcome {
  return { outcome, outcomeReason, outcomeEvidence: evidence.slice(0, 1), outcomeSteps }
}

/** Null where nothing failed and nobody is known to have stopped the run. */
export function outcomeOfFailures(trials: Pick<TrialInfo, 'status'>[], causes: Told[]): RunOutcome | null {
  const failed = trials.filter(({ status }) => status === 'failed').length
  const cause = causes.find(({ category }) => category !== 'interrupted')
  if (failed > 0)
    return runOutcome('failed', `${formatCount(failed)} of ${plural(trials.length, 'trial')} failed.`, cause?.evidence)
  if (cause) return runOutcome('failed', 'A failure ended the run or a part of its work.', cause.evidence)
  // An early end may as well have been an error in the driver.
  const stop = causes.find(({ rule }) => rule !== 'driver-ended-early')
  return stop ? runOutcome('stopped', 'A person or a scheduler stopped it.', stop.evidence) : null
}

export function outcomeOf(facts: RunFacts, { trials, endings, noticed }: Correlation, causes: Told[]): RunOutcome {
  const ofFailures = outcomeOfFailures(trials, causes)
  if (ofFailures) return ofFailures
  const finals = finalEndings(endings)
  const stopped = finals.find(({ how }) => how === 'stopped')
  if (facts.run.state === 'live' && (facts.experiment ?? facts.session ?? finals.length === 0))
    return runOutcome('running', 'It is still running.')
  if (stopped) return runOutcome('stopped', `${subjectOf(stopped)} was stopped from outside.`, [stopped.evidence])
  if (facts.unread?.length) return partlyRead(facts.unread)
  const begun = begunAfterAnEnd(facts, finals)
  if (begun) {
    const subject = begun.unit === 'job' ? `the job \`${begun.job}\`` : `a later ${begun.unit}`
    const step = 'Open the whole log, with its last lines, or the Ray session folder.'
    return runOutcome(
      'unknown',
      `A part of the work ended, but nothing shows how ${subject} did.`,
      [begun.evidence],
      [step],
    )
  }

  const isWhole = facts.experiment
    ? facts.experiment.hasState || (facts.consoles.length > 0 && facts.consoles.every((each) => endedWell(each.trials)))
    : true
  const isClean = causes.length === 0 && finals.every(({ how }) => how === 'succeeded')
  if (isClean && endedWell(trials) && isWhole) {
    const reason = trials.length === 1 ? 'Its trial finished.' : `All ${formatCount(trials.length)} trials finished.`
    return runOutcome('succeeded', reason, trialsEvidence(facts))
  }
  const [success] = finals
  if (isClean && success && trials.every(hasEnded) && coversAllDrivers(endings)) {
    const reason =
      success.unit === 'training' ? 'The training completed.' : `${subjectOf(success)} exited with status 0.`
    return runOutcome(
      'succeeded',
      finals.length > 1 && success.unit === 'job' ? `All ${finals.length} jobs succeeded.` : reason,
      [success.evidence],
    )
  }
  const [reason, ...steps] = whatIsMissing(facts, trials, finals)
  const hasDeadThread = noticed.some(
    ({ origin, wentOn }) => origin.setting === 'background' && origin.userFrame && !wentOn,
  )
  return runOutcome(
    'unknown',
    `${reason ?? ''}${hasDeadThread ? ` ${DEAD_THREAD}` : ''}`,
    causes[0]?.evidence.map((line) => ({ ...line, note: 'The last sign of the run' })) ??
      endings.filter(({ unit }) => unit === 'driver').map(({ evidence }) => evidence),
    steps,
  )
}

/** A console may hold one piece of work after another, and the end of one says nothing of the next. */
function begunAfterAnEnd({ experiment, observations }: RunFacts, finals: Ending[]): Beginning | undefined {
  if (experiment || finals.some(({ source, unit }) => source !== 'console' && unit !== 'training')) return undefined
  const printed = observations.filter(({ source }) => source === 'console')
  const isEnd = (each: Observation): boolean =>
    each.kind === 'ended' ? each.unit !== 'driver' : each.kind === 'progress' && each.sign === 'trial-finished'
  const ends = printed.filter(isEnd)
  const last = ends.at(-1)
  if (!last) return undefined
  const isOpen = ({ unit, job, file, position }: Beginning): boolean =>
    (file === last.file && position > last.position) ||
    (unit === 'job' && !finals.some((end) => end.unit === 'job' && end.job === job))
  return printed.filter((each) => each.kind === 'began').find(isOpen)
}

function partlyRead([first, ...others]: string[]): RunOutcome {
  const what = `\`${first}\`${others.length > 0 ? ` and ${plural(others.length, 'other path')}` : ''}`
  const step = 'The warnings say why. Mend that and try again, or open only the run’s own folder.'
  return runOutcome('unknown', `${what} could not be read, and may hold a failure.`, [], [step])
}

/** One for each job, and the last of the others that say how the work went. */
function finalEndings(endings: Ending[]): Ending[] {
  const told = endings.filter(({ unit, how }) =>
    unit === 'driver' ? how === 'stopped' : unit !== 'worker' && unit !== 'call',
  )
  const jobs = new Set(told.flatMap(({ unit, job }) => (unit === 'job' ? (job ?? []) : [])))
  return [
    ...new Map(
      told
        .filter(({ unit, job }) => unit === 'job' || !jobs.has(job ?? ''))
        .map((ending) => [`${ending.unit} ${ending.job}`, ending]),
    ).values(),
  ]
}

/** In a session of several programs, one's success says nothing of the others. */
function coversAllDrivers(endings: Ending[]): boolean {
  const drivers = endings.filter(({ unit, source }) => unit === 'driver' && source === 'ray-log')
  return drivers.length <= Math.max(1, finalEndings(endings).filter(({ unit }) => unit !== 'training').length)
}

function subjectOf({ unit, job }: Ending): string {
  if (unit === 'job') return isNamedJob(job) ? `The job \`${job}\`` : 'The job'
  return unit === 'driver' ? 'The driver' : 'The program'
}

function trialsEvidence({ experiment, observations }: RunFacts): Evidence[] {
  if (experiment?.hasState && experiment.stateFile)
    return [{ ...experiment.stateFile, text: 'TERMINATED', note: 'The saved status of each trial' }]
  return observations.flatMap((each) => (each.kind === 'progress' && each.evidence) || []).slice(-1)
}

function whatIsMissing(facts: RunFacts, trials: TrialCourse[], finals: Ending[]): string[] {
  const { experiment, session, consoles, run } = facts
  const open = trials.filter((trial) => !hasEnded(trial)).length
  const openConsole = 'If the console was kept, open it together with this run.'
  if (finals.some(({ how }) => how === 'failed' || how === 'raised'))
    return ['Ray reports that a part of the run failed, and nothing at hand shows how the rest ended.', openConsole]
  if (experiment && trials.length === 0)
    return ['No trial could be read.', 'See the warnings, and check that the results folder was copied whole.']
  if (experiment && open === 0)
    return [
      'No whole state file shows that the trials ran to their end.',
      'Open the experiment folder with its `experiment_state-*.json`, or the Ray session beside it.',
    ]
  if (experiment)
    return [
      `${plural(open, 'trial')} did not finish, and nothing at hand says why the driver ended.`,
      openConsole,
      KEEP_CONSOLE,
    ]
  if (session && consoles.length === 0) {
    const what = run.state === 'dead' ? 'The logs stop with no sign of a shutdown.' : 'The driver has ended.'
    return [
      `${what} Ray stores neither a driver’s exit status nor its errors, so only its console can tell how it went.`,
      openConsole,
      KEEP_CONSOLE,
    ]
  }
  const keepStatus =
    'To keep the exit status, start the program as `raycause run -- python your_script.py`, or submit it with `ray job submit`.'
  if (session) return ['The console shows no failure, and no exit status either.', keepStatus]
  return [
    'The text shows neither a failure nor how the program ended.',
    'Open the whole log, with its last lines, or the Ray session folder.',
    keepStatus,
  ]
}
