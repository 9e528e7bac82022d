// An error during a shutdown is not why the run ended.
import { latest, SECOND } from '../../model/clock'
import type { Ending, Failure } from '../../model/observation'

/** A worker whose driver is gone loses its peers and aborts within moments. */
const AFTER_DRIVER = new Set<Failure['source']>(['worker-log', 'ray-log'])

export function withoutTeardown(failures: Failure[], endings: Ending[], isLive: boolean): Failure[] {
  const drivers = endings.filter(({ unit, source }) => unit === 'driver' && source === 'ray-log')
  const isOver = !isLive && drivers.every(({ how }) => how === 'shut-down' || how === 'stopped')
  const end = isOver ? latest(drivers.map(({ time }) => time)) : null
  // A Serve app outlives the driver that deployed it.
  const isLate = ({ source, kind, time, serving }: Failure): boolean =>
    AFTER_DRIVER.has(source) &&
    !serving &&
    kind !== 'node-lost' &&
    kind !== 'stopped' &&
    (time ?? 0) > (end ?? Infinity) + SECOND
  const isAfterTraining = afterTraining(failures, endings)
  return failures.filter(
    (failure) => failure.setting !== 'outside-work' && !isLate(failure) && !isAfterTraining(failure),
  )
}

/** Engines and loaders complain as they are taken down. If that had failed the run, the driver would say so. */
function afterTraining(failures: Failure[], endings: Ending[]): (failure: Failure) => boolean {
  const end = endings.findLast(({ unit }) => unit === 'training')
  if (end?.how !== 'succeeded' || endings.some(({ how }) => how === 'failed')) return () => false
  const later = failures.filter(({ file, position }) => file === end.file && position > end.position)
  const hasFailed = later.some(({ isDriver, kind, setting, trial, root }) => {
    return trial !== undefined || (isDriver && kind === 'raised' && setting === undefined && root.type !== null)
  })
  const ofWorkers = new Set(hasFailed ? [] : later.filter(({ isDriver, serving }) => !isDriver && !serving))
  return (failure) => ofWorkers.has(failure)
}
