// Secrets in URLs, commands and calls, and the few shapes that secretlint lacks.
import { isPlaceholder } from './secret-keys'

export const MASK = '[masked]'

export interface Span {
  start: number
  secret: string
  /** It may be a word of a sentence or of code, so it is not searched for elsewhere unless it looks like a secret. */
  isGuess?: boolean
}

export const QUOTE = String.raw`\\{0,3}["']`
/** A line break, with the name that Ray puts before a worker's lines. */
export const NEXT_LINE = String.raw`\n(?:\([^\n]{1,120}?pid=[^)\n]{1,60}\) )?`
/** Between two arguments, in a shell's line or in a printed list. */
export const BETWEEN = String.raw`(?:${QUOTE})?(?:,? {0,8}\\?${NEXT_LINE} {0,80}|, {0,8}| {1,8})(?:${QUOTE})?`

const ARGUMENT = String.raw`((?<=["'])[^"'\n\\]{1,512}(?=\\{0,3}["'])|[^\s"'\\\x60]{1,512})`
const LATER = String.raw`\b[^\n|;&]{0,300}?[\s"']`

/**
 * In each pattern, the secret is the first group and ends the match. Compiling them all takes longer than a small
 * report, so each waits for a text with the sign before it, which every match of it holds.
 */
const SIGNS_AND_PATTERNS: [RegExp, ...string[]][] = [
  [
    /@[\w[.-]/,
    // After a host, digits and a slash are a port and a path.
    String.raw`(?<!\bfile)://[^\s/:"'[]{0,256}:(?!\d{2,5}[/?#,])((?:(?!://)[^\s"']){1,512})(?=@[\w[])`,
    String.raw`(?<!https?|wss?|s3a?|gs|hdfs)://[\w-]{1,64}:(\d{2,5}/[^\s"'?@]{1,512})(?=@[\w[])`,
    String.raw`://(?!localhost)[\w-]{1,64}:(\d{2,5}/[^\s"'?#@]{1,512})(?=@[a-z][\w-]{0,62}(?:\.[a-z]{2}|:\d{2,5}\b))`,
    String.raw`(?<![^\s"'=])[\w.-]{1,64}:(?!//)([^\s"'@]{4,256})(?=@(?!sha\d)(?:tcp\(|[\w.-]{1,253}(?::\d|/)))`,
    String.raw`://([\w-]{20,512})(?=(?::|:x-oauth-basic)?@\w)`,
  ],
  [/earer /, String.raw`\b[Bb]earer +((?=[\w.~+/-]{0,64}\d|[\w.~+/-]{20})[\w.~+/-]{6,}=*)`],
  [/[?&](?:sig|[Ss]ignature|key|code)=/, String.raw`[?&](?:sig|[Ss]ignature|key|code)=([\w%+/=-]{16,})`],
  [/hooks\.slack|webhook/, String.raw`(?:hooks\.slack\.com/\w+|/api/webhooks|/webhookb2)/([\w/@-]{20,})`],
  [
    /login/,
    String.raw`\b(?:wandb|swanlab|comet|vault)${BETWEEN}login(?:${BETWEEN}(?:--host${BETWEEN}[^\s"']{1,200}|--?[\w-]+(?:=[^\s"']{1,200})?)){0,4}${BETWEEN}(?!-|[a-z]{1,11}\b(?![-\d])|https?:)([\w.-]{6,})`,
    String.raw`(?:wandb\.|hub\.|(?<![\w.]))login\( *(?:key *= *)?${QUOTE}([^\s"'\\]{8,512})(?=${QUOTE}(?!, *${QUOTE}))`,
  ],
  [
    /(?:Auth|login|authenticate)\(/,
    String.raw`(?:Auth|\blogin|\bauthenticate)\( *${QUOTE}[^"'\n]{0,200}["'], *${QUOTE}${ARGUMENT}`,
  ],
  [
    /(?<![\w-])(?:-[a-zA-Z]{0,4}[uU]|--(?:proxy-)?user|--auth)\W/,
    String.raw`(?<![\w-])(?:-[a-zA-Z]{0,4}[uU]|--(?:proxy-)?user|--auth)(?:=["']?|${BETWEEN})(?!\d+:\d|\w+://)[\w.@\\-]{0,100}:(?![\\$])((?<=["'][^\s"']{0,101})[^"'\n\\]{1,512}|[^\s"'\\]{1,512})`,
    String.raw`(?<![\w-])-U${BETWEEN}[\w.\\/-]{1,100}%${ARGUMENT}`,
  ],
  [/curl/, String.raw`\bcurl${LATER}-u[\w.@-]{1,100}:${ARGUMENT}`],
  [/mysql|mariadb/, String.raw`\b(?:mysql\w{0,5}|mariadb)${LATER}-p["']?(?![,\]])${ARGUMENT}`],
  [/sshpass|login|mongo/, String.raw`\b(?:sshpass|login|mongo\w{0,7})${LATER}-p${BETWEEN}${ARGUMENT}`],
  [
    /--password-stdin|--with-token/,
    String.raw`\b(?:echo|printf) ["']?([^\s"'|]{1,512})(?=["']? ?\|[^\n]{0,200}--(?:password-stdin|with-token))`,
  ],
  [/ldap/, String.raw`\bldap[a-z]{3,6}${LATER}-w${BETWEEN}${ARGUMENT}`],
  [/redis-cli/, String.raw`\bredis-cli${LATER}-a${BETWEEN}${ARGUMENT}`],
  [
    /login |requirepass|IDENTIFIED BY|WITH PASSWORD/,
    String.raw`\b(?:login \S{1,100}\s{1,20}password|requirepass|IDENTIFIED BY|WITH PASSWORD) ["']?(?![a-z]{1,4}\b)${ARGUMENT}`,
  ],
  [
    /wandb_v1_|AIza|ya29\.|\bhf_|\bgh[pousr]_|\bsk-/,
    String.raw`\b(wandb_v1_\w{20,}|AIza[\w-]{35}|ya29\.[\w-]{20,}|(?:hf|gh[pousr])_[A-Za-z0-9]{30,}|sk-(?=[\w-]{0,40}\d)[\w-]{32,})`,
  ],
  [/\.eyJ/, String.raw`(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)`],
]
const PATTERNS = SIGNS_AND_PATTERNS.map(([sign, ...sources]) => ({
  sign,
  patterns: sources.map((source) => new RegExp(source, 'g')),
}))

/** The only signs that count in a text with no space, quote, `:` or `?`. */
export const SIGNS_IN_A_NAME = 'hook|wandb_v1_|AIza|ya29|hf_|gh[pousr]_|sk-|eyJ'

export function findByPattern(text: string): Span[] {
  return PATTERNS.flatMap(({ sign, patterns }) => (sign.test(text) ? patterns : []))
    .flatMap((pattern) =>
      [...text.matchAll(pattern)].map(({ 0: whole, 1: secret = '', index }) => ({
        start: index + whole.length - secret.length,
        secret,
      })),
    )
    .filter(({ secret }) => !isPlaceholder(secret))
}

/** The lines of private keys, which an excerpt holds as separate texts. */
export function findPrivateKeyLines(texts: string[]): string[] {
  const lines: string[] = []
  let inKey = false
  for (const text of texts) {
    const begin = text.includes('PRIVATE KEY') ? text.search(/-----BEGIN [A-Z ]{0,20}PRIVATE KEY/) : -1
    if (begin < 0 && !inKey) continue
    const [body = '', after] = text.slice(Math.max(0, begin)).replaceAll('\\n', '\n').split('-----END', 2)
    const found = body.match(/[A-Za-z0-9+/]{16,}={0,2}|[A-Za-z0-9+/]{6,}={1,2}$/gm) ?? []
    for (const line of found) lines.push(line)
    inKey = after === undefined && (begin >= 0 || found.length > 0)
  }
  return lines
}
