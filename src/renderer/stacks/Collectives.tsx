import type { ReactNode } from 'react'
import { withoutBackticks, type CollectiveRow, formatCount } from '../../core/protocol'
import { Badge } from '../ui/marks'
import styles from './stacks.module.css'

export function Collectives({ rows }: { rows: CollectiveRow[] }): ReactNode {
  return (
    <div className={styles.collectives} role="region" aria-label="Last collectives" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>Process group</th>
            <th>Ranks</th>
            <th data-number>Launched</th>
            <th data-number>Finished</th>
            <th>Waits in</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ group, label, enqueued, completed, operation, isBehind }, index) => (
            <tr key={index} data-continues={group === rows[index - 1]?.group}>
              <td>
                <span>{group}</span>
              </td>
              <td>
                {withoutBackticks(label.replace(/^ranks? /, ''))} {isBehind && <Badge tone="warning">Behind</Badge>}
              </td>
              <td data-number>{formatCount(enqueued)}</td>
              <td data-number>{formatCount(completed)}</td>
              <td>
                <code>{operation}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
