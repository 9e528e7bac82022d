import { BellOff, FileOutput, GitCompareArrows, Search } from 'lucide-react'
import { createElement, type ReactNode } from 'react'
import { Group, Panel, useDefaultLayout } from 'react-resizable-panels'
import { useCommands } from '../commands/registry'
import { Sidebar } from '../diagnosis/Sidebar'
import { ListPane } from '../list/ListPane'
import { RunNotices } from '../live/RunNotices'
import { toggleMuted } from '../settings/change-settings'
import { openDialog, showTab } from '../state/actions'
import { FindingProvider } from '../state/finding'
import { useStepCommands } from '../state/members'
import { useSelectedNoticed, useStore } from '../state/store'
import { Boundary } from '../ui/Boundary'
import { ResizeHandle } from '../ui/layout'
import { RUN_DIALOGS } from './panes'
import styles from './shell.module.css'
import { Tabs } from './Tabs'

function RunCommands(): ReactNode {
  const fingerprint = useStore((state) => state.place.fingerprint)
  const muted = useStore((state) => state.settings?.muted.includes(fingerprint ?? ''))
  const noticed = useSelectedNoticed()
  useStepCommands()
  const group = 'This run'
  useCommands([
    {
      group,
      id: 'search',
      title: 'Search the logs',
      icon: Search,
      shortcut: 'Mod+Shift+F',
      run: () => showTab('search'),
    },
    {
      group,
      id: 'export',
      title: 'Export a report',
      icon: FileOutput,
      shortcut: 'Mod+E',
      run: () => openDialog('export'),
    },
    {
      group,
      id: 'compare',
      title: 'Compare with another run',
      icon: GitCompareArrows,
      run: () => openDialog('compare'),
    },
    {
      group,
      id: 'mute',
      title: muted ? 'Unmute this cause' : 'Mute this cause',
      icon: BellOff,
      shortcut: 'm',
      enabled: () => fingerprint !== null && !noticed,
      run: () => fingerprint && toggleMuted(fingerprint),
    },
  ])
  return null
}

function RunDialog(): ReactNode {
  const dialog = useStore((state) => state.dialog)
  const content = dialog && RUN_DIALOGS[dialog]
  return content && createElement(content)
}

export function RunView(): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: 'run', onlySaveAfterUserInteractions: true })
  return (
    <FindingProvider>
      <RunCommands />
      <RunNotices />
      <Group className={styles.columns} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
        <Panel
          id="list"
          defaultSize={innerWidth > 1600 ? 340 : 276}
          minSize={180}
          collapsible
          groupResizeBehavior="preserve-pixel-size"
        >
          <Boundary>
            <ListPane />
          </Boundary>
        </Panel>
        <ResizeHandle label="Resize the list" />
        <Panel id="views" minSize={440}>
          <Tabs />
        </Panel>
        <ResizeHandle label="Resize the diagnosis" />
        <Panel
          id="diagnosis"
          defaultSize={innerWidth > 1600 ? 440 : 356}
          minSize={240}
          collapsible
          groupResizeBehavior="preserve-pixel-size"
        >
          <Boundary>
            <Sidebar />
          </Boundary>
        </Panel>
      </Group>
      <RunDialog />
    </FindingProvider>
  )
}
