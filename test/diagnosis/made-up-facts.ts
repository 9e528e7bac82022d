import { correlate } from '../../src/core/correlate/correlate'
import { explainRun } from '../../src/core/explain/diagnose'
import { factsOf, type RunFacts } from '../../src/core/model/facts'
import type { Failure } from '../../src/core/model/observation'
import type { RunDiagnosis } from '../../src/core/model/run'
import type { TrialUnit } from '../../src/core/model/unit'
import { textFromString } from '../../src/core/text/read-text'
import { context, failureIn } from './support'

const SAVED = { pending: 'PENDING', running: 'RUNNING', finished: 'TERMINATED', failed: 'ERROR' }

/** A ValueError with this message. Its line, which tells bugs apart, goes by the message's first letter. */
export function failure(message: string, { line = message.charCodeAt(0), time = 0 } = {}) {
  const text = `  File "/srv/fit.py", line ${line}, in fit\nValueError: ${message}`
  return { ...failureIn(textFromString(text, 'error.txt')), time }
}

export function trial(
  id: string,
  status: keyof typeof SAVED,
  errors: Failure[] = [],
  { reports = 0, lastReportAt = 0 } = {},
): TrialUnit {
  const timing = { iteration: reports, time: lastReportAt, wallTime: null, interval: 0 }
  const result = reports ? { trialId: id, process: null, ...timing, done: false, config: null, nonFinite: [] } : null
  const names = { id, name: id, config: {} }
  const saved = { ...names, trainable: 'fit', folderName: null, outputFiles: [], maxFailures: 0, startedAt: 0, result }
  return {
    ...names,
    folder: null,
    saved: { ...saved, status: SAVED[status] },
    result,
    firstStartedAt: 0,
    errors,
    nonFinite: [],
  }
}

export function facts(trials: TrialUnit[], more: Partial<RunFacts> = {}): RunFacts {
  const unknown = { ray: null, python: null, os: null, startedAt: null, updatedAt: null, paths: [], sessions: [] }
  const run = factsOf({ id: 'run', name: 'run', kind: 'tune', state: 'live', ...unknown })
  return { ...run, zoneOffset: 0, experiment: { trials, hasState: true, failsFast: false, stateFile: null }, ...more }
}

export function diagnosed(runFacts: RunFacts, before?: RunDiagnosis) {
  return explainRun(runFacts, correlate(runFacts), context, before).diagnosis
}
