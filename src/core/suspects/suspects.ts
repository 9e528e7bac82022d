// The method is set out in docs/diagnosis.md.
import { groupBy } from '../model/group-by'
import type { Suspect, Trial, TrialStatus, Unit } from '../model/run'
import { chanceAmong, chanceOfAtLeast } from './chance'
import { columnsOf, type Column, toColumn } from './columns'
import { meets, searchColumn, type ColumnSearch, type Condition } from './conditions'
import { describeCondition } from './wording'

const ENDED = new Set<TrialStatus>(['finished', 'recovered', 'failed'])
const KINDS: Suspect['kind'][] = ['parameter', 'node', 'unit', 'time']
const MOST_SUSPECTS = 3

/**
 * The chance allowed to a plain condition that separates the units without exception, and to any other. Parameters nearly
 * always decide whether training diverges, and a group's ranks differ in little but their place, so weaker evidence is enough there.
 */
const ALLOWED_CHANCE = { clean: 0.05, diverged: 0.5, ranks: 0.1, other: 0.005 }

interface Comparison {
  columns: Column[]
  /** The rows that are compared. */
  compared: number[]
  hasCause: boolean[]
  /** The chance allowed to a plain condition without exception. */
  cleanChance: (column: Column) => number
  isAcceptable?: (condition: Condition) => boolean
}

/** Conditions that set a cause's trials apart from the other ended trials, strongest first. None if it could be luck. */
export function findSuspects(causeTrials: Trial[], allTrials: Trial[], hasDiverged = false): Suspect[] {
  if (causeTrials.length < 2) return []
  const ids = new Set(causeTrials.map((trial) => trial.id))
  const hasCause = allTrials.map((trial) => ids.has(trial.id))
  const compared = [...allTrials.keys()].filter((row) => hasCause[row] || ENDED.has(allTrials[row]!.status))
  const launchOf = (row: number): string => /^[0-9a-f]{5}_/.exec(allTrials[row]!.id)?.[0] ?? ''
  let launches: number[][] | undefined
  return suspectsOf({
    columns: columnsOf(allTrials),
    compared,
    hasCause,
    cleanChance: ({ kind }) => ALLOWED_CHANCE[kind !== 'parameter' ? 'other' : hasDiverged ? 'diverged' : 'clean'],
    // The code may have changed between launches, so a condition must also separate the trials of a single one.
    isAcceptable: (condition) =>
      (launches ??= [...groupBy(compared, launchOf).values()]).some(
        (rows) =>
          rows.some((row) => hasCause[row] && meets(condition, row)) &&
          rows.some((row) => !hasCause[row] && !meets(condition, row)),
      ),
  })
}

/** Conditions that set the ranks where a cause began apart from the rest of their group. */
export function findRankSuspects(began: Unit[], group: Unit[]): Suspect[] {
  if (began.length < 2) return []
  const own = new Set(began)
  const columns = [
    toColumn(
      'node',
      'node',
      group.map(({ node }) => node ?? undefined),
    ),
    toColumn(
      'local rank',
      'unit',
      group.map(({ localRank }) => localRank?.toString()),
    ),
  ]
  // On one node, a local rank is only another name for the rank.
  if (columns[0]!.levels.length < 2) return []
  const hasCause = group.map((unit) => own.has(unit))
  const suspects = suspectsOf({
    columns,
    compared: [...group.keys()],
    hasCause,
    cleanChance: () => ALLOWED_CHANCE.ranks,
  })
  return suspects.map((suspect) => ({ ...suspect, among: 'ranks' }))
}

function suspectsOf(comparison: Comparison): Suspect[] {
  const { compared, hasCause, isAcceptable = () => true } = comparison
  const found: Condition[] = []
  let rows = compared
  // Each further suspect must explain something among the trials that meet the ones before.
  while (found.length < MOST_SUSPECTS && rows.some((row) => !hasCause[row])) {
    const columns = comparison.columns.filter((column) => !found.some((condition) => condition.column === column))
    const [best, ...rest] = beyondChance(columns, rows, comparison).filter(isAcceptable)
    if (!best) break
    found.push(best, ...rest.filter((other) => picksSameRows(best, other, rows)))
    rows = rows.filter((row) => meets(best, row))
  }
  return found.slice(0, MOST_SUSPECTS).map((condition) => toSuspect(condition, compared, hasCause))
}

/** Best first. Ties keep the order of `KINDS`: a grid runs in order, so time mirrors its slowest parameter. */
function beyondChance(columns: Column[], rows: number[], { hasCause, cleanChance }: Comparison): Condition[] {
  return KINDS.flatMap((kind) => {
    const searches = columns
      .filter((column) => column.kind === kind)
      .map((column) => searchColumn(column, rows, hasCause))
    return searches
      .flatMap(({ best }) => Object.values(best))
      .filter((condition) => isBeyondChance(condition, searches, cleanChance(condition.column)))
  }).sort((a, b) => (Math.abs(a.logChance - b.logChance) < 1e-9 ? 0 : a.logChance - b.logChance))
}

function isBeyondChance(
  { shape, population, size, hits }: Condition,
  tried: ColumnSearch[],
  cleanChance: number,
): boolean {
  const clean = shape === 'plain' && hits === size && hits === population.affected
  const allowed = clean ? cleanChance : ALLOWED_CHANCE.other
  const chance = chanceOfAtLeast(population, size, hits)
  if (chance > allowed) return false
  if (shape === 'fitted') return chance * tried.reduce((sum, search) => sum + search.fittedTried, 0) <= allowed
  if (chance * tried.reduce((sum, search) => sum + search.plainSizes.length, 0) <= allowed) return true
  const sizes = tried.flatMap((search) => search.plainSizes).filter((other) => other < population.total)
  return chanceAmong(population, sizes, chance, allowed) <= allowed
}

/** Two parameters that pick the same trials cannot be told apart, so both are named. */
function picksSameRows(best: Condition, other: Condition, rows: number[]): boolean {
  if (other.column === best.column || other.column.kind === 'time') return false
  return rows.every((row) => meets(best, row) === meets(other, row))
}

function toSuspect(condition: Condition, rows: number[], hasCause: boolean[]): Suspect {
  const { name, kind, levelOf } = condition.column
  const affected = { matching: 0, total: 0 }
  const others = { matching: 0, total: 0 }
  for (const row of rows) {
    if (levelOf[row]! < 0) continue
    const side = hasCause[row] ? affected : others
    side.total++
    if (meets(condition, row)) side.matching++
  }
  return { parameter: name, ...describeCondition(condition), kind, affected, others }
}
