import { Menu, type MenuItemConstructorOptions } from 'electron'
import { CHANNELS } from '../../core/desktop-channels'
import type { MenuCommand } from '../../core/protocol'
import { sendToWindow } from './main-window'

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' }

function item(label: string, command: MenuCommand, accelerator?: string): MenuItemConstructorOptions {
  return { id: command, label, accelerator, click: () => sendToWindow(CHANNELS.menuCommand, command) }
}

export function setMenu(recent: string[], open: (paths: string[]) => void): void {
  const isMac = process.platform === 'darwin'
  // A lone & would mark an access key.
  const recentItems = recent.map((path) => ({ label: path.replaceAll('&', '&&'), click: () => open([path]) }))
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('Open Folder…', 'open-folder', 'CmdOrCtrl+O'),
        item('Open File…', 'open-file', 'CmdOrCtrl+Shift+O'),
        { label: 'Open Recent', enabled: recent.length > 0, submenu: recentItems },
        item('Paste a Log…', 'paste-log'),
        item('Connect to a Cluster…', 'connect'),
        SEPARATOR,
        item('Export Report…', 'export', 'CmdOrCtrl+E'),
        item('Compare with an Earlier Run…', 'compare'),
        SEPARATOR,
        item('Settings…', 'settings', 'CmdOrCtrl+,'),
        SEPARATOR,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Back', 'back', isMac ? 'Cmd+[' : 'Alt+Left'),
        item('Forward', 'forward', isMac ? 'Cmd+]' : 'Alt+Right'),
        item('All Runs', 'runs'),
        item('Search the Run…', 'search', 'CmdOrCtrl+Shift+F'),
        item('Command Palette…', 'palette', 'CmdOrCtrl+K'),
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
        { role: 'toggleDevTools' },
      ],
    },
    { role: 'windowMenu' },
    {
      role: 'help',
      submenu: [
        item('Keyboard Shortcuts', 'shortcuts'),
        item('Example: A Failed Sweep', 'example-sweep'),
        item('Example: A Failed Rank', 'example-ranks'),
        item('Example: A Hang', 'example-hang'),
        { role: 'about' },
      ],
    },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
