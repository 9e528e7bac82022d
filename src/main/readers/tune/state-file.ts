import { RUN_LIMITS } from '../../../core/limits'
import { SECOND } from '../../../core/model/clock'
import { mebibytes } from '../../../core/model/counts'
import { hasKeys, isMapping } from '../../../core/model/parameters'
import { baseName } from '../../../core/model/paths'
import type { Json, Time } from '../../../core/model/run'
import type { SavedTrial } from '../../../core/model/unit'
import { decodeText } from '../../../core/text/decode'
import { parseJson } from '../../../core/text/json'
import { CHUNK } from '../files/bytes'
import type { Place } from '../files/place'
import type { Turn } from '../files/turn'
import { checkpointsInPickle } from './checkpoints'
import { configOf, numberOf, parsePythonJson, stringOf } from './python-json'
import { resultOf } from './result-file'

export const STATE_FILE = /^experiment_state.*\.json$/

export interface SavedState {
  trials: SavedTrial[]
  startedAt: Time | null
  failsFast: boolean
  /** The results folder, as the machine that ran the experiment knows it. */
  experimentPath: string | null
  /** False for a file that is cut off or damaged; `trials` then holds those before the damage. */
  isWhole: boolean
}

/** The experiment's own settings lie within this many bytes of either end. */
const EDGE = 64 * 1024

type Fields = (name: string) => Json | undefined

// A trial is one or two JSON documents, each indented by two spaces and held in a JSON string. Most of their bytes
// are pickles and statistics, so the few fields that matter are cut out of the escaped text and parsed alone.
const DOCUMENT_START = Buffer.from('"{\\n  \\"')
const WANTED_FIELD =
  /\\n {2}\\"(?:trial_id|trainable_name|custom_trial_name|(?:relative_)?logdir|status|config|log_to_file|(?:max|num)_failures|error_filename|start_time|checkpoint_manager|_?last_result)\\": /g
/** No other quote in the string lacks a backslash. */
const DOCUMENT_END = Buffer.from('}"')
const NEXT_FIELD = ',\\n  \\"'

const MANAGER_FIELD = '\\n  \\"checkpoint_manager\\": '
const CHECKPOINT_IN_HEX = new RegExp(Buffer.from('/checkpoint_').toString('hex'))

function escapedFields(document: string): Fields {
  const members: string[] = []
  WANTED_FIELD.lastIndex = 0
  for (let field; (field = WANTED_FIELD.exec(document));) {
    const next = document.indexOf(NEXT_FIELD, WANTED_FIELD.lastIndex)
    const member = document.slice(field.index, (WANTED_FIELD.lastIndex = next < 0 ? document.length : next))
    if (field[0] !== MANAGER_FIELD || CHECKPOINT_IN_HEX.test(member)) members.push(member)
  }
  const unescaped = parseJson(`"{${members.join()}}"`)
  const fields = typeof unescaped === 'string' ? parsePythonJson(unescaped) : undefined
  return (name) => (isMapping(fields) ? fields[name] : undefined)
}

function progressOf(
  field: Fields,
  { folderName, config }: SavedTrial,
): Pick<SavedTrial, 'startedAt' | 'result' | 'checkpoints' | 'neverFailed'> {
  const manager = field('checkpoint_manager')
  const pickle = isMapping(manager) ? stringOf(manager.value) : null
  const seconds = numberOf(field('start_time'))
  const report = field('last_result') ?? field('_last_result')
  // One copy of a trial's config is enough to keep.
  if (isMapping(report) && hasKeys(config)) report.config = null
  return {
    startedAt: seconds === null ? null : Math.round(seconds * SECOND),
    result: resultOf(report),
    neverFailed: field('num_failures') === 0 && field('error_filename') === null,
    checkpoints: pickle && folderName ? checkpointsInPickle(pickle, folderName) : [],
  }
}

/** A name with a path in it could lead out of the run. */
function plainNames(names: Json | undefined): string[] {
  return Array.isArray(names)
    ? names.filter((name): name is string => typeof name === 'string' && !/[\\/]/.test(name))
    : []
}

/** Since Ray 2.7 a trial's progress is in a second document, which has no id. */
function addDocument(trials: SavedTrial[], field: Fields, isProgress: boolean): void {
  const previous = trials.at(-1)
  if (isProgress) {
    if (previous) Object.assign(previous, progressOf(field, previous))
    return
  }
  const id = stringOf(field('trial_id'))
  if (id === null) return
  const trainable = stringOf(field('trainable_name')) ?? 'trial'
  const folder = stringOf(field('relative_logdir') ?? field('logdir'))
  trials.push({
    id,
    name: stringOf(field('custom_trial_name')) ?? `${trainable}_${id}`,
    trainable,
    folderName: folder === null ? null : baseName(folder),
    status: stringOf(field('status')) ?? '',
    config: configOf(field('config')) ?? {},
    outputFiles: plainNames(field('log_to_file')),
    maxFailures: numberOf(field('max_failures')) ?? 0,
    startedAt: null,
    result: null,
    neverFailed: false,
    checkpoints: [],
  })
}

