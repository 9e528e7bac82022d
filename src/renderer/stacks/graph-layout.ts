import type { StallGroup } from '../../core/protocol'

export const BOX = { width: 188, height: 66 }
const GAP = { x: 40, y: 14 }
/** Room for the arrows that bend round the side of a column. */
const BEND = 30
const MOST_BOXES = 12

interface GraphLayout {
  width: number
  height: number
  /** `index` is the group's. */
  boxes: { index: number; x: number; y: number }[]
  arrows: string[]
}

/** Arrows run to the right, where the units stand that wait for nobody. */
export function layOut(groups: StallGroup[]): GraphLayout {
  const involved = [...groups.keys()].filter((index) => groups[index]?.role !== 'other').slice(0, MOST_BOXES)
  const awaited = (index: number): number[] => groups[index]?.waitsFor.filter((other) => involved.includes(other)) ?? []
  // Each stands left of all that it waits for, unless they wait for it in turn.
  const depths = new Map<number, number>()
  function depthOf(index: number): number {
    if (depths.has(index)) return depths.get(index) ?? 0
    depths.set(index, 0)
    if (groups[index]?.role !== 'origin') depths.set(index, Math.max(-1, ...awaited(index).map(depthOf)) + 1)
    return depths.get(index) ?? 0
  }
  const deepest = Math.max(0, ...involved.map(depthOf))
  const columns = Array.from({ length: deepest + 1 }, (_, column) =>
    involved.filter((index) => depthOf(index) === deepest - column),
  )
  const heightOf = (rows: number): number => rows * (BOX.height + GAP.y) - GAP.y
  const tallest = heightOf(Math.max(1, ...columns.map(({ length }) => length)))
  const skips = involved.some((index) => awaited(index).some((other) => depthOf(index) - depthOf(other) > 1))
  const boxes = columns.flatMap((column, at) =>
    column.map((index, row) => ({
      index,
      x: at * (BOX.width + GAP.x),
      y: (tallest - heightOf(column.length)) / 2 + row * (BOX.height + GAP.y),
    })),
  )
  const arrows = boxes.flatMap((from) =>
    boxes.filter(({ index }) => awaited(from.index).includes(index)).map((to) => arrowBetween(from, to, tallest)),
  )
  return {
    width: columns.length * (BOX.width + GAP.x) - GAP.x + BEND,
    height: tallest + (skips ? BEND : 0),
    boxes,
    arrows,
  }
}

function arrowBetween(from: { x: number; y: number }, to: { x: number; y: number }, floor: number): string {
  const [right, middle, half] = [from.x + BOX.width, BOX.height / 2, BOX.width / 2]
  if (from.x === to.x) {
    // Those that point down and those that point up must not lie on each other.
    const [inset, reach] = from.y < to.y ? [14, BEND * 0.6] : [-14, BEND * 1.2]
    const [start, end] = [from.y + middle + inset * (from.y < to.y ? 1 : -1), to.y + middle - 14]
    return `M${right},${start} C${right + reach},${start} ${right + reach},${end} ${right + 2},${end}`
  }
  if (Math.abs(to.x - from.x) > BOX.width + GAP.x)
    return `M${from.x + half},${from.y + BOX.height} C${from.x + half},${floor + BEND} ${to.x + half},${floor + BEND} ${to.x + half},${to.y + BOX.height + 2}`
  const [start, end, drop] = to.x > from.x ? [right, to.x - 2, 0] : [from.x, to.x + BOX.width + 2, 16]
  const [top, bottom, between] = [from.y + middle + drop, to.y + middle + drop, (start + end) / 2]
  return `M${start},${top} C${between},${top} ${between},${bottom} ${end},${bottom}`
}
