// A Markdown report on several runs: each bug once, then each run's outcome.
import type { Trimmer } from '../detail'
import { NOTICED } from '../noticed-outline'
import { noCauseText } from '../outcome-wording'
import type { Report } from '../report'
import { type GroupSection, RETRIED, RUNS, type RunSection, trimRuns } from '../runs-outline'
import { causeMarkdown } from './markdown-cause'
import { noticedMarkdown } from './markdown-noticed'
import { alertsMarkdown, environmentMarkdown, overviewMarkdown } from './markdown-run'
import { blocks, code, plain } from './markdown-syntax'

export function runsMarkdown(report: Report, trimmer: Trimmer): string {
  const { heading, overview, earlyEnds, causes, recovered, noticed, runs } = trimRuns(report, trimmer)
  const section = ({ cause, occurrences, ...setting }: GroupSection, title: string): string =>
    causeMarkdown(cause, { ...setting, heading: title, environment: groupMarkdown(occurrences) }, trimmer)
  return blocks([
    `## ${heading}`,
    overview.length > 0 && overviewMarkdown(overview, 'Runs', trimmer),
    earlyEnds && plain(earlyEnds),
    ...causes.map((group, index) => section(group, `### ${index + 1}.`)),
    ...recovered.map((group) => section(group, `### ${RETRIED}:`)),
    noticed.causes.length > 0 && `### ${NOTICED}`,
    noticed.causes.map((each) => noticedMarkdown(each, noticed.whereOf(each))).join('\n'),
    runs.length > 0 && `## ${RUNS}`,
    runs.map((run) => runMarkdown(run, trimmer)).join('\n\n---\n\n'),
  ])
}

function groupMarkdown({ heading, rows, more }: GroupSection['occurrences']): string {
  const items = rows.flatMap(({ name, facts, error, requests }) => [
    `- ${[code(name), plain(facts)].join(' · ')}`,
    ...(error ? [`  - Error: ${code(error)}`] : []),
    ...(requests ? [`  - ${plain(requests)}`] : []),
  ])
  return blocks([plain(heading), [...items, ...(more ? [`- ${more}`] : [])].join('\n')])
}

function runMarkdown({ diagnosis, causes }: RunSection, trimmer: Trimmer): string {
  const items = causes.map(({ label, error }) => `- ${label}${error ? `: ${code(error)}` : ''}`)
  return blocks([
    environmentMarkdown(diagnosis, trimmer),
    items.join('\n') || noCauseText(diagnosis),
    ...alertsMarkdown(diagnosis, trimmer),
  ])
}
