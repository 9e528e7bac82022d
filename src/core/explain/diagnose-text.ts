// Texts that stand by themselves: a rule's sample, or one trial's error while the rest of its run is still read.
import { correlate } from '../correlate/correlate'
import { factsOf } from '../model/facts'
import type { Finding } from '../model/finding'
import type { Failure } from '../model/observation'
import type { Config, RunDescription, RunDiagnosis } from '../model/run'
import { NO_SETUP } from '../model/setup'
import type { LogText } from '../model/text'
import type { ReadingContext } from '../observe/context'
import { observeOutput } from '../observe/observe-output'
import { explainRun } from './diagnose'
import { explainIncident } from './explain-incident'

export function diagnoseText(text: LogText, context: ReadingContext): RunDiagnosis {
  const { file } = text
  const { platform, setup, trials, observations, workers } = observeOutput(
    text,
    { source: 'console', process: null },
    context,
  )
  const run: RunDescription = {
    id: file,
    name: file,
    kind: 'text',
    job: null,
    state: 'finished',
    paths: [],
    sessions: [],
    startedAt: null,
    updatedAt: null,
    ...platform,
  }
  const facts = { ...factsOf(run), consoles: [{ file, trials, setup }], observations, workers }
  return explainRun(facts, correlate(facts), context).diagnosis
}

/** What one failure says by itself. */
export function explainFailure(origin: Failure, context: ReadingContext, config: Config | null = null): Finding {
  const part = { origin, consequences: [], isOnFile: false, doubt: null }
  return explainIncident(part, {
    ...context,
    rayVersion: null,
    config,
    hasTrials: config !== null,
    setup: NO_SETUP,
    workerOf: () => undefined,
  })
}
