import { ClipboardPaste, FolderOpen, FolderSearch, Network, Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { EXAMPLES, type Library } from '../../core/protocol'
import { runCommand } from '../commands/registry'
import { EXAMPLE_TITLES } from '../shell/app-commands'
import { ProblemList } from '../shell/notices'
import { Button } from '../ui/Button'
import { EmptyState, LoadingState, Notice } from '../ui/states'
import { CauseList } from './CauseList'
import { Places } from './Places'
import { RunList } from './RunList'
import styles from './start.module.css'

const WAYS = [
  { command: 'open-folder', icon: FolderOpen, title: 'Open a folder', hint: 'Results or a Ray session' },
  { command: 'paste-log', icon: ClipboardPaste, title: 'Paste a log', hint: 'A traceback or a console' },
  { command: 'connect', icon: Network, title: 'Connect', hint: 'To a cluster’s dashboard' },
]

function NoRuns({ progress }: Pick<Library, 'progress'>): ReactNode {
  const offer = (
    <Button variant="primary" icon={Sparkles} onClick={() => runCommand('example-sweep')}>
      Open an example
    </Button>
  )
  return (
    <div className={`${styles.card} ${styles.noRuns}`}>
      {progress ? (
        <LoadingState label="Looking for runs…" />
      ) : (
        <EmptyState icon={FolderSearch} title="No Ray runs found" actions={offer}>
          Raycause looked in the places below. A run that starts there appears by itself.
        </EmptyState>
      )}
    </div>
  )
}

export function StartPage({ library }: { library: Library }): ReactNode {
  return (
    <div className={styles.scroller}>
      <div className={styles.page}>
        <div>
          <h1>Why did my Ray run fail?</h1>
          <p>Pick a run, or drop a folder, log or archive anywhere on this window.</p>
        </div>
        <div className={styles.ways}>
          {WAYS.map(({ command, icon: Icon, title, hint }) => (
            <button key={command} type="button" className={styles.card} onClick={() => runCommand(command)}>
              <Icon aria-hidden />
              <strong>{title}</strong>
              <small>{hint}</small>
            </button>
          ))}
        </div>
        <div role="group" aria-label="Examples" className={styles.examples}>
          <small>Or try a recorded run:</small>
          {EXAMPLES.map((name) => (
            <Button key={name} size="small" icon={Sparkles} onClick={() => runCommand(`example-${name}`)}>
              {EXAMPLE_TITLES[name]}
            </Button>
          ))}
        </div>
        {library.offeredCluster && (
          <Notice icon={Network} actions={<Button onClick={() => runCommand('connect')}>Use this address</Button>}>
            <code>RAY_ADDRESS</code> names a cluster, whose dashboard should be at <code>{library.offeredCluster}</code>
            .
          </Notice>
        )}
        {library.warnings.length > 0 && (
          <Notice tone="warning">
            <ProblemList problems={library.warnings} />
          </Notice>
        )}
        <RunList library={library} whenEmpty={<NoRuns progress={library.progress} />} />
        <CauseList causes={library.causes} runs={library.runs} />
        <Places places={library.places} openings={library.openings} />
      </div>
    </div>
  )
}
