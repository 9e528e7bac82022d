import { unescaped } from './escapes'
import { hostsOf, IDENTITY_PATTERNS, isPublic, type IdentityKind } from './identity-patterns'
import { findKeyedNames, kindOfField } from './keyed-names'
import { hasOwnWord, isMadeOfWords, isOrdinaryWord } from './ordinary-words'
import { pathsIn, PrivateFolders } from './private-folders'
import { anyOf, type Replacements } from './replacements'
import { readTexts, rewriteTexts, type Place } from './walk'

/** Stand-ins by kind and lower-case name. Pass the same one again to keep them the same across calls. */
export type Aliases = Map<IdentityKind, Map<string, string>>

export interface Account {
  users: string[]
  home: string
  host: string
}

interface Mention {
  kind: IdentityKind
  start: number
  name: string
  isInHome?: boolean
}

const STAND_INS: Record<IdentityKind, (serial: number) => string> = {
  folder: (serial) => `folder-${serial}`,
  bucket: (serial) => `bucket-${serial}`,
  address: (serial) => `address-${serial}`,
  email: (serial) => `email${serial}@example.invalid`,
  host: (serial) => `host-${serial}`,
  user: (serial) => `person${serial}`,
}

export const STAND_IN = /^(?:person\d+|(?:folder|bucket|address|host|word)-\d+|.*example\.invalid)$/

