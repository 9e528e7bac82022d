import { BellOff, ChevronRight, Eye } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import {
  CATEGORY_NAMES,
  formatCount,
  plural,
  withoutBackticks,
  type Cause,
  type Noticed,
  type Trial,
} from '../../core/protocol'
import { shortPath } from '../chain/code-paths'
import { useLive } from '../live/live-store'
import { useStore } from '../state/store'
import { STATUS_LABELS, useCauseColour, useTrialColour } from '../theme/colours'
import { Badge, StatusIcon, Swatch } from '../ui/marks'
import { PartIcon } from '../units/PartIcon'
import { unitFacts, unitName } from '../units/parts'
import { namedValues } from './config-text'
import styles from './list.module.css'
import type { ListRow } from './rows'

function Chevron({ open }: { open: boolean | undefined }): ReactNode {
  return (
    <span className={styles.chevron} data-chevron data-open={open}>
      {open !== undefined && <ChevronRight aria-hidden />}
    </span>
  )
}

function placeOf({ root: { userFrame } }: Cause): string | null {
  return userFrame && `${shortPath(userFrame.file)}:${userFrame.line}`
}

function CauseContent({ row: { cause, count, noun, open } }: { row: Extract<ListRow, { kind: 'cause' }> }): ReactNode {
  const { fingerprint, root } = cause
  const colour = useCauseColour()(fingerprint)
  const muted = useStore((state) => state.settings?.muted.includes(fingerprint))
  const isNew = useLive((live) =>
    live.unseenCauses.some((unseen) => unseen.runId === cause.run && unseen.fingerprint === fingerprint),
  )
  const newTrials = useLive(({ unseenTrials }) =>
    unseenTrials.size > 0 ? cause.trials.filter((id) => unseenTrials.has(id)).length : 0,
  )
  const title = withoutBackticks(cause.title)
  return (
    <>
      <Chevron open={open} />
      <div className={styles.cause} data-muted={muted} title={title}>
        <Swatch colour={colour} />
        <strong>{title}</strong>
        <span className={styles.count} title={plural(count, noun)}>
          {count > 0 && formatCount(count)}
        </span>
        <small>
          <span className="truncate">
            {[root.type?.split('.').at(-1) ?? CATEGORY_NAMES[cause.category], placeOf(cause)]
              .filter(Boolean)
              .join(' · ')}
          </span>
          {muted && <BellOff role="img" aria-label="Muted" />}
          {!muted && (isNew || newTrials > 0) && (
            <Badge tone="accent">{isNew ? 'New' : `${formatCount(newTrials)} new`}</Badge>
          )}
        </small>
      </div>
    </>
  )
}

function NoticedContent({ noticed }: { noticed: Noticed }): ReactNode {
  const summary = withoutBackticks(noticed.summary)
  return (
    <>
      <span className={styles.chevron}>
        <Eye aria-hidden />
      </span>
      <div className={styles.noticed} title={summary}>
        <span>{summary}</span>
        <small className="truncate">{placeOf(noticed) ?? CATEGORY_NAMES[noticed.category]}</small>
      </div>
    </>
  )
}

function TrialContent({ trial, keys }: { trial: Trial; keys: string[] }): ReactNode {
  const colour = useTrialColour()(trial)
  const unseen = useLive((live) => live.unseenTrials.has(trial.id))
  const parameters = namedValues(trial, keys)
  return (
    <div
      className={styles.trial}
      title={[trial.name, ...parameters.map(({ key, value }) => `${key}=${value}`)].join('\n')}
    >
      <StatusIcon status={trial.status} colour={trial.status === 'failed' ? colour : undefined} />
      <code>{trial.id}</code>
      <small className={styles.parameters}>
        {parameters.map(({ key, name, value }) => (
          <span key={key} data-short={name.length <= 3}>
            <span className="truncate">{name}</span>
            <span className="truncate">={value}</span>{' '}
          </span>
        ))}
      </small>
      {trial.attempts.length > 1 && (
        <small title={plural(trial.attempts.length, 'attempt')}>×{trial.attempts.length}</small>
      )}
      {unseen && <span role="img" aria-label="Unseen" className={styles.unseen} />}
    </div>
  )
}

export const RowContent = memo(function RowContent({ row, keys }: { row: ListRow; keys: string[] }): ReactNode {
  switch (row.kind) {
    case 'heading':
      return (
        <>
          <span className={styles.heading}>{row.label}</span>
          {row.detail && <small className={styles.detail}>{row.detail}</small>}
        </>
      )
    case 'cause':
      return <CauseContent row={row} />
    case 'noticed':
      return <NoticedContent noticed={row.noticed} />
    case 'trial': {
      const suspected = row.cause?.suspects.flatMap(({ kind, parameter }) => (kind === 'parameter' ? parameter : []))
      return <TrialContent trial={row.trial} keys={suspected?.length ? suspected : keys} />
    }
    case 'unit':
      return (
        <div className={styles.trial} title={[unitFacts(row.unit), row.part?.summary].filter(Boolean).join('\n')}>
          <PartIcon part={row.part?.part ?? 'untouched'} />
          <code>{unitName(row.unit)}</code>
          <small className="truncate">{unitFacts(row.unit)}</small>
        </div>
      )
    case 'untouched':
      return (
        <>
          <Chevron open={row.open} />
          <div className={styles.status}>{plural(row.count, row.noun)} with no error</div>
        </>
      )
    case 'status':
      return (
        <>
          <Chevron open={row.open} />
          <div className={styles.status}>
            <span aria-hidden>
              <StatusIcon status={row.status} />
            </span>
            {STATUS_LABELS[row.status]}
            <span className={styles.count}>{formatCount(row.count)}</span>
          </div>
        </>
      )
  }
})
