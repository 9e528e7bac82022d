import { useMemo, type ReactNode } from 'react'
import { formatCount, type ReportFormat } from '../../core/protocol'
import styles from './export.module.css'

const PREVIEW_LENGTH = 100_000

export function Preview({ format, content }: { format: ReportFormat; content: string }): ReactNode {
  if (format === 'html') return <PagePreview html={content} />
  const rest = content.length - PREVIEW_LENGTH
  return (
    <pre className={styles.source} data-wrap={format === 'markdown'} role="region" aria-label="Preview" tabIndex={0}>
      {content.slice(0, PREVIEW_LENGTH)}
      {rest > 0 && <em>{`\n… ${formatCount(rest)} more characters are in the file.`}</em>}
    </pre>
  )
}

/** An empty sandbox: no script and no origin. Links are taken out, since the frame may go nowhere else. */
function PagePreview({ html }: { html: string }): ReactNode {
  const page = useMemo(() => html.replace(/<a href="[^"]*"/g, '<a'), [html])
  return <iframe className={styles.page} title="Preview" sandbox="" srcDoc={page} />
}
