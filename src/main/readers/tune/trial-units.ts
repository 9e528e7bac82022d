import type { CodePaths } from '../../../core/model/facts'
import type { Failure, ParsedChain } from '../../../core/model/observation'
import type { TrialUnit } from '../../../core/model/unit'
import { chainIn, failureOf, parsedChain, statedFailure } from '../../../core/observe/failure'
import { lineAt } from '../files/bytes'
import { textOf } from '../files/log-record'
import { parsedOnce } from '../files/parsed-once'
import { Turn } from '../files/turn'
import type { ErrorBlock } from './error-file'
import { Experiment } from './experiment'
import { TrialFolder } from './trial-folder'

const SHARED_WORDINGS = 500

/** Makes units of an experiment's trial folders, and redoes only those whose files have changed. */
export class TrialUnits {
  revision = 0
  private readonly byFolder = new Map<TrialFolder, TrialUnit>()
  private readonly byWording = new Map<string, ParsedChain>()
  private sorted: TrialUnit[] | null = null
  readonly errorOf = parsedOnce((block: ErrorBlock) => this.parse(block))

  constructor(
    private readonly experiment: Experiment,
    private readonly codePaths: CodePaths,
  ) {}

  /** In the order of their ids. */
  get units(): TrialUnit[] {
    return (this.sorted ??= [...this.byFolder.values()].sort((a, b) => (a.id < b.id ? -1 : 1)))
  }

  async update(turn: Turn): Promise<void> {
    const { changed, trials } = this.experiment
    let done = 0
    const total = changed.size
    for (const trial of changed) {
      if (trials.get(trial.folderName) !== trial) this.byFolder.delete(trial)
      else
        this.byFolder.set(
          trial,
          this.unitOf(trial, trial.result?.nonFinite.length ? await nonFiniteOf(trial, turn) : []),
        )
      changed.delete(trial)
      this.sorted = null
      this.revision++
      if (++done % 32 === 0) await turn.pause('Reading errors', done, total)
    }
  }

  private unitOf(trial: TrialFolder, nonFinite: Failure[]): TrialUnit {
    const { id, name, config, saved, result, firstStartedAt, retries, blocks, copies } = trial
    const folder = copies.at(-1)
    const isLost = blocks.length === 0 && (saved?.status === 'ERROR' || trial.hasEmptyErrorFile)
    return {
      id,
      name,
      config,
      saved,
      result,
      firstStartedAt,
      retries,
      folder: folder?.path ?? null,
      errors: blocks.map(this.errorOf),
      lostErrorFile: isLost ? (folder?.child('error.txt').path ?? trial.folderName) : undefined,
      nonFinite,
    }
  }

  /** An error that explains itself is parsed once for each wording. */
  private parse(block: ErrorBlock): Failure {
    const parse = (): ParsedChain => {
      const text = textOf(block)
      return parsedChain(chainIn(text), text, this.codePaths)
    }
    const { file, line: position, time, named, wording } = block
    const process = named[0] ? { pid: named[0].pid, node: named[0].node } : null
    const fields = { kind: 'raised', source: 'trial-file', file, position, time, process, named } as const
    const shared = this.byWording.get(wording)
    if (shared) return failureOf(shared, { own: parse, ...fields })
    const parsed = parse()
    if (this.byWording.size >= SHARED_WORDINGS) this.byWording.clear()
    if (!parsed.symptom && !parsed.originLost) this.byWording.set(wording, parsed)
    return failureOf(parsed, fields)
  }
}

async function nonFiniteOf(trial: TrialFolder, turn: Turn): Promise<Failure[]> {
  const { result, id, saved } = trial
  const found = result && (saved?.status === 'TERMINATED' || result.done) ? await trial.find('result.json') : null
  if (!result || !found) return []
  const line = await lineAt(found.file, Math.max(0, found.stat.size - 2), turn)
  return result.nonFinite.map(([metric, value]) => {
    const cited = { file: found.file.path, line, text: `${JSON.stringify(metric)}: ${value}` }
    const fields = { trial: id, subject: metric, time: result.wallTime, process: result.process }
    return statedFailure(`The last value of ${metric} is ${value}.`, cited, {
      kind: 'logged',
      source: 'trial-file',
      statement: 'non-finite',
      ...fields,
    })
  })
}
