import { formatCount, plural } from '../model/counts'
import type { Finding } from '../model/finding'
import type { Incident } from '../model/incident'
import type { Origin } from '../model/run'
import { withoutBackticks } from '../model/strings'
import { className } from '../traceback/exception-line'

/** Such as "IndexError, caught 30 times in RewardWorker". */
export function noticedSummary(
  { origin, wentOn, trials }: Incident,
  { title, stall }: Finding,
  count: number,
  units: Origin[],
): string {
  if (stall) return stall.kind === 'no-stall' ? title : `${withoutBackticks(title)}. ${wentOn}`
  const { root, kind, setting, statement, subject } = origin
  if (statement === 'non-finite') return `${subject} was not finite when ${plural(trials.size, 'trial')} finished`
  const times = count === 1 ? 'once' : `${formatCount(count)} times`
  const names = [...new Set(units.flatMap(({ name, kind: unit }) => name ?? (unit === 'driver' ? 'the driver' : [])))]
  const place =
    trials.size > 1
      ? plural(trials.size, 'trial')
      : names.length > 2
        ? plural(units.length, 'worker')
        : names.join(' and ')
  const wasCaught = kind === 'logged' && setting !== 'background'
  const verb = root.type === null ? 'seen' : !wasCaught ? 'raised' : wentOn !== null || count > 1 ? 'caught' : 'logged'
  return `${className(root.type) || title}, ${verb} ${times}${place && ` in ${place}`}`
}
