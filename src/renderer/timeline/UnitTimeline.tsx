import { scaleTime } from 'd3-scale'
import { useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { plural, type RunDiagnosis, type UnitPart } from '../../core/protocol'
import { selectPart, showUnitLog } from '../state/actions'
import { useStore } from '../state/store'
import { Segmented } from '../ui/fields'
import { clockTime, formatDuration, withoutSourceFile } from '../ui/format'
import { Spacer, Toolbar } from '../ui/layout'
import { PartIcon } from '../units/PartIcon'
import { PART_LABELS, stepOf, touchedBy, unitFacts, unitName, unitNoun, type Touch } from '../units/parts'
import { Axis } from './Axis'
import { rowStepOf, spanOf } from './rows'
import styles from './timeline.module.css'
import { useRowList } from './use-row-list'

/** Where the first step stands, in percent, the most room that one takes, and that all take. */
const STEPS = { first: 3, widest: 16, all: 50 }
const STEP_NAMES = ['First', 'Then', 'Later']
/** A mark to the right of this has its text on its left. */
const TEXT_FLIPS_AT = 55

const SCALES = [
  { value: 'time', label: 'By time' },
  { value: 'order', label: 'By order' },
] as const

interface Row extends Touch {
  /** Its step among those that its cause has, from 0. */
  column: number
  /** Such as "+15 s", after its cause began, or "waited 15 s". */
  delay: string | null
}

function rowsOf({ causes, units }: RunDiagnosis, isByTime: boolean): Row[] {
  return causes.flatMap(({ fingerprint }) => {
    const touches = touchedBy(units, fingerprint)
    const steps = [...new Set([0, ...touches.map(({ part }) => stepOf(part))])]
    const start = touches[0]?.part.part === 'began' ? touches[0].part.time : null
    const lasting = (time: number): string => (time < 1000 ? `${time} ms` : formatDuration(time))
    const delayOf = ({ time, waited }: UnitPart): string | null => {
      if (time !== null && start !== null && time > start) return `+${lasting(time - start)}`
      if (waited) return `waited ${lasting(waited)}`
      return time === null || isByTime ? null : clockTime(time)
    }
    const rows = touches.map((touch) => ({
      ...touch,
      column: steps.indexOf(stepOf(touch.part)),
      delay: delayOf(touch.part),
    }))
    const timeOf = ({ part }: Row): number => part.time ?? (part.part === 'began' ? 0 : Number.MAX_SAFE_INTEGER)
    return isByTime ? rows.sort((a, b) => timeOf(a) - timeOf(b)) : rows
  })
}

function Mark({ row: { part, delay }, percent }: { row: Row; percent: number | null }): ReactNode {
  const summary = withoutSourceFile(part.summary)
  if (percent === null) return <em className="truncate">no time in the logs · {summary}</em>
  const side = percent > TEXT_FLIPS_AT ? { left: 0, right: `${100 - percent}%` } : { left: `${percent}%`, right: 0 }
  return (
    <span className={styles.mark} data-part={part.part} data-flipped={percent > TEXT_FLIPS_AT} style={side}>
      <i />
      {delay && <b>{delay}</b>}
      <span className="truncate">{summary}</span>
    </span>
  )
}

/** The last event of each unit that a cause touched, by time or, as tracebacks carry none, by what led to what. */
export function UnitTimeline({ run, children }: { run: RunDiagnosis; children: ReactNode }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const unitId = useStore((state) => state.place.unitId)
  const fingerprint = useStore((state) => state.place.fingerprint)
  const timed = run.units.flatMap(({ parts }) => parts.map(({ time }) => time !== null))
  const hasTimes = timed.includes(true)
  const [chosenScale, setScale] = useState<'time' | 'order'>()
  const scale = hasTimes ? (chosenScale ?? (timed.includes(false) ? 'order' : 'time')) : 'order'
  const rows = useMemo(() => rowsOf(run, scale === 'time'), [run, scale])
  const lastColumn = rows.reduce((most, { column }) => Math.max(most, column), 0)
  const percentOfStep = (column: number): number =>
    STEPS.first + column * Math.min(STEPS.widest, STEPS.all / lastColumn)
  const percentAt = useMemo(() => {
    const times = rows.flatMap(({ part }) => part.time ?? [])
    const events = run.events.filter(({ kind }) => kind !== 'node-added').map(({ time }) => time)
    // Ticks are whole seconds, and the axis needs some.
    const moments = [...times, ...events].flatMap((time) => [time - 1000, time + 1000])
    const span = scale === 'time' && times.length > 0 && spanOf([], moments)
    return span ? scaleTime(span, [0, 100]) : null
  }, [rows, run.events, scale])
  const selected = rows.findIndex(({ unit, part }) => unit.id === unitId && part.fingerprint === fingerprint)
  const list = useRowList(scroller, rows.length, selected, unitId)
  const items = list.getVirtualItems()

  function onKeyDown(event: KeyboardEvent): void {
    const step = event.key === 'Enter' ? 0 : rowStepOf(event.key, list.range, rows.length)
    const row = step !== undefined && rows[Math.max(0, Math.min(rows.length - 1, selected + step))]
    if (!row) return
    event.preventDefault()
    selectPart(row.unit.id, row.part.fingerprint)
    if (event.key === 'Enter') showUnitLog(row.unit.id)
  }

  const units = useMemo(() => [...new Set(rows.map(({ unit }) => unit))], [rows])
  return (
    <>
      <Toolbar>
        {children}
        {hasTimes ? (
          <Segmented label="Scale" value={scale} options={SCALES} onChange={setScale} />
        ) : (
          <span
            className={`truncate ${styles.count}`}
            title="These errors carry no times. They stand by what led to what."
          >
            By order: these errors carry no times
          </span>
        )}
        <Spacer />
        <span className={styles.count}>Last events of {plural(units.length, unitNoun(units))}</span>
      </Toolbar>
      <div className={styles.chart}>
        {percentAt ? (
          <Axis percentAt={percentAt} events={run.events} />
        ) : (
          <div className={styles.axis} aria-hidden>
            {Array.from({ length: lastColumn + 1 }, (_, column) => (
              <div key={column} className={styles.tick} style={{ left: `${percentOfStep(column)}%` }}>
                <span>{lastColumn < STEP_NAMES.length ? STEP_NAMES[column] : column + 1}</span>
              </div>
            ))}
          </div>
        )}
        <div
          ref={scroller}
          className={styles.rows}
          role="listbox"
          aria-label="Last events, in order. Enter opens the log."
          aria-activedescendant={items.some(({ index }) => index === selected) ? `unit-row-${selected}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <div style={{ height: list.getTotalSize() }}>
            {items.map(({ index, start }) => {
              const row = rows[index]
              if (!row) return null
              const { unit, part } = row
              const time = part.time !== null && `at ${clockTime(part.time)}`
              const facts = [
                unitName(unit),
                PART_LABELS[part.part].toLowerCase(),
                time,
                row.delay?.startsWith('waited') && row.delay,
                part.summary,
              ].filter(Boolean)
              return (
                <div
                  key={`${part.fingerprint} ${unit.id}`}
                  id={`unit-row-${index}`}
                  role="option"
                  aria-selected={index === selected}
                  aria-posinset={index + 1}
                  aria-setsize={rows.length}
                  aria-label={facts.join(', ')}
                  title={`${facts.join(', ')}\n${unitFacts(unit)}`}
                  className={styles.row}
                  style={{ translate: `0 ${start}px` }}
                  onClick={() => selectPart(unit.id, part.fingerprint)}
                  onDoubleClick={() => showUnitLog(unit.id)}
                >
                  <span className={styles.label}>
                    <PartIcon part={part.part} />
                    <span className="truncate">{unitName(unit)}</span>
                  </span>
                  <span className={styles.track}>
                    <Mark
                      row={row}
                      percent={
                        percentAt ? (part.time === null ? null : percentAt(part.time)) : percentOfStep(row.column)
                      }
                    />
                  </span>
                </div>
              )
            })}
          </div>
        </div>
      </div>
    </>
  )
}
