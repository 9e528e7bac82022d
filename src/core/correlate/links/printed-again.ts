// What several processes print, or one prints several times, counts once.
import type { ChainNode } from '../../model/finding'
import { addToGroup } from '../../model/group-by'
import type { Incident, Link } from '../../model/incident'
import type { Failure } from '../../model/observation'
import { firstLine } from '../../model/strings'
import { className } from '../../traceback/exception-line'
import { folderOf, groupKeyOf, messageShape } from '../../traceback/keys'
import { isPlaced } from '../../traceback/root'
import { inOrderRaised } from '../../traceback/walk'
import { markWentOn, rootOf } from '../incidents'
import type { Linking } from '../linking'
import { areOfTwoJobs, isBareAbort } from '../questions'

/** A new wording is held against this many of those before it. */
const COMPARED = 500

const TAIL: Link = {
  kind: 'printed-again',
  confidence: 'high',
  reason: 'The end of a chain that is printed whole elsewhere.',
}
const ABORTED_ALIKE: Link = {
  kind: 'printed-again',
  confidence: 'high',
  reason: 'Another process aborted in the same way.',
}

/** Merges the incidents that are one bug. A symptom is left alone: each may have an origin of its own. */
export function linkPrintedAgain(linking: Linking): void {
  const { incidents } = linking
  linkBareAborts(linking)
  const real = (): Incident[] => incidents.all.filter(({ origin }) => !origin.symptom && !origin.signal)
  mergeSameBugs(linking, real())
  mergeSameWords(linking, real())
  linkTails(linking, real())
}

export function mergeSameBugs(linking: Linking, list: Incident[]): Incident[] {
  const known = new Map<string, { incident: Incident; folder: string | null }[]>()
  for (const incident of list) {
    const root = rootOf(incident)
    const [key, folder] = [groupKeyOf(root), folderOf(root)]
    const same = known
      .get(key)
      ?.find(
        (bug) =>
          (bug.folder === null || folder === null || bug.folder === folder) &&
          !differByJob(bug.incident.origin, incident.origin),
      )
    if (same) merge(linking, same.incident, incident)
    else addToGroup(known, key, { incident, folder })
    if (same) same.folder ??= folder
  }
  return [...known.values()].flat().map(({ incident }) => incident)
}

/** Jobs that run one script on other inputs fail at one line for reasons of their own. */
function differByJob(a: Failure, b: Failure): boolean {
  return areOfTwoJobs(a, b) && firstLine(a.root.message) !== firstLine(b.root.message)
}

function merge({ incidents }: Linking, incident: Incident, other: Incident): void {
  const isFuller = fullness(other) > fullness(incident)
  // A trial's files know whether it got over an error, and a console's copy of that error does not.
  const isFatal = [incident, other].filter(({ attempts }) => attempts.length > 0).map((each) => each.isFatal)
  const wentOn = incident.wentOn ?? other.wentOn
  incidents.merge(incident, other, isFuller ? other.origin : incident.origin)
  if (isFatal.length > 0 && !isFatal.includes(true)) markWentOn(incident, wentOn ?? '')
}

function mergeSameWords(linking: Linking, list: Incident[]): void {
  const byType = new Map<string, { incident: Incident; wording: string }[]>()
  for (const incident of list) {
    const { root, originLost } = incident.origin
    const type = `${originLost}|${className(root.type)}`
    const wording = messageShape(root.message)
    // One printing may lack the end of the message.
    const same = byType
      .get(type)
      ?.slice(-COMPARED)
      .find(
        (other) =>
          (other.wording.startsWith(wording) || wording.startsWith(other.wording)) &&
          isReprint(other.incident, incident),
      )
    if (same) merge(linking, same.incident, incident)
    else addToGroup(byType, type, { incident, wording })
  }
}

/** Whether the same words at different lines are one failure: one printing lacks frames, or ranks failed together. */
function isReprint(first: Incident, second: Incident): boolean {
  const [a, b] = [first.origin, second.origin]
  if ((first.isOnFile && second.isOnFile) || areOfTwoJobs(a, b)) return false
  if (first.attempts.length > 0 && second.attempts.length > 0) return false
  if (first.trials.size > 0 && second.trials.size > 0) return lacksPlace(a) || lacksPlace(b)
  if (a.isFolded || b.isFolded || !isPlaced(a) || !isPlaced(b)) return true
  if (a.kind === 'logged' && b.kind === 'logged' && a.process?.pid === b.process?.pid) return false
  const arePeers = a.root.pid !== b.root.pid && a.root.process !== undefined && a.root.process === b.root.process
  return arePeers || (a.source === 'console' && b.source === 'console' && a.isDriver !== b.isDriver)
}

/** Where Ray cut the frame of a chain's first exception, the next one still shows the place. */
function lacksPlace({ root, chain }: Failure): boolean {
  return root.frames.length === 0 && inOrderRaised(chain).every(({ link }) => link === null)
}

function fullness({ origin, isOnFile, trials }: Incident): number {
  const marks = [
    origin.kind === 'node-lost',
    isPlaced(origin),
    !origin.isFolded,
    origin.userFrame,
    origin.root.frames.length,
    // In a console, what was printed next can pass for more of the message.
    origin.source !== 'console',
    isOnFile,
    trials.size,
    origin.chain[0]?.children[0],
  ]
  return marks.reduce<number>((score, mark) => 2 * score + (mark ? 1 : 0), 0)
}

/** A paste that starts inside a chain shows only its later exceptions. Another printing shows them for what they are. */
function linkTails({ incidents }: Linking, list: Incident[]): void {
  const wordingOf = ({ type, message }: ChainNode): string => `${className(type)}|${messageShape(message)}`
  const wholeOf = new Map<string, Failure>()
  for (const { origin } of list) {
    const exceptions = inOrderRaised(origin.chain)
    for (const node of exceptions.slice(exceptions.indexOf(origin.root) + 1))
      if (wordingOf(node) !== wordingOf(origin.root)) wholeOf.set(wordingOf(node), origin)
  }
  for (const incident of wholeOf.size > 0 ? list : []) {
    const whole = wholeOf.get(wordingOf(incident.origin.root))
    if (whole && !areOfTwoJobs(whole, incident.origin) && incident.trials.size === 0 && !incident.isOnFile)
      incidents.link(incidents.of(whole), incident, TAIL)
  }
}

/** Where one process shows why it aborted, the same bare abort in its fellows has that reason too. */
function linkBareAborts({ incidents, failures }: Linking): void {
  const aborts = failures.filter(isBareAbort)
  const explained = aborts.filter((abort) => incidents.of(abort).origin !== abort)
  for (const abort of explained.length > 0 ? aborts : []) {
    const incident = incidents.of(abort)
    const like = explained.find((each) => each.root.process === abort.root.process && !areOfTwoJobs(each, abort))
    if (like && incident.origin === abort && incident.trials.size === 0 && !abort.userFrame)
      incidents.link(incidents.of(like), incident, ABORTED_ALIKE)
  }
}
