import { SlidersHorizontal } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { formatCount, plural, suspectWording, type RunDiagnosis } from '../../core/protocol'
import { useOutcomes, type Outcome } from '../plot/outcomes'
import { selectCause } from '../state/actions'
import { useShownRun } from '../plot/use-shown-run'
import { Button } from '../ui/Button'
import { Select } from '../ui/fields'
import { Spacer, Toolbar } from '../ui/layout'
import { Badge, Prose } from '../ui/marks'
import { EmptyState, Notice } from '../ui/states'
import { dimensionsOf, outcomeDimension, type Dimension } from './dimensions'
import { ParameterPlot } from './ParameterPlot'
import styles from './parameters.module.css'
import { markAt } from './shapes'
import { useWantedPlot } from './wanted-plot'

const PAGE = 8

function reveal(card: HTMLElement | null): void {
  // The plots above it get their heights a frame later.
  requestAnimationFrame(() => {
    if (!card) return
    card.scrollIntoView({ block: 'start' })
    card.focus({ preventScroll: true })
    useWantedPlot.setState({ key: null })
  })
}

export function ParametersPane(): ReactNode {
  const run = useShownRun('parameters')
  const { trials, causes, recovered, noticed } = run
  const outcomes = useOutcomes(run)
  const dimensions = useMemo(
    () => dimensionsOf({ trials, causes, recovered, noticed }),
    [trials, causes, recovered, noticed],
  )
  const byOutcome = useMemo(() => outcomeDimension(trials, outcomes), [trials, outcomes])
  const [upKey, setUpKey] = useState(byOutcome.key)
  const [shown, setShown] = useState(PAGE)
  const wanted = useWantedPlot((plot) => plot.key)
  const wantedAt = dimensions.findIndex(({ key }) => key === wanted)
  if (wantedAt >= shown) setShown(wantedAt + 1)
  if (wanted === upKey) setUpKey(byOutcome.key)
  if (dimensions.length === 0) return <NothingVaries run={run} />

  const up = (dimensions.length > 1 && dimensions.find(({ key }) => key === upKey)) || byOutcome
  const plotted = dimensions.filter((dimension) => dimension !== up)
  const choices = dimensions.length > 1 ? [byOutcome, ...dimensions] : [byOutcome]
  return (
    <>
      <Toolbar>
        <span className={styles.muted}>Plot against</span>
        <Select
          label="Plot against"
          value={up.key}
          options={choices.map(({ key, name }) => ({ value: key, label: name }))}
          onChange={setUpKey}
        />
        <Spacer />
        <span className={styles.muted}>{plural(trials.length, 'trial')}</span>
      </Toolbar>
      <div className={styles.scroller}>
        <Legend outcomes={outcomes} />
        <SweepNotice run={run} />
        {plotted.slice(0, shown).map((dimension) => (
          <section
            key={dimension.key}
            className={styles.card}
            aria-label={dimension.name}
            tabIndex={-1}
            ref={dimension.key === wanted ? reveal : undefined}
          >
            <Heading dimension={dimension} outcomes={outcomes} />
            <ParameterPlot trials={trials} outcomes={outcomes} across={dimension} up={up} />
          </section>
        ))}
        {plotted.length > shown && (
          <div>
            <Button onClick={() => setShown(shown + PAGE)}>
              Show more ({formatCount(plotted.length - shown)} left)
            </Button>
          </div>
        )}
      </div>
    </>
  )
}

function NothingVaries({ run: { trials } }: { run: RunDiagnosis }): ReactNode {
  const hasConfigs = trials.some((trial) => Object.keys(trial.config).length > 0)
  const [title, reason] =
    trials.length < 2
      ? ['No sweep to compare', 'Parameters are plotted for a Tune experiment with two trials or more.']
      : hasConfigs
        ? ['Every trial has the same config', 'No parameter can explain why one failed and another did not.']
        : [
            'No configs were found',
            'Either the trials have none, or the experiment’s results folder is not among what was opened.',
          ]
  return (
    <EmptyState icon={SlidersHorizontal} title={title}>
      {reason}
    </EmptyState>
  )
}

function SweepNotice({ run: { causes } }: { run: RunDiagnosis }): ReactNode {
  if (causes.some((cause) => cause.everyTrial))
    return <Notice>Every trial that ended failed the same way, whatever its parameters.</Notice>
  if (causes.every((cause) => cause.trials.length === 0) || causes.some((cause) => cause.suspects.length > 0))
    return null
  return <Notice>No parameter stands out by more than chance would give.</Notice>
}

function Mark({ outcome }: { outcome: Outcome }): ReactNode {
  return (
    <svg width={14} height={14} className={styles.mark} aria-hidden>
      <path d={markAt(outcome.causeIndex, 4.5)(7, 7)} fill={outcome.colour} />
    </svg>
  )
}

function Legend({ outcomes }: { outcomes: Outcome[] }): ReactNode {
  return (
    <ul className={styles.legend} aria-label="Legend">
      {outcomes.map((outcome) => {
        const entry = (
          <>
            <Mark outcome={outcome} />
            <span className="truncate">{outcome.label}</span>
            <span className={styles.muted}>{formatCount(outcome.trials.length)}</span>
          </>
        )
        return (
          <li key={outcome.key} title={outcome.label}>
            {outcome.causeIndex === null ? (
              <span>{entry}</span>
            ) : (
              <button onClick={() => selectCause(outcome.key)}>{entry}</button>
            )}
          </li>
        )
      })}
    </ul>
  )
}

function Heading({
  dimension: { name, kind, suspects },
  outcomes,
}: {
  dimension: Dimension
  outcomes: Outcome[]
}): ReactNode {
  return (
    <div>
      <h2 className={styles.name}>
        <code className="truncate">{kind === 'time' ? 'start time (UTC)' : name}</code>
        {suspects.length > 0 && <Badge tone="warning">Suspect</Badge>}
      </h2>
      {suspects.map(({ cause, suspect }) => {
        const outcome = outcomes.find(({ key }) => key === cause.fingerprint)
        const { lead, counts } = suspectWording(suspect)
        return (
          <p key={cause.fingerprint} className={styles.finding}>
            {outcome && <Mark outcome={outcome} />}
            <span>
              <span className={outcome && 'visually-hidden'}>{cause.title}: </span>
              <Prose text={`${lead} \`${name} ${suspect.condition}\`: ${counts}`} />
            </span>
          </p>
        )
      })}
    </div>
  )
}
