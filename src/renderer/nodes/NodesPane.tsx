import { Server } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { formatCount, plural } from '../../core/protocol'
import { useShownRun } from '../plot/use-shown-run'
import { Toolbar } from '../ui/layout'
import { Prose } from '../ui/marks'
import { EmptyState, Notice } from '../ui/states'
import { nodeRows, type NodeRow } from './node-rows'
import { NodeCard } from './NodeCard'
import styles from './nodes.module.css'

function summaryOf(nodes: NodeRow[]): string {
  const counted = (word: string, test: (node: NodeRow) => boolean): string[] => {
    const count = nodes.filter(test).length
    return count > 0 ? [`${formatCount(count)} ${word}`] : []
  }
  return [
    plural(nodes.length, 'node'),
    ...counted('with failures', ({ failures }) => failures.length > 0),
    ...counted('dead', ({ state }) => state === 'dead'),
    ...counted('without logs', ({ hasLogs }) => !hasLogs),
  ].join(' · ')
}

export function NodesPane(): ReactNode {
  const run = useShownRun('nodes')
  const rows = useMemo(() => nodeRows(run), [run])
  if (rows.length === 0) {
    return (
      <EmptyState icon={Server} title="No nodes are known">
        These inputs do not say where anything ran. Open the Ray session with them, or connect to the cluster.
      </EmptyState>
    )
  }
  const nodes = rows.filter(({ address }) => address !== null)
  const lacksLogs = nodes.some(({ hasLogs, failures, state }) => !hasLogs && (failures.length > 0 || state === 'dead'))
  return (
    <>
      <Toolbar>
        <span className={styles.summary}>{summaryOf(nodes)}</span>
      </Toolbar>
      {lacksLogs && (
        <Notice banner tone="warning">
          <Prose text="A crash's stack and a node's last words stay on that node. Where its logs are missing, copy its `session_*` folder and open it with this run." />
        </Notice>
      )}
      <ul className={styles.nodes} aria-label="Nodes" tabIndex={0}>
        {rows.map((row) => (
          <NodeCard key={row.address ?? ''} row={row} />
        ))}
      </ul>
    </>
  )
}
