// The units in which a cause began, in a line however many they are.
import { formatCount, plural } from '../model/counts'
import { groupBy } from '../model/group-by'
import type { Cause, Origin } from '../model/run'
import { clip } from './wording'

const SHOWN = { groups: 3, ranges: 6, pids: 3, name: 80 }

export const BEGAN_IN = 'Began in'

/** Such as "ranks 0–3 of Worker (4 processes on 2 nodes)". Null where it would only repeat the cause's trials. */
export function originText({ origin, trials }: Pick<Cause, 'origin' | 'trials'>): string | null {
  const units = origin.filter(({ kind }) => kind !== 'trial' || trials.length === 0)
  const groups = [...groupBy(units, ({ kind, name }) => `${kind} ${name}`).values()]
  const rest = groups.slice(SHOWN.groups).flat().length
  const parts = groups.slice(0, SHOWN.groups).map(groupText)
  return [...parts, ...(rest > 0 ? [`and ${formatCount(rest)} more`] : [])].join('; ') || null
}

/** `units` share their kind and name. */
function groupText(units: Origin[]): string {
  const { kind, name } = units[0]!
  const known = <Value>(read: (unit: Origin) => Value | null): Value[] => [
    ...new Set(units.map(read).filter((value) => value !== null)),
  ]
  const ranks = known(({ rank }) => rank)
  const subject = ranks.length > 0 ? ranksText(ranks) : kind === 'driver' ? 'the driver' : kind
  const named = name ? `${subject}${ranks.length > 0 ? ' of' : ''} ${clip(name, SHOWN.name)}` : subject
  const pids = known(({ pid }) => pid)
  const nodes = known(({ node }) => node)
  const details = [
    units.length > SHOWN.pids
      ? `${formatCount(units.length)} processes`
      : pids.length > 0 && `${pids.length > 1 ? 'pids' : 'pid'} ${pids.join(', ')}`,
    nodes.length > 1 ? `on ${plural(nodes.length, 'node')}` : nodes[0] && `on ${clip(nodes[0], SHOWN.name)}`,
  ].filter(Boolean)
  return details.length > 0 ? `${named} (${details.join(' ')})` : named
}

function ranksText(ranks: number[]): string {
  const ranges: { from: number; to: number }[] = []
  for (const rank of ranks.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1)
    if (last?.to === rank - 1) last.to = rank
    else ranges.push({ from: rank, to: rank })
  }
  if (ranges.length > SHOWN.ranges) return plural(ranks.length, 'rank')
  const list = ranges.map(({ from, to }) => (from === to ? from : `${from}–${to}`)).join(', ')
  return `${ranks.length > 1 ? 'ranks' : 'rank'} ${list}`
}
