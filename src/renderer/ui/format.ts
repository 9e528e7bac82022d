import { baseName, type Time } from '../../core/protocol'

/** The format is made at its first use, since that is slow enough to hold up the window's start. */
export function timeFormat(options: Intl.DateTimeFormatOptions): (time: Time | Date) => string {
  let format: Intl.DateTimeFormat | undefined
  return (time) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(time)
}

export const formatTime = timeFormat({ dateStyle: 'medium', timeStyle: 'short' })
export const clockTime = timeFormat({ timeStyle: 'medium', hourCycle: 'h23' })

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000)
  // Ray writes most times in whole seconds.
  if (milliseconds < 1000) return 'under 1 s'
  if (milliseconds < 9950) return `${(milliseconds / 1000).toFixed(1)} s`
  if (seconds < 60) return `${seconds} s`
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`
}

/** A log's file name with Ray's long ids cut short, so that the pid at its end shows. */
export function logName(path: string): string {
  return baseName(path).replace(/([0-9a-f]{6})[0-9a-f]{18,}/g, '$1…')
}

/** A native error begins with the file that it was built from, which would fill a preview of one line. */
export function withoutSourceFile(error: string): string {
  return error.replace(/\[[^\s\]]{1,500}\.(?:cc|cpp|h):\d+\] /, '')
}
