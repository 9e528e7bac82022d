import type { LucideIcon } from 'lucide-react'
import { useEffect, useLayoutEffect, useRef } from 'react'
import { create } from 'zustand'
import { groupBy } from '../../core/protocol'

export interface Command {
  id: string
  title: string
  /** The heading in the palette and in the list of shortcuts. */
  group: string
  icon?: LucideIcon
  /** Such as `Mod+Shift+F`, `F8` or `j`. `Mod` is ⌘ on macOS and Ctrl elsewhere. Plain keys rest while the user types. */
  shortcut?: string
  /** A command is listed among the shortcuts always, but offered and run only while this holds. */
  enabled?: () => boolean
  run: () => void
}

export const useCommandList = create<Command[]>(() => [])

/** Returns the function that takes them away again. */
export function registerCommands(commands: Command[]): () => void {
  useCommandList.setState((known) => [...known, ...commands], true)
  return () => useCommandList.setState((known) => known.filter((command) => !commands.includes(command)), true)
}

/** Offers commands while a component is mounted. The array need not be memoised. */
export function useCommands(commands: Command[]): void {
  // A ref, since the palette asks `enabled` while it renders.
  const latest = useRef(commands)
  useLayoutEffect(() => {
    latest.current = commands
  })
  const signature = commands.map(({ id, title }) => `${id} ${title}`).join('\n')
  useEffect(
    () =>
      registerCommands(
        latest.current.map((command, index) => ({
          ...command,
          enabled: () => latest.current[index]?.enabled?.() ?? true,
          run: () => latest.current[index]?.run(),
        })),
      ),
    [signature],
  )
}

export function isEnabled(command: Command): boolean {
  return command.enabled?.() ?? true
}

export function runCommand(id: string): void {
  useCommandList
    .getState()
    .findLast((command) => command.id === id && isEnabled(command))
    ?.run()
}

/** By heading. Of commands with one id, the last registered counts. Those of the open run come first. */
export function inGroups<Item extends Pick<Command, 'id' | 'group'>>(commands: Item[]): [string, Item[]][] {
  const groups = groupBy(new Map(commands.map((item) => [item.id, item])).values(), ({ group }) => group)
  const rank = (group: string): number => ['Open', 'Window'].indexOf(group)
  return [...groups].sort(([a], [b]) => rank(a) - rank(b))
}
