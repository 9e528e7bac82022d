// What the text, Markdown and HTML reports show of several runs.
import { type CauseGroup, groupCauses, hasOwnMessage } from '../model/cause-groups'
import { formatCount, plural } from '../model/counts'
import { type Cause, type Noticed, OUTCOMES, type RunDiagnosis, type Trial } from '../model/run'
import { runTitle } from '../model/run-title'
import { errorText } from '../model/strings'
import type { Trimmer } from './detail'
import { requestsLine } from './job-wording'
import { BEGAN_IN, originText } from './origin-wording'
import type { Report } from './report'
import { exampleTrial } from './trial-causes'
import { trimCause } from './trim-cause'
import { changeRemarks, clip, firstTextLine, formatTime, listSome } from './wording'

const SHOWN = { runs: 10, names: 3, name: 80, error: 200 }

export const RETRIED = 'Failed, and was tried again'
export const RUNS = 'Runs, newest first'

export interface RunsOutline {
  /** Such as "8 runs: 1 succeeded, 6 failed, 1 stopped". */
  heading: string
  /** Numbered from 1, in this order. */
  causes: CauseGroup[]
  /** Stands for the runs that ended early, where those are several. */
  earlyEnds: string | null
  recovered: CauseGroup[]
  noticed: CauseGroup<Noticed>[]
  /** All but those of which `earlyEnds` says everything. A job is always among them. */
  runs: RunDiagnosis[]
  /** The place in `causes` of each run's own cause. */
  indexes: Map<Cause, number>
}

export function outlineRuns(runs: RunDiagnosis[]): RunsOutline {
  const groups = groupCauses(runs, ({ causes }) => causes)
  const folded = groups.find(({ isEarlyEnd, occurrences }) => isEarlyEnd && occurrences.length > 1)
  const causes = groups.filter((group) => group !== folded)
  const indexes = new Map(causes.flatMap(({ occurrences }, index) => occurrences.map(({ cause }) => [cause, index])))
  const outcomes = OUTCOMES.flatMap((outcome) => {
    const count = runs.filter(({ run }) => run.outcome === outcome).length
    return count > 0 ? `${formatCount(count)} ${outcome}` : []
  })
  return {
    heading: `${plural(runs.length, 'run')}: ${outcomes.join(', ')}`,
    causes,
    earlyEnds: folded ? earlyEndsText(folded) : null,
    recovered: groupCauses(runs, ({ recovered }) => recovered),
    noticed: groupCauses(runs, ({ noticed }) => noticed),
    runs: runs.filter(({ run, causes: own }) => run.job || own.length === 0 || own.some((cause) => indexes.has(cause))),
    indexes,
  }
}

function earlyEndsText(group: CauseGroup): string {
  const count = plural(group.occurrences.length, 'run')
  return `${count} ended early, and Ray’s files do not say why: ${runNames(group)}${seenText(group)}. Diagnose one by itself for its next steps.`
}

function runNames({ occurrences }: CauseGroup): string {
  return listSome(
    occurrences.map(({ diagnosis }) => clip(runTitle(diagnosis.run), SHOWN.name)),
    SHOWN.names,
  )
}

function seenText({ firstSeenAt, lastSeenAt }: CauseGroup): string {
  if (firstSeenAt === null || lastSeenAt === null) return ''
  const [first, last] = [formatTime(firstSeenAt), formatTime(lastSeenAt)]
  return first === last ? `; seen ${first}` : `; first seen ${first}, last seen ${last}`
}

/** The cause that stands for each group, and a line on its runs, such as "In 3 runs: a, b, c; first seen …". */
export function examplesOf<Kind extends Cause>(
  groups: CauseGroup<Kind>[],
): { causes: Kind[]; whereOf: (cause: Cause) => string } {
  const texts = new Map<Cause, string>(groups.map((group) => [group.occurrences[0].cause, groupText(group)]))
  return { causes: groups.map(({ occurrences }) => occurrences[0].cause), whereOf: (cause) => texts.get(cause) ?? '' }
}

function groupText(group: CauseGroup): string {
  const count = group.occurrences.length
  return `In ${count > 1 ? `${plural(count, 'run')}: ` : ''}${runNames(group)}${seenText(group)}`
}