const MODULE = /-packages[/\\]+(\w+)|(?:^\s*(?:from|import) |No module named ')(\w+)|[/\\](\w+)\.py\b/gm
/** An escape before a name is no part of it. */
const WORD_START = String.raw`(?:(?<![\p{L}\p{N}])|(?<=%[\dA-F]{2}|\\[nt]))`

/** Replaces user names, private folders, hosts and addresses, each by the same stand-in throughout. */
export function anonymize<Value>(
  value: Value,
  replacements: Replacements,
  aliases: Aliases,
  { account, context }: { account?: Account; context?: unknown },
): Value {
  const modules = new Set<string>()
  const folders = new PrivateFolders(account?.home ?? '', (name) => modules.has(name.toLowerCase()))
  const seen = new Set<string>()
  readTexts([value, context], (text, { path }) => {
    if (path !== 'experimentPath' && seen.has(text)) return
    seen.add(text)
    for (const match of text.matchAll(MODULE)) modules.add((match[1] ?? match[2] ?? match[3] ?? '').toLowerCase())
    for (const found of pathsIn(text)) folders.learn(found, path === 'experimentPath')
  })

  const mentionsIn = mentionFinder(folders)
  const kindOf = new Map<string, IdentityKind>()
  const learn = (kind: IdentityKind, name: string): void => {
    const key = name.toLowerCase()
    if (kind !== 'folder' || !kindOf.has(key)) kindOf.set(key, kind)
  }
  for (const [kind, names] of aliases) for (const name of names.keys()) learn(kind, name)
  readTexts([value, context], (text, place) => {
    for (const { kind, name, isInHome } of mentionsIn(text, place)) {
      if (isInHome) continue
      for (const each of kind === 'host' ? [name, ...hostsOf(name), shortHost(name)] : [name]) learn(kind, each)
      if (kind !== 'folder') aliasOf(aliases, kind, name)
    }
  })
  if (account) {
    for (const name of [...account.users, account.home.split(/[/\\]/).findLast(Boolean) ?? '']) learn('user', name)
    for (const name of [account.host, account.host.split('.')[0] ?? '']) if (!isPublic(name)) learn('host', name)
  }

  // In `/tmp/ray-ann`, the user's name alone is replaced.
  const isUser = (part: string): boolean => kindOf.get(part) === 'user' && !isOrdinaryWord(part)
  const holdsOnlyUser = (folder: string): boolean => {
    const parts = folder.toLowerCase().split(/[_-]/)
    return parts.some(isUser) && isMadeOfWords(parts.filter((part) => !isUser(part)).join(' '))
  }
  const telling = [...kindOf].filter(
    ([name, kind]) =>
      kind !== 'address' &&
      !isOrdinaryWord(name) &&
      !modules.has(name) &&
      !(kind === 'folder' && (isMadeOfWords(name) || holdsOnlyUser(name))),
  )
  const knownName = new RegExp(`${WORD_START}${anyOf(telling.map(([name]) => name))}(?![\\p{L}\\p{N}])`, 'giu')

  return rewriteTexts(value, (text, place) => {
    const mentions = mentionsIn(text, place).filter(({ kind, name }) => kind !== 'folder' || !holdsOnlyUser(name))
    // An exception's class is code, even when a user has its name.
    const isClass = place.path === 'type' && /^[A-Z]\w*$/.test(text)
    for (let match; !isClass && (match = knownName.exec(text));)
      mentions.push({ kind: 'folder', start: match.index, name: match[0] })
    let result = ''
    let done = 0
    for (const { start, name, ...mention } of mentions.sort(byPlace)) {
      if (start < done) continue
      const kind = mention.kind === 'folder' ? (kindOf.get(name.toLowerCase()) ?? 'folder') : mention.kind
      result += text.slice(done, start) + replacements.note(kind, name, aliasOf(aliases, kind, name))
      done = start + name.length
    }
    return result + text.slice(done)
  })
}

function byPlace(a: Mention, b: Mention): number {
  return a.start - b.start || b.name.length - a.name.length
}

function mentionFinder(folders: PrivateFolders): (text: string, place: Place) => Mention[] {
  const byText = new Map<string, Mention[]>()
  return (text, { path, inConfig }) => {
    const kind = kindOfField(path)
    if (kind && /^[A-Za-z][\w.-]*$/.test(text)) return isPublic(text) ? [] : [{ kind, start: 0, name: text }]
    // A rule's link to documentation is never taken from a log.
    if (path === 'url' && !inConfig && /^https:\/\/[^\s@]+$/.test(text)) return []
    let mentions = byText.get(text)
    if (!mentions) byText.set(text, (mentions = findMentions(text, folders)))
    return mentions
  }
}

function findMentions(text: string, folders: PrivateFolders): Mention[] {
  if (!/[./\\:=@ %&-]|torchinductor_/.test(text)) return []
  const plain = unescaped(text)
  const hidden = (plain ? mentionsAsWritten(plain.text, folders) : []).map((mention) => {
    const [start = 0, name = ''] = plain?.original(mention.start, mention.name) ?? []
    return { ...mention, start, name }
  })
  let done = 0
  return [...mentionsAsWritten(text, folders), ...hidden].sort(byPlace).filter(({ start, name }) => {
    if (start < done) return false
    done = start + name.length
    return true
  })
}

function mentionsAsWritten(text: string, folders: PrivateFolders): Mention[] {
  const mentions: Mention[] = []
  for (const { kind, pattern } of IDENTITY_PATTERNS) {
    pattern.lastIndex = 0
    for (let match; (match = pattern.exec(text));) {
      const name = match[1] ?? ''
      if (!isPublic(name) && (kind !== 'folder' || hasOwnWord(name)))
        mentions.push({ kind, start: match.indices?.[1]?.[0] ?? match.index, name })
    }
  }
  for (const mention of findKeyedNames(text)) if (!isPublic(mention.name)) mentions.push(mention)
  const named = [...mentions]
  for (const folder of pathsIn(text).flatMap((path) => folders.in(path))) {
    // Of `torchinductor_ann`, the name alone is enough.
    const end = folder.start + folder.name.length
    if (!named.some(({ start, name }) => start >= folder.start && start + name.length === end))
      mentions.push({ kind: 'folder', ...folder })
  }
  return mentions
}

/** A numbered machine is also called by the first part of its full name. */
function shortHost(name: string): string {
  return /^[^.]*\d[^.]*/.exec(name)?.[0] ?? name
}

function aliasOf(aliases: Aliases, kind: IdentityKind, name: string): string {
  const names = aliases.get(kind) ?? new Map<string, string>()
  aliases.set(kind, names)
  const key = name.toLowerCase()
  const known = names.get(key)
  if (known) return known
  const short = kind === 'host' ? shortHost(key) : key
  const alias = names.get(short) ?? STAND_INS[kind](names.size + 1)
  names.set(key, alias).set(short, alias)
  return alias
}
