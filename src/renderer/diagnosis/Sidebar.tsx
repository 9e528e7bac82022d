import { Bell, BellOff, Bot, Copy, Eye, Stethoscope } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { CATEGORY_NAMES, type Confidence, type Finding, type ReportScope } from '../../core/protocol'
import { useCommands } from '../commands/registry'
import { engine } from '../engine/client'
import { toggleMuted } from '../settings/change-settings'
import { useFinding } from '../state/finding'
import { findTrial, useRun, useSelectedCause, useSelectedNoticed, useStore } from '../state/store'
import { NOTICED_COLOUR, useCauseColour } from '../theme/colours'
import { IconButton } from '../ui/Button'
import { Spacer, Toolbar } from '../ui/layout'
import { Badge, Prose, Swatch, type Tone } from '../ui/marks'
import { Notice } from '../ui/states'
import { copyText, toastError } from '../ui/toast'
import styles from './diagnosis.module.css'
import { NoFailure } from './NoFailure'
import { Requests } from './Requests'
import { EvidenceList, NextSteps, Section, Suspects, UserLine } from './sections'
import { Whereabouts } from './Whereabouts'

const CONFIDENCE: Record<Confidence, { label: string; tone: Tone }> = {
  high: { label: 'High confidence', tone: 'success' },
  medium: { label: 'Medium confidence', tone: 'neutral' },
  low: { label: 'Low confidence', tone: 'warning' },
}

function Diagnosis({ finding }: { finding: Finding }): ReactNode {
  const cause = useSelectedCause()
  const wasRetried = useRun().recovered.some((recovered) => recovered === cause)
  const noticed = useSelectedNoticed()
  const causeColour = useCauseColour()
  const colour = noticed ? NOTICED_COLOUR : causeColour(cause?.fingerprint ?? finding.fingerprint)
  const { label, tone } = CONFIDENCE[finding.confidence]
  return (
    <>
      <div className={styles.summary}>
        <div>
          {noticed && (
            <Badge>
              <Eye aria-hidden />
              Noticed
            </Badge>
          )}
          <Badge>
            {!noticed && <Swatch colour={colour} />}
            {CATEGORY_NAMES[finding.category]}
          </Badge>
          <Badge tone={tone}>{label}</Badge>
          {wasRetried && <Badge title="Every attempt that failed this way was followed by another.">Tried again</Badge>}
        </div>
        <h2>
          <Prose text={finding.title} />
        </h2>
        {noticed && (
          <Notice>
            <Prose text={noticed.summary} />. <strong>It ended nothing.</strong>
          </Notice>
        )}
        <p>
          <Prose text={finding.explanation} />
        </p>
        {finding.originLost && (
          <Notice tone="warning">
            <strong>The original error is not in this input.</strong> The chain shows what is left of it.
          </Notice>
        )}
      </div>
      {cause && <Whereabouts cause={cause} />}
      {finding.root.userFrame && <UserLine frame={finding.root.userFrame} />}
      {cause && <Requests cause={cause} />}
      {finding.misleading && (
        <Section title="Why Ray says otherwise">
          <p>
            <Prose text={finding.misleading} />
          </p>
        </Section>
      )}
      {cause && <Suspects cause={cause} colour={colour} />}
      <NextSteps nextSteps={finding.nextSteps} snippet={finding.snippet} links={finding.links} />
      <EvidenceList finding={finding} />
    </>
  )
}

function copyDiagnosis(format: 'markdown' | 'brief'): void {
  const { run, place } = useStore.getState()
  const { runId, fingerprint, unitId, attempt } = place
  if (!runId || !fingerprint) return
  const trial = findTrial(run, unitId)
  const scope: ReportScope =
    trial && attempt ? { kind: 'trial', trialId: trial.id, attempt } : { kind: 'cause', fingerprint }
  engine
    .exportReport(runId, { format, scope, anonymize: false })
    .then(({ content }) => copyText(content, format === 'brief' ? 'brief' : 'diagnosis'), toastError)
}

export function Sidebar(): ReactNode {
  const { finding } = useFinding()
  const fingerprint = useStore((state) => state.place.fingerprint)
  const muted = useStore((state) => state.settings?.muted.includes(fingerprint ?? '')) ?? false
  const noticed = useSelectedNoticed()
  const body = useRef<HTMLDivElement>(null)
  useCommands([
    {
      group: 'This run',
      id: 'copy-diagnosis',
      title: 'Copy the diagnosis as Markdown',
      icon: Copy,
      enabled: () => fingerprint !== null,
      run: () => copyDiagnosis('markdown'),
    },
    {
      group: 'This run',
      id: 'copy-brief',
      title: 'Copy a brief for a coding agent',
      icon: Bot,
      enabled: () => fingerprint !== null,
      run: () => copyDiagnosis('brief'),
    },
    {
      group: 'Go to',
      id: 'focus-diagnosis',
      title: 'Focus the diagnosis',
      icon: Stethoscope,
      shortcut: 'd',
      run: () => body.current?.focus(),
    },
  ])
  return (
    <aside className={styles.sidebar} aria-label="Diagnosis">
      <Toolbar>
        <span className={styles.label}>Diagnosis</span>
        <Spacer />
        {fingerprint && (
          <>
            {!noticed && (
              <IconButton
                icon={muted ? BellOff : Bell}
                size="small"
                label="Mute this cause"
                aria-pressed={muted}
                onClick={() => toggleMuted(fingerprint)}
              />
            )}
            <IconButton
              icon={Copy}
              size="small"
              label="Copy the diagnosis as Markdown"
              onClick={() => copyDiagnosis('markdown')}
            />
            <IconButton
              icon={Bot}
              size="small"
              label="Copy a brief for a coding agent"
              onClick={() => copyDiagnosis('brief')}
            />
          </>
        )}
      </Toolbar>
      <div key={fingerprint} ref={body} className={styles.body} tabIndex={0}>
        {finding ? <Diagnosis finding={finding} /> : <NoFailure />}
      </div>
    </aside>
  )
}
