import { ChevronDown, ChevronUp, Search, X } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import type { TextQuery } from '../../core/protocol'
import { runCommand, useCommands } from '../commands/registry'
import { errorMessage } from '../engine/client'
import { useStore } from '../state/store'
import { IconButton } from '../ui/Button'
import { TextField } from '../ui/fields'
import { Toolbar } from '../ui/layout'
import { MatchOptions } from './MatchOptions'
import type { LogWindow } from './log-window'
import styles from './logs.module.css'
import { useViewOptions } from './view-options'

const NO_QUERY: TextQuery = { pattern: '', regex: false, matchCase: false }

const STEPS = [
  { id: 'logs.previous-match', title: 'Previous match', icon: ChevronUp, shortcut: 'Shift+F3', direction: -1 },
  { id: 'logs.next-match', title: 'Next match', icon: ChevronDown, shortcut: 'F3', direction: 1 },
] as const

interface FindBarProps {
  logWindow: LogWindow | null
  focusEditor: () => void
}

/** Finds text in the open log, as it is shown. It stands there only while something is looked for. */
export function FindBar({ logWindow, focusEditor }: FindBarProps): ReactNode {
  const { find: query, level } = useViewOptions()
  const field = useRef<HTMLInputElement>(null)
  const [status, setStatus] = useState<{ logWindow: LogWindow; text: string }>()
  const asked = useRef(0)

  async function step(wanted: TextQuery | null, direction: 1 | -1, includesHere = false): Promise<void> {
    const serial = ++asked.current
    if (!logWindow || !wanted?.pattern) return setStatus(undefined)
    setStatus({ logWindow, text: 'Searching…' })
    const none = level === null ? 'No matches' : 'No matches at this level'
    const texts = { found: '', wrapped: `Went round from the ${direction === 1 ? 'start' : 'end'}`, none }
    const text = await logWindow
      .goToMatch(wanted, direction, includesHere)
      .then((result) => texts[result], errorMessage)
    if (serial === asked.current) setStatus({ logWindow, text })
  }

  function change(part: Partial<TextQuery>): void {
    const find = { ...NO_QUERY, ...query, ...part }
    useViewOptions.setState({ find })
    void step(find, 1, true)
  }

  function open(): void {
    flushSync(() => useViewOptions.setState({ find: query ?? NO_QUERY }))
    field.current?.select()
  }

  function close(): void {
    void step(null, 1)
    useViewOptions.setState({ find: null })
    focusEditor()
  }

  function onKeyDown({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Escape') close()
    else if (key === 'Enter') void step(query, shiftKey ? -1 : 1)
  }

  const isInFront = (): boolean => useStore.getState().place.tab === 'logs'
  const stepping = { group: 'Logs', enabled: () => isInFront() && Boolean(query?.pattern) }
  useCommands([
    {
      group: 'Logs',
      id: 'logs.find',
      title: 'Find in this log',
      icon: Search,
      shortcut: 'Mod+F',
      enabled: isInFront,
      run: open,
    },
    ...STEPS.map((command) => ({ ...stepping, ...command, run: () => void step(query, command.direction) })),
  ])
  if (!query) return null
  const { pattern, regex, matchCase } = query
  const statusText = status?.logWindow === logWindow ? status.text : ''
  return (
    <Toolbar>
      <TextField
        ref={field}
        className={styles.findField}
        label="Find in this log"
        placeholder="Find in this log"
        icon={Search}
        value={pattern}
        onChange={(text) => change({ pattern: text })}
        onKeyDown={onKeyDown}
      />
      <span role="status" className={`truncate ${styles.findStatus}`} title={statusText}>
        {statusText}
      </span>
      <div className={styles.buttons}>
        <MatchOptions matchCase={matchCase} regex={regex} onChange={change} />
        {STEPS.map(({ id, title, icon }) => (
          <IconButton key={id} label={title} icon={icon} disabled={pattern === ''} onClick={() => runCommand(id)} />
        ))}
        <IconButton label="Stop finding" icon={X} onClick={close} />
      </div>
    </Toolbar>
  )
}
