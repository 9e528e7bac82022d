import { Tag } from 'lucide-react'
import type { ReactNode } from 'react'
import { baseName, type Frame, type SourceContext } from '../../core/protocol'
import { changeSettings, switchOwner } from '../settings/change-settings'
import { useStore } from '../state/store'
import { Button } from '../ui/Button'
import { CopyButton } from '../ui/CopyButton'
import { Spacer } from '../ui/layout'
import { Menu } from '../ui/Menu'
import { Notice } from '../ui/states'
import { toast } from '../ui/toast'
import styles from './chain.module.css'
import { markablePaths } from './code-paths'
import { SourceAction } from './SourceAction'
import { useSource } from './use-source'

function MarkMenu({ frame }: { frame: Frame }): ReactNode {
  const codePaths = useStore((state) => state.settings?.codePaths)
  const [as, words] = frame.owner === 'user' ? (['library', 'library code'] as const) : (['own', 'my code'] as const)
  const items = markablePaths(frame.file).map((path) => ({
    label:
      path === frame.file ? `Only ${baseName(path)}` : `All under ${path.length > 56 ? `…${path.slice(-55)}` : path}`,
    run() {
      changeSettings((settings) => switchOwner(settings, path, as))
      toast(`Marked ${baseName(path)} as ${words}.`, 'neutral', {
        label: 'Undo',
        run: () => changeSettings(() => ({ codePaths })),
      })
    },
  }))
  return (
    <Menu items={items}>
      <Button size="small" variant="ghost" icon={Tag}>
        Mark as {words}
      </Button>
    </Menu>
  )
}

function SourceLines({
  source,
  frame,
}: {
  source: Extract<SourceContext, { state: 'shown' }>
  frame: Frame
}): ReactNode {
  return (
    <>
      {source.logged && (
        <Notice banner tone="warning">
          This line differs from the one that ran: <code>{source.logged}</code>
        </Notice>
      )}
      <pre className={styles.source}>
        {source.lines.map((text, index) => (
          <span key={index} data-here={source.firstLine + index === frame.line}>
            <i>{source.firstLine + index}</i>
            <span>{text}</span>
          </span>
        ))}
      </pre>
    </>
  )
}

/** An unfolded frame: the source around it, and what can be done with its file. */
export function FrameDetails({ frame }: { frame: Frame }): ReactNode {
  const query = useSource(frame)
  const isSaved = useStore((state) => state.run?.run.kind === 'report')
  const failure = query.state === 'failed' ? ({ state: 'unavailable', reason: query.reason } as const) : null
  const source = query.state === 'ready' ? query.value : failure
  return (
    <div className={styles.details} data-controls>
      {source?.state === 'shown' && <SourceLines source={source} frame={frame} />}
      <div className={styles.actions}>
        {source && <SourceAction source={source} />}
        {source?.state === 'needs-approval' && (
          <small className="truncate" title={source.folder}>
            Approves {source.folder}
          </small>
        )}
        {source?.state === 'unavailable' && (
          <small className="truncate" title={frame.file}>
            {source.reason}
          </small>
        )}
        <Spacer />
        {frame.owner !== 'native' && !isSaved && <MarkMenu frame={frame} />}
        <CopyButton what="path" text={frame.file} />
      </div>
    </div>
  )
}
