import { ChevronRight, CornerDownRight } from 'lucide-react'
import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react'
import { useFinding } from '../state/finding'
import { isFocusLost } from '../ui/focus'
import { treeMove } from '../ui/tree-keys'
import styles from './chain.module.css'
import { FrameContent, ItemContent, LINK_LABELS } from './ItemContent'
import { isOpen, isRoot, userLineRow, type Item } from './outline'
import type { ChainView } from './use-chain-view'

const DEEPEST_INDENT = 10

function isWithin(event: MouseEvent, selector: string): boolean {
  return event.target instanceof Element && event.target.closest(selector) !== null
}

export function ChainTree({ view, originLost }: { view: ChainView; originLost: boolean }): ReactNode {
  const { subject, outline, all, shown, folds, active, selectedAt, select, fold } = view
  // A trial's or rank's own chain comes a moment after it is selected.
  const { standIn } = useFinding()
  const tree = useRef<HTMLDivElement>(null)
  const userLine = useMemo(() => userLineRow(outline), [outline])
  const elementOf = (item: Item | undefined): HTMLElement | null | undefined =>
    item && tree.current?.querySelector<HTMLElement>(`[data-key="${item.key}"]`)

  // The root and the user's line show without a scroll. Where both do not fit, the root does.
  const showRoot = useEffectEvent(() => {
    tree.current?.scrollTo({ top: 0 })
    const root = shown.find(isRoot)
    for (const item of [userLine?.item, root, active]) elementOf(item)?.scrollIntoView({ block: 'nearest' })
  })
  useLayoutEffect(() => {
    // The panel around the tree gets its size a frame later.
    const frame = requestAnimationFrame(() => showRoot())
    return () => cancelAnimationFrame(frame)
  }, [subject, standIn])
  const showActive = useEffectEvent(() => elementOf(active)?.scrollIntoView({ block: 'nearest' }))
  useEffect(() => {
    if (selectedAt) showActive()
  }, [selectedAt])

  // The focus goes with the highlight when a command or a new diagnosis moves that.
  useEffect(() => {
    const focused = document.activeElement
    const isOnItem = focused?.matches('[role=treeitem]') && tree.current?.contains(focused)
    if (isOnItem || isFocusLost()) elementOf(active)?.focus({ preventScroll: true })
  }, [active])

  function onKeyDown(event: KeyboardEvent, index: number): void {
    if (event.target !== event.currentTarget) return
    const rows = shown.map((item) => ({ item, key: item.key, parent: item.parent, open: isOpen(item, folds) }))
    const move = treeMove(event.key, rows, index)
    if (!move) return
    event.preventDefault()
    if ('fold' in move) return fold({ [move.fold.key]: move.open })
    select(move.goTo.item)
    elementOf(move.goTo.item)?.focus({ preventScroll: true })
  }

  function onClick(event: MouseEvent, item: Item): void {
    if (isWithin(event, '[data-controls], [role=menu]') || getSelection()?.type === 'Range') return
    const open = isOpen(item, folds)
    const onHeading =
      item.kind === 'run' ||
      isWithin(event, '[data-chevron]') ||
      (item === active && isWithin(event, `.${styles.line}`))
    if (!open || onHeading) fold({ [item.key]: !open })
    select(item)
  }

  const siblings = new Map(all.map((item) => [item.key, item.children]))
  return (
    <div ref={tree} role="tree" aria-label="Exception chain" className={styles.tree} data-origin-lost={originLost}>
      {shown.map((item, index) => {
        const open = isOpen(item, folds)
        const set = siblings.get(item.parent ?? '') ?? outline
        const link = item.kind === 'exception' && item.node.link
        return (
          <div
            key={item.key}
            role="treeitem"
            aria-level={item.level}
            aria-posinset={set.indexOf(item) + 1}
            aria-setsize={set.length}
            aria-expanded={open}
            aria-selected={item === active}
            tabIndex={item === active ? 0 : -1}
            data-key={item.key}
            data-kind={item.kind}
            data-role={item.kind === 'exception' ? item.node.role : undefined}
            data-owner={item.kind === 'frame' ? item.frame.owner : undefined}
            className={styles.item}
            style={{ '--depth': Math.min(item.level - 1, DEEPEST_INDENT) } as CSSProperties}
            onKeyDown={(event) => onKeyDown(event, index)}
            onClick={(event) => onClick(event, item)}
          >
            {link && (
              <div className={styles.link}>
                <CornerDownRight aria-hidden />
                {LINK_LABELS[link]}
              </div>
            )}
            <div className={styles.card}>
              <span className={styles.chevron} data-chevron>
                <ChevronRight aria-hidden />
              </span>
              <div className={styles.content}>
                <ItemContent item={item} open={open} originLost={originLost} />
                {!open && item.kind === 'exception' && item === userLine?.item && (
                  <div className={styles.heldLine} data-owner="user">
                    <FrameContent frame={userLine.frame} open={false} isUserLine />
                  </div>
                )}
              </div>
            </div>
          </div>
        )
      })}
    </div>
  )
}
