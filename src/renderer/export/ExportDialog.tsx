import { Copy, Download, FileText } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { withoutBackticks, type ExportedReport, type ReportFormat, type ReportScope } from '../../core/protocol'
import { engine, errorMessage } from '../engine/client'
import { useQuery } from '../engine/use-query'
import { host } from '../host/host'
import { closeDialog } from '../state/actions'
import { useRun, useSelectedCause, useSelectedTrial } from '../state/store'
import { Button } from '../ui/Button'
import { Dialog } from '../ui/Dialog'
import { Checkbox, Field, Segmented, Select, TextField } from '../ui/fields'
import { ErrorState, LoadingState, Notice } from '../ui/states'
import { copyText, toast } from '../ui/toast'
import { readBaseline, useExportedComparison } from './baseline'
import styles from './export.module.css'
import { LeftoverList } from './LeftoverList'
import { Preview } from './Preview'
import { ReplacementList } from './ReplacementList'

const FORMATS: { value: ReportFormat; label: string; use: string }[] = [
  { value: 'html', label: 'HTML', use: 'One file that opens in any browser, offline, and prints well.' },
  { value: 'markdown', label: 'Markdown', use: 'For a GitHub issue or the Ray forum.' },
  { value: 'text', label: 'Text', use: 'As the command line prints it, for a chat or an e-mail.' },
  { value: 'brief', label: 'Brief', use: 'A few kilobytes of plain text, for a coding agent or a chat.' },
  { value: 'json', label: 'JSON', use: 'Opens again in Raycause, and serves as a baseline to compare with.' },
  { value: 'junit', label: 'JUnit', use: 'A test case for each trial, for CI.' },
  { value: 'csv', label: 'CSV', use: 'A row for each trial, with its parameters and cause.' },
]

function useScopes(): { value: ReportScope['kind']; label: string; scope: ReportScope }[] {
  const cause = useSelectedCause()
  const trial = useSelectedTrial()
  // Fixed on opening, since a live run can move the selection.
  const [scopes] = useState<ReturnType<typeof useScopes>>(() => [
    { value: 'run', label: 'Whole run', scope: { kind: 'run' } },
    ...(cause
      ? [
          {
            value: 'cause',
            label: `Cause: ${withoutBackticks(cause.title)}`,
            scope: { kind: 'cause', fingerprint: cause.fingerprint },
          } as const,
        ]
      : []),
    ...(trial
      ? [{ value: 'trial', label: `Trial: ${trial.id}`, scope: { kind: 'trial', trialId: trial.id } } as const]
      : []),
  ])
  return scopes
}

export function ExportDialog(): ReactNode {
  const run = useRun()
  const runId = run.run.id
  const scopes = useScopes()
  const [scopeKind, setScopeKind] = useState<ReportScope['kind']>('run')
  const [format, setFormat] = useState<ReportFormat>('html')
  const [anonymize, setAnonymize] = useState(true)
  const [typedWords, setTypedWords] = useState('')
  const [saveFailure, setSaveFailure] = useState<string>()
  const compared = useExportedComparison()
  const baseline = compared.runId === runId ? compared.choice : undefined
  const [compares, setCompares] = useState(true)
  const request = {
    format,
    anonymize,
    words: typedWords.split(',').flatMap((word) => word.trim() || []),
    scope: scopes.find(({ value }) => value === scopeKind)?.scope ?? { kind: 'run' },
  }
  const write = async (): Promise<ExportedReport> =>
    engine.exportReport(runId, {
      ...request,
      baseline: baseline && compares ? await readBaseline(baseline) : undefined,
    })
  // The preview stands still while it is read. What is saved or copied is written anew.
  const [refreshes, setRefreshes] = useState(0)
  const query = useQuery(JSON.stringify([request, compares, refreshes]), async () => ({ report: await write(), run }))
  const report = query.state === 'ready' ? query.value.report : undefined
  const isStale = query.state === 'ready' && query.value.run !== run

  function withNewest(use: (newest: ExportedReport) => unknown): void {
    write().then(use, (error: unknown) => setSaveFailure(errorMessage(error)))
  }

  async function save({ fileName, content }: ExportedReport, as: 'text' | 'pdf'): Promise<void> {
    const result = await host
      .save(as === 'pdf' ? fileName.replace(/html$/, 'pdf') : fileName, content, as)
      .catch((error: unknown) => ({ state: 'failed', reason: errorMessage(error) }) as const)
    setSaveFailure(result.state === 'failed' ? result.reason : undefined)
    if (result.state !== 'saved') return
    closeDialog()
    toast(`Saved ${result.path}`)
  }

  const footer = (
    <>
      <span className={`${styles.fileName} truncate`}>{report?.fileName}</span>
      <Button icon={Copy} disabled={!report} onClick={() => withNewest(({ content }) => copyText(content, 'report'))}>
        Copy
      </Button>
      {host.isDesktop && format === 'html' && (
        <Button icon={FileText} disabled={!report} onClick={() => withNewest((newest) => save(newest, 'pdf'))}>
          Save as PDF
        </Button>
      )}
      <Button
        icon={Download}
        variant="primary"
        disabled={!report}
        onClick={() => withNewest((newest) => save(newest, 'text'))}
      >
        Save
      </Button>
    </>
  )
  return (
    <Dialog title="Export a report" width={1100} footer={footer}>
      <div className={styles.formats}>
        <Segmented label="Format" value={format} options={FORMATS} onChange={setFormat} />
        <p className={styles.hint}>{FORMATS.find(({ value }) => value === format)?.use}</p>
      </div>
      {saveFailure && <Notice tone="danger">{saveFailure}</Notice>}
      {isStale && (
        <Notice
          actions={
            <Button size="small" onClick={() => setRefreshes(refreshes + 1)}>
              Refresh
            </Button>
          }
        >
          The run has changed since this preview. Save and Copy take it as it is now.
        </Notice>
      )}
      <div className={styles.columns}>
        <div className={styles.options}>
          <Field
            label="Scope"
            hint={
              scopes.length < 3 &&
              `Select a ${scopes.some(({ value }) => value === 'cause') ? '' : 'cause or '}trial beforehand to export it alone.`
            }
          >
            <Select label="Scope" value={scopeKind} options={scopes} onChange={setScopeKind} />
          </Field>
          {baseline && (
            <Field label="Comparison">
              <Checkbox checked={compares} onChange={setCompares}>
                Changes since {compared.name}
              </Checkbox>
            </Field>
          )}
          <Field
            label="Privacy"
            hint="Secrets are always masked. Patterns can miss things: read the report before you send it."
          >
            <Checkbox checked={anonymize} onChange={setAnonymize}>
              Anonymize people and machines
            </Checkbox>
            <TextField
              label="Words to replace"
              placeholder="Also replace: acme, my project"
              value={typedWords}
              onChange={setTypedWords}
            />
          </Field>
          {report?.leftovers && (
            <div className={styles.replaced}>
              <strong>Still in the report</strong>
              <LeftoverList
                leftovers={report.leftovers}
                onReplace={(word) => setTypedWords([...request.words, word].join(', '))}
              />
            </div>
          )}
          {report && (
            <div className={styles.replaced}>
              <strong>Replaced</strong>
              <ReplacementList replacements={report.replacements} />
            </div>
          )}
        </div>
        <div className={styles.preview}>
          {report && <Preview format={format} content={report.content} />}
          {query.state === 'loading' && <LoadingState label="Writing the report" />}
          {query.state === 'failed' && <ErrorState title="The report could not be made">{query.reason}</ErrorState>}
        </div>
      </div>
    </Dialog>
  )
}
