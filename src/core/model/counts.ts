/** Groups digits by hand: the first use of `Intl` costs more than the rest of a small report. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** Such as "12 trials (8 failed) and 3 causes". */
export function wholeRunText({ trials, failed, causes }: { trials: number; failed: number; causes: number }): string {
  const ofTrials = trials > 0 ? `${plural(trials, 'trial')} (${formatCount(failed)} failed) and ` : ''
  return ofTrials + plural(causes, 'cause')
}

/** Such as "3 of 40 requests". Without a total, the count is of those that were logged. */
export function requestCount({ failed, total }: { failed: number; total: number | null }): string {
  return total === null
    ? `At least ${plural(failed, 'request')}`
    : `${formatCount(failed)} of ${plural(total, 'request')}`
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** A limit on size, as messages name it. */
export function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`
}

/** Such as `0.2 s`, `43 s` or `12 min`. */
export function formatDuration(milliseconds: number): string {
  const seconds = milliseconds / 1000
  if (seconds < 120) return `${seconds < 10 ? Math.max(0.1, Math.round(seconds * 10) / 10) : Math.round(seconds)} s`
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`
}
