import type { ReactNode } from 'react'
import { requestCount, type Cause } from '../../core/protocol'
import { CopyButton } from '../ui/CopyButton'
import { timeFormat } from '../ui/format'
import styles from './diagnosis.module.css'
import { Section } from './sections'

const moment = timeFormat({ dateStyle: 'medium', timeStyle: 'medium' })

/** The Serve requests that a cause failed. */
export function Requests({ cause: { requests, firstSeenAt, lastSeenAt } }: { cause: Cause }): ReactNode {
  if (!requests) return null
  const { deployment, ids } = requests
  return (
    <Section title="Requests">
      <p>
        <strong>{requestCount(requests)}</strong> failed{deployment && ` in ${deployment}`}.
      </p>
      {firstSeenAt !== null && lastSeenAt !== null && (
        <p>
          First {moment(firstSeenAt)}
          <br />
          Last {moment(lastSeenAt)}
        </p>
      )}
      <ul className={styles.box} aria-label="Request ids">
        {ids.map((id) => (
          <li key={id} className={styles.caption}>
            <code className="truncate">{id}</code>
            <CopyButton what="request id" text={id} />
          </li>
        ))}
      </ul>
    </Section>
  )
}
