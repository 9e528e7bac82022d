import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual'
import { useEffect, useEffectEvent, type RefObject } from 'react'
import { ROW_HEIGHT } from './rows'

/** A timeline's rows, of which those in view are drawn. It scrolls to the selected one when `unitId` changes. */
export function useRowList(
  scroller: RefObject<HTMLDivElement | null>,
  count: number,
  selected: number,
  unitId: string | null,
): Virtualizer<HTMLDivElement, Element> {
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  })
  const reveal = useEffectEvent(() => selected >= 0 && list.scrollToIndex(selected))
  useEffect(() => void reveal(), [unitId])
  return list
}
