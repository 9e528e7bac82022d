import { ChevronsDownUp, ChevronsUpDown, ListTree, PanelBottom, PanelRight, ScrollText } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { Group, Panel, useDefaultLayout } from 'react-resizable-panels'
import type { Finding } from '../../core/protocol'
import { useCommands } from '../commands/registry'
import { OUTCOME_LOOKS } from '../outcome/OutcomeBadge'
import { showTab } from '../state/actions'
import { useFinding } from '../state/finding'
import { useRun, useSelectedNoticed, useSelectedTrial } from '../state/store'
import { Button, IconButton } from '../ui/Button'
import { ResizeHandle, Toolbar } from '../ui/layout'
import { EmptyState, Notice } from '../ui/states'
import { useWidth } from '../ui/use-width'
import styles from './chain.module.css'
import { ChainTree } from './ChainTree'
import { OriginalText } from './OriginalText'
import { isOpen } from './outline'
import { Subject } from './Subject'
import { useChainView } from './use-chain-view'

const SIDE_BY_SIDE_WIDTH = 960

function Chain({ finding, wide }: { finding: Finding; wide: boolean }): ReactNode {
  const view = useChainView(finding)
  const { standIn } = useFinding()
  const trial = useSelectedTrial()
  const [textHidden, setTextHidden] = useState(false)
  const treePanel = useRef<HTMLDivElement>(null)
  const orientation = wide ? 'horizontal' : 'vertical'
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: `chain-${orientation}`,
    onlySaveAfterUserInteractions: true,
  })
  const showsText = !textHidden || view.selectedAt?.from === 'evidence'
  const foldable = view.all.filter(({ kind }) => kind !== 'frame')
  const allOpen = foldable.every((item) => isOpen(item, view.folds))
  const toggleAll = (): void =>
    view.fold(Object.fromEntries(foldable.map(({ key, startsOpen }) => [key, !allOpen || startsOpen])))
  const foldLabel = allOpen ? 'Fold all but the root cause' : 'Unfold everything'

  function toggleText(): void {
    setTextHidden(showsText)
    if (view.active) view.select(view.active)
  }

  function focusTree(): void {
    showTab('chain')
    requestAnimationFrame(() => treePanel.current?.querySelector<HTMLElement>('[aria-selected=true]')?.focus())
  }

  useCommands([
    { group: 'Go to', id: 'focus-chain', title: 'Focus the chain', icon: ListTree, shortcut: 'c', run: focusTree },
    { group: 'This run', id: 'unfold', title: foldLabel, icon: ChevronsUpDown, shortcut: 'e', run: toggleAll },
    {
      group: 'This run',
      id: 'original-text',
      title: 'Show or hide the original text',
      icon: PanelBottom,
      shortcut: 't',
      run: toggleText,
    },
  ])

  return (
    <>
      <Toolbar>
        <Subject />
        <IconButton
          icon={allOpen ? ChevronsDownUp : ChevronsUpDown}
          size="small"
          label={foldLabel}
          onClick={toggleAll}
        />
        <IconButton
          icon={wide ? PanelRight : PanelBottom}
          size="small"
          label={showsText ? 'Hide the original text' : 'Show the original text'}
          onClick={toggleText}
        />
      </Toolbar>
      {standIn === 'unavailable' && trial && (
        <Notice banner>This attempt’s own text is not at hand. Shown is the chain of its cause.</Notice>
      )}
      <Group
        key={orientation}
        orientation={orientation}
        className={styles.split}
        defaultLayout={showsText ? defaultLayout : undefined}
        onLayoutChanged={showsText ? onLayoutChanged : undefined}
      >
        <Panel id="tree" elementRef={treePanel} minSize={120}>
          <ChainTree view={view} originLost={finding.originLost} />
        </Panel>
        {showsText && (
          <>
            <ResizeHandle label="Resize the original text" />
            <Panel id="text" defaultSize={wide ? '50%' : '42%'} minSize={100}>
              <OriginalText excerpts={finding.excerpts} view={view} />
            </Panel>
          </>
        )}
      </Group>
    </>
  )
}

function NoChain(): ReactNode {
  const trial = useSelectedTrial()
  const { outcome } = useRun().run
  const logs = (
    <Button icon={ScrollText} onClick={() => showTab('logs')}>
      Read the logs
    </Button>
  )
  if (!trial) {
    return (
      <EmptyState
        icon={OUTCOME_LOOKS[outcome].icon}
        title={outcome === 'running' ? 'No cause so far' : OUTCOME_LOOKS[outcome].headline}
        actions={logs}
      >
        {outcome === 'running'
          ? 'Leave this window open: the first one shows here by itself.'
          : 'There is no exception chain to show.'}
      </EmptyState>
    )
  }
  return (
    <>
      <Toolbar>
        <Subject />
      </Toolbar>
      <EmptyState icon={ListTree} title="No exception in this attempt" actions={logs}>
        {trial.attempts.some(({ failure }) => failure)
          ? 'Another attempt of this trial failed: pick it above.'
          : `The trial is ${trial.status}.`}
      </EmptyState>
    </>
  )
}

export function ChainPane(): ReactNode {
  const { finding } = useFinding()
  const noticed = useSelectedNoticed()
  const [measure, width] = useWidth()
  return (
    <div ref={measure} className={styles.pane} data-noticed={noticed !== undefined}>
      {finding ? width > 0 && <Chain finding={finding} wide={width >= SIDE_BY_SIDE_WIDTH} /> : <NoChain />}
    </div>
  )
}
