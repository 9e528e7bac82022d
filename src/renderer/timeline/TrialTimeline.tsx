import { ChartGantt } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { plural, type RunDiagnosis } from '../../core/protocol'
import { Checkbox, Segmented } from '../ui/fields'
import { Spacer, Toolbar } from '../ui/layout'
import { EmptyState } from '../ui/states'
import { Chart } from './Chart'
import { rowsOf, spanOf } from './rows'
import styles from './timeline.module.css'

/** Beyond this, a trial is a sliver of the whole run. */
const ZOOM_FROM_TRIALS = 200

const ZOOMS = [
  { value: 'run', label: 'Whole run' },
  { value: 'view', label: 'Rows in view' },
] as const

export function TrialTimeline({
  run: { run, trials, events },
  children,
}: {
  run: RunDiagnosis
  children: ReactNode
}): ReactNode {
  const [onlyFailures, setOnlyFailures] = useState(false)
  const [zoom, setZoom] = useState<'run' | 'view'>(trials.length > ZOOM_FROM_TRIALS ? 'view' : 'run')
  const allRows = useMemo(() => rowsOf(trials, run.updatedAt), [trials, run.updatedAt])
  const rows = useMemo(
    () => (onlyFailures ? allRows.filter(({ trial }) => trial.attempts.some(({ failure }) => failure)) : allRows),
    [allRows, onlyFailures],
  )
  // A cluster may have started days before the run.
  const wholeSpan = useMemo(
    () =>
      spanOf(
        allRows,
        events.filter(({ kind }) => kind !== 'node-added').map(({ time }) => time),
      ),
    [allRows, events],
  )

  if (trials.length === 0 || !wholeSpan) {
    return (
      <>
        {children && <Toolbar>{children}</Toolbar>}
        <EmptyState icon={ChartGantt} title={trials.length === 0 ? 'No trials to draw' : 'No attempt has a time yet'}>
          {trials.length === 0
            ? 'The timeline shows the attempts of trials and the last events of other units, and this run has none.'
            : 'Bars appear once the logs show when trials started or ended.'}
        </EmptyState>
      </>
    )
  }
  return (
    <>
      <Toolbar>
        {children}
        <Segmented label="Time shown" value={zoom} options={ZOOMS} onChange={setZoom} />
        <Checkbox checked={onlyFailures} onChange={setOnlyFailures}>
          Only with failures
        </Checkbox>
        <Spacer />
        <span className={styles.count}>{plural(rows.length, 'trial')}</span>
      </Toolbar>
      {rows.length > 0 ? (
        <Chart rows={rows} events={events} wholeSpan={wholeSpan} zoomed={zoom === 'view'} />
      ) : (
        <EmptyState icon={ChartGantt} title="No attempt has failed" />
      )}
    </>
  )
}
