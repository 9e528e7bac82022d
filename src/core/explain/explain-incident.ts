// From an incident to what is said of it. This is the only caller of the rules.
import { ownOriginOf, rootOf } from '../correlate/incidents'
import { isUnexplained } from '../correlate/questions'
import { TEXT_LIMITS } from '../limits'
import type { ChainNode, Finding } from '../model/finding'
import type { Consequence, Incident } from '../model/incident'
import type { Failure, ProcessName } from '../model/observation'
import type { Config } from '../model/run'
import { mergeSetups, type Setup } from '../model/setup'
import type { Evidence } from '../model/text'
import type { WorkerUnit } from '../model/unit'
import type { ReadingContext } from '../observe/context'
import { exactly } from '../observe/failure'
import { setupIn } from '../observe/setup'
import { classify } from '../rules/classify'
import type { Extent } from '../rules/extent'
import { className } from '../traceback/exception-line'
import { fingerprintOf, groupKeyOf } from '../traceback/keys'
import { assignRoles } from '../traceback/roles'
import { isPlaced } from '../traceback/root'
import { inOrderRaised } from '../traceback/walk'
import { evidenceOf, excerptsOf } from './citations'

const MOST_CONSEQUENCES = 5

export interface ExplainContext extends ReadingContext {
  rayVersion: string | null
  config: Config | null
  hasTrials: boolean
  /** What the run's consoles show. The failure's own text adds to it. */
  setup: Setup
  /** What is known of a process. */
  workerOf: (process: ProcessName) => WorkerUnit | undefined
}

/** The part of an incident that one chain shows. */
export type IncidentPart = Pick<Incident, 'origin' | 'consequences' | 'isOnFile' | 'doubt' | 'stalled'> & {
  extent?: Extent
  /** The consequences to show, in place of one of each kind. */
  shown?: Consequence[]
}

export function explainIncident(part: IncidentPart, context: ExplainContext): Finding {
  const links = part.consequences.filter(({ kind }) => kind !== 'came-after' || !part.isOnFile)
  const shown = (part.shown ?? shownOf(part, links)).map((link) => ({ ...link, failure: exactly(link.failure) }))
  // Ray drops repeated lines from a console, so the printing that is shown may lack the user's frames.
  const reports = part.isOnFile ? shown : [...shown, ...links]
  const origin = rootOf({ ...part, origin: exactly(part.origin), consequences: reports })
  const copies = new Map<ChainNode, ChainNode>()
  const chain = [origin, ...shown.map(({ failure }) => failure)].flatMap((each) => copied(each.chain, copies, context))
  const found = { ...origin, root: copies.get(origin.root) ?? origin.root }
  assignRoles(chain, found, new Map(shown.map(({ failure, reason }) => [copies.get(failure.root), reason])))

  const { root, userFrame, originLost, kind, subject, lastLine } = found
  const stall = part.stalled?.stall
  const statement = stall?.kind ?? found.statement
  const exceptions = inOrderRaised(chain)
  const texts = [origin, ...shown.map(({ failure }) => failure)].flatMap(({ text, otherText }) =>
    otherText ? [text, otherText] : text,
  )
  const excerpts = excerptsOf(exceptions, root, [...new Set(texts)])
  const { rayVersion, config, hasTrials } = context
  const lines = excerpts.flatMap((excerpt) => excerpt.lines)
  const setup = mergeSetups([setupIn(lines), context.setup])
  // One firm link shows that the origin ended something, whatever else was only inferred.
  const direct = shown.filter(({ follows, failure }) => follows === part.origin && !failure.signal)
  const restsOn = direct.find(({ confidence }) => confidence === 'high') ?? direct[0] ?? null
  const { doubt, extent } = part
  const observed = {
    kind,
    statement,
    subject,
    lastLine,
    stall,
    extent,
    link: restsOn,
    doubt,
    hiddenBy: hiddenBy(restsOn),
  }
  const explanation = classify(
    { root, userFrame, exceptions, lines, originLost, rayVersion, config, hasTrials, setup, observed },
    context.rules,
  )
  const fingerprint = fingerprintOf(origin)
  const fingerprintWithoutCall =
    !origin.userFrame || isPlaced(origin) ? fingerprint : fingerprintOf({ ...origin, userFrame: null })
  const ofChain = evidenceOf(found, exceptions, excerpts)
  const ofStall = part.stalled?.evidence ?? []
  const cited = [
    ...(found.source === 'dump' ? [...ofStall, ...ofChain] : [...ofChain, ...ofStall]),
    ...furtherEvidence(found, links, context),
  ]
  return {
    ...explanation,
    fingerprint,
    ...(fingerprintWithoutCall !== fingerprint && { fingerprintWithoutCall }),
    root: {
      type: root.type,
      message: root.message,
      userFrame: userFrame && {
        file: userFrame.file,
        line: userFrame.line,
        function: userFrame.function,
        ...(userFrame.code !== undefined && { code: userFrame.code }),
      },
    },
    originLost,
    chain,
    evidence: cited.filter(
      (each, index) =>
        cited.findIndex(({ file, line, text }) => file === each.file && line === each.line && text === each.text) ===
        index,
    ),
    excerpts,
    ...(stall && { stall }),
  }
}

