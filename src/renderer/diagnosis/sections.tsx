import { ExternalLink, ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  formatCount,
  plural,
  suspectWording,
  type Cause,
  type Evidence,
  type Finding,
  type Root,
  type Suspect,
} from '../../core/protocol'
import { shortPath } from '../chain/code-paths'
import { useReveal } from '../chain/reveal'
import { SourceAction } from '../chain/SourceAction'
import { useSource } from '../chain/use-source'
import { host } from '../host/host'
import { showPlotOf } from '../parameters/wanted-plot'
import { showInLogs, showTab } from '../state/actions'
import { isNoticed, useHasLogs, useStore } from '../state/store'
import { Button, IconButton } from '../ui/Button'
import { CopyButton } from '../ui/CopyButton'
import { logName } from '../ui/format'
import { Prose } from '../ui/marks'
import styles from './diagnosis.module.css'

export function Section({
  title,
  action,
  children,
}: {
  title: string
  action?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className={styles.section}>
      <div>
        <h3>{title}</h3>
        {action}
      </div>
      {children}
    </section>
  )
}

export function UserLine({ frame }: { frame: NonNullable<Root['userFrame']> }): ReactNode {
  const query = useSource(frame)
  const source = query.state === 'ready' ? query.value : null
  const code =
    frame.code ?? (source?.state === 'shown' ? source.lines[frame.line - source.firstLine]?.trim() : undefined)
  return (
    <Section title="Your line" action={source && <SourceAction source={source} />}>
      <div className={styles.box}>
        <div className={styles.caption}>
          <code className="truncate" title={frame.file}>
            <b>
              {shortPath(frame.file)}:{frame.line}
            </b>
            {frame.function && ` in ${frame.function}`}
          </code>
          <CopyButton what="location" text={`${frame.file}:${frame.line}`} />
        </div>
        {code && <pre>{code}</pre>}
      </div>
    </Section>
  )
}

function Share({ label, matching, total, colour }: Suspect['affected'] & { label: string; colour: string }): ReactNode {
  return (
    <div className={styles.share}>
      <span>
        <b>
          {formatCount(matching)} of {formatCount(total)}
        </b>{' '}
        {label}
      </span>
      <span aria-hidden>
        <i style={{ width: `${total && (100 * matching) / total}%`, background: colour }} />
      </span>
    </div>
  )
}

export function Suspects({ cause, colour }: { cause: Cause; colour: string }): ReactNode {
  if (cause.everyTrial) {
    return (
      <Section title="When it happens">
        <p>
          <strong>Every trial fails alike.</strong> {plural(cause.trials.length, 'trial')} ended, and each of them this
          way: look at the code or at what they share.
        </p>
      </Section>
    )
  }
  const [first] = cause.suspects
  if (!first) return null
  const plot = (
    <Button size="small" variant="ghost" onClick={() => (first.among ? showTab('ranks') : showPlotOf(first))}>
      {first.among ? 'Show the ranks' : 'Plot'}
    </Button>
  )
  return (
    <Section title="When it happens" action={plot}>
      {cause.suspects.map((suspect) => (
        <div key={`${suspect.parameter} ${suspect.condition}`} className={styles.suspect}>
          <p>
            {suspectWording(suspect).lead} <Prose text={`\`${suspect.parameter} ${suspect.condition}\``} />
          </p>
          <Share
            label={isNoticed(cause) ? 'where it was seen' : 'with this cause'}
            colour={colour}
            {...suspect.affected}
          />
          <Share label={`other ${suspect.among ?? 'trials'}`} colour="var(--status-unfinished)" {...suspect.others} />
        </div>
      ))}
    </Section>
  )
}

export function NextSteps({
  nextSteps,
  snippet,
  links = [],
}: Pick<Finding, 'nextSteps' | 'snippet' | 'links'>): ReactNode {
  if (nextSteps.length === 0 && !snippet && links.length === 0) return null
  return (
    <Section title="Next steps">
      <ol className={styles.steps}>
        {nextSteps.map((step) => (
          <li key={step}>
            <Prose text={step} />
          </li>
        ))}
      </ol>
      {snippet && (
        <div className={styles.box}>
          <div className={styles.caption}>
            {snippet.language}
            <CopyButton what="snippet" text={snippet.code} />
          </div>
          <pre>{snippet.code}</pre>
        </div>
      )}
      {/* A saved report can come from anyone, and so can its links. */}
      {links
        .filter(({ url }) => url.startsWith('https://'))
        .map(({ title, url }) => (
          <a
            key={url}
            className={styles.link}
            href={url}
            title={url}
            onClick={(event) => {
              event.preventDefault()
              host.openLink(url)
            }}
          >
            <ExternalLink aria-hidden />
            {title}
          </a>
        ))}
    </Section>
  )
}

export function Citation({ cited, onClick }: { cited: Evidence; onClick?: () => void }): ReactNode {
  return (
    <button type="button" title={`${cited.file}:${cited.line}`} disabled={!onClick} onClick={onClick}>
      <span className={styles.place}>
        <span className="truncate">{logName(cited.file)}</span>:{cited.line}
      </span>
      {cited.note && (
        <small>
          <Prose text={cited.note} />
        </small>
      )}
      <code>{cited.text.trim()}</code>
    </button>
  )
}

export function EvidenceList({ finding: { evidence, excerpts } }: { finding: Finding }): ReactNode {
  const hasLogs = useHasLogs()
  if (evidence.length === 0) return null

  function jump(cited: Evidence): void {
    const excerpted = excerpts.some(
      ({ file, lines }) => file === cited.file && lines.some(({ number }) => number === cited.line),
    )
    if (hasLogs && (!excerpted || useStore.getState().place.tab === 'logs')) return showInLogs(cited)
    showTab('chain')
    useReveal.setState({ target: { ...cited } })
  }

  return (
    <Section title="Evidence">
      <ul className={styles.evidence}>
        {evidence.map((cited, index) => (
          <li key={index} className={styles.box}>
            <Citation cited={cited} onClick={() => jump(cited)} />
            {hasLogs && (
              <IconButton
                icon={ScrollText}
                size="small"
                label={`Show line ${cited.line} in Logs`}
                onClick={() => showInLogs(cited)}
              />
            )}
          </li>
        ))}
      </ul>
    </Section>
  )
}
