import { useDeferredValue, useEffect, useRef, useState, type MouseEvent, type ReactNode } from 'react'
import { plural, type Trial } from '../../core/protocol'
import { selectUnit } from '../state/actions'
import { useRun, useStore } from '../state/store'
import { resolveColour, STATUS_LABELS, useTrialColour } from '../theme/colours'
import { useTheme } from '../theme/theme'
import { useWidth } from '../ui/use-width'
import styles from './header.module.css'
import { stripLayout } from './strip-layout'

const HEIGHT = 26
const FAILED_HEIGHT = 18
const OTHER_HEIGHT = 10
const BASELINE = 21
const LEAST_SHARE = 3
const ROUNDED_WIDTH = 8

const isFailed = (trial: Trial): boolean => trial.status === 'failed'

interface Colours {
  colourOf: (trial: Trial) => string
  resolve: (colour: string) => string
}

/** Failures stand taller than the rest. In a shared column each colour gets its share, and a rare one still shows. */
function drawColumn(
  pen: CanvasRenderingContext2D,
  x: number,
  width: number,
  trials: Trial[],
  { colourOf, resolve }: Colours,
): void {
  const shares = new Map<string, number>()
  for (const colour of trials.map(colourOf)) shares.set(colour, (shares.get(colour) ?? 0) + 1)
  const height = trials.some(isFailed) ? FAILED_HEIGHT : OTHER_HEIGHT
  const least = Math.min(LEAST_SHARE, height / shares.size)
  let y = BASELINE
  // Statuses at the foot and causes above, in one order for all columns.
  for (const [colour, count] of [...shares].sort(([a], [b]) => (a < b ? 1 : -1))) {
    const part = least + ((height - least * shares.size) * count) / trials.length
    y -= part
    pen.fillStyle = resolve(colour)
    pen.beginPath()
    pen.roundRect(x, y, width, part, width >= ROUNDED_WIDTH ? 2.5 : 0)
    pen.fill()
  }
}

/** All trials in order, coloured by outcome. The list below offers the same by keyboard. */
export function TrialStrip(): ReactNode {
  const trials = useDeferredValue(useRun().trials)
  const selected = useStore((state) => state.place.unitId)
  const trialColour = useTrialColour()
  const theme = useTheme()
  const [measure, width] = useWidth()
  const [hovered, setHovered] = useState<Trial>()
  const canvas = useRef<HTMLCanvasElement>(null)
  const { perColumn, step } = stripLayout(trials.length, width)

  useEffect(() => {
    const pen = canvas.current?.getContext('2d')
    if (!pen || width === 0) return
    pen.canvas.width = width * devicePixelRatio
    pen.canvas.height = HEIGHT * devicePixelRatio
    pen.scale(devicePixelRatio, devicePixelRatio)
    const resolved: Record<string, string> = {}
    const resolve = (colour: string): string => (resolved[colour] ??= resolveColour(colour))
    const gap = perColumn > 1 ? 0 : Math.ceil(step / 8)
    for (let column = 0; column * perColumn < trials.length; column++) {
      const group = trials.slice(column * perColumn, (column + 1) * perColumn)
      const x = Math.round(column * step)
      const columnWidth = Math.round((column + 1) * step) - x - gap
      drawColumn(pen, x, columnWidth, group, { colourOf: trialColour, resolve })
      if (!group.some(({ id }) => id === selected)) continue
      pen.fillStyle = resolve('var(--text)')
      pen.fillRect(x, BASELINE + 2, columnWidth, 3)
    }
  }, [trials, selected, trialColour, theme, width, perColumn, step])

  function trialAt({ nativeEvent }: MouseEvent): Trial | undefined {
    const first = Math.floor(nativeEvent.offsetX / step) * perColumn
    const group = trials.slice(first, first + perColumn)
    return group.find(isFailed) ?? group[0]
  }

  return (
    <div ref={measure} className={styles.strip}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Outcomes of ${plural(trials.length, 'trial')}`}
        title={hovered && `${hovered.id} · ${STATUS_LABELS[hovered.status]}`}
        style={{ width, height: HEIGHT, cursor: hovered && 'pointer' }}
        onMouseMove={(event) => setHovered(trialAt(event))}
        onClick={(event) => {
          const trial = trialAt(event)
          if (trial) selectUnit(trial.id)
        }}
      />
    </div>
  )
}
