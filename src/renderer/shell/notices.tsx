import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount, type Progress } from '../../core/protocol'
import { shortPath } from '../chain/code-paths'
import { engine } from '../engine/client'
import { useStore } from '../state/store'
import { Button, IconButton } from '../ui/Button'
import { Prose } from '../ui/marks'
import { Notice } from '../ui/states'
import { toastError } from '../ui/toast'
import styles from './shell.module.css'

export function ProblemList({ problems }: { problems: string[] }): ReactNode {
  return (
    <ul className={styles.problems} tabIndex={problems.length > 3 ? 0 : undefined}>
      {problems.map((problem) => (
        <li key={problem}>
          <Prose text={problem} />
        </li>
      ))}
    </ul>
  )
}

export function Problems(): ReactNode {
  const problems = useStore((state) => state.problems)
  if (problems.length === 0) return null
  const dismiss = (
    <IconButton icon={X} size="small" label="Dismiss" onClick={() => useStore.setState({ problems: [] })} />
  )
  return (
    <Notice banner tone="danger" actions={dismiss}>
      <ProblemList problems={problems} />
    </Notice>
  )
}

export function cancelOpen(): void {
  engine.cancelOpen().catch(toastError)
}

function FirstCause({ title, root }: NonNullable<Progress['firstCause']>): ReactNode {
  const { type, message, userFrame } = root
  return (
    <div role="group" aria-label="First cause" className={styles.firstCause}>
      <strong>
        First cause: <Prose text={title} />
      </strong>
      <code className="truncate">{`${type}: ${message}`}</code>
      {userFrame && <code className="truncate">{`${shortPath(userFrame.file)}:${userFrame.line}`}</code>}
    </div>
  )
}

export function OpenProgress(): ReactNode {
  const progress = useStore((state) => state.library?.progress)
  if (!progress) return null
  const { label, done, total, firstCause } = progress
  return (
    <div role="status" className={styles.progress}>
      <span className="truncate">{label}…</span>
      <small>{total ? `${Math.floor((100 * done) / total)}%` : done > 0 && formatCount(done)}</small>
      <Button size="small" onClick={cancelOpen}>
        Cancel
      </Button>
      <progress aria-label={label} value={total ? done : undefined} max={total ?? undefined} />
      {firstCause && <FirstCause {...firstCause} />}
    </div>
  )
}
