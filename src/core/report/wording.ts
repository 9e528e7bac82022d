// Phrases that all formats share.
import { formatCount, plural, wholeRunText } from '../model/counts'
import type { ComparedCause, Comparison } from '../model/export'
import { CATEGORY_NAMES, type ChainNode, type CodeLocation, type ChainLink, type Role } from '../model/finding'
import { baseName } from '../model/paths'
import type { Cause, RunInfo, Time, Trial, TrialStatus } from '../model/run'
import { firstLine, withoutBackticks } from '../model/strings'
import type { Report } from './report'

const ROLE_NAMES: Record<Role, string> = {
  root: 'root cause',
  wrapper: 'wrapper',
  mask: 'mask',
  handled: 'handled',
  consequence: 'consequence',
}

/** Where the origin is lost, the root is only the best error in sight. */
export function roleName({ role }: ChainNode, { originLost }: Cause): string {
  return role === 'root' && originLost ? 'nearest error' : ROLE_NAMES[role]
}

export const LINK_PHRASES: Record<ChainLink, string> = {
  'during-handling': 'during handling of that:',
  'direct-cause': 'which directly caused:',
}

export const CHANGE_NAMES: Record<ComparedCause['status'], string> = {
  new: 'New',
  'still-there': 'Still there',
  unknown: 'Not known',
  gone: 'Gone',
}

export const ORIGIN_LOST = 'The original error is not in these logs. This is the nearest one that is.'
export const EVERY_TRIAL = 'Every trial that ended failed this way, whatever its parameters.'
export const NOTHING_TO_COMPARE = 'No cause was found in either run.'
export const MISLEADING = 'Why Ray says otherwise'

const STATUS_ORDER: TrialStatus[] = ['failed', 'recovered', 'unfinished', 'running', 'pending', 'finished']

export function formatTime(time: Time): string {
  const date = new Date(time)
  return Number.isNaN(date.getTime()) ? 'an unknown time' : `${date.toISOString().slice(0, 19).replace('T', ' ')} UTC`
}

/** At most `length` characters, never cut inside a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

export function firstTextLine(text: string): string {
  return firstLine(text.trimStart())
}

/** For where it stands below the root error. That of a hang is the explanation's first sentences. */
export function explanationBelow({ explanation, root, stall }: Cause): string {
  const isSaid = stall && withoutBackticks(stall.summary) === root.message && explanation.startsWith(stall.summary)
  return isSaid ? explanation.slice(stall.summary.length).trim() : explanation
}

export function shortPlace({ file, line }: CodeLocation): string {
  return `${baseName(file)}:${line}`
}

export function placeText({ file, line, function: name }: CodeLocation): string {
  return `${file}${line > 0 ? `:${line}` : ''}${name && ` in ${name}`}`
}

export function statusCounts(trials: Trial[]): { status: TrialStatus; count: number }[] {
  return STATUS_ORDER.map((status) => ({
    status,
    count: trials.filter((trial) => trial.status === status).length,
  })).filter(({ count }) => count > 0)
}

/** Such as "12 trials: 8 failed, 4 finished", or nothing outside Tune. */
export function trialsText(trials: Trial[]): string {
  const parts = statusCounts(trials).map(({ status, count }) => `${formatCount(count)} ${status}`)
  return parts.length > 0 ? `${plural(trials.length, 'trial')}: ${parts.join(', ')}` : ''
}

/** Only what the outcome leaves unsaid. That a run's files are complete does not mean that its work was done. */
function stateText({ state, outcome }: RunInfo): string | null {
  if (state === 'dead') return 'ended early'
  return state === 'live' && outcome !== 'running' ? 'still running' : null
}

export function runFacts(run: RunInfo): string[] {
  return [
    run.script && run.name,
    run.ray && `Ray ${run.ray}`,
    run.python && `Python ${run.python}`,
    run.os,
    run.startedAt !== null && `started ${formatTime(run.startedAt)}`,
    run.kind !== 'text' && stateText(run),
    run.whole && `only a part of the run, which has ${wholeRunText(run.whole)}`,
  ].filter((fact): fact is string => Boolean(fact))
}

function rootRank(chain: ChainNode[]): number | undefined {
  return chain
    .map((node) => (node.role === 'root' ? node.rank : rootRank(node.children)))
    .find((rank) => rank !== undefined)
}

export function causeFacts(cause: Cause, remarks: string[]): string[] {
  // A report that was saved without origins has the rank only in its chain.
  const rank = cause.origin.length === 0 ? rootRank(cause.chain) : undefined
  const ranks = rank === undefined ? [] : [`in rank ${rank}`]
  const trials = cause.trials.length > 0 ? [plural(cause.trials.length, 'trial')] : []
  return [CATEGORY_NAMES[cause.category], `${cause.confidence} confidence`, ...remarks, ...ranks, ...trials]
}

export function listSome(items: string[], most: number): string {
  const rest = items.length - most
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '')
}

export function scopeText({ scope, runs }: Report): string | null {
  if (scope.kind === 'run') return null
  if (scope.kind === 'cause' && runs.some(({ noticed }) => noticed.length > 0))
    return 'This report covers one thing that was noticed in the run.'
  return scope.kind === 'cause'
    ? 'This report covers one cause of the run.'
    : 'This report covers one trial of the run.'
}

export function creditText({ version, anonymized }: Report): string {
  const privacy = anonymized
    ? 'Secrets are masked; user names, hosts and addresses are replaced.'
    : 'Secrets are masked.'
  return `Diagnosed by Raycause ${version}. ${privacy}`
}

export function changeOf(cause: Cause, comparison: Comparison | null): ComparedCause['status'] | undefined {
  const status = comparison?.causes.find((other) => other.fingerprint === cause.fingerprint)?.status
  return status === 'new' || status === 'still-there' ? status : undefined
}

/** What a comparison adds to a cause's facts. */
export function changeRemarks(cause: Cause, comparison: Comparison | null): string[] {
  const change = changeOf(cause, comparison)
  return change ? [CHANGE_NAMES[change].toLowerCase()] : []
}

export function changeTitle({ title, place }: ComparedCause): string {
  return place ? `${title} (${place})` : title
}

export function changeCounts({ status, trialsBefore, trialsNow }: ComparedCause): string {
  if (status === 'unknown') return trialsBefore === 0 ? '' : `${plural(trialsBefore, 'trial')} before`
  return trialsBefore + trialsNow === 0 ? '' : `${formatCount(trialsBefore)} → ${plural(trialsNow, 'trial')}`
}

export function allWarnings({ warnings, runs }: Report): string[] {
  return [...new Set([...warnings, ...runs.flatMap((run) => run.warnings)])]
}

/** Splits a rule's sentence into plain and `code` parts. */
export function sentenceParts(sentence: string): { code: boolean; text: string }[] {
  return sentence
    .split(/`([^`]+)`/)
    .map((text, index) => ({ code: index % 2 === 1, text }))
    .filter(({ text }) => text !== '')
}
