import { useState, type ReactNode } from 'react'
import { plural, type Trial, type TrialMetrics } from '../../core/protocol'
import type { Query } from '../engine/use-query'
import { Button } from '../ui/Button'
import { CopyButton } from '../ui/CopyButton'
import { LoadingState, Notice } from '../ui/states'
import { MetricChart } from './MetricChart'
import { Section } from './Section'
import styles from './trial.module.css'

const PAGE = 6

/** A metric that stopped being a number comes first, then the losses. */
function interest({ name, points }: TrialMetrics['series'][number]): number {
  return (points.some(([, value]) => typeof value !== 'number') ? 2 : 0) + (/loss/i.test(name) ? 1 : 0)
}

export function Metrics({ trial, query }: { trial: Trial; query: Query<TrialMetrics> }): ReactNode {
  const [shown, setShown] = useState(PAGE)
  const title = trial.status === 'failed' ? 'Metrics up to the failure' : 'Metrics'
  if (query.state !== 'ready') {
    return (
      <Section title={title}>
        {query.state === 'loading' ? (
          <LoadingState label="Reading results" />
        ) : (
          <Notice tone="danger">{query.reason}</Notice>
        )}
      </Section>
    )
  }
  const { lastCheckpoint, missingCheckpoint, unreportedCheckpoint, seriesLimit } = query.value
  const series = query.value.series.toSorted((a, b) => interest(b) - interest(a))
  return (
    <>
      <Section title={title}>
        {series.length === 0 ? (
          <p className={styles.none}>
            {trial.reports === 0
              ? 'This trial has reported no result.'
              : `No numbers of its ${plural(trial.reports, 'result')} are in what was opened.`}
          </p>
        ) : (
          <div className={styles.metrics}>
            {series.slice(0, shown).map((one) => (
              <MetricChart key={one.name} series={one} />
            ))}
          </div>
        )}
        {seriesLimit && <Notice tone="warning">Only its first {seriesLimit} metrics are read.</Notice>}
        {series.length > shown && (
          <div>
            <Button size="small" onClick={() => setShown(shown + PAGE * 4)}>
              Show more ({series.length - shown} left)
            </Button>
          </div>
        )}
      </Section>
      <Section
        title="Last checkpoint"
        actions={lastCheckpoint && <CopyButton what="checkpoint path" text={lastCheckpoint} />}
      >
        {lastCheckpoint ? (
          <pre className={styles.code}>{lastCheckpoint}</pre>
        ) : (
          !missingCheckpoint && <p className={styles.none}>Ray reported none.</p>
        )}
        {missingCheckpoint && (
          <Notice tone="warning">
            Ray reported {lastCheckpoint && 'the later '}
            <code>{missingCheckpoint}</code>, but it is missing from what was opened.
          </Notice>
        )}
        {unreportedCheckpoint && (
          <Notice tone="warning">
            <code>{unreportedCheckpoint}</code> is in the trial’s folder, but Ray did not report it. It may be half
            written.
          </Notice>
        )}
      </Section>
    </>
  )
}
