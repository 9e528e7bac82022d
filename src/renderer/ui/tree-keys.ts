/** A row of a tree that is drawn flat. */
export interface TreeRow {
  key: string
  parent?: string
  /** Undefined where there is nothing to unfold. */
  open?: boolean
}

type TreeMove<Row> = { goTo: Row } | { fold: Row; open: boolean }

const PAGE = 10

/** What a key does in a tree, after the ARIA tree pattern. Null for keys that are not the tree's. */
export function treeMove<Row extends TreeRow>(key: string, rows: Row[], index: number): TreeMove<Row> | null {
  const row = rows[index]
  const goTo = (target: number): TreeMove<Row> | null => {
    const found = rows[Math.max(0, Math.min(rows.length - 1, target))]
    return found ? { goTo: found } : null
  }
  switch (key) {
    case 'ArrowDown':
      return goTo(index + 1)
    case 'ArrowUp':
      return goTo(index - 1)
    case 'PageDown':
      return goTo(index + PAGE)
    case 'PageUp':
      return goTo(index - PAGE)
    case 'Home':
      return goTo(0)
    case 'End':
      return goTo(rows.length - 1)
    case 'ArrowRight':
      if (row?.open === false) return { fold: row, open: true }
      return goTo(row && rows[index + 1]?.parent === row.key ? index + 1 : index)
    case 'ArrowLeft':
      if (row?.open) return { fold: row, open: false }
      return goTo(row?.parent === undefined ? index : rows.findIndex((other) => other.key === row.parent))
    case 'Enter':
    case ' ':
      return row?.open === undefined ? goTo(index) : { fold: row, open: !row.open }
    default:
      return null
  }
}
