import { FileX, ScrollText, WrapText } from 'lucide-react'
import { memo, useEffect, useMemo, useState, type ReactNode } from 'react'
import type { LogText } from '../../core/protocol'
import { useEditor } from '../monaco/use-editor'
import { showInLogs } from '../state/actions'
import { useHasLogs } from '../state/store'
import { IconButton } from '../ui/Button'
import { CopyButton } from '../ui/CopyButton'
import { Select } from '../ui/fields'
import { logName } from '../ui/format'
import { Spacer, Toolbar } from '../ui/layout'
import { EmptyState, ErrorState, LoadingState } from '../ui/states'
import styles from './chain.module.css'
import { Excerpt } from './excerpt'
import { mainLine } from './outline'
import type { ChainView } from './use-chain-view'
import { useExcerptEditor } from './use-excerpt-editor'

const MEASURED_WRAP_LENGTH = 30_000
const SETTLE_MS = 120

interface EditorProps {
  excerpt: Excerpt
  file: string
  view: ChainView
  wrap: boolean
  /** The user is stepping through trials. A new text is the dear part of each step, so it waits for the last. */
  unsettled: boolean
}

function ExcerptEditor({ excerpt, file, view, wrap }: EditorProps): ReactNode {
  const { attach, mounted, error } = useEditor({
    model: null,
    ariaLabel: 'Original text',
    showFoldingControls: 'always',
    unfoldOnClickAfterEndOfLine: true,
    renderLineHighlightOnlyWhenFocus: true,
    overviewRulerLanes: 0,
    wrappingIndent: 'indent',
  })
  // The quick way to wrap overlooks the labels of folds.
  const wrappingStrategy = excerpt.text.length < MEASURED_WRAP_LENGTH ? 'advanced' : 'simple'
  useEffect(
    () => mounted?.editor.updateOptions({ wordWrap: wrap ? 'on' : 'off', wrappingStrategy }),
    [mounted, wrap, wrappingStrategy],
  )
  useExcerptEditor(mounted, excerpt, file, view)
  if (error) return <ErrorState title="The text viewer could not be loaded">{error}</ErrorState>
  return (
    <div className={styles.viewer}>
      <div ref={attach} className={styles.editor} aria-busy={!mounted} />
      {!mounted && <LoadingState label="Loading the text viewer" />}
    </div>
  )
}

const SettledEditor = memo(ExcerptEditor, (_, next) => next.unsettled)

export function OriginalText({ excerpts, view }: { excerpts: LogText[]; view: ChainView }): ReactNode {
  const { subject, selectedAt, active } = view
  const hasLogs = useHasLogs()
  const [chosenWrap, setWrap] = useState<boolean>()
  const [settled, settle] = useState(subject)
  useEffect(() => {
    const timer = setTimeout(() => settle(subject), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [subject])
  // A file picked by hand holds until the next selection.
  const [picked, pick] = useState<Pick<ChainView, 'subject' | 'selectedAt'> & { file: string }>()
  const wanted =
    picked?.subject === subject && picked.selectedAt === selectedAt ? picked.file : (selectedAt ?? active)?.file
  const text = excerpts.find(({ file }) => file === wanted) ?? excerpts[0]
  const excerpt = useMemo(() => text && new Excerpt(text), [text])
  if (!text || !excerpt)
    return (
      <EmptyState icon={FileX} title="No original text">
        This failure left no text of its own.
      </EmptyState>
    )

  const { file, lines } = text
  // Wrapping would tear a traceback that is drawn in a box.
  const wrap = chosenWrap ?? lines.filter((line) => line.text.endsWith('│')).length < lines.length / 2
  const activeLine = active?.file === file ? mainLine(active) : (lines[0]?.number ?? 1)
  const line = selectedAt?.file === file ? selectedAt.line : activeLine
  const files = excerpts.map((other) => ({ value: other.file, label: logName(other.file) }))
  return (
    <section className={styles.text} aria-label="Original text">
      <Toolbar>
        <strong>Original text</strong>
        {files.length > 1 ? (
          <Select
            label="File"
            value={file}
            options={files}
            onChange={(chosen) => pick({ subject, selectedAt, file: chosen })}
          />
        ) : (
          <small className="truncate" title={file}>
            {logName(file)}
          </small>
        )}
        <Spacer />
        <IconButton
          icon={WrapText}
          size="small"
          label="Wrap lines"
          aria-pressed={wrap}
          onClick={() => setWrap(!wrap)}
        />
        <CopyButton what="original text" text={excerpt.text} />
        {hasLogs && (
          <IconButton
            icon={ScrollText}
            size="small"
            label="Open the whole file in Logs"
            onClick={() => showInLogs({ file, line })}
          />
        )}
      </Toolbar>
      <SettledEditor unsettled={settled !== subject} excerpt={excerpt} file={file} view={view} wrap={wrap} />
    </section>
  )
}
