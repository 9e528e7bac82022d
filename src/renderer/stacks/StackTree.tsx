import { Crosshair } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { baseName, stackTree, withoutBackticks, type StallGroup } from '../../core/protocol'
import { showInLogs } from '../state/actions'
import { Badge, Prose } from '../ui/marks'
import { VirtualTree } from '../ui/VirtualTree'
import styles from './stacks.module.css'
import { rowOf, stackRows, type StackRow } from './tree-rows'

function RowContent({ row }: { row: StackRow }): ReactNode {
  if (row.kind === 'fold') return <span className={styles.fold}>{row.label}</span>
  if (row.kind === 'branch') {
    const [only, other] = row.branch.groups
    const isOrigin = row.branch.groups.every(({ role }) => role === 'origin')
    return (
      <span className={styles.branch}>
        <strong>{withoutBackticks(row.branch.label)}</strong>
        <span className="truncate">{only && !other && <Prose text={only.doing} />}</span>
        {only?.hasMoved && !other && <Badge tone="success">Moved</Badge>}
        {isOrigin && (
          <Badge tone="danger">
            <Crosshair aria-hidden />
            Began here
          </Badge>
        )}
      </span>
    )
  }
  const { file, line, function: name, owner, code } = row.frame
  return (
    <span className={styles.frame} data-owner={owner} title={file}>
      <code className="truncate">
        <b>{line > 0 ? `${baseName(file)}:${line}` : baseName(file)}</b> in {name}
        {code && <i>{code}</i>}
      </code>
      {row.standing.some(({ role }) => role === 'origin') && <Badge tone="accent">Your line</Badge>}
    </span>
  )
}

export function StackTree({ groups, chosen }: { groups: StallGroup[]; chosen: StallGroup | undefined }): ReactNode {
  const [opened, setOpened] = useState(new Map<string, boolean>())
  const tree = useMemo(() => stackTree(groups), [groups])
  const rows = useMemo(() => stackRows(tree, opened), [tree, opened])
  return (
    <VirtualTree
      label="Merged stacks"
      rows={rows}
      selected={rowOf(rows, chosen)?.key ?? null}
      onFold={({ key }, open) => setOpened(new Map(opened).set(key, open))}
      onChoose={(row) =>
        row.kind === 'frame' && row.file !== null && showInLogs({ file: row.file, line: row.frame.logLine })
      }
    >
      {(row) => <RowContent row={row} />}
    </VirtualTree>
  )
}
