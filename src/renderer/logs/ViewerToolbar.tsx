import { ArrowDownToLine, Braces, ChevronDown, ChevronUp, FoldVertical, Hash, Search, WrapText } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { runCommand, useCommands, type Command } from '../commands/registry'
import { useStore } from '../state/store'
import { IconButton } from '../ui/Button'
import { Select, TextField } from '../ui/fields'
import { Spacer, Toolbar } from '../ui/layout'
import { toast, toastError } from '../ui/toast'
import type { LogWindow } from './log-window'
import styles from './logs.module.css'
import { LEVEL_CHOICES, useViewOptions } from './view-options'

/** A number, or a name and a number as the margin of a merged log shows them. */
const TYPED_LINE = /^(?:(.+):)?(\d[\d,]{0,14})$/

type Action = Required<Pick<Command, 'id' | 'title' | 'icon' | 'shortcut' | 'run'>> & { isOn?: boolean }

interface ViewerToolbarProps {
  logWindow: LogWindow | null
  isFollowing: boolean
  focusEditor: () => void
}

export function ViewerToolbar({ logWindow, isFollowing, focusEditor }: ViewerToolbarProps): ReactNode {
  const { level, wrap, fold, readable } = useViewOptions()
  const [line, setLine] = useState('')
  const [lineField, setLineField] = useState<HTMLInputElement | null>(null)
  const set = useViewOptions.setState

  function goToError(direction: 1 | -1): void {
    logWindow
      ?.goToError(direction)
      .then((found) => found || toast(`No error ${direction === 1 ? 'after' : 'before'} this line.`), toastError)
  }

  const actions: Action[] = [
    { id: 'previous-error', title: 'Previous error', icon: ChevronUp, shortcut: 'Shift+F8', run: () => goToError(-1) },
    { id: 'next-error', title: 'Next error', icon: ChevronDown, shortcut: 'F8', run: () => goToError(1) },
    {
      id: 'fold',
      title: 'Fold tracebacks',
      icon: FoldVertical,
      shortcut: 'z',
      isOn: fold,
      run: () => set({ fold: !fold }),
    },
    {
      id: 'json',
      title: 'Readable records',
      icon: Braces,
      shortcut: 'x',
      isOn: readable,
      run: () => set({ readable: !readable }),
    },
    { id: 'wrap', title: 'Wrap lines', icon: WrapText, shortcut: 'w', isOn: wrap, run: () => set({ wrap: !wrap }) },
    {
      id: 'follow',
      title: 'Follow the end',
      icon: ArrowDownToLine,
      shortcut: 'Shift+G',
      isOn: isFollowing,
      run: () => logWindow?.follow(!isFollowing),
    },
  ]
  const goToLine = {
    id: 'line',
    title: 'Go to line',
    icon: Hash,
    shortcut: 'Mod+G',
    run: () => lineField?.select(),
  }
  const focus = { id: 'focus', title: 'Focus the log', run: focusEditor }
  const enabled = (): boolean => useStore.getState().place.tab === 'logs'
  useCommands(
    [goToLine, focus, ...actions].map((action) => ({ ...action, id: `logs.${action.id}`, group: 'Logs', enabled })),
  )

  const buttons = actions.map(({ id, title, icon, isOn, run }) => (
    <IconButton key={id} label={title} icon={icon} aria-pressed={isOn} onClick={run} />
  ))
  return (
    <Toolbar>
      <Select
        label="Level"
        value={level ?? 'all'}
        options={LEVEL_CHOICES}
        onChange={(value) => set({ level: value === 'all' ? null : value })}
      />
      <TextField
        ref={setLineField}
        className={styles.lineField}
        label="Go to line"
        placeholder="Line"
        icon={Hash}
        value={line}
        onChange={setLine}
        onKeyDown={(event) => {
          const [, origin, number] = TYPED_LINE.exec(line.trim()) ?? []
          if (event.key !== 'Enter' || line.trim() === '') return
          event.preventDefault()
          if (number === undefined) toast('Type the number of a line, or a file and a line such as error.txt:12.')
          else
            logWindow
              ?.goToLine(Number(number.replaceAll(',', '')), origin?.trim().replaceAll('\xa0', ' '))
              .then(focusEditor, toastError)
        }}
      />
      <div className={styles.buttons}>
        {buttons.slice(0, 2)}
        <IconButton label="Find in this log" icon={Search} onClick={() => runCommand('logs.find')} />
      </div>
      <Spacer />
      <div className={styles.buttons}>{buttons.slice(2)}</div>
    </Toolbar>
  )
}
