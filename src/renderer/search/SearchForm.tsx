import { Search } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import type { RunFile } from '../../core/protocol'
import { MatchOptions } from '../logs/MatchOptions'
import { LEVEL_CHOICES } from '../logs/view-options'
import { useRun, useStore } from '../state/store'
import { Select, TextField } from '../ui/fields'
import { Toolbar } from '../ui/layout'
import { nameOfId } from '../units/parts'
import { cancelSearch, changeQuery, useSearch } from './search-store'
import styles from './search.module.css'

const KINDS: { label: string; kinds: RunFile['kind'][] }[] = [
  { label: 'All files', kinds: [] },
  { label: 'error.txt', kinds: ['error'] },
  { label: 'Worker output', kinds: ['worker-out', 'worker-err'] },
  { label: 'Console', kinds: ['console'] },
  { label: 'Results', kinds: ['result', 'other'] },
  { label: "Ray's own logs", kinds: ['system', 'core-worker'] },
  { label: 'Events', kinds: ['event'] },
]
const KIND_CHOICES = KINDS.map(({ label, kinds }) => ({ label, value: kinds.join() }))
const CONTEXT_CHOICES = [0, 1, 2, 5, 10].map((lines) => ({
  value: String(lines),
  label: lines === 0 ? 'No context' : `Context ±${lines}`,
}))

export function SearchForm({ onSubmit }: { onSubmit: () => void }): ReactNode {
  const { pattern, regex, matchCase, trialId, kinds, level, context } = useSearch(({ query }) => query)
  const isInFront = useStore(({ place }) => place.tab === 'search')
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    // Someone who is stepping through the tabs keeps the focus there.
    if (isInFront && !document.activeElement?.matches('[role=tab]:focus-visible')) field.current?.select()
  }, [isInFront])

  const { run, trials, units } = useRun()
  // A lone text is the only log that its units have.
  const selected = useStore(({ place }) => (run.kind === 'text' ? null : place.unitId))
  const trialIds = [...new Set([trialId, selected])].filter((id) => typeof id === 'string')
  const owners = [
    { value: '', label: trials.length > 1 ? 'All trials' : 'The whole run' },
    ...trialIds.map((id) => ({ value: id, label: nameOfId(units, id) })),
  ]

  return (
    <search>
      <Toolbar>
        <TextField
          ref={field}
          className={styles.pattern}
          label="Search the logs"
          placeholder={regex ? 'Regular expression' : 'Text in any log of this run'}
          icon={Search}
          value={pattern}
          onChange={(text) => changeQuery({ pattern: text })}
          onKeyDown={({ key }) => (key === 'Enter' ? onSubmit() : key === 'Escape' && cancelSearch())}
        />
        <MatchOptions matchCase={matchCase} regex={regex} onChange={changeQuery} />
      </Toolbar>
      <div className={styles.filters}>
        <Select
          label={trials.length > 1 ? 'Trial' : 'Whose files'}
          value={trialId ?? ''}
          options={owners}
          onChange={(id) => changeQuery({ trialId: id || null })}
        />
        <Select
          label="Kind of file"
          value={kinds.join()}
          options={KIND_CHOICES}
          onChange={(value) =>
            changeQuery({ kinds: KINDS.find((choice) => choice.kinds.join() === value)?.kinds ?? [] })
          }
        />
        <Select
          label="Level of matches"
          value={level ?? 'all'}
          options={LEVEL_CHOICES}
          onChange={(value) => changeQuery({ level: value === 'all' ? null : value })}
        />
        <Select
          label="Context"
          value={String(context)}
          options={CONTEXT_CHOICES}
          onChange={(lines) => changeQuery({ context: Number(lines) })}
        />
      </div>
    </search>
  )
}
