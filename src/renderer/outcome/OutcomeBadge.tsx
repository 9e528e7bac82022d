import { CircleCheck, CircleHelp, CircleStop, CircleX, Radio, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { withoutBackticks, type Outcome, type RunInfo } from '../../core/protocol'
import { Badge, type Tone } from '../ui/marks'

/** Each outcome has a word and a shape of its own. Only a known success is green. */
export const OUTCOME_LOOKS: Record<Outcome, { label: string; headline: string; icon: LucideIcon; tone: Tone }> = {
  succeeded: { label: 'Succeeded', headline: 'No failure was found', icon: CircleCheck, tone: 'success' },
  failed: { label: 'Failed', headline: 'The run failed', icon: CircleX, tone: 'danger' },
  stopped: { label: 'Stopped', headline: 'The run was stopped', icon: CircleStop, tone: 'neutral' },
  running: { label: 'Running', headline: 'The run is still going', icon: Radio, tone: 'accent' },
  unknown: { label: 'Outcome unknown', headline: 'How it ended is not known', icon: CircleHelp, tone: 'warning' },
}

export function OutcomeBadge({ run, children }: { run: RunInfo; children?: ReactNode }): ReactNode {
  const { label, icon: Icon, tone } = OUTCOME_LOOKS[run.outcome]
  return (
    <Badge tone={tone} title={withoutBackticks(run.outcomeReason)}>
      <Icon aria-hidden />
      {label}
      {children}
    </Badge>
  )
}
