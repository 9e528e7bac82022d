// Whether a value is a secret, by the name that it stands under and by how it looks.
import { precompiled } from '../../text/precompiled'

/** A part of every name that may be a secret's. */
export const SECRET_WORD =
  'pass|pwd?|secret|cred|token|auth|cookie|signature|connection|key|pat\\b|sas\\b|session|dsn|use[_-]wandb'
/** Far cheaper than the patterns that it spares. */
export const HAS_SECRET_WORD = new RegExp(SECRET_WORD.replaceAll('\\b', '(?![a-z])'), 'i')
/** Every text that holds a random value fits this. */
export const MAY_BE_RANDOM = /[A-Za-z\d]-?[A-Z\d]|[a-f]{5}|[a-f]{4}-[a-f]{4}/

/** The end decides, so that `api_key_file` and `max_tokens` are none. */
const ALWAYS = precompiled(
  new RegExp(
    '(?:^|_)(?:[a-z]*pass(?:word|wd|phrase|code)s?|[a-z]*secrets?|credentials?|creds|authorization|cookies?|connection_?string|' +
      '(?:amz|goog)_signature|(?:api|access|auth|bearer|refresh|session|security|hf|hub|github|gh)_?tokens?|' +
      '[a-z]*(?:api|access|secret|private|account|auth|license|encryption|signing|subscription|wandb|openai|comet)_?keys?(?:_?id)?)' +
      '(?:_?\\d+)?$|_(?:pass|pwd|pw)$',
  ),
)
/** In a language model's logs, a token is as often a word or a number. */
const UNLESS_PLAIN = /token(?:_?\d+)?$|(?:^|_)(?:auth|pat)$|^(?:pwd|pw|pass)$/
/** OpenRLHF takes the key itself as `use_wandb`. */
const IF_RANDOM =
  /(?:^|_)(?:keys?|tokens|sas|dsn|session_?id|use_wandb)$|(?:^|_)(?:pass(?:word|wd)|secret|token|api_?key|credentials?)_(?!.*(?:file|path|dir|name|ids?|env|url|type|hash)$)/

/** Names from machine learning and Python that only end like a secret's. */
const LOOK_ALIKE = precompiled(
  new RegExp(
    '(?:^|_)(?:(?:[be]os|pad|padding|unk|sep|cls|mask|start|end|stop|eo[dt]|image|video|audio|vision|special|next|last|first|per|' +
      'class|startup|max|min|num|new|think|prefix|suffix|unexpected|continuation|page)_?tokens?|' +
      '(?:forward|backward|first|second|single|multi|low|high|one|two|per|num|test|tests)_pass|' +
      '(?:cache|sort|primary|foreign|partition|group|object|public|idempotency|hash|missing|unexpected|rng|prng)_keys?)$',
  ),
)

const ERROR_NAME = new RegExp(
  String.raw`^(?:[a-z_]+\.)*[A-Z][A-Za-z]*(?:Error|Exception|Warning|Denied|NotFound|Expired|Failure|Timeout)[.:]?$|` +
    String.raw`^(?:[Uu]nauthori[sz]ed|[Uu]nauthenticated|[Ff]orbidden|[Ii]nvalid|[Ee]xpired|[Mm]issing|[Rr]equired|[Tt]imeout)[.:]?$`,
)

type Secrecy = 'always' | 'unless-plain' | 'if-random'

export function secrecyOf(name: string): Secrecy | null {
  if (!HAS_SECRET_WORD.test(name)) return null
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '')
  if (LOOK_ALIKE.test(words)) return null
  if (ALWAYS.test(words) || /^[A-Z\d_]+_TOKEN$/.test(name)) return 'always'
  if (UNLESS_PLAIN.test(words)) return 'unless-plain'
  return IF_RANDOM.test(words) ? 'if-random' : null
}

/** Whether a config key, variable or argument of this name is meant for a secret. */
export function isSecretKey(name: string): boolean {
  const secrecy = secrecyOf(name)
  return secrecy === 'always' || secrecy === 'unless-plain'
}

export function isSecretUnder(secrecy: Secrecy | null, value: string): boolean {
  if (secrecy === null || isPlaceholder(value) || isFilePath(value) || tellsWhatFailed(value)) return false
  if (secrecy === 'if-random') return isRandom(value)
  return secrecy === 'always' || (value.length >= 6 && !/^(?:-?\d{1,7}|-?\d*\.\d+)$/.test(value))
}

/** Empty, masked already, a tokenizer's `<eos>`, or a template's `{token}`, `$TOKEN` or `...`. */
export function isPlaceholder(value: string): boolean {
  return /^(?:|\[?masked\]?|\[masked.*|\[[A-Z]+\]|<.*>|\$?\{[\w.:]*\}?|\$[A-Z_]+|%s|[*.…?]+|None|null|[Tt]rue|[Ff]alse)$/.test(
    value,
  )
}

/** As in `Cannot load credentials: FileNotFoundError`, or `Missing secrets: ['HF_TOKEN']`. */
function tellsWhatFailed(value: string): boolean {
  return (
    (ERROR_NAME.test(value) && !isRandom(value)) || (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) && secrecyOf(value) !== null)
  )
}

/** Where a secret is kept is no secret, and a missing file is a common cause. */
function isFilePath(value: string): boolean {
  return /^(?:~|\.{1,2})?(?:\/[\w.-]+)+\.[a-z]{2,5}$|^~?(?:\/[a-z\d_.-]+){2,}\/?$|^\/(?:root|app|workspace|tmp)$|^[A-Z]:\\/.test(
    value,
  )
}

/** Unlike a name such as `layer1.conv2.weight`, it keeps changing between digits, small letters and capitals. */
export function isRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false
  const pieces = value.replace(/(?<=[\da-f]{4})-(?=[\da-f]{4})/g, '').match(/[A-Za-z\d]{8,}/g) ?? []
  return pieces.some((piece) => {
    const runs = piece.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0
    return /^[\da-f]{24,}$/.test(piece) || (runs >= 5 && piece.length / runs < (/\d/.test(piece) ? 3.6 : 3))
  })
}
