// What `ncclras` prints as text. It counts the ranks that agree, and names only the odd ones.
import { DUMP_LIMITS, TEXT_LIMITS } from '../limits'
import type { Evidence } from '../model/text'
import type { CollectiveRecord } from '../model/waits'
import { type Communicator, rasRecords, type RasRank } from './nccl-ras'
import type { StackInput } from './stack-text'

/** Each line that is read holds one of these. */
export const RAS_HINT =
  'Job summary|MISMATCH|INCOMPLETE|operation counts|launched up to|not launched any|managed by process|managing GPU|Missing communicator|considered dead'

const MAY_BE_RAS = new RegExp(RAS_HINT)
const COMMUNICATOR = /^#(\d+)-\d+ \(0*([\da-f]{1,16})\) /
const GROUP_ROW = /^(\d+) +\d+ +\d+ +[\d-]+ +(\d+) +\d+ +[A-Z]/
const KIND = /^Communicator ranks have different (?:(\w{1,40}) operation counts|status)/
const COUNT = /^(?:(\d{1,6}) ranks have|Rank \d+ has) (?:launched up to operation (\d{1,15})|not launched any)/
const RANK =
  /^Rank (\d{1,6}) .*?(?:GPU (\d+)\S*(?: \(NVML \d+\))? managed by process (\d{1,10}) on node (\S+)|process information)/
const PROCESS = /^Process (\d{1,10}) on node (\S+) managing GPUs? (\d+)/
const TOTALS = /^\(total\)/

/** Ranks that have launched equally many of one kind of collective. */
interface Tally {
  kind: string
  launched: number
  size: number
  named: RasRank[]
  cited: Evidence
}

interface Report {
  position: number
  gpus: number | null
  /** Of each communicator, by its name or its group's number. */
  sizes: Map<string, number | undefined>
  tallies: Map<string, Tally[]>
  /** By communicator, and under no name for the whole job. */
  silent: Map<string, RasRank[]>
}

/** Of several reports, the last counts. */
export function readRasText(input: StackInput): CollectiveRecord[] {
  const first = input.lines.findIndex(({ text }) => MAY_BE_RAS.test(text))
  if (first < 0) return []
  const { position, gpus, sizes, tallies, silent } = parse(input, first)
  if (tallies.size + silent.size === 0) return []
  const counted = [...tallies].map(([name, own]) => ({ name, size: sizeOf(own), own }))
  // A fragment with no summary is taken for the whole job's only if it tells of one communicator.
  const isWhole = (name: string, size: number): boolean =>
    gpus === null ? counted.length === 1 : size + (silent.get(name)?.length ?? 0) >= gpus
  const communicators = counted.map(({ name, size, own }): Communicator => {
    const whole = isWhole(name, size)
    return { name, isWhole: whole, members: membersOf(name, own, whole, silent.get(name) ?? []) }
  })
  for (const [name, members] of silent)
    if (!tallies.has(name)) communicators.push({ name, isWhole: sizes.get(name) === gpus, members })
  shareProcesses(communicators)
  return rasRecords(communicators, { ...input.seenAt(position), process: null })
}

