import { scaleTime } from 'd3-scale'
import { useRef, type KeyboardEvent, type ReactNode } from 'react'
import type { RunEvent, Time } from '../../core/protocol'
import { selectUnit } from '../state/actions'
import { useStore } from '../state/store'
import { Axis } from './Axis'
import { Overview } from './Overview'
import { rowStepOf, spanOf, type Row } from './rows'
import styles from './timeline.module.css'
import { openAttempt, rowId, TrialRow } from './TrialRow'
import { useRowList } from './use-row-list'

const OVERVIEW_FROM_ROWS = 60

interface Props {
  rows: Row[]
  events: RunEvent[]
  wholeSpan: [Time, Time]
  /** Whether the time axis covers only the rows in view. */
  zoomed: boolean
}

export function Chart({ rows, events, wholeSpan, zoomed }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const trialId = useStore((state) => state.place.unitId)
  const attempt = useStore((state) => state.place.attempt)
  const selectedIndex = rows.findIndex(({ trial }) => trial.id === trialId)
  const list = useRowList(scroller, rows.length, selectedIndex, trialId)
  const items = list.getVirtualItems()
  const { startIndex = 0, endIndex = 0 } = list.range ?? {}

  const inView = spanOf(rows.slice(startIndex, endIndex + 1))
  const span = (zoomed && inView) || wholeSpan
  const percentAt = scaleTime(span, [0, 100])

  function jumpTo(time: Time): void {
    const startedBefore = rows.findLastIndex(({ bars: [first] }) => first && first.start <= time)
    list.scrollToIndex(Math.max(0, startedBefore), { align: 'center' })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const rowStep = rowStepOf(event.key, list.range, rows.length)
    const attemptStep = { ArrowLeft: -1, ArrowRight: 1, Enter: 0 }[event.key]
    if (rowStep === undefined && attemptStep === undefined) return
    event.preventDefault()
    const trial = rows[Math.max(0, Math.min(rows.length - 1, selectedIndex + (rowStep ?? 0)))]?.trial
    if (!trial) return
    if (attemptStep === undefined || selectedIndex < 0) return selectUnit(trial.id)
    const target = trial.attempts.find(({ number }) => number === (attempt ?? 1) + attemptStep)
    if (target && attemptStep === 0) openAttempt(trial, target)
    else if (target) selectUnit(trial.id, target.number)
  }

  return (
    <>
      {rows.length >= OVERVIEW_FROM_ROWS && <Overview rows={rows} span={wholeSpan} inView={inView} onJump={jumpTo} />}
      <div className={styles.chart}>
        <Axis percentAt={percentAt} events={events} />
        <div
          ref={scroller}
          className={styles.rows}
          role="listbox"
          aria-label="Trials over time. Left and right choose an attempt, and Enter opens it."
          aria-activedescendant={items.some(({ index }) => index === selectedIndex) ? rowId(selectedIndex) : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <div style={{ height: list.getTotalSize() }}>
            {items.map(({ index, start }) => {
              const row = rows[index]
              return (
                row && (
                  <TrialRow
                    key={row.trial.id}
                    row={row}
                    index={index}
                    count={rows.length}
                    top={start}
                    selected={index === selectedIndex}
                    selectedAttempt={attempt}
                    percentAt={percentAt}
                  />
                )
              )
            })}
          </div>
        </div>
      </div>
    </>
  )
}
