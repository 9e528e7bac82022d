import { Command as Cmdk } from 'cmdk'
import { Box, Bug, ChevronRight, Eye, FlaskConical, History, Search } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import { plural, runTitle, withoutBackticks } from '../../core/protocol'
import { OUTCOME_LOOKS } from '../outcome/OutcomeBadge'
import { runDetails } from '../start/run-names'
import { closeDialog, selectCause, selectUnit } from '../state/actions'
import { useStore } from '../state/store'
import { openRun } from '../state/watch'
import { Modal } from '../ui/Dialog'
import { PART_LABELS, unitFacts, unitName } from '../units/parts'
import styles from './commands.module.css'
import { Keys } from './Keys'
import { inGroups, isEnabled, useCommandList, type Command } from './registry'

const PLACES_PER_GROUP = 8

/** Causes, what was noticed, trials, other units and runs to jump to. One that is named in full comes first. */
function destinations(words: string[], matches: (text: string) => boolean): Command[] {
  const { run, library } = useStore.getState()
  const causes = [...(run?.causes ?? []), ...(run?.recovered ?? [])].map((cause) => ({
    id: `cause ${cause.fingerprint}`,
    title: [withoutBackticks(cause.title), cause.root.type].filter(Boolean).join(' · '),
    group: 'Causes',
    icon: Bug,
    run: () => selectCause(cause.fingerprint),
  }))
  const noticed = (run?.noticed ?? []).map(({ fingerprint, summary }) => ({
    id: `noticed ${fingerprint}`,
    title: withoutBackticks(summary),
    group: 'Noticed',
    icon: Eye,
    run: () => selectCause(fingerprint),
  }))
  const trials = (run?.trials ?? []).map(({ id, status }) => ({
    id: `trial ${id}`,
    title: `${id} · ${status}`,
    group: 'Trials',
    icon: FlaskConical,
    run: () => selectUnit(id),
  }))
  const units = (run?.units ?? []).map((unit) => ({
    id: `unit ${unit.id}`,
    title: [unitName(unit), PART_LABELS[unit.parts[0]?.part ?? 'untouched'].toLowerCase(), unitFacts(unit)]
      .filter(Boolean)
      .join(' · '),
    group: 'Ranks and other units',
    icon: Box,
    run: () => selectUnit(unit.id),
  }))
  const details = runDetails(library?.runs ?? [])
  const runs = (library?.runs ?? []).map((summary) => ({
    id: `run ${summary.run.id}`,
    title: [
      runTitle(summary.run),
      details.get(summary.run.id),
      OUTCOME_LOOKS[summary.run.outcome].label,
      plural(summary.causes.length, 'cause'),
    ]
      .filter(Boolean)
      .join(' · '),
    group: 'Runs',
    icon: History,
    run: () => openRun(summary.run.id),
  }))
  const isNamed = ({ title }: Command): number => Number(title.toLowerCase().startsWith(`${words.join(' ')} ·`))
  return [causes, noticed, trials, units, runs].flatMap((list) =>
    list
      .filter(({ title }) => matches(title))
      .sort((a, b) => isNamed(b) - isNamed(a))
      .slice(0, PLACES_PER_GROUP),
  )
}

function run(command: Command): void {
  closeDialog()
  // Once the palette has let go of the focus, so that the command can take it.
  setTimeout(command.run)
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('')
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word))
  const commands = useCommandList().filter((command) => command.id !== 'palette' && isEnabled(command))
  const byTitle = commands.filter(({ title }) => matches(title))
  const found = byTitle.length > 0 ? byTitle : commands.filter(({ group, title }) => matches(`${group} ${title}`))
  const groups = [...inGroups(found), ...inGroups(words.length > 0 ? destinations(words, matches) : [])]
  return (
    <Modal width={600}>
      <Dialog.Title className="visually-hidden">Command palette</Dialog.Title>
      <Cmdk className={styles.palette} label="Command" shouldFilter={false} loop>
        <div className={styles.query}>
          <Search aria-hidden />
          <Cmdk.Input
            placeholder="Type a command, or a cause, trial, rank or run…"
            value={query}
            onValueChange={setQuery}
          />
        </div>
        {groups.length === 0 && <p role="status">Nothing matches “{query}”.</p>}
        <Cmdk.List hidden={groups.length === 0}>
          {groups.map(([group, items]) => (
            <Cmdk.Group key={group} heading={group}>
              {items.map((command) => {
                const Icon = command.icon ?? ChevronRight
                return (
                  <Cmdk.Item key={command.id} value={command.id} onSelect={() => run(command)}>
                    <Icon aria-hidden />
                    <span className="truncate">{command.title}</span>
                    {command.shortcut && <Keys shortcut={command.shortcut} />}
                  </Cmdk.Item>
                )
              })}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
      </Cmdk>
    </Modal>
  )
}
