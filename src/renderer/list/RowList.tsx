import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import {
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react'
import { treeMove } from '../ui/tree-keys'
import styles from './list.module.css'
import { RowContent } from './RowContent'
import type { ListRow } from './rows'
import { useScrollAnchor } from './use-scroll-anchor'

const HEIGHTS = { heading: 32, cause: 52, noticed: 52, status: 30, trial: 26, untouched: 30, unit: 26 }

const SLOT_STEP = 8

export const LIST_ID = 'cause-list'

interface Props {
  rows: ListRow[]
  activeKey: string | undefined
  /** Config keys to show beside each trial. */
  keys: string[]
  onChoose: (row: ListRow) => void
  onFold: (key: string, open: boolean) => void
}

export function RowList({ rows, activeKey, keys, onChoose, onFold }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const activeIndex = useMemo(() => rows.findIndex(({ key }) => key === activeKey), [rows, activeKey])
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => HEIGHTS[rows[index]?.kind ?? 'trial'],
    // The active row stays in the page, since the focus refers to it.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), ...(activeIndex < 0 ? [] : [activeIndex])])].sort(
          (a, b) => a - b,
        ),
      [activeIndex],
    ),
    overscan: 4,
    // Rendering rows and laying them out are then two short tasks.
    useFlushSync: false,
    paddingEnd: 8,
    scrollPaddingStart: HEIGHTS.heading,
  })
  useScrollAnchor(scroller, virtual, rows)
  const showActive = useEffectEvent(() => {
    if (activeIndex >= 0) virtual.scrollToIndex(activeIndex)
  })
  useEffect(() => showActive(), [activeKey])

  function onKeyDown(event: KeyboardEvent): void {
    const choosable = rows.filter((row) => row.kind !== 'heading')
    const move = treeMove(
      event.key,
      choosable,
      choosable.findIndex(({ key }) => key === activeKey),
    )
    if (!move) return
    event.preventDefault()
    if ('goTo' in move) onChoose(move.goTo)
    else onFold(move.fold.key, move.open)
  }

  function onClick(event: MouseEvent, row: ListRow): void {
    const onChevron = event.target instanceof Element && event.target.closest('[data-chevron]') !== null
    const folds = onChevron || row.kind === 'status' || row.kind === 'untouched' || row.key === activeKey
    if (folds && 'open' in row && row.open !== undefined) onFold(row.key, !row.open)
    if (!onChevron) onChoose(row)
  }

  const items = virtual.getVirtualItems()
  // Trial rows are used again for other trials, so that a fast scroll makes no new elements.
  const slots = Math.ceil(items.length / SLOT_STEP) * SLOT_STEP
  return (
    <div
      ref={scroller}
      id={LIST_ID}
      role="treegrid"
      aria-label="Causes and trials"
      aria-rowcount={rows.length}
      aria-activedescendant={activeIndex < 0 ? undefined : `${LIST_ID}-${activeIndex}`}
      tabIndex={0}
      className={styles.scroller}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ height: virtual.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index]
          if (!row) return null
          const wraps = row.kind === 'cause' || row.kind === 'noticed'
          return (
            <div
              key={row.kind === 'trial' && index !== activeIndex ? index % slots : `row ${row.key}`}
              ref={wraps ? virtual.measureElement : undefined}
              id={`${LIST_ID}-${index}`}
              role="row"
              aria-rowindex={index + 1}
              aria-level={'parent' in row ? 2 : 1}
              aria-expanded={'open' in row ? row.open : undefined}
              aria-selected={row.kind === 'heading' ? undefined : index === activeIndex}
              data-index={index}
              className={styles.row}
              style={{ top: start, height: wraps ? undefined : HEIGHTS[row.kind] }}
              onClick={(event) => onClick(event, row)}
            >
              <div role="gridcell">
                <RowContent row={row} keys={keys} />
              </div>
            </div>
          )
        })}
      </div>
    </div>
  )
}
