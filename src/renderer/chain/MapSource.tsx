import { FolderSearch } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useState, type FormEvent, type ReactNode } from 'react'
import { baseName } from '../../core/protocol'
import { engine, errorMessage } from '../engine/client'
import { cleanPath } from '../open/inputs'
import styles from '../open/open.module.css'
import { PathField } from '../open/PathField'
import { Button } from '../ui/Button'
import { Field } from '../ui/fields'
import { Notice } from '../ui/states'

/** Asks for the checkout that holds a file of another machine. */
export function MapSource({ file, onSubmit }: { file: string; onSubmit: () => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const [problem, setProblem] = useState<string | null>(null)

  function change(path: string): void {
    setTyped(path)
    setProblem(null)
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    onSubmit()
    engine.mapSource(file, cleanPath(typed)).catch((error: unknown) => setProblem(errorMessage(error)))
  }

  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button size="small" icon={FolderSearch} title={`${file} is not on this machine`}>
          Find source
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className={styles.popover}
          aria-label="Find source"
          sideOffset={6}
          collisionPadding={8}
          data-controls
        >
          <form className={styles.form} onSubmit={submit}>
            <Field
              label={`Your checkout with ${baseName(file)}`}
              hint="Its Python files are then shown for this and later runs. Settings has the list."
            >
              <PathField label="Checkout" placeholder="~/code/project" value={typed} onChange={change} onlyFolders />
            </Field>
            {problem && <Notice tone="danger">{problem}</Notice>}
            <Button type="submit" variant="primary" disabled={!cleanPath(typed)}>
              Use this folder
            </Button>
          </form>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