async function scanDocuments(file: Place, size: number, turn: Turn): Promise<SavedTrial[]> {
  const trials: SavedTrial[] = []
  let isPaired: boolean | undefined
  for (let offset = 0, length = CHUNK; offset < size && length <= RUN_LIMITS.trialRecordSize;) {
    const bytes = await file.read(offset, offset + length)
    isPaired ??= bytes.includes('"trial_data"')
    let consumed = 0
    for (;;) {
      const start = bytes.indexOf(DOCUMENT_START, consumed)
      const end = start < 0 ? -1 : bytes.indexOf(DOCUMENT_END, start)
      if (end < 0) break
      // Python escapes all that is not ASCII.
      const text = bytes.toString('latin1', consumed, end)
      const field = escapedFields(text)
      const opensPair = text.lastIndexOf('[', start - consumed) >= 0
      addDocument(trials, field, isPaired && !opensPair)
      if (!isPaired) addDocument(trials, field, true)
      consumed = end + DOCUMENT_END.length
    }
    if (bytes.length < length) break
    offset += consumed
    length = consumed > 0 ? CHUNK : length * 4
    if (length > RUN_LIMITS.trialRecordSize && trials.length > 0 && bytes.includes(DOCUMENT_START))
      file.complain(`holds a trial of over ${mebibytes(RUN_LIMITS.trialRecordSize)}, and was not read from there on`)
    await turn.pause('Reading the experiment’s state', offset, size)
  }
  return trials
}

/** For the oldest releases, which hold trials as plain objects, and for a file that some tool has rewritten. */
function parseWhole(text: string): SavedTrial[] | null {
  const state = parsePythonJson(text.trim())
  const entries = isMapping(state) ? (state.trial_data ?? state.checkpoints) : undefined
  if (!Array.isArray(entries)) return null
  const trials: SavedTrial[] = []
  for (const entry of entries) {
    const documents = (Array.isArray(entry) ? entry : [entry]).map((part) =>
      typeof part === 'string' ? parsePythonJson(part) : part,
    )
    const [trial, progress = trial] = documents.filter(isMapping)
    if (typeof trial?.trial_id !== 'string') continue
    addDocument(trials, (name) => trial[name], false)
    addDocument(trials, (name) => progress?.[name], true)
  }
  return trials
}

/** `stats` comes last in every version, so it also shows that the file was written to its end. */
export async function readStateEnd(file: Place): Promise<Pick<SavedState, 'startedAt' | 'failsFast' | 'isWhole'>> {
  const end = await file.tail(EDGE)
  const stats = /"stats":\s*(\{[^{}]*\})\s*\}\s*$/.exec(end.slice(-512))?.[1]
  const seconds = /"start_time":\s*([\d.]+)/.exec(stats ?? '')?.[1]
  const failsFast = /"_fail_fast":\s*(?:true|")/.test(end)
  return { failsFast, isWhole: stats !== undefined, startedAt: seconds ? Math.round(Number(seconds) * SECOND) : null }
}

/** Ray 2.0 saves the path as text. Later versions pickle it, with each attribute's name before its value. */
function experimentPathIn(head: string): string | null {
  const localDir = /\\"local_dir\\": (\\".*?\\"),\\n/.exec(head)?.[1]
  if (localDir) return stringOf(parseJson(stringOf(parseJson(`"${localDir}"`)) ?? ''))
  const pickle = Buffer.from(/\\"storage\\": \{[^}]*?\\"value\\": \\"([0-9a-f]+)/.exec(head)?.[1] ?? '', 'hex')
  const [root, name] = ['storage_fs_path', 'experiment_dir_name'].map((key) => {
    const at = pickle.indexOf(key) + key.length + 1
    const isShortString = at > key.length && pickle[at] === 0x8c
    return isShortString ? decodeText(pickle.subarray(at + 2, at + 2 + (pickle[at + 1] ?? 0))) : null
  })
  // A bucket's path is saved without its scheme.
  return root && name && /^(?:\/|[A-Za-z]:)/.test(root) ? `${root}/${name}` : null
}

export async function readStateFile(file: Place, size: number, turn: Turn): Promise<SavedState> {
  const trials = await scanDocuments(file, size, turn)
  const end = { ...(await readStateEnd(file)), experimentPath: experimentPathIn(await file.head(EDGE)) }
  if (trials.length === 0 && size > RUN_LIMITS.wholeFileSize)
    file.complain(`is larger than ${mebibytes(RUN_LIMITS.wholeFileSize)}, and no trial could be read from it in parts`)
  if (trials.length > 0 || size > RUN_LIMITS.wholeFileSize) return { trials, ...end }
  const parsed = parseWhole(decodeText(await file.read(0, size)))
  return { trials: parsed ?? [], ...end, isWhole: parsed !== null }
}
