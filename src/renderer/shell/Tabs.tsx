import {
  ChartGantt,
  ChartScatter,
  FlaskConical,
  Grid3x3,
  Layers,
  ListTree,
  ScrollText,
  Search,
  Server,
  type LucideIcon,
} from 'lucide-react'
import { Tabs as Radix } from 'radix-ui'
import { memo, useState, type ReactNode } from 'react'
import { useShallow } from 'zustand/shallow'
import { useCommands } from '../commands/registry'
import { showTab } from '../state/actions'
import type { Tab } from '../state/place'
import { useStore } from '../state/store'
import { Boundary } from '../ui/Boundary'
import { applies } from './applying-tabs'
import { PANES } from './panes'
import styles from './shell.module.css'

const TABS: { id: Tab; label: string; icon: LucideIcon }[] = [
  { id: 'chain', label: 'Chain', icon: ListTree },
  { id: 'logs', label: 'Logs', icon: ScrollText },
  { id: 'ranks', label: 'Ranks', icon: Grid3x3 },
  { id: 'trial', label: 'Trial', icon: FlaskConical },
  { id: 'timeline', label: 'Timeline', icon: ChartGantt },
  { id: 'parameters', label: 'Parameters', icon: ChartScatter },
  { id: 'nodes', label: 'Nodes', icon: Server },
  { id: 'search', label: 'Search', icon: Search },
  { id: 'stacks', label: 'Stacks', icon: Layers },
]

const Pane = memo(function Pane({ tab }: { tab: Tab }) {
  const Content = PANES[tab]
  return (
    <Boundary>
      <Content />
    </Boundary>
  )
})

export function Tabs(): ReactNode {
  const tab = useStore((state) => state.place.tab)
  const [visited, setVisited] = useState([tab])
  if (!visited.includes(tab)) setVisited([...visited, tab])
  // An address may name a tab that does not apply, whose pane then says so.
  const shown = useStore(useShallow(({ run }) => TABS.filter(({ id }) => id === tab || (run && applies(id, run)))))
  useCommands(
    shown.map(({ id, label, icon }, index) => ({
      id: `tab-${id}`,
      title: `Show ${label}`,
      group: 'Go to',
      icon,
      shortcut: `${index + 1}`,
      run: () => showTab(id),
    })),
  )
  return (
    <Radix.Root className={styles.tabs} value={tab} onValueChange={(value) => showTab(value as Tab)}>
      <Radix.List className={styles.tabList} aria-label="Views">
        {shown.map(({ id, label, icon: Icon }) => (
          <Radix.Trigger
            key={id}
            value={id}
            // Radix would focus it by script, which makes a click look like a key: a ring, and no focus for its pane.
            onMouseDownCapture={(event) => event.stopPropagation()}
            onClick={() => id !== tab && showTab(id)}
          >
            <Icon aria-hidden />
            {label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <div className={styles.panes}>
        {visited.map((id) => (
          <Radix.Content key={id} value={id} forceMount inert={id !== tab} tabIndex={-1} className={styles.pane}>
            <Pane tab={id} />
          </Radix.Content>
        ))}
      </div>
    </Radix.Root>
  )
}
