import { FileText, SearchX } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { formatCount, plural, VIEWER_LIMITS, type FileNode, type TreeFilter } from '../../core/protocol'
import { engine } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { Badge } from '../ui/marks'
import { EmptyState, ErrorState, LoadingState } from '../ui/states'
import type { TreeRow } from '../ui/tree-keys'
import { VirtualTree } from '../ui/VirtualTree'
import { formatSize } from './format-size'
import styles from './logs.module.css'
import { useFilesVersion } from './use-files-version'

/** Under a filter, folders open by themselves until they show this many files. */
const FEW_FILES = 40

type Row = FileNode & TreeRow & { depth: number }

interface FileTreeProps {
  runId: string
  filter: TreeFilter
  /** The open file, and the folders above it. */
  selected: { node: FileNode; folders: string[] } | null
  onChoose: (path: string) => void
}

export function FileTree({ runId, filter, selected, onChoose }: FileTreeProps): ReactNode {
  const [folded, setFolded] = useState<Record<string, boolean>>({})
  const [revealed, setRevealed] = useState<string>()
  if (selected && revealed !== selected.node.key) {
    setRevealed(selected.node.key)
    setFolded({ ...folded, ...Object.fromEntries(selected.folders.map((key) => [key, false])) })
  }
  const filesVersion = useFilesVersion()
  const version = useMemo(() => ({ filesVersion, folded, filter }), [filesVersion, folded, filter])
  const query = useQuery(runId, () => fetchRows(runId, filter, folded), version)

  if (query.state === 'loading') return <LoadingState label="Listing files" />
  if (query.state === 'failed') return <ErrorState title="The files cannot be listed">{query.reason}</ErrorState>
  if (query.value.length === 0) return <EmptyState icon={SearchX} title="No file matches" />
  return (
    <VirtualTree
      label="Files"
      rows={query.value}
      selected={selected?.node.key ?? null}
      onFold={({ key }, open) => setFolded({ ...folded, [key]: !open })}
      onChoose={({ key }) => onChoose(key)}
    >
      {({ key, label, files, errors, size }) => (
        <>
          {files === null && <FileText aria-hidden />}
          <span className="truncate" title={files === null ? key : undefined}>
            {label}
          </span>
          <span className={styles.count}>{files !== null && plural(files, 'file')}</span>
          {errors ? <Badge tone="danger">{errorCount(errors, files === null)}</Badge> : null}
          <span className={styles.size}>{size > 0 && formatSize(size)}</span>
        </>
      )}
    </VirtualTree>
  )
}

function errorCount(errors: number, isFile: boolean): string {
  const most = VIEWER_LIMITS.errorCount
  return isFile && errors > most ? `${formatCount(most)}+ errors` : plural(errors, 'error')
}

async function fetchRows(runId: string, filter: TreeFilter, folded: Record<string, boolean>): Promise<Row[]> {
  async function below(parent: string | undefined, depth: number): Promise<Row[]> {
    const nodes = await engine.fileTree(runId, parent ?? null, filter)
    const isFiltered = filter.text.trim() !== '' || filter.errorsOnly
    const opensAll = isFiltered && nodes.reduce((sum, { files }) => sum + (files ?? 1), 0) <= FEW_FILES
    const rows = nodes.map((node): Row => {
      const open = node.files === null ? undefined : !(folded[node.key] ?? !opensAll)
      return { ...node, parent, depth, open }
    })
    const opened = rows.filter(({ open }) => open)
    const inner = new Map(await Promise.all(opened.map(async ({ key }) => [key, await below(key, depth + 1)] as const)))
    return rows.flatMap((row) => [row, ...(inner.get(row.key) ?? [])])
  }
  return below(undefined, 0)
}
