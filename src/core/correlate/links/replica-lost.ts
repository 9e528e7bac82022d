// Serve replaces a replica that has died or keeps failing its health check.
import { SECOND, timeApart } from '../../model/clock'
import type { Link } from '../../model/incident'
import type { Failure, Seen } from '../../model/observation'
import { type Deployment, deploymentNamed } from '../../model/unit-names'
import type { Linking } from '../linking'
import { comesFirst, reportsDeath } from '../questions'
import type { Workers } from '../workers'

const REPLACED: Link = { kind: 'same-process', confidence: 'high', reason: 'Serve replaced the replica that failed.' }

const REPLACED_SOON: Link = {
  kind: 'same-time',
  confidence: 'medium',
  reason: 'Serve replaced a replica just after the worker died.',
}
const UNHEALTHY_AFTER: Link = {
  kind: 'same-process',
  confidence: 'medium',
  reason: 'The health check failed after the thread or task had died.',
  doubt: 'It ended a thread or a task of the replica, whose health check failed from then on.',
}
const CHECKS_HELPER = /\b(?:thread|task|loop|alive|dead|died)\b/i
/** Serve checks a replica's health every ten seconds by default. */
const CHECKED_WITHIN = 15 * SECOND

function diedJustBefore(exit: Failure, replacement: Failure): boolean {
  const isNear = timeApart(exit.time, replacement.time) < CHECKED_WITHIN
  return exit.kind === 'exited' && isNear && comesFirst(exit, replacement) === true
}

/** The deployment in whose replica a failure's root was raised. */
export function deploymentAt({ root, named, serving }: Failure, workers: Workers): Deployment | null {
  const process = root.pid === null ? named.at(-1) : { pid: root.pid, node: root.node ?? null }
  const names = [root.process, process && workers.find(process)?.name, /class_name: (\S+)/.exec(root.message)?.[1]]
  return names.map(deploymentNamed).find(Boolean) ?? serving?.deployment ?? null
}

/** The thread or task whose death a health check noticed: the check says so, or the replica served nothing after it. */
function deadHelperBehind(check: Failure, { failures, progress }: Linking): Failure | undefined {
  if (check.serving?.task !== 'health-check' || check.root.pid === null) return undefined
  const isOfReplica = ({ process }: Seen): boolean => process?.pid === check.root.pid
  const dead = failures.findLast(
    (each) => each.setting === 'background' && each.userFrame && isOfReplica(each) && comesFirst(each, check) !== false,
  )
  const servedOn = progress.some(
    (each) => each.file === dead?.file && isOfReplica(each) && each.position > dead.position,
  )
  return servedOn && !CHECKS_HELPER.test(check.root.message.slice(0, 200)) ? undefined : dead
}

export function linkLostReplicas(linking: Linking): void {
  const { failures, incidents, workers, facts } = linking
  const replacements = failures.filter(({ statement }) => statement === 'replica-unhealthy')
  if (replacements.length === 0) return
  const reasons = failures.filter((failure) => {
    const { kind, serving, statement } = failure
    const isDeath = kind === 'crashed' || kind === 'exited' || reportsDeath(failure)
    return statement !== 'replica-unhealthy' && (isDeath || serving?.task === 'health-check')
  })
  for (const replacement of replacements) {
    const { id } = replacement.serving?.deployment ?? {}
    const reason = reasons.findLast(
      (each) => deploymentAt(each, workers)?.id === id && comesFirst(each, replacement) !== false,
    )
    // Without a worker's own log, Ray's word of its exit names no deployment.
    const death = reasons.findLast((each) => each.process === null && diedJustBefore(each, replacement))
    const cause = reason ?? death
    if (cause && incidents.of(replacement).origin === replacement)
      incidents.link(incidents.of(cause), incidents.of(replacement), reason ? REPLACED : REPLACED_SOON)
    const helper = reason && deadHelperBehind(reason, linking)
    if (helper) incidents.link(incidents.of(helper), incidents.of(reason), UNHEALTHY_AFTER)
    incidents.of(replacement).isFatal ||= !facts.experiment
  }
}
