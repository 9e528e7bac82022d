import type { Time } from './run'

/** A time as Ray prints it, with no zone: milliseconds since 1970 as if that zone were UTC. */
export type WallTime = number

export const SECOND = 1000
export const MINUTE = 60 * SECOND

const QUARTER_HOUR = 15 * MINUTE
const LARGEST_OFFSET = 14 * 60 * MINUTE
const PRINTED_TIME = /(\d{4})-(\d\d)-(\d\d)[ _T](\d\d)[:-](\d\d)[:-](\d\d)(?:[,._](\d{3}))?/

/** The first time in a log line, or in the name of a session, state file or trial folder. */
export function wallTimeIn(text: string): WallTime | null {
  const parts = PRINTED_TIME.exec(text)
  if (!parts) return null
  const part = (index: number): number => Number(parts[index] ?? 0)
  return Date.UTC(part(1), part(2) - 1, part(3), part(4), part(5), part(6), part(7))
}

/** How far ahead of UTC a run's clock is, from one moment that it wrote down in both ways. */
export function zoneOffset(wall: WallTime | null, time: Time | null): number | null {
  if (wall === null || time === null) return null
  const offset = Math.round((wall - time) / QUARTER_HOUR) * QUARTER_HOUR
  return Math.abs(offset) <= LARGEST_OFFSET ? offset : null
}

/** With no known offset, the run is taken to be in this machine's zone. */
export function toTime(wall: WallTime, offset: number | null): Time
export function toTime(wall: WallTime | null, offset: number | null): Time | null
export function toTime(wall: WallTime | null, offset: number | null): Time | null {
  if (wall === null) return null
  return wall - (offset ?? -new Date(wall).getTimezoneOffset() * MINUTE)
}

export function toWallTime(time: Time | null | undefined, offset: number | null): WallTime | null {
  return time ? time + (offset ?? -new Date(time).getTimezoneOffset() * MINUTE) : null
}

/** Infinite where either time is not known. Never negative, so a clock that was set back delays no poll. */
export function timeApart(a: WallTime | null | undefined, b: WallTime | null | undefined): number {
  return typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) : Infinity
}

export function latest(times: (number | null | undefined)[]): number | null {
  let newest: number | null = null
  for (const time of times) if (typeof time === 'number' && (newest === null || time > newest)) newest = time
  return newest
}

export function earliest(times: (number | null | undefined)[]): number | null {
  let oldest: number | null = null
  for (const time of times) if (typeof time === 'number' && (oldest === null || time < oldest)) oldest = time
  return oldest
}