export function errorLine({ root }: Cause): string {
  return clip(firstTextLine(errorText(root)), SHOWN.error)
}

interface OccurrenceRow {
  name: string
  facts: string
  /** Where the group's runs differ in it. */
  error: string | null
  /** Left out of the first row, whose cause is shown in full. */
  requests: string | null
}

/** A group's runs, the one that is shown in full first. A single run needs no row. */
export function occurrencesOf(
  group: CauseGroup,
  most = SHOWN.runs,
): { heading: string; rows: OccurrenceRow[]; more: string | null } {
  const { occurrences } = group
  const differ = occurrences.some((each) => hasOwnMessage(each, group))
  const shown = occurrences.length > 1 ? occurrences.slice(0, Math.min(most, SHOWN.runs)) : []
  const rows = shown.map(({ diagnosis: { run }, cause }, index) => {
    const origin = index > 0 && originText(cause)
    const facts = [
      run.job && run.job !== run.name && `job ${clip(run.job, SHOWN.name)}`,
      cause.lastSeenAt !== null && formatTime(cause.lastSeenAt),
      cause.trials.length > 0 && plural(cause.trials.length, 'trial'),
      index === 0 ? 'shown here' : origin && `${BEGAN_IN.toLowerCase()} ${origin}`,
    ]
    return {
      name: clip(runTitle(run), SHOWN.name),
      facts: facts.filter(Boolean).join(' · '),
      error: differ ? errorLine(cause) : null,
      requests: index > 0 ? requestsLine(cause) : null,
    }
  })
  const rest = rows.length > 0 ? occurrences.length - rows.length : 0
  const heading = rows.length > 0 ? `In ${plural(occurrences.length, 'run')}${seenText(group)}` : groupText(group)
  return { heading, rows, more: rest > 0 ? `and ${plural(rest, 'older run')}` : null }
}

/** How a run refers to its causes. A job also gives its own error, which its group may not have room for. */
export function causeReferences(
  { run, causes }: RunDiagnosis,
  { indexes }: RunsOutline,
): { label: string; index: number | undefined; error: string | null }[] {
  return causes.map((cause) => {
    const index = indexes.get(cause)
    const label = index === undefined ? 'Ended early' : `Cause ${index + 1}`
    return { label, index, error: run.job && index !== undefined ? errorLine(cause) : null }
  })
}

/** A cause that is shown in full, for its group. */
export interface GroupSection {
  cause: Cause
  remarks: string[]
  example: Trial | undefined
  occurrences: ReturnType<typeof occurrencesOf>
}

export interface RunSection {
  diagnosis: RunDiagnosis
  causes: ReturnType<typeof causeReferences>
}

interface TrimmedRuns extends Pick<RunsOutline, 'heading' | 'earlyEnds' | 'indexes'> {
  /** Every cause, with the count of its runs. */
  overview: { cause: Cause; count: string }[]
  causes: GroupSection[]
  recovered: GroupSection[]
  noticed: ReturnType<typeof examplesOf<Noticed>>
  runs: RunSection[]
}

/** What a format with a size limit has room for. */
export function trimRuns({ runs, comparison }: Report, trimmer: Trimmer): TrimmedRuns {
  const outline = outlineRuns(runs)
  const { listed, noticed } = trimmer.detail
  const sectionOf = (group: CauseGroup): GroupSection => {
    const [{ cause, diagnosis }] = group.occurrences
    return {
      cause: trimCause(cause, trimmer),
      remarks: changeRemarks(cause, comparison),
      example: exampleTrial(cause, diagnosis.trials),
      occurrences: occurrencesOf(group, listed),
    }
  }
  return {
    ...outline,
    overview: outline.causes.map(({ occurrences }) => ({
      cause: occurrences[0].cause,
      count: formatCount(occurrences.length),
    })),
    causes: trimmer.inFull(outline.causes).map(sectionOf),
    recovered: trimmer.inFull(outline.recovered).map(sectionOf),
    noticed: examplesOf(trimmer.first(outline.noticed, noticed, 'the rarer errors that ended nothing')),
    runs: trimmer.first(outline.runs, listed, 'the older runs').map((diagnosis): RunSection => ({
      diagnosis,
      causes: trimmer.first(causeReferences(diagnosis, outline), listed, 'the smallest causes'),
    })),
  }
}
