import { File, Folder, FolderOpen } from 'lucide-react'
import { useId, useState, type KeyboardEvent, type ReactNode } from 'react'
import { baseName, formatCount } from '../../core/protocol'
import { engine } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { TextField } from '../ui/fields'
import { cleanPath } from './inputs'
import styles from './open.module.css'

interface Props {
  label: string
  placeholder: string
  value: string
  onChange: (value: string) => void
  onlyFolders?: boolean
}

const isFolder = (path: string): boolean => /[\\/]$/.test(path)

function commonStart([first = '', ...others]: string[]): string {
  let length = 0
  while (length < first.length && others.every((other) => other[length] === first[length])) length++
  return first.slice(0, length)
}

/** A path on the engine's machine. Tab completes it as a shell does, and the arrows and Enter pick from the list. */
export function PathField({ label, placeholder, value, onChange, onlyFolders = false }: Props): ReactNode {
  const id = useId()
  const [active, setActive] = useState<string | null>(null)
  const typed = cleanPath(value)
  const query = useQuery('paths', () => engine.completePath(typed), typed)
  const found = query.state === 'ready' ? query.value : { paths: [], total: 0 }
  // The answer for what was typed before stays until the next one comes.
  const paths = found.paths.filter(
    (path) =>
      typed && path !== typed && path.toLowerCase().startsWith(typed.toLowerCase()) && (!onlyFolders || isFolder(path)),
  )
  const index = active === null ? -1 : paths.indexOf(active)
  const more = found.total - found.paths.length

  function change(path: string): void {
    setActive(null)
    onChange(path)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const picked = paths[index]
    const completed = picked ?? (more > 0 ? '' : commonStart(paths))
    if (event.key === 'ArrowDown') setActive(paths[index + 1] ?? null)
    else if (event.key === 'ArrowUp') setActive(index < 0 ? (paths.at(-1) ?? null) : (paths[index - 1] ?? null))
    else if (event.key === 'Enter' && picked) change(picked)
    else if (event.key === 'Tab' && !event.shiftKey && completed.length > typed.length) change(completed)
    else return
    event.preventDefault()
  }

  return (
    <>
      <TextField
        label={label}
        icon={FolderOpen}
        placeholder={placeholder}
        value={value}
        onChange={change}
        onKeyDown={onKeyDown}
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={paths.length > 0}
        aria-controls={id}
        aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
      />
      <div
        id={id}
        role="listbox"
        aria-label="Completions"
        className={styles.completions}
        hidden={paths.length === 0}
        tabIndex={-1}
      >
        {paths.map((path, at) => (
          <div
            key={path}
            id={`${id}-${at}`}
            role="option"
            aria-selected={at === index}
            ref={at === index ? (option) => option?.scrollIntoView({ block: 'nearest' }) : undefined}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => change(path)}
          >
            {isFolder(path) ? <Folder aria-hidden /> : <File aria-hidden />}
            <span className="truncate">{baseName(path)}</span>
          </div>
        ))}
      </div>
      {paths.length > 0 && more > 0 && <p>Type more to see the other {formatCount(more)}.</p>}
    </>
  )
}
