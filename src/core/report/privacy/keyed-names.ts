// Users and hosts that are known by their key: in a config, an assignment, a printed dictionary or a table's row.
import { isMadeOfWords } from './ordinary-words'

const HOST_KEY = 'host(?:_?name)?s?|master_addr|node_?name|node_?list'
const USER_KEY = 'user(?:_?name)?|logname|entity|wandb_org|author|(?:submitted|created|started|launched)_by'
const HOST_FIELD = new RegExp(`^(?:nodes?|address)$|(?:^|[._])(?:${HOST_KEY})$|^config.*[._]nodes?$`, 'i')
const USER_FIELD = new RegExp(`(?:^|[._])(?:${USER_KEY})$|[._](?:owner|account)$`, 'i')

const NAME = String.raw`\p{L}(?:[\p{L}\p{N}_.-]{0,251}[\p{L}\p{N}])?`
const KEYED = new RegExp(
  String.raw`(?<![a-z\d])(?:(?<host>${HOST_KEY}|nodes?)|${USER_KEY}|owner|account)(?:` +
    [
      String.raw`["']? ?[:=] ?(?<quoted>\[(?:["']${NAME}["'],? ?){1,200}|["']${NAME}["'])`,
      String.raw`=(?<bare>${NAME})(?![\w([@/]|\.\w)`,
      String.raw`(?<=^(?:\(.{1,120}\) )? {0,40}\w{1,40}): {1,40}(?<line>${NAME})$`,
      String.raw`(?<=[│|] [\w./-]{1,80})(?: {2,200}| {1,200}[│|] {1,200})(?<cell>${NAME}) {1,200}[│|]$`,
    ].join('|') +
    ')',
  'dgimu',
)
const EACH_NAME = new RegExp(NAME, 'gu')
const NOT_A_NAME = /^(?:[\da-f]{8,}|(?:self|args|cfg|config|os)\..*|str|int|any|nan|n\/a|alive|dead|auto|local)$/i

type Kind = 'user' | 'host'

export function kindOfField(path: string): Kind | null {
  return HOST_FIELD.test(path) ? 'host' : USER_FIELD.test(path) ? 'user' : null
}

export function* findKeyedNames(text: string): Generator<{ kind: Kind; start: number; name: string }> {
  for (const { groups = {}, indices, index: keyAt } of text.matchAll(KEYED)) {
    const { quoted, bare, line, cell } = indices?.groups ?? {}
    const [from = 0, to = 0] = quoted ?? bare ?? line ?? cell ?? []
    if (bare && isArgument(text.slice(Math.max(0, keyAt - 200), keyAt), text.slice(from, to + 1))) continue
    const kind = groups.host ? 'host' : 'user'
    for (const { 0: name, index } of text.slice(from, to).matchAll(EACH_NAME)) {
      // A graph has nodes too, such as `add_1`, but no host has an underscore.
      if (NOT_A_NAME.test(name) || (kind === 'host' && name.includes('_'))) continue
      if (/\d/.test(name) || !isMadeOfWords(name)) yield { kind, start: from + index, name }
    }
  }
}

/** A variable in a call, as in `visit(node=child)` or on a line of its own there. */
function isArgument(before: string, value: string): boolean {
  return /\w\([^()\n]*$/.test(before) || (/(?:^|\n) +\w*$/.test(before) && /^[a-z_.]+[,)]$/.test(value))
}
