// The parts of a Markdown report that one run and several share.
import type { Cause, RunDiagnosis, RunOutcome } from '../../model/run'
import { runTitle } from '../../model/run-title'
import { errorText } from '../../model/strings'
import type { Trimmer } from '../detail'
import { shortCitation } from '../evidence-context'
import { entrypointText, jobText } from '../job-wording'
import { OUTCOME_LABELS, OUTCOME_STEPS, trimOutcome } from '../outcome-wording'
import { clip, firstTextLine, runFacts, shortPlace, trialsText } from '../wording'
import { blocks, code, plain, sentence, table } from './markdown-syntax'

export const CELL_LENGTH = 120

/** Its name, job, facts and outcome. */
export function environmentMarkdown({ run, trials }: RunDiagnosis, trimmer: Trimmer): string {
  const name = code(clip(runTitle(run), CELL_LENGTH))
  const facts = [...runFacts(run), trialsText(trials)].filter(Boolean).map((fact) => plain(clip(fact, CELL_LENGTH)))
  return blocks([
    `**${run.kind === 'text' ? 'Log' : 'Run'}** ${[name, ...facts].join(' · ')}`,
    [plain(jobText(run) ?? ''), code(entrypointText(run) ?? '')].filter(Boolean).join(': '),
    outcomeMarkdown(trimOutcome(run, trimmer)),
  ])
}

export function alertsMarkdown({ alerts }: RunDiagnosis, trimmer: Trimmer): string[] {
  return trimmer
    .first(alerts, trimmer.detail.evidence, 'further alerts')
    .map(({ text }) => `> ${sentence(trimmer.text(text))}`)
}

/** `counted` heads the last column. */
export function overviewMarkdown(
  entries: { cause: Cause; count: string }[],
  counted: string,
  trimmer: Trimmer,
): string {
  const rows = trimmer
    .first(entries, trimmer.detail.listed, 'the smallest causes')
    .map(({ cause: { root, originLost }, count }, index) => [
      String(index + 1),
      code(clip(firstTextLine(errorText(root)), CELL_LENGTH)) + (originLost ? ' (original error lost)' : ''),
      root.userFrame ? code(clip(shortPlace(root.userFrame), CELL_LENGTH)) : '',
      count,
    ])
  return table(['', 'Root cause', 'Where', counted], rows)
}

/** The outcome is trimmed already. */
function outcomeMarkdown({ outcome, outcomeReason, outcomeEvidence, outcomeSteps }: RunOutcome): string {
  return blocks([
    `**${OUTCOME_LABELS[outcome]}.** ${sentence(outcomeReason)}`,
    ...outcomeEvidence.map((evidence) => `> In ${code(shortCitation(evidence))}: ${code(evidence.text)}`),
    outcomeSteps.length > 0 && `**${OUTCOME_STEPS}**`,
    outcomeSteps.map((step, index) => `${index + 1}. ${sentence(step)}`).join('\n'),
  ])
}
