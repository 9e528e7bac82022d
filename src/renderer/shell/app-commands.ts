import {
  ArrowLeft,
  ArrowRight,
  ClipboardPaste,
  Command,
  FileText,
  FolderOpen,
  History,
  Keyboard,
  Link,
  Network,
  Settings,
  Sparkles,
  SunMoon,
} from 'lucide-react'
import { EXAMPLES } from '../../core/protocol'
import { registerCommands, runCommand } from '../commands/registry'
import { bridge, isMac } from '../host/bridge'
import { chooseAndOpen } from '../open/inputs'
import { changeSettings } from '../settings/change-settings'
import { closeDialog, openDialog } from '../state/actions'
import { currentLink } from '../state/address'
import { open } from '../state/session'
import { useStore } from '../state/store'
import { openRun } from '../state/watch'
import { useTheme } from '../theme/theme'
import { copyText } from '../ui/toast'

/** The two side buttons of a mouse. */
const MOUSE_COMMANDS: Record<number, string> = { 3: 'back', 4: 'forward' }

export const EXAMPLE_TITLES = { sweep: 'A failed sweep', ranks: 'A failed rank', hang: 'A hang' }

/** Commands that are there with or without a run. The desktop menu names them by id. */
export function registerAppCommands(): void {
  const opening = { group: 'Open' }
  const general = { group: 'Window' }
  registerCommands([
    {
      ...opening,
      id: 'open-folder',
      title: 'Open a folder',
      icon: FolderOpen,
      shortcut: 'Mod+O',
      run: () => chooseAndOpen('folder'),
    },
    { ...opening, id: 'open-file', title: 'Open a file or archive', icon: FileText, run: () => chooseAndOpen('file') },
    {
      ...opening,
      id: 'open-path',
      title: 'Type a path to open',
      icon: FolderOpen,
      shortcut: 'o',
      run: () => openDialog('open'),
    },
    { ...opening, id: 'paste-log', title: 'Paste a log', icon: ClipboardPaste, run: () => openDialog('paste') },
    { ...opening, id: 'connect', title: 'Connect to a cluster', icon: Network, run: () => openDialog('connect') },
    ...EXAMPLES.map((name) => ({
      ...opening,
      id: `example-${name}`,
      title: `Example: ${EXAMPLE_TITLES[name]}`,
      icon: Sparkles,
      run: () => open({ kind: 'example', name }),
    })),
    {
      ...opening,
      id: 'runs',
      title: 'All runs',
      icon: History,
      shortcut: 'r',
      enabled: () => useStore.getState().place.runId !== null,
      run: () => openRun(null),
    },
    {
      ...general,
      id: 'back',
      title: 'Back',
      icon: ArrowLeft,
      shortcut: isMac ? 'Mod+[' : 'Alt+ArrowLeft',
      run: () => history.back(),
    },
    {
      ...general,
      id: 'forward',
      title: 'Forward',
      icon: ArrowRight,
      shortcut: isMac ? 'Mod+]' : 'Alt+ArrowRight',
      run: () => history.forward(),
    },
    {
      ...general,
      id: 'copy-link',
      title: 'Copy link',
      icon: Link,
      shortcut: 'y',
      // No other program opens the desktop app's addresses.
      enabled: () => !bridge && useStore.getState().place.runId !== null,
      run: () => copyText(currentLink(), "link, with this server's token"),
    },
    {
      ...general,
      id: 'palette',
      title: 'Command palette',
      icon: Command,
      shortcut: 'Mod+K',
      run: () => openDialog('palette'),
    },
    {
      ...general,
      id: 'shortcuts',
      title: 'Keyboard shortcuts',
      icon: Keyboard,
      shortcut: '?',
      run: () => openDialog('shortcuts'),
    },
    {
      ...general,
      id: 'settings',
      title: 'Settings',
      icon: Settings,
      shortcut: 'Mod+,',
      run: () => openDialog('settings'),
    },
    {
      ...general,
      id: 'theme',
      title: 'Switch between light and dark',
      icon: SunMoon,
      run: () => changeSettings(() => ({ theme: useTheme.getState() === 'dark' ? 'light' : 'dark' })),
    },
  ])
  if (!bridge) return
  addEventListener('mouseup', (event) => {
    const id = MOUSE_COMMANDS[event.button]
    if (!id) return
    event.preventDefault()
    runCommand(id)
  })
  bridge.onMenuCommand((id) => {
    closeDialog()
    runCommand(id)
  })
}
