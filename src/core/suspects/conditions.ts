import { logChanceOfExactly, logChoose, type Population } from './chance'
import type { Column } from './columns'

const MOST_VALUES_IN_A_SET = 4
const LEAST_SHARE_OF_CAUSE = 0.6
const LEAST_RISK_RATIO = 3

/** A threshold or single value is `plain`. A range or set is `fitted` to the cause's own trials. */
export type Shape = 'plain' | 'fitted'

export interface Condition {
  column: Column
  shape: Shape
  /** Inclusive indexes of numeric levels, or a list of other levels. */
  levels: { from: number; to: number } | number[]
  population: Population
  /** Trials that meet it, and those of them that have the cause. */
  size: number
  hits: number
  logChance: number
}

export interface ColumnSearch {
  best: Partial<Record<Shape, Condition>>
  /** How many trials each plain condition selects. */
  plainSizes: number[]
  fittedTried: number
}

/** Tries every condition on one column, over the trials in `rows`. */
export function searchColumn(column: Column, rows: number[], hasCause: boolean[]): ColumnSearch {
  const { sizes, hits, population } = countLevels(column, rows, hasCause)
  const search: ColumnSearch = { best: {}, plainSizes: [], fittedTried: 0 }
  const offer = (shape: Shape, levels: Condition['levels'], size: number, hitCount: number) => {
    if (size === population.total) return
    if (shape === 'plain') search.plainSizes.push(size)
    if (!isStrong(population, size, hitCount)) return
    const logChance = logChanceOfExactly(population, size, hitCount)
    if (logChance >= (search.best[shape]?.logChance ?? 0)) return
    search.best[shape] = { column, shape, levels, population, size, hits: hitCount, logChance }
  }
  const sum = (counts: Int32Array, levels: number[]) => levels.reduce((total, level) => total + counts[level]!, 0)
  const numbers: number[] = []
  const others: number[] = []
  sizes.forEach((size, level) => size > 0 && (level < column.numeric ? numbers : others).push(level))

  let [sizeBelow, hitsBelow] = [0, 0]
  const [numberSize, numberHits] = [sum(sizes, numbers), sum(hits, numbers)]
  for (const level of numbers) {
    offer('plain', { from: level, to: Infinity }, numberSize - sizeBelow, numberHits - hitsBelow)
    sizeBelow += sizes[level]!
    hitsBelow += hits[level]!
    if (sizeBelow < numberSize) offer('plain', { from: -Infinity, to: level }, sizeBelow, hitsBelow)
  }
  for (const level of others) offer('plain', [level], sizes[level]!, hits[level]!)

  const from = numbers.findIndex((level) => hits[level]! > 0)
  const to = numbers.findLastIndex((level) => hits[level]! > 0)
  search.fittedTried += Math.max(0, numbers.length - 2) * Math.max(0, numbers.length - 1) * 0.5
  if (from > 0 && to < numbers.length - 1) {
    offer('fitted', { from: numbers[from]!, to: numbers[to]! }, sum(sizes, numbers.slice(from, to + 1)), numberHits)
  }

  const withHits = others.filter((level) => hits[level]! > 0)
  if (withHits.length > 1 && withHits.length <= MOST_VALUES_IN_A_SET) {
    search.fittedTried += (MOST_VALUES_IN_A_SET - 1) * Math.exp(logChoose(others.length, withHits.length))
    offer('fitted', withHits, sum(sizes, withHits), sum(hits, withHits))
  }
  return search
}

function countLevels(column: Column, rows: number[], hasCause: boolean[]) {
  const sizes = new Int32Array(column.levels.length)
  const hits = new Int32Array(column.levels.length)
  const population = { total: 0, affected: 0 }
  for (const row of rows) {
    const level = column.levelOf[row]!
    if (level < 0) continue
    sizes[level]!++
    population.total++
    if (!hasCause[row]) continue
    hits[level]!++
    population.affected++
  }
  return { sizes, hits, population }
}

/** In a large sweep a faint tendency is beyond chance too, yet tells nobody what to change. */
function isStrong({ total, affected }: Population, size: number, hits: number): boolean {
  if (hits < 2 || hits < affected * LEAST_SHARE_OF_CAUSE) return false
  return hits / size >= (LEAST_RISK_RATIO * (affected - hits)) / (total - size)
}

export function meets({ column, levels }: Condition, row: number): boolean {
  const level = column.levelOf[row]!
  if (Array.isArray(levels)) return levels.includes(level)
  return level >= 0 && level < column.numeric && level >= levels.from && level <= levels.to
}
