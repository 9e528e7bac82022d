import type { NewCause, SaveResult } from '../../core/protocol'
import { bridge } from './bridge'

/** What the desktop app and a browser do differently. */
interface Host {
  /** Only the desktop app can save `pdf`. */
  isDesktop: boolean
  save(fileName: string, content: string, as?: 'text' | 'pdf'): Promise<SaveResult>
  copy(text: string): Promise<void>
  openLink(url: string): void
  notify(cause: NewCause): void
  onNotificationClick(listener: (cause: NewCause) => void): void
  setBadge(count: number): void
}

const DOWNLOAD_LIFETIME_MS = 60_000

function browserHost(): Host {
  let onClick: ((cause: NewCause) => void) | undefined
  return {
    isDesktop: false,
    async save(fileName, content, as = 'text') {
      if (as === 'pdf') return { state: 'failed', reason: 'Save the HTML report and print it from your browser.' }
      const link = document.createElement('a')
      link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
      link.download = fileName
      link.click()
      setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME_MS)
      return { state: 'saved', path: fileName }
    },
    copy: (text) => navigator.clipboard.writeText(text),
    openLink(url) {
      window.open(url, '_blank', 'noopener,noreferrer')
    },
    notify(cause) {
      if (!('Notification' in window) || Notification.permission !== 'granted') return
      const notification = new Notification(`${cause.runName}: ${cause.title}`, {
        body: cause.message,
        tag: `${cause.runId}/${cause.fingerprint}`,
      })
      notification.addEventListener('click', () => {
        window.focus()
        notification.close()
        onClick?.(cause)
      })
    },
    onNotificationClick(listener) {
      onClick = listener
    },
    setBadge(count) {
      // Browsers show a badge only for an installed page, and some refuse otherwise.
      if ('setAppBadge' in navigator) navigator.setAppBadge(count).catch(() => {})
    },
  }
}

function desktopHost(desktop: NonNullable<typeof bridge>): Host {
  return {
    isDesktop: true,
    save: (fileName, content, as = 'text') => desktop.save(fileName, content, as),
    copy: (text) => navigator.clipboard.writeText(text),
    openLink: (url) => desktop.openLink(url),
    notify: (cause) => desktop.notify(cause),
    onNotificationClick: (listener) => desktop.onNotificationClick(listener),
    setBadge: (count) => desktop.setBadge(count),
  }
}

export const host = bridge ? desktopHost(bridge) : browserHost()