function parse(input: StackInput, first: number): Report {
  const fresh = (position: number): Report => ({
    position,
    gpus: null,
    sizes: new Map(),
    tallies: new Map(),
    silent: new Map(),
  })
  let report = fresh(first)
  let [name, kind] = ['', '']
  let list: RasRank[] | null = null
  let awaitsTotals = false
  for (let position = first; position < input.lines.length; position++) {
    const text = input.stripped(position).text.trim()
    const cited = (): Evidence => ({
      file: input.seenAt(position).file,
      line: input.lines[position]?.number ?? 1,
      text: text.slice(0, TEXT_LIMITS.citationLength),
    })
    if (awaitsTotals) report.gpus = Number(/\d+$/.exec(text)?.[0]) || null
    awaitsTotals = TOTALS.test(text)
    if (text === 'Job summary') report = fresh(position)
    if (/^(?:Job summary|INCOMPLETE|DEAD)$/.test(text)) name = ''
    const [, row, size] = GROUP_ROW.exec(text) ?? []
    if (row) report.sizes.set(row, Number(size))
    const [, group, hash] = COMMUNICATOR.exec(text) ?? []
    if (group) {
      ;[name, kind, list] = [`0x${hash}`, '', null]
      report.sizes.set(name, report.sizes.get(group))
    }
    const heading = KIND.exec(text)
    if (heading) [kind, list] = [heading[1] ?? '', null]
    if (/^Missing communicator data from|considered dead/.test(text)) {
      list = report.silent.get(name) ?? []
      report.silent.set(name, list)
    }
    const count = kind && COUNT.exec(text)
    if (count) {
      const tally = {
        kind,
        launched: Number(count[2] ?? 0),
        size: Number(count[1] ?? 1),
        named: (list = []),
        cited: cited(),
      }
      const own = report.tallies.get(name) ?? []
      report.tallies.set(name, own)
      own.push(tally)
    }
    const [, rank, gpu, pid, node] = RANK.exec(text) ?? []
    const [, alonePid, aloneNode, aloneGpu] = PROCESS.exec(text) ?? []
    if (!list || !(rank ?? alonePid)) continue
    const id = pid ?? alonePid
    list.push({
      key: id ? [node ?? aloneNode, id, gpu ?? aloneGpu].join() : `${name} ${rank}`,
      rank: rank ? Number(rank) : null,
      process: id ? { pid: Number(id), node: node ?? aloneNode ?? null } : null,
      launches: null,
      cited: cited(),
    })
  }
  return report
}

function sizeOf(tallies: Tally[]): number {
  const size = tallies.reduce((sum, { kind, size }) => (kind === tallies[0]?.kind ? sum + size : sum), 0)
  return Math.min(size, DUMP_LIMITS.ranks)
}

/** Ranks that are only counted get the numbers that no named rank has, unless they are at several counts. */
function membersOf(name: string, tallies: Tally[], isWhole: boolean, silent: RasRank[]): RasRank[] {
  const named = new Map(tallies.flatMap((tally) => tally.named).map((member) => [member.rank, member]))
  const kinds = [...new Set(tallies.map(({ kind }) => kind))]
  const unnamedOf = (kind: string): Tally[] =>
    tallies.filter((tally) => tally.kind === kind && tally.named.length < tally.size)
  const hasOneUsualCount = kinds.every((kind) => unnamedOf(kind).length <= 1)
  const usual = new Map(
    kinds.flatMap((kind) => unnamedOf(kind).slice(0, 1)).map(({ kind, launched }) => [kind, launched]),
  )
  for (const member of named.values()) member.launches = new Map(usual)
  for (const { kind, launched, named: own } of tallies)
    for (const { rank } of own) named.get(rank)?.launches?.set(kind, launched)

  const taken = new Set([...named.keys(), ...silent.map(({ rank }) => rank)])
  const members = [...named.values(), ...silent]
  const size = sizeOf(tallies) + silent.length
  let rank = 0
  const isRanked = isWhole && hasOneUsualCount
  const unevenKind = kinds.find((each) => unnamedOf(each).length > 1)
  for (const { kind, launched, size: count, cited } of unnamedOf(unevenKind ?? kinds[0] ?? '')) {
    const launches = new Map([...usual, [kind, launched]])
    for (let left = count; left > 0 && members.length < size; left--) {
      while (taken.has(rank)) rank++
      members.push({
        key: `${isRanked ? 'rank' : name} ${rank}`,
        rank: isRanked ? rank : null,
        process: null,
        launches,
        cited,
      })
      rank++
    }
  }
  return members
}

/** A rank may be named in one communicator of the whole job, and only counted in another. */
function shareProcesses(communicators: Communicator[]): void {
  const members = communicators.flatMap(({ isWhole, members: own }) => (isWhole ? own : []))
  const named = new Map(members.filter(({ process }) => process).map((member) => [member.rank, member]))
  for (const member of members) {
    const { key, process } = (member.rank !== null && named.get(member.rank)) || member
    Object.assign(member, { key, process })
  }
}
