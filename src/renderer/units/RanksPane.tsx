import { Grid3x3 } from 'lucide-react'
import { memo, useEffect, useMemo, type KeyboardEvent, type ReactNode } from 'react'
import { formatCount, groupBy, plural, type Unit } from '../../core/protocol'
import { useShownRun } from '../plot/use-shown-run'
import { selectUnit, showUnitLog } from '../state/actions'
import { useSelectedUnit, useStore } from '../state/store'
import { Button } from '../ui/Button'
import { Spacer, Toolbar } from '../ui/layout'
import { EmptyState } from '../ui/states'
import { isRank, PART_LABELS, partIn, unitFacts, unitName, type PartName } from './parts'
import { UnitBar } from './UnitBar'
import styles from './units.module.css'

/** With more ranks than this, cells are small and only their tooltips have the numbers. */
const MOST_NUMBERED = 128

interface NodeRanks {
  label: string
  cells: { unit: Unit; part: PartName }[]
  hasOrigin: boolean
}

/** A block for each group's ranks on a node. Those where it began come first, so that they show without a scroll. */
function ranksByNode(ranks: Unit[], fingerprint: string | null): NodeRanks[] {
  const hasGroups = new Set(ranks.map(({ group }) => group)).size > 1
  const labelOf = ({ group, node }: Unit): string =>
    [hasGroups && group, node ?? 'Node not recorded'].filter(Boolean).join(' · ')
  return [...groupBy(ranks, labelOf)]
    .map(([label, units]): NodeRanks => {
      const cells = units.map((unit) => ({ unit, part: partIn(unit, fingerprint)?.part ?? ('untouched' as const) }))
      return { label, cells, hasOrigin: cells.some(({ part }) => part === 'began') }
    })
    .sort((a, b) => Number(b.hasOrigin) - Number(a.hasOrigin))
}

function cellId({ id }: Unit): string {
  return `rank-cell-${id}`
}

interface BlockProps {
  node: NodeRanks
  selected: Unit | undefined
  isDense: boolean
}

const NodeBlock = memo(function NodeBlock({ node, selected, isDense }: BlockProps) {
  return (
    <div role="group" aria-label={node.label} className={styles.node} data-origin={node.hasOrigin}>
      <span aria-hidden className="truncate" title={node.label}>
        {node.label}
      </span>
      {node.cells.map(({ unit, part }) => (
        <div
          key={unit.id}
          id={cellId(unit)}
          role="option"
          aria-selected={unit.id === selected?.id}
          aria-label={`${unitName(unit)}, ${PART_LABELS[part].toLowerCase()}`}
          title={`${unitName(unit)}, ${PART_LABELS[part].toLowerCase()}\n${unitFacts(unit)}`}
          className={styles.cell}
          data-part={part}
          onClick={() => selectUnit(unit.id)}
          onDoubleClick={() => showUnitLog(unit.id)}
        >
          {!isDense && unit.rank}
        </div>
      ))}
    </div>
  )
})

function Legend({ nodes }: { nodes: NodeRanks[] }): ReactNode {
  const byPart = groupBy(
    nodes.flatMap(({ cells }) => cells),
    ({ part }) => part,
  )
  return (
    <ul className={styles.legend} aria-label="Parts">
      {Object.entries(PART_LABELS).map(([part, label]) => (
        <li key={part}>
          <span aria-hidden className={styles.cell} data-part={part} />
          <b>{formatCount(byPart.get(part as PartName)?.length ?? 0)}</b> {label.toLowerCase()}
        </li>
      ))}
    </ul>
  )
}

export function RanksPane(): ReactNode {
  const { units } = useShownRun('ranks')
  const fingerprint = useStore((state) => state.place.fingerprint)
  const selected = useSelectedUnit()
  const ranks = useMemo(() => units.filter(isRank), [units])
  const nodes = useMemo(() => ranksByNode(ranks, fingerprint), [ranks, fingerprint])
  const row = nodes.findIndex(({ cells }) => cells.some(({ unit }) => unit.id === selected?.id))
  const activeId = selected && row >= 0 ? cellId(selected) : undefined
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' })
  }, [activeId])

  function onKeyDown(event: KeyboardEvent): void {
    const all = nodes.flatMap(({ cells }) => cells)
    const [index = -1, column = 0] = [all, nodes[row]?.cells].map((cells) =>
      cells?.findIndex(({ unit }) => unit.id === selected?.id),
    )
    const onNode = (node: NodeRanks | undefined) => node?.cells[column] ?? node?.cells.at(-1)
    const targets: Record<string, { unit: Unit } | undefined> = {
      ArrowRight: all[index + 1],
      ArrowLeft: all[index - 1],
      ArrowDown: onNode(nodes[row + 1]),
      ArrowUp: onNode(nodes[row - 1]),
      Home: all[0],
      End: all.at(-1),
      Enter: all[index],
    }
    if (!(event.key in targets)) return
    event.preventDefault()
    const id = targets[event.key]?.unit.id
    if (id && event.key === 'Enter') showUnitLog(id)
    else if (id) selectUnit(id)
  }

  if (ranks.length === 0) return <EmptyState icon={Grid3x3} title="This run has no ranks" />
  const isDense = ranks.length > MOST_NUMBERED
  const known = new Set(ranks.flatMap(({ node }) => node ?? [])).size
  return (
    <>
      <Toolbar>
        <span className={`${styles.summary} truncate`}>
          {known > 0 ? `On ${plural(known, 'node')}` : plural(ranks.length, 'rank')}
        </span>
        <Spacer />
        <Legend nodes={nodes} />
      </Toolbar>
      <div
        role="listbox"
        aria-label="Ranks by node. Up and down choose a node, and Enter opens a rank's log."
        aria-activedescendant={activeId}
        tabIndex={0}
        className={styles.grid}
        data-dense={isDense}
        onKeyDown={onKeyDown}
      >
        {nodes.map((node, index) => (
          <NodeBlock key={node.label} node={node} isDense={isDense} selected={index === row ? selected : undefined} />
        ))}
      </div>
      {selected && (
        <UnitBar unit={selected}>
          <Button size="small" onClick={() => showUnitLog(selected.id)}>
            Open its log
          </Button>
        </UnitBar>
      )}
    </>
  )
}
