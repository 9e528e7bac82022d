import { useEffect, useEffectEvent, useMemo, useState } from 'react'
import type { Finding } from '../../core/protocol'
import type { FileLine } from '../state/place'
import { useSelectedUnit, useStore } from '../state/store'
import { partIn } from '../units/parts'
import {
  flatten,
  hintOf,
  isOpen,
  isRoot,
  itemAt,
  mainLine,
  nodeCited,
  outlineOf,
  type Folds,
  type Item,
} from './outline'
import { useReveal } from './reveal'

/** What the tree and the original text share. */
export interface ChainView {
  /** Changes when the user picks another cause, trial or attempt, and not with live updates. */
  subject: string
  outline: Item[]
  all: Item[]
  shown: Item[]
  folds: Folds
  active: Item | undefined
  /** A new object each time that something is selected, with the line to mark in the text. */
  selectedAt: (FileLine & { text?: string; from: 'tree' | 'text' | 'evidence' }) | undefined
  /** `clicked` is the line of the text, where the selection comes from there. */
  select: (item: Item, clicked?: { line: number; text: string }) => void
  fold: (change: Folds) => void
}

const NO_FOLDS: Folds = {}

export function useChainView({ chain, root }: Finding): ChainView {
  const fingerprint = useStore((state) => state.place.fingerprint)
  const subject = useStore(({ place }) => JSON.stringify([place.fingerprint, place.unitId, place.attempt]))
  // By cause, so that they hold while the user steps through its trials.
  const [foldsByCause, setFoldsByCause] = useState<Record<string, Folds>>({})
  const [chosen, setChosen] = useState<{ subject: string; key?: string; at: ChainView['selectedAt'] }>()
  const unit = useSelectedUnit()
  const part = unit && partIn(unit, fingerprint)
  // Of a unit that followed, its own error is what opens.
  const own = part?.part === 'followed' && part.evidence ? nodeCited(chain, part.evidence) : undefined
  const cause = `${fingerprint} ${own !== undefined}`
  const folds = foldsByCause[cause] ?? NO_FOLDS
  const outline = useMemo(() => outlineOf(chain, root, own), [chain, root, own])
  const all = useMemo(() => flatten(outline), [outline])
  const shown = useMemo(() => flatten(outline, folds), [outline, folds])
  const choice = chosen?.subject === subject ? chosen : undefined
  const wanted = `${choice?.key ?? all.find((item) => (own ? item.kind === 'exception' && item.node === own : isRoot(item)))?.key}/`
  // What is folded away is stood for by the row that hides it.
  const active = shown.findLast(({ key }) => wanted.startsWith(`${key}/`)) ?? shown[0]

  function fold(change: Folds): void {
    setFoldsByCause((old) => ({ ...old, [cause]: { ...old[cause], ...change } }))
  }

  function select(item: Item, clicked?: { line: number; text: string }): void {
    const place = clicked ?? { line: mainLine(item), text: hintOf(item) }
    setChosen({ subject, key: item.key, at: { ...place, file: item.file, from: clicked ? 'text' : 'tree' } })
  }

  const revealEvidence = useEffectEvent(() => {
    const { target } = useReveal.getState()
    if (!target) return
    const item = itemAt(all, target.file, target.line, target.text)
    const hiding = all.filter((other) => item?.key.startsWith(`${other.key}/`) && !isOpen(other, folds))
    const opened = item?.kind === 'exception' ? [...hiding, item] : hiding
    fold(Object.fromEntries(opened.map(({ key }) => [key, true])))
    setChosen({ subject, key: item?.key, at: { ...target, from: 'evidence' } })
  })
  useEffect(() => useReveal.subscribe(() => revealEvidence()), [])

  return { subject, outline, all, shown, folds, active, selectedAt: choice?.at, select, fold }
}