/** One of each kind that followed, those of the origin's own process first. */
function shownOf({ origin, isOnFile }: IncidentPart, links: Consequence[]): Consequence[] {
  const kindOf = (failure: Failure): string => `${failure.root.type}|${groupKeyOf(failure)}`
  const follows = new Map(links.map((link) => [link.failure, link]))
  const isOwn = ({ failure }: Consequence): boolean => ownOriginOf(failure, follows) === origin
  // Where Ray's files tell of each failure, what followed in other trials is no part of this one's chain.
  const followed = links.filter((link) => link.kind !== 'printed-again' && (!isOnFile || isOwn(link)))
  // The GCS's record of an exit adds nothing to a caller's report of it.
  const reports = followed.filter(({ failure }) => failure.kind !== 'exited' || failure.source !== 'ray-log')
  const told = reports.length > 0 ? reports : followed
  const signals = told.filter(({ failure }) => failure.signal)
  const kinds = new Map<string, Consequence | null>([[kindOf(origin), null]])
  for (const link of [...signals, ...told.filter(isOwn), ...told]) {
    if (kinds.size > MOST_CONSEQUENCES) break
    if (!kinds.has(kindOf(link.failure))) kinds.set(kindOf(link.failure), link)
  }
  return [...kinds.values()].filter((link) => link !== null)
}

/** A copy that is free to take roles. A process that crashes does not print its rank, so that is added. */
function copied(chain: ChainNode[], copies: Map<ChainNode, ChainNode>, context: ExplainContext): ChainNode[] {
  return chain.map((node) => {
    const rank =
      node.rank ?? (node.pid === null ? undefined : context.workerOf({ pid: node.pid, node: node.node ?? null })?.rank)
    const copy = { ...node, ...(rank !== undefined && { rank }), children: copied(node.children, copies, context) }
    copies.set(node, copy)
    return copy
  })
}

function hiddenBy(link: Consequence | null): ChainNode | null {
  return link?.kind === 'recorded' ? link.failure.root : null
}

function furtherEvidence(origin: Failure, links: Consequence[], { workerOf }: ExplainContext): Evidence[] {
  const process = origin.named.findLast(({ dead }) => dead) ?? origin.process
  const isTerse = origin.userFrame === null || className(origin.root.type) === 'CalledProcessError'
  const lastLine = process && isTerse && origin.source !== 'console' ? workerOf(process)?.log?.lastLine : null
  const exit = links.find(({ failure }) => failure.kind === 'exited' && failure.process?.pid === process?.pid)?.failure
    .text
  const [line] = exit?.lines ?? []
  const isPointedAt =
    isUnexplained(origin) || origin.root.type === null || /SystemExit|CalledProcessError/.test(origin.root.type)
  return [
    ...(origin.lastLine ? [{ ...origin.lastLine, note: 'The last output of the job' }] : []),
    ...(lastLine && isPointedAt ? [{ ...lastLine, note: `The last output of pid ${process?.pid}` }] : []),
    ...(exit && line
      ? [
          {
            file: exit.file,
            line: line.number,
            text: line.text.trim().slice(0, TEXT_LIMITS.citationLength),
            note: 'How Ray saw the worker end',
          },
        ]
      : []),
  ]
}
