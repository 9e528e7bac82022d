import type { Comparison } from '../../core/model/export'
import type { RunDiagnosis } from '../../core/model/run'
import type { Aliases } from '../../core/report/privacy/anonymize'
import { redact } from '../../core/report/privacy/redact'
import { renderReport } from '../../core/report/render'
import { currentAccount } from '../account'
import { VERSION } from '../version'

export interface PrivacyOptions {
  anonymize?: boolean
  hide?: string[]
}

/** What the answers of one server leave out. A name has the same stand-in in all of them. */
export class Privacy {
  private readonly aliases: Aliases | null
  private readonly account = currentAccount()
  private readonly words: string[] | undefined

  constructor({ anonymize, hide }: PrivacyOptions) {
    this.aliases = anonymize ? new Map() : null
    this.words = hide
  }

  /** Once for each text: a second pass would take a stand-in for a name. */
  async hide<Value>(value: Value, context?: unknown): Promise<Value> {
    return (await redact(value, this.aliases, { words: this.words, account: this.account, context })).value
  }

  async brief(
    diagnosis: RunDiagnosis,
    warnings: string[],
    comparison?: Comparison,
    context?: unknown,
  ): Promise<string> {
    const { aliases, account, words } = this
    const request = { format: 'brief', scope: { kind: 'run' }, anonymize: aliases !== null, words } as const
    const options = { version: VERSION, warnings, comparison, account, aliases, context }
    return `Run id: ${diagnosis.run.id}\n${(await renderReport([diagnosis], request, options)).content}`
  }
}
