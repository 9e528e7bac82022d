// When two failures are one bug: within a run, and across runs.
import type { ChainNode, Frame } from '../model/finding'
import type { Failure } from '../model/observation'
import { baseName } from '../model/paths'
import { STALL_KINDS } from '../model/stall'
import { firstLine } from '../model/strings'
import { className } from './exception-line'
import type { ChainRoot } from './root'
import { isUsersOwn } from './symptoms'

/** Events that fail everything near them, each in its own words and at its own line. */
const EVENTS: [name: string, wording: RegExp, isRaysOwn: boolean][] = [
  ['disk-full', /No space left on device|Disk quota exceeded|not enough space on the disk/, false],
  ['node-lost', /node has died|node has crashed|marked dead|too many heartbeats|node was terminated|raylet died/, true],
  ['memory-monitor', /node running low on memory|killed due to memory pressure/, true],
]
const NOTEBOOK_CELL = /^(?:In\[|<ipython-input-|<command-|\d+\.py$|ipython-input-)/
const COMPARED_LENGTH = 160

// Users keep fingerprints in baselines and mutes, so these two must stay as they were released.
const MISSING_ERROR_FILE =
  'lost TuneError|||Trial raised an exception but its error txt is missing empty or unreadable|'
const EXIT_WORDING = 'A worker died. Worker exit type: SYSTEM_ERROR Worker exit detail: '

type Keyed = ChainRoot & Partial<Pick<Failure, 'kind' | 'statement' | 'subject'>>

/** A message's first line without what varies between failures of one bug: numbers, ids, paths and quoted data. */
export function messageShape(message: string): string {
  return firstLine(message)
    .slice(0, 4 * COMPARED_LENGTH)
    .replace(/[[{].*[\]}]/, '')
    .replace(/[^\s'"]+/g, (word) => (/[\d\\/]/.test(word) ? '#' : word))
    .replace(/[^\p{L}_]+/gu, ' ')
    .trim()
    .slice(0, COMPARED_LENGTH)
}

/** Which class a value had differs between failures of one bug. Released fingerprints hold it, so they still do. */
export function withoutClasses(message: string): string {
  return message.replace(/<class '[^']{1,200}'>/g, '<class>')
}

// Thousands of trials share one parsed root.
const groupKeys = new WeakMap<ChainNode, Pick<ChainRoot, 'userFrame' | 'symptom'> & { key: string }>()
const folders = new WeakMap<Frame, string | null>()

/** Equal for failures of one run that are one bug, and for two files of one name: `folderOf` tells those apart. */
export function groupKeyOf(failure: Keyed): string {
  const { root, userFrame, symptom } = failure
  const known = groupKeys.get(root)
  if (known?.userFrame === userFrame && known.symptom === symptom) return known.key
  const line = isLocated(failure) && userFrame && `${baseName(userFrame.file)}:${userFrame.line}`
  const innermost = root.frames.findLast((frame) => frame.owner !== 'native')
  const key =
    eventOf(failure) ??
    [
      kindOf(failure),
      line || `${placeOf(failure, withoutClasses(root.message))}:${symptom ? '' : (innermost?.line ?? '')}`,
    ].join('|')
  groupKeys.set(root, { userFrame, symptom, key })
  return key
}

/** The name of the folder that holds the user's file. Null where it is not printed, or differs from node to node. */
export function folderOf(failure: Keyed): string | null {
  if (!failure.userFrame || !isLocated(failure) || !groupKeyOf(failure).includes('|')) return null
  const { userFrame } = failure
  if (!folders.has(userFrame)) {
    const folder = userFrame.file.split(/[\\/]+/).at(-2)
    folders.set(userFrame, !folder || /^[.…~]+$|_ray_pkg_|\d{4}/.test(folder) ? null : folder)
  }
  return folders.get(userFrame) ?? null
}

/** The same for this bug on other machines and after edits elsewhere, so free of paths and line numbers. */
export function fingerprintOf(failure: Keyed): string {
  if (failure.statement === 'error-file-missing') return hash(MISSING_ERROR_FILE)
  const frame = isLocated(failure) ? failure.userFrame : null
  if (!frame) return hash(eventOf(failure) ?? `${kindOf(failure)}|${placeOf(failure, failure.root.message)}`)
  const file = NOTEBOOK_CELL.test(baseName(frame.file)) ? 'notebook' : baseName(frame.file)
  const statement = (file !== 'notebook' && frame.code?.replace(/\s+/g, '')) || messageShape(failure.root.message)
  return hash(eventOf(failure) ?? [kindOf(failure), file, frame.function, statement].join('|'))
}

/** The line that waited for a lost worker says nothing about which bug killed it. */
function isLocated({ symptom }: Keyed): boolean {
  return symptom?.kind === undefined
}

function eventOf({ root, originLost, statement, subject }: Keyed): string | null {
  if (statement === 'node-lost') return statement
  if (statement === 'non-finite' || STALL_KINDS.some((kind) => kind === statement)) return `${statement} ${subject}`
  if (originLost) return null
  const message = root.message.slice(0, 4000)
  return EVENTS.find(([, wording, isRaysOwn]) => wording.test(message) && !(isRaysOwn && isUsersOwn(root)))?.[0] ?? null
}

function kindOf({ root, originLost, statement }: Keyed): string {
  const name = className(root.type).replace('RayActorError', 'ActorDiedError')
  return `${originLost && !statement ? 'lost ' : ''}${name || messageShape(root.message)}`
}

function placeOf({ root, symptom, kind }: Keyed, said: string): string {
  // Its message is the transport's: one death reads "Socket closed" to one caller and "Connection reset" to the next.
  if (className(root.type) === 'ActorUnavailableError') return ''
  const message = kind === 'exited' && symptom?.kind === 'death' ? EXIT_WORDING + said : said
  const frame = symptom?.kind ? undefined : root.frames.findLast(({ owner }) => owner !== 'native')
  const exit = symptom?.kind === 'death' ? (/exit detail: (.*)/.exec(message)?.[1] ?? '') : ''
  return [baseName(frame?.file ?? ''), frame?.function, messageShape(message), messageShape(exit.slice(0, 60))].join(
    '|',
  )
}

/** Two rounds of 32-bit FNV-1a; the core has no crypto, and these names need no secrecy. */
function hash(text: string): string {
  return [0x811c9dc5, 0x9747b28c]
    .map((seed) => {
      let value = seed
      for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193)
      return (value >>> 8).toString(16).padStart(6, '0')
    })
    .join('')
}
