import { useEffect, useEffectEvent, useMemo, useRef } from 'react'
import type { MountedEditor } from '../monaco/use-editor'
import type { Excerpt } from './excerpt'
import { hintOf, isOpen, isRoot, isUserLine, itemAt, mainLine } from './outline'
import { EXCERPT_SCHEME, TextFolds, type TextFold } from './text-folds'
import type { ChainView } from './use-chain-view'

let modelSerial = 0

function foldsIn(excerpt: Excerpt, file: string, { all, folds }: Pick<ChainView, 'all' | 'folds'>): TextFold[] {
  const byStart = new Map<number, TextFold>()
  for (const item of all) {
    const range = item.file === file ? excerpt.foldOf(item) : undefined
    // Monaco has one fold for each line. The innermost gets it.
    if (range)
      byStart.set(range.start, {
        ...range,
        key: item.key,
        open: isOpen(item, folds),
        label: item.kind === 'run' ? item.label : '',
      })
  }
  return [...byStart.values()]
}

/** Shows an excerpt in the editor, with the tree's folds and selection, and tells the tree what the user does there. */
export function useExcerptEditor(mounted: MountedEditor | null, excerpt: Excerpt, file: string, view: ChainView): void {
  const { all, folds, selectedAt, subject } = view
  const textFolds = useMemo(() => foldsIn(excerpt, file, { all, folds }), [excerpt, file, all, folds])
  // Live updates bring equal findings as new objects. The editor starts afresh only if the text or its shape differs.
  const shape = JSON.stringify([file, excerpt.lineAt(1), textFolds.map(({ start, end }) => [start, end])])
  const synced = useRef<TextFolds>(null)
  const latest = useEffectEvent(() => ({ excerpt, file, view, textFolds }))

  useEffect(() => {
    if (!mounted) return undefined
    const { monaco, editor } = mounted
    const uri = monaco.Uri.from({ scheme: EXCERPT_SCHEME, path: `/${++modelSerial}` })
    const model = monaco.editor.createModel(excerpt.text, 'traceback', uri)
    const widest = String(latest().excerpt.lineAt(model.getLineCount())).length
    editor.updateOptions({
      lineNumbers: (row) => String(latest().excerpt.lineAt(row) ?? '⋯'),
      lineNumbersMinChars: Math.max(4, widest + 1),
    })
    // Shown again once it is folded and scrolled.
    editor.getContainerDomNode().style.opacity = '0'
    editor.setModel(model)
    const folding = new TextFolds(mounted, latest().textFolds, (change) => latest().view.fold(change))
    synced.current = folding
    const cursor = editor.onDidChangeCursorPosition(({ position, source }) => {
      const now = latest()
      const line = now.excerpt.lineAt(position.lineNumber)
      if (line === null || (source !== 'mouse' && source !== 'keyboard')) return
      const text = model.getLineContent(position.lineNumber)
      const item = itemAt(now.view.shown, now.file, line, text)
      if (item) now.view.select(item, { line, text })
    })
    return () => {
      cursor.dispose()
      folding.dispose()
      model.dispose()
    }
  }, [mounted, excerpt.text, shape])

  const foldState = textFolds.map(({ open }) => Number(open)).join('')
  useEffect(() => void synced.current?.apply(latest().textFolds), [mounted, excerpt.text, shape, foldState])

  useEffect(() => {
    if (!mounted) return undefined
    const { monaco, editor } = mounted
    const now = latest()
    const here = now.view.all.filter((item) => item.file === now.file)
    const root = here.find(isRoot)
    const rootRow = root && now.excerpt.rowOf(mainLine(root), hintOf(root))
    const selectedRow = selectedAt?.file === now.file ? now.excerpt.rowOf(selectedAt.line, selectedAt.text) : undefined
    const marks = [
      ...here.filter(isUserLine).map((item) => [...now.excerpt.rowsOf(item), 'chain-user-line'] as const),
      [rootRow, rootRow, 'chain-root-line'] as const,
      [selectedRow, selectedRow, 'chain-selected-line'] as const,
    ]
    const decorations = editor.createDecorationsCollection(
      marks.flatMap(([start, end = start, className]) =>
        start && end ? [{ range: new monaco.Range(start, 1, end, 1), options: { isWholeLine: true, className } }] : [],
      ),
    )
    let wanted = true
    const { active } = now.view
    const activeRow = active?.file === now.file ? now.excerpt.rowOf(mainLine(active), hintOf(active)) : undefined
    const row = selectedRow ?? activeRow ?? rootRow
    function reveal(): void {
      if (row && selectedAt?.from !== 'text')
        editor.revealLineInCenterIfOutsideViewport(row, monaco.editor.ScrollType.Immediate)
    }
    void synced.current?.apply(now.textFolds).then(() => {
      if (!wanted) return
      reveal()
      editor.render()
      editor.getContainerDomNode().style.opacity = ''
    })
    // The row stays in view through a change of size, until the user turns to the text.
    const resizing = editor.onDidLayoutChange(() => queueMicrotask(() => wanted && reveal()))
    const listening = new AbortController()
    const options = { capture: true, passive: true, signal: listening.signal }
    for (const input of ['wheel', 'pointerdown', 'keydown'])
      editor.getContainerDomNode().addEventListener(input, () => resizing.dispose(), options)
    return () => {
      wanted = false
      resizing.dispose()
      listening.abort()
      decorations.clear()
    }
  }, [mounted, excerpt.text, shape, subject, selectedAt])
}
