// Reaches every text of a report by its shape alone, so that a new field is covered without being named here.

/** Where these hold one plain word it is ours, and must survive a user named `user`. Any other text in them is read. */
const OWN_FIELDS = new Set('fingerprint category confidence rule role link owner kind state status outcome'.split(' '))
const OWN_WORD = /^(?:[a-z]+(?:-[a-z\d]+)*|[\da-f]{8,16})$/
const FIELD_NAME = /^[a-z]+(?:[A-Z][a-z]+)*$/
/** Fields whose keys the user chose. Elsewhere, such a key shows by not being spelt like a field. */
const USERS_KEYS = /^(?:config|attributes|metadata)$/

type Fields = Record<string, unknown>

/** Where a text stands. What follows from that is worked out once, not once for each of thousands of trials. */
export class Place {
  /** The value that was last read here. */
  last: unknown
  private readonly inner = new Map<string, Place>()

  /** `path` is the name of the field, or inside a config the dotted path from `config` on. */
  constructor(
    readonly path: string,
    readonly inConfig: boolean,
    /** Whether the user chose the last name of the path. */
    readonly hasUsersKey = false,
    private readonly isOwn = false,
  ) {}

  enter(name: string): Place {
    let place = this.inner.get(name)
    if (!place) {
      place = this.inConfig
        ? new Place(`${this.path}.${name}`, true, true)
        : new Place(name, USERS_KEYS.test(name) || !FIELD_NAME.test(name), !FIELD_NAME.test(name), OWN_FIELDS.has(name))
      this.inner.set(name, place)
    }
    return place
  }

  /** Null for what is no text, or a word of ours. A config's whole numbers count as texts. */
  textOf(value: unknown): string | null {
    if (typeof value === 'string') return this.isOwn && OWN_WORD.test(value) ? null : value
    return this.inConfig && Number.isInteger(value) ? String(value) : null
  }
}

type Rewrite = (text: string, place: Place) => string

const NOWHERE = new Place('', false)

/**
 * Reads the texts of a report, a config's keys among them, and skips repeats in one place.
 * `onGroup` sees each list of several items, and each object with a `value`.
 */
export function readTexts(
  report: unknown,
  read: (text: string, place: Place) => void,
  onGroup?: (group: unknown[] | Fields) => void,
): void {
  const visit = (value: unknown, place: Place): void => {
    place.last = value
    if (typeof value !== 'object' || value === null) {
      const text = place.textOf(value)
      if (text !== null) read(text, place)
    } else if (Array.isArray(value)) {
      if (value.length > 1) onGroup?.(value)
      for (let index = 0; index < value.length; index++) visit(value[index], place)
    } else {
      for (const name in value) {
        const field = (value as Fields)[name]
        const inner = place.enter(name)
        if (name === 'value' || name === 'Value') onGroup?.(value as Fields)
        if (inner.hasUsersKey && inner.last === undefined) read(name, NOWHERE)
        if (field !== inner.last) visit(field, inner)
      }
    }
  }
  visit(report, new Place('', false))
}

/** Passes every text of a report through `rewrite`. Only what changes is copied. */
export function rewriteTexts<Value>(value: Value, rewrite: Rewrite): Value {
  return rewritten(value, new Place('', false), rewrite) as Value
}

function rewritten(value: unknown, place: Place, rewrite: Rewrite): unknown {
  if (Array.isArray(value)) return rewrittenList(value, place, rewrite)
  if (typeof value === 'object' && value !== null) return rewrittenFields(value as Fields, place, rewrite)
  const text = place.textOf(value)
  const next = text === null ? null : rewrite(text, place)
  return next === text ? value : next
}

function rewrittenList(list: unknown[], place: Place, rewrite: Rewrite): unknown[] {
  let copy: unknown[] | undefined
  for (let index = 0; index < list.length; index++) {
    const next = rewritten(list[index], place, rewrite)
    if (next !== list[index]) (copy ??= [...list])[index] = next
  }
  return copy ?? list
}

function rewrittenFields(fields: Fields, place: Place, rewrite: Rewrite): Fields {
  let entries: [string, unknown][] | undefined
  let index = -1
  for (const name in fields) {
    index++
    const value = fields[name]
    const inner = place.enter(name)
    const nextName = inner.hasUsersKey ? rewrite(name, NOWHERE) : name
    const next = rewritten(value, inner, rewrite)
    if (nextName !== name || !Object.is(next, value)) (entries ??= Object.entries(fields))[index] = [nextName, next]
  }
  return entries ? Object.fromEntries(entries) : fields
}
