import type { LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'
import styles from './overlays.module.css'

interface MenuItem {
  label: string
  icon?: LucideIcon
  run: () => void
}

/** `children` is the button that opens the menu. */
export function Menu({ items, children }: { items: MenuItem[]; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className={styles.menu} sideOffset={4} collisionPadding={8} align="start">
          {items.map(({ label, icon: Icon, run }, index) => (
            <DropdownMenu.Item key={index} className={styles.menuItem} onSelect={run}>
              {Icon && <Icon aria-hidden />}
              <span className="truncate">{label}</span>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
