import { RUN_LIMITS } from '../../../core/limits'
import { SECOND } from '../../../core/model/clock'
import { formatCount } from '../../../core/model/counts'
import type { Place } from '../files/place'
import { Turn } from '../files/turn'
import type { Addition, FurtherReader, ReadOptions } from '../run-reader'
import { DumpFiles } from './dump-files'

/** A run may have thousands of dumps, and they seldom change. */
const REVIEW_PERIOD = 5 * SECOND

/** Reads the stacks and dumps that were opened with a run. */
export function dumpsReader(listed: () => Place[], { codePaths }: ReadOptions): FurtherReader {
  const dumps = new DumpFiles(codePaths)
  let checked = { at: -Infinity, count: 0 }
  let last: { revision: number; addition: Addition | null } = { revision: 0, addition: null }
  return {
    async read(_facts, options) {
      const [files, turn] = [listed(), new Turn({ ...options, thorough: false })]
      if (files.length === checked.count && !turn.isDue(checked.at, REVIEW_PERIOD)) return last.addition
      await dumps.update(files, turn)
      checked = { at: Date.now(), count: files.length }
      if (dumps.revision === last.revision) return last.addition
      const { observations, warnings } = dumps
      const unlisted = warnings.splice(RUN_LIMITS.warnings).length
      if (unlisted > 0)
        warnings.push(`${formatCount(unlisted)} more dumps could not be read. Only ${RUN_LIMITS.warnings} are listed.`)
      last = { revision: dumps.revision, addition: { run: {}, observations, warnings, workers: [], consoles: [] } }
      return last.addition
    },
    files: async (list) => [...(await list()), ...dumps.files],
  }
}
