import {
  ArrowLeft,
  ArrowRight,
  ChevronDown,
  ChevronsUpDown,
  Command,
  FileOutput,
  GitCompareArrows,
  History,
  Link,
  Search,
  Settings,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCount, plural, runTitle } from '../../core/protocol'
import { runCommand } from '../commands/registry'
import { shortcutKeys } from '../commands/shortcuts'
import { host } from '../host/host'
import { LiveControls } from '../live/LiveControls'
import { OUTCOME_LOOKS, OutcomeBadge } from '../outcome/OutcomeBadge'
import { OutcomePopover } from '../outcome/OutcomePopover'
import { openDialog } from '../state/actions'
import { useRun, useStore } from '../state/store'
import { runDetails } from '../start/run-names'
import { openRun } from '../state/watch'
import { Button, IconButton } from '../ui/Button'
import { Spacer } from '../ui/layout'
import { Menu } from '../ui/Menu'
import { unitCounts } from '../units/parts'
import styles from './header.module.css'
import icon from './icon.svg'
import { JobLabel } from './JobLabel'
import { RunState } from './RunState'
import { TrialStrip } from './TrialStrip'
import { Warnings } from './Warnings'

const RUNS_OFFERED = 10

function RunSwitcher(): ReactNode {
  const { run } = useRun()
  const runs = useStore((state) => state.library?.runs) ?? []
  const others = runs.filter((other) => other.run.id !== run.id).slice(0, RUNS_OFFERED)
  if (others.length === 0) return null
  const details = runDetails(runs)
  const items = others.map((other) => ({
    // Pasted logs share a name, so a lone cause is named.
    label: `${[runTitle(other.run), details.get(other.run.id)].filter(Boolean).join(' · ')} · ${(other.causes.length === 1 && other.causes[0]?.title) || (other.causes.length > 0 ? plural(other.causes.length, 'cause') : OUTCOME_LOOKS[other.run.outcome].label)}`,
    run: () => openRun(other.run.id),
  }))
  return (
    <Menu items={[...items, { label: `All ${plural(runs.length, 'run')}`, icon: History, run: () => openRun(null) }]}>
      <Button variant="ghost" size="small" icon={ChevronsUpDown} title="Switch run">
        {plural(runs.length, 'run')}
      </Button>
    </Menu>
  )
}

function RunSummary(): ReactNode {
  const { run, trials, units, causes, noticed } = useRun()
  const counts = unitCounts(trials.length > 1 ? [] : units)
  const failed = trials.filter(({ status }) => status === 'failed').length
  return (
    <>
      <span aria-hidden className={styles.slash}>
        /
      </span>
      <h1 className="truncate" title={[run.name, ...run.paths].join('\n')}>
        {runTitle(run)}
      </h1>
      <RunSwitcher />
      <OutcomePopover run={run}>
        <button type="button" className={styles.outcome}>
          <OutcomeBadge run={run}>
            <ChevronDown aria-hidden />
          </OutcomeBadge>
        </button>
      </OutcomePopover>
      <RunState run={run} />
      <p className={styles.counts}>
        {trials.length > 0 && (
          <>
            {plural(trials.length, 'trial')} · <span data-failed={failed > 0}>{formatCount(failed)} failed</span> ·{' '}
          </>
        )}
        {counts.total && `${counts.total} · `}
        {counts.failed && (
          <>
            <span data-failed>{counts.failed}</span> ·{' '}
          </>
        )}
        {plural(causes.length, 'cause')}
        {noticed.length > 0 && <span data-optional> · {formatCount(noticed.length)} noticed</span>}
      </p>
      <JobLabel run={run} />
      {trials.length > 0 ? <TrialStrip /> : <Spacer />}
      <Warnings />
      <LiveControls />
      <Button variant="ghost" icon={Search} aria-label="Search" onClick={() => runCommand('search')}>
        <span data-optional>Search</span>
      </Button>
      {!host.isDesktop && (
        <IconButton icon={Link} label="Copy link" data-optional onClick={() => runCommand('copy-link')} />
      )}
      <IconButton icon={GitCompareArrows} label="Compare with an earlier run" onClick={() => openDialog('compare')} />
      <Button icon={FileOutput} aria-label="Export" onClick={() => openDialog('export')}>
        <span data-optional>Export</span>
      </Button>
    </>
  )
}

export function Header({ showsRun }: { showsRun: boolean }): ReactNode {
  const atStart = useStore((state) => state.place.runId === null)
  const logo = <img src={icon} alt="" width={22} height={22} />
  return (
    <header className={styles.header}>
      {host.isDesktop && (
        <>
          <IconButton icon={ArrowLeft} size="small" label="Back" data-optional onClick={() => runCommand('back')} />
          <IconButton
            icon={ArrowRight}
            size="small"
            label="Forward"
            data-optional
            onClick={() => runCommand('forward')}
          />
        </>
      )}
      {atStart ? (
        <span className={styles.home}>
          {logo}
          <strong>Raycause</strong>
        </span>
      ) : (
        <button type="button" className={styles.home} title="All runs" onClick={() => openRun(null)}>
          {logo}Runs
        </button>
      )}
      {showsRun ? <RunSummary /> : <Spacer />}
      <IconButton
        icon={Command}
        label="Command palette"
        title={`Command palette (${shortcutKeys('Mod+K').join(' ')})`}
        onClick={() => openDialog('palette')}
      />
      <IconButton icon={Settings} label="Settings" onClick={() => openDialog('settings')} />
    </header>
  )
}
