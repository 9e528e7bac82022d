import { FileText, ListFilter } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import { baseName, formatCount, plural } from '../../core/protocol'
import { useEditor, type EditorOptions } from '../monaco/use-editor'
import { showInLogs } from '../state/actions'
import { Button } from '../ui/Button'
import { EmptyState, ErrorState, LoadingState, Notice } from '../ui/states'
import './editor.css'
import { FileScrollbar } from './FileScrollbar'
import { FindBar } from './FindBar'
import { formatSize } from './format-size'
import type { View } from './log-window'
import styles from './logs.module.css'
import { useLogWindow } from './use-log-window'
import type { Opening } from './use-opening'
import { useViewOptions } from './view-options'
import { ViewerToolbar } from './ViewerToolbar'

const EDITOR: EditorOptions = {
  ariaLabel: 'Log',
  language: 'log',
  folding: false,
  lineDecorationsWidth: 14,
  overviewRulerLanes: 0,
  wrappingIndent: 'indent',
  stopRenderingLineAfter: -1,
  scrollbar: {
    vertical: 'hidden',
    verticalScrollbarSize: 0,
    horizontalScrollbarSize: 10,
    useShadows: false,
    ignoreHorizontalScrollbarInContentHeight: true,
  },
  padding: { top: 6, bottom: 12 },
}

export function LogViewer({ opening }: { opening: Opening }): ReactNode {
  const { attach, mounted, error } = useEditor(EDITOR)
  const { logWindow, view } = useLogWindow(mounted, opening)
  const id = useId()
  const focusEditor = (): void => mounted?.editor.focus()
  // Lines that were read stay on screen when their file can no longer be.
  const notice = (view.lineCount && view.problem) || view.state?.notice
  return (
    <section className={styles.viewer} aria-label="Log viewer">
      <ViewerToolbar logWindow={logWindow} isFollowing={view.isFollowing} focusEditor={focusEditor} />
      <FindBar logWindow={logWindow} focusEditor={focusEditor} />
      {notice && <Notice banner>{notice}</Notice>}
      <div className={styles.body}>
        <div id={id} ref={attach} className={styles.editor} />
        <FileScrollbar view={view} controls={id} onScroll={(share) => void logWindow?.scrollTo(share)} />
        <Cover problem={error ?? view.problem} lineCount={view.lineCount} />
      </div>
      <StatusBar view={view} />
    </section>
  )
}

/** Lies over the editor while there are no lines to show. */
function Cover({ problem, lineCount }: Pick<View, 'problem' | 'lineCount'>): ReactNode {
  const isFiltered = useViewOptions(({ level }) => level !== null)
  if (lineCount) return null
  const showAll = <Button onClick={() => useViewOptions.setState({ level: null })}>Show all levels</Button>
  return (
    <div className={styles.cover}>
      {problem !== null ? (
        <ErrorState title="This log cannot be shown">{problem}</ErrorState>
      ) : lineCount === null ? (
        <LoadingState label="Opening the log" />
      ) : isFiltered ? (
        <EmptyState icon={ListFilter} title="No lines at this level" actions={showAll} />
      ) : (
        <EmptyState icon={FileText} title="This log is empty">
          Lines appear here as they are written.
        </EmptyState>
      )}
    </div>
  )
}

function StatusBar({ view: { state, cursor } }: { view: View }): ReactNode {
  const facts = state && [
    `${state.counting ? 'about ' : ''}${plural(state.rows, 'line')}`,
    formatSize(state.size),
    ...(state.parts > 1 ? [plural(state.parts, 'part')] : []),
    state.scanning ? `${formatCount(state.errors)} errors so far` : plural(state.errors, 'error'),
  ]
  return (
    <div className={styles.status}>
      {cursor && cursor.line > 0 && (
        <button type="button" title={`Show in ${cursor.file}`} onClick={() => showInLogs(cursor)}>
          <span className="truncate">{baseName(cursor.file)}</span>:{cursor.line}
        </button>
      )}
      <span>{facts?.join(' · ')}</span>
    </div>
  )
}
