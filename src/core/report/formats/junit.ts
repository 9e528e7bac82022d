import { wholeRunText } from '../../model/counts'
import type { Comparison } from '../../model/export'
import { flattenConfig } from '../../model/parameters'
import type { Cause, RunDiagnosis, RunInfo, Trial } from '../../model/run'
import { errorText, withoutBackticks } from '../../model/strings'
import { requestsLine } from '../job-wording'
import { outlineNoticed } from '../noticed-outline'
import { BEGAN_IN, originText } from '../origin-wording'
import { outcomeText } from '../outcome-wording'
import { oneLine } from '../plain-text'
import type { Report } from '../report'
import { causeFinder, ownError, secondsRun } from '../trial-causes'
import { allWarnings, CHANGE_NAMES, changeOf, clip, explanationBelow, firstTextLine, placeText } from '../wording'
import { markup, type Content, type Markup } from './markup'

const SHOWN = { headline: 300, message: 4_000, parameters: 50, value: 200 }

interface TestCase {
  result: 'passed' | 'failed' | 'skipped'
  xml: Markup
}

/**
 * A suite for each run and a case for each trial. A cause that hit no trial is a case of its own, and so is a run
 * that is not known to have succeeded or failed.
 */
export function renderJunit(report: Report): string {
  const suites = report.runs.map((diagnosis) => ({ diagnosis, cases: casesOf(diagnosis, report.comparison) }))
  const absent = (report.comparison?.causes ?? [])
    .filter(({ status }) => status === 'gone' || status === 'unknown')
    .map(({ status, title }) => `${CHANGE_NAMES[status]} since ${report.comparison?.baseline}: ${title}`)
  const body = suites.map(({ diagnosis, cases }) =>
    suite(diagnosis, cases, [...allWarnings({ ...report, runs: [diagnosis] }), ...absent]),
  )
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Raycause" ${totals(suites.flatMap(({ cases }) => cases))}>
${body}</testsuites>
`.source
}

function totals(cases: TestCase[]): Markup {
  const count = (result: TestCase['result']) => cases.filter((test) => test.result === result).length
  return markup`tests="${cases.length}" failures="${count('failed')}" errors="0" skipped="${count('skipped')}"`
}

function suite({ run, noticed }: RunDiagnosis, cases: TestCase[], notes: string[]): Markup {
  const facts = Object.entries({
    ray: run.ray,
    python: run.python,
    os: run.os,
    state: run.state,
    outcome: run.outcome,
    job: run.job,
    jobId: run.jobId,
    entrypoint: run.entrypoint,
  })
  const properties = facts.map(([name, value]) => value && markup`      <property name="${name}" value="${value}"/>\n`)
  const timestamp = run.startedAt !== null && markup` timestamp="${new Date(run.startedAt).toISOString().slice(0, 19)}"`
  const output = [
    outcomeDetails(run),
    ...(run.whole ? [`This is only a part of the run, which has ${wholeRunText(run.whole)}.`] : []),
    ...noticed.map(outlineNoticed).map(({ summary, message }) => `Noticed: ${summary}\n  ${message}`),
  ]
  const log = notes.length > 0 && markup`    <system-err>${notes.join('\n')}</system-err>\n`
  return markup`  <testsuite name="${oneLine(run.name)}" ${totals(cases)}${timestamp}>
    <properties>\n${properties}    </properties>
${cases.map((test) => test.xml)}    <system-out>${output.join('\n\n')}</system-out>
${log}  </testsuite>\n`
}

function casesOf(diagnosis: RunDiagnosis, comparison: Comparison | null): TestCase[] {
  const { run, trials, causes } = diagnosis
  const causeOf = causeFinder(diagnosis)
  const testCase = (name: string, result: TestCase['result'], seconds: number | null, body: Content[]): TestCase => {
    const lines = body.filter(Boolean).map((element) => markup`      ${element}\n`)
    const attributes = markup`classname="${oneLine(run.name)}" name="${oneLine(name)}" time="${seconds ?? 0}"`
    return { result, xml: markup`    <testcase ${attributes}>\n${lines}    </testcase>\n` }
  }
  const ofTrials = trials.map((trial) => {
    const cause = causeOf(trial)
    const passed = trial.status === 'finished' || trial.status === 'recovered'
    const result = cause || trial.status === 'failed' ? 'failed' : passed ? 'passed' : 'skipped'
    return testCase(trial.name, result, secondsRun(trial), [
      result === 'failed' && (cause ? failure(cause, ownError(trial, cause), comparison) : markup`<failure/>`),
      result === 'skipped' && markup`<skipped message="The trial is ${trial.status}."/>`,
      trialOutput(trial),
    ])
  })
  const ids = new Set(trials.map((trial) => trial.id))
  const ofRun = causes
    .filter((cause) => !cause.trials.some((id) => ids.has(id)))
    .map((cause) => testCase(withoutBackticks(cause.title), 'failed', null, [failure(cause, cause.root, comparison)]))
  const cases = [...ofTrials, ...ofRun]
  const message = clip(oneLine(outcomeText(run)), SHOWN.message)
  if (run.outcome === 'unknown' || (causes.length === 0 && (run.outcome === 'running' || run.outcome === 'stopped')))
    return [
      ...cases,
      testCase('run', 'skipped', null, [markup`<skipped message="${message}">${outcomeDetails(run)}</skipped>`]),
    ]
  if (cases.length > 0) return cases
  // CI systems take a file without cases for a broken one.
  const hasFailed = run.outcome === 'failed'
  return [
    testCase('run', hasFailed ? 'failed' : 'passed', null, [hasFailed && markup`<failure message="${message}"/>`]),
  ]
}

function outcomeDetails(run: RunInfo): string {
  return [
    outcomeText(run),
    ...run.outcomeEvidence.map(({ file, line, text }) => `  ${file}:${line}: ${clip(text, SHOWN.headline)}`),
    ...run.outcomeSteps.map((step, index) => `${index + 1}. ${step}`),
  ].join('\n')
}

function failure(cause: Cause, error: { type: string | null; message: string }, comparison: Comparison | null): Markup {
  const { userFrame } = cause.root
  const change = changeOf(cause, comparison)
  const origin = originText(cause)
  const text = [
    cause.title,
    clip(errorText(error), SHOWN.message) + (userFrame ? `\n  at ${placeText(userFrame)}` : ''),
    origin && `${BEGAN_IN} ${origin}`,
    requestsLine(cause),
    error === cause.root ? explanationBelow(cause) : cause.explanation,
    cause.nextSteps.map((step, index) => `${index + 1}. ${step}`).join('\n'),
    change && `Compared with ${comparison?.baseline}: ${CHANGE_NAMES[change].toLowerCase()}.`,
    `Fingerprint: ${cause.fingerprint}`,
  ]
  const headline = clip(oneLine(firstTextLine(errorText(error))), SHOWN.headline)
  return markup`<failure type="${error.type ?? cause.category}" message="${headline}">${text.filter(Boolean).join('\n\n')}</failure>`
}

function trialOutput({ config, attempts, status }: Trial): Content {
  const retried = status === 'failed' ? attempts.slice(0, -1) : attempts
  const lines = [
    ...[...flattenConfig(config)]
      .slice(0, SHOWN.parameters)
      .map(([key, value]) => `${key} = ${clip(String(value), SHOWN.value)}`),
    ...retried.flatMap(({ number, failure }) =>
      failure ? [`Attempt ${number} failed: ${clip(firstTextLine(errorText(failure)), SHOWN.headline)}`] : [],
    ),
  ]
  return lines.length > 0 && markup`<system-out>${lines.join('\n')}</system-out>`
}
