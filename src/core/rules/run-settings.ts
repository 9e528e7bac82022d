// How rules name the settings of a run's frameworks.
import type { Framework, Purpose, Task } from '../frameworks/framework'
import type { Clues } from './clues'
import { code } from './wording'

interface RunSetting {
  /** As the user types it. */
  name: string
  /** Where the log shows it. */
  value?: string
}

/** The setting that serves a purpose, in the outermost framework of the run that has one. */
export function settingFor(clues: Clues, purpose: Purpose): RunSetting | undefined {
  const framework = clues.frameworks.find((each) => each.settings?.[purpose])
  const { settings, newerSettings = {} } = framework ?? {}
  const isNewer = Object.values(newerSettings).some((typed) => typed in clues.situation.setup.settings)
  const name = (isNewer ? newerSettings : settings)?.[purpose]
  if (name === undefined) return undefined
  return { name: asTyped(clues, framework, name), value: typedSettings(clues, name)[0]?.value }
}

/** The settings that the user typed whose name is `key`, or ends in it. Dashes and underscores count alike. */
function typedSettings(clues: Clues, key: string): RunSetting[] {
  return Object.entries(clues.situation.setup.settings)
    .filter(([name]) => endsIn(name, key))
    .map(([name, value]) => ({ name, value }))
}

/** The key of the config that Hydra or OmegaConf was working on. */
export function fullKey(clues: Clues): string | undefined {
  return clues.chain.find(/\bfull_key: ?([\w.[\]]+)/)
}

/** The setting that a message calls `key`: the one under `full_key`, else one that was typed, else a framework's own. */
export function settingNamed(clues: Clues, key: string): RunSetting | undefined {
  const parent = fullKey(clues)
  if (parent) {
    const name = endsIn(parent, key) ? parent : `${parent}.${key}`
    return { name, value: typedSettings(clues, name)[0]?.value }
  }
  const known = clues.frameworks
    .flatMap((framework) => Object.values(framework.settings ?? {}).map((name) => asTyped(clues, framework, name)))
    .find((name) => endsIn(name, key))
  const typed = typedSettings(clues, key)
  return typed.find(({ name }) => name === known) ?? typed[0] ?? (known === undefined ? undefined : { name: known })
}

/** The settings that the root's message or its failed statement names. */
export function settingsMentioned(clues: Clues): RunSetting[] {
  const words = `${clues.text.slice(0, 600)} ${clues.innermost?.code ?? ''}`.match(/[a-z]\w*_\w+/g) ?? []
  const found = [...new Set(words)].flatMap((word) => {
    const setting = settingNamed(clues, word)
    return setting && (setting.value !== undefined || !fullKey(clues)) ? setting : []
  })
  return [...new Map(found.map((setting) => [setting.name, setting])).values()].slice(0, 4)
}

/** Such as "`data.train_batch_size` (now `8`)"; `otherwise` if there is no such setting. */
export function shownSetting(setting: RunSetting | undefined, otherwise = ''): string {
  if (!setting) return otherwise
  return setting.value ? `${code(setting.name)} (now ${code(setting.value)})` : code(setting.name)
}

/** The setting that serves a purpose, fit to stand in a sentence; `otherwise` if the run's frameworks have none. */
export function shownFor(clues: Clues, purpose: Purpose, otherwise = ''): string {
  return shownSetting(settingFor(clues, purpose), otherwise)
}

/** How the outermost framework of the run that has a way does a task. */
export function stepFor(clues: Clues, task: Task): string | undefined {
  const framework = clues.frameworks.find(({ steps }) => steps?.[task])
  const step = framework?.steps?.[task]
  return step && asTyped(clues, framework, step)
}

/** A flag of the run's inference engine, as its user types it. */
export function engineOption(clues: Clues, flag: string): string {
  const engine = clues.frameworks.find(({ command }) => command)
  return code(asTyped(clues, engine, flag))
}

/** An engine that is called from Python takes its flags as keyword arguments. */
function asTyped(clues: Clues, framework: Framework | undefined, text: string): string {
  if (!framework?.command || clues.uses(`${framework.id}-command`)) return text
  return text.replace(/--([\w-]+)/g, (_, name: string) => name.replaceAll('-', '_'))
}

function endsIn(name: string, key: string): boolean {
  const plain = (text: string): string => `.${text.replace(/^-+/, '').replaceAll('-', '_')}`
  return plain(name).endsWith(plain(key))
}
