import { Crosshair } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import {
  baseName,
  formatCount,
  type ChainLink,
  type ChainNode,
  type Frame,
  frameworkOf,
  type Role,
} from '../../core/protocol'
import { useFinding } from '../state/finding'
import { withoutSourceFile } from '../ui/format'
import { useSelectedNoticed } from '../state/store'
import { Badge, Prose, type Tone } from '../ui/marks'
import styles from './chain.module.css'
import { packageOf, shortPath } from './code-paths'
import { FrameDetails } from './FrameDetails'
import type { Item } from './outline'

export const LINK_LABELS: Record<ChainLink, string> = {
  'during-handling': 'during handling of that',
  'direct-cause': 'which directly caused',
}

const ROLES: Record<Role, { label: string; tone: Tone }> = {
  root: { label: 'Root cause', tone: 'danger' },
  wrapper: { label: 'Wrapper', tone: 'neutral' },
  mask: { label: 'Mask', tone: 'warning' },
  handled: { label: 'Handled', tone: 'neutral' },
  consequence: { label: 'Consequence', tone: 'neutral' },
}

const LOST_ROOT = { label: 'Root cause not shown', tone: 'warning' } as const
const NOTICED_ROOT = { label: 'Noticed', tone: 'neutral' } as const

// Lines of a message that show before it is asked for whole, and a low guess at the characters that fit one.
const CLAMP = { root: 5, other: 2, lineLength: 70 }

function untypedName({ message, frames }: ChainNode): string {
  if (!message.trim()) return 'Stack with no exception'
  return frames.length > 0 ? 'Crash' : 'Event'
}

function Message({ node }: { node: ChainNode }): ReactNode {
  const [whole, setWhole] = useState(false)
  const message = node.message.trim()
  const clamp = node.role === 'root' ? CLAMP.root : CLAMP.other
  const lines = message.split('\n').reduce((sum, { length }) => sum + (Math.ceil(length / CLAMP.lineLength) || 1), 0)
  const isLong = lines > clamp + 1
  if (!message) return null
  return (
    <>
      <pre className={styles.message} style={{ WebkitLineClamp: isLong && !whole ? clamp : undefined }}>
        {message}
      </pre>
      {isLong && (
        <button type="button" data-controls className={styles.more} onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : 'Show the whole message'}
        </button>
      )}
    </>
  )
}

function ExceptionContent({
  node,
  open,
  originLost,
}: {
  node: ChainNode
  open: boolean
  originLost: boolean
}): ReactNode {
  const noticed = useSelectedNoticed()
  const isWait = useFinding().finding?.category === 'hang' && node.role === 'root'
  const rootLook = noticed ? NOTICED_ROOT : originLost ? LOST_ROOT : ROLES.root
  const { label, tone } = node.role === 'root' ? rootLook : ROLES[node.role]
  const [firstLine = ''] = node.message.trim().split('\n', 1)
  const process = [node.process, node.rank !== undefined && `rank ${node.rank}`, node.pid !== null && `pid ${node.pid}`]
    .filter(Boolean)
    .join(' · ')
  const name = node.type?.replace(/^(?:\w+\.)+/, '') ?? (isWait ? 'Wait' : untypedName(node))
  return (
    <>
      <div className={styles.line}>
        <strong className={`${styles.type} truncate`} title={node.type ?? undefined}>
          {name}
        </strong>
        <small className={`${styles.process} truncate`} title={[process, node.node].filter(Boolean).join(' on ')}>
          {process}
        </small>
        <Badge tone={tone}>
          {node.role === 'root' && <Crosshair aria-hidden />}
          {label}
        </Badge>
      </div>
      {open ? (
        <Message node={node} />
      ) : (
        firstLine && <code className={`${styles.preview} truncate`}>{withoutSourceFile(firstLine)}</code>
      )}
      <small className={styles.reason}>
        <Prose text={node.reason} />
      </small>
    </>
  )
}

function RunContent({ label, frames }: { label: string; frames: Frame[] }): ReactNode {
  const packages = new Set(
    frames.flatMap(({ file, owner }) => (owner === 'library' && (frameworkOf(file)?.name ?? packageOf(file))) || []),
  )
  const last = frames.at(-1)
  const hints = [
    [...packages].slice(0, 3).join(', '),
    last && `${frames.length > 1 ? 'down to ' : ''}${last.function || baseName(last.file)}`,
  ]
  return (
    <div className={styles.line}>
      <span className={styles.runLabel}>{label}</span>
      <small className="truncate">{hints.filter(Boolean).join(' · ')}</small>
    </div>
  )
}

export function FrameContent({
  frame,
  open,
  isUserLine,
}: {
  frame: Frame
  open: boolean
  isUserLine: boolean
}): ReactNode {
  return (
    <>
      <div className={styles.line}>
        <code className="truncate" title={frame.file}>
          {frame.file && (
            <b>
              {shortPath(frame.file)}
              {frame.line > 0 && `:${frame.line}`}
            </b>
          )}
          {frame.function && ` in ${frame.function}`}
        </code>
        {frame.repeats !== undefined && <Badge>{formatCount(frame.repeats)} more times</Badge>}
        {isUserLine && <Badge tone="accent">Your line</Badge>}
      </div>
      {frame.code && <code className={open ? styles.code : `${styles.code} truncate`}>{frame.code}</code>}
      {open && <FrameDetails frame={frame} />}
    </>
  )
}

export function ItemContent({ item, open, originLost }: { item: Item; open: boolean; originLost: boolean }): ReactNode {
  switch (item.kind) {
    case 'exception':
      return <ExceptionContent node={item.node} open={open} originLost={originLost} />
    case 'run':
      return <RunContent label={item.label} frames={item.frames} />
    case 'frame':
      return <FrameContent frame={item.frame} open={open} isUserLine={item.isUserLine} />
  }
}
