import { TriangleAlert } from 'lucide-react'
import { Popover } from 'radix-ui'
import type { ReactNode } from 'react'
import { plural } from '../../core/protocol'
import { useRun, useStore } from '../state/store'
import { Button } from '../ui/Button'
import { Prose } from '../ui/marks'
import styles from './header.module.css'

export function Warnings(): ReactNode {
  const ofEngine = useStore((state) => state.library?.warnings)
  const warnings = [...new Set([...useRun().warnings, ...(ofEngine ?? [])])]
  if (warnings.length === 0) return null
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="ghost" icon={TriangleAlert} className={styles.warningsButton}>
          {plural(warnings.length, 'warning')}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className={styles.warnings} aria-label="Warnings" sideOffset={6} collisionPadding={8}>
          <ul tabIndex={0}>
            {warnings.map((warning) => (
              <li key={warning}>
                <Prose text={warning} />
              </li>
            ))}
          </ul>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
