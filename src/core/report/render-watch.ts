import type { Cause, RunDiagnosis } from '../model/run'
import { runTitle } from '../model/run-title'
import { createTerminal } from './formats/terminal'
import { causeLines } from './formats/text-cause'
import { outcomeLines } from './formats/text-outcome'
import { oneLine, printableJson } from './plain-text'
import type { Aliases } from './privacy/anonymize'
import { redact, type RedactOptions } from './privacy/redact'

interface CauseOptions extends RedactOptions {
  format: 'text' | 'json'
  colour?: boolean
  /** Columns of the terminal. */
  width?: number
  anonymize?: boolean
}

// Kept between calls, so that a node has one stand-in for as long as a watch prints.
const aliases: Aliases = new Map()

/** One cause as `diagnose --watch` prints it, with its job. It ends in a line break, which in JSON is the only one. */
export async function renderCause(cause: Cause & { job?: string | null }, options: CauseOptions): Promise<string> {
  const { value } = await redact(cause, options.anonymize ? aliases : null, options)
  if (options.format === 'json') return `${printableJson(value)}\n`
  const terminal = createTerminal(options)
  const heading = value.job ? [terminal.colours.bold(`Job ${oneLine(value.job)}`)] : []
  return `${[...heading, ...causeLines(terminal, value, '●')].join('\n')}\n\n`
}

/** A run's name and outcome as `diagnose --watch` prints them, always as text. */
export async function renderOutcome(
  { run, nodes }: RunDiagnosis,
  options: Omit<CauseOptions, 'format'>,
): Promise<string> {
  // The nodes tell which words are host names.
  const { value } = await redact({ run, nodes }, options.anonymize ? aliases : null, options)
  const terminal = createTerminal(options)
  return `${[terminal.colours.bold(oneLine(runTitle(value.run))), ...outcomeLines(terminal, value.run)].join('\n')}\n\n`
}
