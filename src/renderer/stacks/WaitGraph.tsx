import { Crosshair } from 'lucide-react'
import { useId, useMemo, type ReactNode } from 'react'
import { withoutBackticks, type StallGroup } from '../../core/protocol'
import { Prose } from '../ui/marks'
import { BOX, layOut } from './graph-layout'
import styles from './stacks.module.css'

interface WaitGraphProps {
  groups: StallGroup[]
  onChoose: (group: StallGroup) => void
}

export function WaitGraph({ groups, onChoose }: WaitGraphProps): ReactNode {
  const { width, height, boxes, arrows } = useMemo(() => layOut(groups), [groups])
  const head = useId()
  if (boxes.length < 2) return null
  return (
    <div className={styles.graph}>
      <ul style={{ width, height }} aria-label="Who waits for whom">
        {boxes.map(({ index, x, y }) => {
          const group = groups[index] as StallGroup
          const awaited = group.waitsFor.map((other) => groups[other]?.label).join(' and ')
          const sentence = withoutBackticks(`${group.label} ${group.doing}${awaited && `, held up by ${awaited}`}`)
          return (
            <li key={index} style={{ left: x, top: y, ...BOX }}>
              <button
                type="button"
                data-role={group.role}
                aria-label={sentence}
                title={sentence}
                onClick={() => onChoose(group)}
              >
                <strong>
                  {group.role === 'origin' && <Crosshair aria-hidden />}
                  <span className="truncate">{withoutBackticks(group.label)}</span>
                </strong>
                <small>
                  <Prose text={group.doing} />
                </small>
              </button>
            </li>
          )
        })}
      </ul>
      <svg width={width} height={height} aria-hidden>
        <marker id={head} viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0 L8,4 L0,8 z" />
        </marker>
        {arrows.map((path) => (
          <path key={path} d={path} markerEnd={`url(#${head})`} />
        ))}
      </svg>
    </div>
  )
}
