import { resolve } from 'node:path'
import { consolesWithoutSession } from '../capture/kept-consoles'
import { defaultPlaces } from '../engine/default-places'
import { OpenInputs, type OpenOptions } from '../engine/open-inputs'
import { loadTeamRules, readOptionsFrom } from '../engine/read-options'
import { RunSet } from '../engine/run-set'
import { loadSettings } from '../settings/settings-file'
import { withPipedInput } from './piped-input'

interface OpenedRuns {
  set: RunSet
  /** The default and saved places, where no path was given. */
  searched: string[] | null
  warnings: string[]
}

/** Throws where a rule file named on the command line is unusable: a diagnosis without it is not what was asked for. */
export async function openRuns(
  paths: string[],
  { rules: ruleFiles = [], onProgress, job }: OpenOptions & { rules?: string[]; job?: string },
): Promise<OpenedRuns> {
  const { settings, problem } = await loadSettings()
  const { rules, problems } = await loadTeamRules(ruleFiles)
  const namedProblems = problems.filter((text) =>
    ruleFiles.some((file) => text.startsWith(file) || text.startsWith(resolve(file))),
  )
  if (namedProblems.length > 0) throw new Error(namedProblems.join('\n'))

  const searched = paths.length === 0 ? [...new Set([...defaultPlaces(), ...settings.places])] : null
  const inputs = await OpenInputs.open(await withPipedInput(searched ?? paths), { onProgress })
  if (job !== undefined) inputs.jobs.splice(0, Infinity, job)
  const set = new RunSet(inputs, readOptionsFrom(settings, rules), searched ? consolesWithoutSession : undefined)
  return { set, searched, warnings: [...(problem ? [problem] : []), ...problems] }
}
