import { Eye, SquareArrowOutUpRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { SourceContext } from '../../core/protocol'
import { host } from '../host/host'
import { changeSettings, including } from '../settings/change-settings'
import { Button } from '../ui/Button'
import { MapSource } from './MapSource'

/** Opens a source file in the editor, or asks first where it is or whether to read its folder. */
export function SourceAction({ source }: { source: SourceContext }): ReactNode {
  // The button that was pressed gives way to another, which takes over the focus.
  const [wasPressed, setPressed] = useState(false)
  if (source.state === 'unavailable') return null
  if (source.state === 'elsewhere') return <MapSource file={source.file} onSubmit={() => setPressed(true)} />
  if (source.state === 'shown') {
    return (
      <Button
        autoFocus={wasPressed}
        size="small"
        icon={SquareArrowOutUpRight}
        onClick={() => host.openLink(source.editorUrl)}
      >
        Open in editor
      </Button>
    )
  }
  const approve = (): void =>
    changeSettings(({ approvedFolders }) => ({ approvedFolders: including(approvedFolders, source.folder) }))
  return (
    <Button size="small" icon={Eye} title={`Lets Raycause read Python files under ${source.folder}`} onClick={approve}>
      Show source
    </Button>
  )
}
