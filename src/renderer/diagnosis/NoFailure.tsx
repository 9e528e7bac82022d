import type { ReactNode } from 'react'
import { formatCount, type Trial, type TrialStatus } from '../../core/protocol'
import { parametersOf } from '../list/config-text'
import { OutcomeDetails } from '../outcome/OutcomeDetails'
import { useRun, useSelectedTrial } from '../state/store'
import { STATUS_LABELS } from '../theme/colours'
import { formatDuration, formatTime } from '../ui/format'
import { Badge } from '../ui/marks'
import styles from './diagnosis.module.css'
import { Section } from './sections'

const PARAMETERS_SHOWN = 24

const TRIAL_SENTENCES: Record<TrialStatus, string> = {
  pending: 'This trial has not started yet.',
  running: 'This attempt is running and has not failed.',
  finished: 'This trial ran to its end with no failure.',
  recovered: 'This trial ran to its end after an earlier attempt had failed.',
  failed: 'This trial failed, but no error was found for this attempt.',
  unfinished: 'The run ended before this trial did. The trial itself raised no error in this attempt.',
}

function Facts({ facts }: { facts: [string, string | null | false][] }): ReactNode {
  return (
    <dl className={styles.facts}>
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt title={name}>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  )
}

function TrialSummary({ trial }: { trial: Trial }): ReactNode {
  const parameters = parametersOf(trial).slice(0, PARAMETERS_SHOWN)
  return (
    <>
      <div className={styles.summary}>
        <div>
          <Badge>{STATUS_LABELS[trial.status]}</Badge>
        </div>
        <h2>{trial.name}</h2>
        <p>{TRIAL_SENTENCES[trial.status]}</p>
      </div>
      <Section title="Progress">
        <Facts
          facts={[
            ['Attempts', formatCount(trial.attempts.length)],
            ['Results', formatCount(trial.reports)],
            ['Last result', trial.lastReportAt !== null && formatTime(trial.lastReportAt)],
          ]}
        />
      </Section>
      {parameters.length > 0 && (
        <Section title="Config">
          <Facts facts={parameters} />
        </Section>
      )}
    </>
  )
}

/** The sidebar while the selection holds no failure. */
export function NoFailure(): ReactNode {
  const { run } = useRun()
  const trial = useSelectedTrial()
  if (trial) return <TrialSummary trial={trial} />
  const { ray, python, os, startedAt, updatedAt, paths } = run
  return (
    <>
      <OutcomeDetails run={run} />
      <Section title="This run">
        <Facts
          facts={[
            ['Ray', ray],
            ['Python', python],
            ['System', os],
            ['Started', startedAt !== null && formatTime(startedAt)],
            ['Ran for', startedAt !== null && updatedAt !== null && formatDuration(updatedAt - startedAt)],
          ]}
        />
      </Section>
      {paths.length > 0 && (
        <Section title="Read from">
          {paths.map((path) => (
            <code key={path}>{path}</code>
          ))}
        </Section>
      )}
    </>
  )
}
