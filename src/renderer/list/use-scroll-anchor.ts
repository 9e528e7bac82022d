import type { Virtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef, type RefObject } from 'react'

/** Keeps the rows in view where they are when others come or go above them. At the very top, new rows push in. */
export function useScrollAnchor(
  scroller: RefObject<HTMLDivElement | null>,
  virtual: Virtualizer<HTMLDivElement, Element>,
  rows: { key: string }[],
): void {
  const drawn = useRef({ rows, items: virtual.getVirtualItems() })
  useLayoutEffect(() => {
    const before = drawn.current
    drawn.current = { rows, items: virtual.getVirtualItems() }
    const element = scroller.current
    // Asking the element for its offset would force a layout at every update.
    if (!element || before.rows === rows || !virtual.scrollOffset) return
    for (const { key, start, end } of before.items) {
      if (end <= element.scrollTop) continue
      const now = virtual.measurementsCache[rows.findIndex((row) => row.key === key)]
      if (!now) continue
      if (now.start !== start) element.scrollBy(0, now.start - start)
      return
    }
  })
}
