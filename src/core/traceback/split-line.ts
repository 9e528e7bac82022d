// Tracebacks start in mid-line, and a paste may have lost all its line breaks.
import { matchesOutsideData } from '../text/quoted-data'
import { BARE_MESSAGE_STARTS } from './exception-line'
import { LINK_SENTENCE, TASK_HEADER, TRACEBACK } from './markers'

const FRAME = String.raw`File "[^"\n]{1,500}", line \d`
const RANK_HEADING = String.raw`\[Rank [\d, ]{1,200}(?:Error Snippet)?\]:?(?= +Traceback)`
const STARTS = new RegExp(
  String.raw`${TRACEBACK}:|\b${TASK_HEADER}|${FRAME}|${LINK_SENTENCE}|${RANK_HEADING}|slurmstepd[\w-]{0,40}: |Fatal Python error: |(?:Current t|T)hread 0x|Exception (?:ignored|in thread) |(?<=\s)\d{4}-\d\d-\d\d [\d:]{8},\d{3}\s{1,8}(?:ERROR|WARNING|INFO) |\b(?=[\w.]{1,100}Error)(?<=(?:it/s|s/it)[^\]]{0,200}\] {0,200})|(?<!: )(?:${BARE_MESSAGE_STARTS})|(?<=(?:task|service\.|'\)|setup failed): )(?:${BARE_MESSAGE_STARTS})`,
  'g',
)
const MAY_SPLIT =
  /.(?:Traceback \(|ray[:_]|File "|During handling|The (?:above|actor|worker) |Fatal Py|slurmstepd|A worker died|Task was k|Failed to set ?up|\d{4}-[\d -]{6}[\d:]{8},|\] {0,200}[\w.]{1,100}Error)/
const FRAME_HEAD = /^\s*File "[^"]{1,500}", line \d{1,9}(?:, in [^\s]{1,200}|(?! in ))\s+(?=\S)/
const OTHER_HEAD = new RegExp(String.raw`^\s*(?:${TRACEBACK}:|${TASK_HEADER}|${LINK_SENTENCE})`)
const EXCEPTION_START =
  /(?<=\s)(?:\w{1,60}\.){0,8}(?:[A-Z_]\w{0,80})?(?:Error|(?<=\.)(?:gai)?error|Exception|Exit|Interrupt|Warning|Iteration)(?:\([\w.]{1,80}\))?(?::\s|:?\s*$)|(?<=\s)(?:[a-z_]\w{0,60}\.){1,8}[A-Z][a-z]\w{0,80}: /
const FUSED_PREFIX = /(?<=\S\s{0,40})\((?:[A-Za-z_][^\s()]{0,100} )?pid=\d{1,10}(?:, ip=[\d.]{7,15})?\)(?= )/g
/** A task's name, or an outer prefix. */
const BEFORE_NO_CUT =
  /(?:\bray(?:::|_)(?:(?!pid=| File ).){0,300}\(\)|ray_worker|::\w{1,100}|(?<!\(\) \()pid=\d{1,10}(?:, ip=[\d.]{1,15})?\))\s{0,40}$/

/** One line that holds the lines of several prefixed ones. The pid in a `ray::name() (pid=…)` header is no prefix. */
export function splitAtPrefixes(line: string): string[] {
  if (line.indexOf('pid=') === line.lastIndexOf('pid=') && !/\d%\||it\/s/.test(line)) return [line]
  const starts = [...line.matchAll(FUSED_PREFIX)]
    .map((match) => match.index)
    .filter((at) => !BEFORE_NO_CUT.test(line.slice(Math.max(0, at - 300), at)))
  return cutAt(line, starts)
}

/** Cuts a line before each header, frame and link in it. */
export function splitAtMarkers(line: string): string[] {
  const text = line.trimStart()
  const parts =
    matchesOutsideData(MAY_SPLIT, text) && !/^[+|] /.test(text)
      ? cutAt(
          line,
          [...line.matchAll(STARTS)].map((match) => match.index),
        )
      : [line]
  return parts.flatMap(splitTail)
}

/** What follows a frame, a header or a link on its line is source, and then perhaps the exception. */
function splitTail(part: string): string[] {
  const frame = FRAME_HEAD.exec(part)?.[0]
  const head = frame ?? OTHER_HEAD.exec(part)?.[0]
  if (head === undefined) return [part]
  const tail = ` ${part.slice(head.length)}`
  const exceptionAt = tail.search(EXCEPTION_START)
  if (exceptionAt < 0) return frame && !/^ \*+$/.test(tail) ? [head, `   ${tail}`] : [part]
  const source = tail.slice(0, exceptionAt)
  return [...(frame ? [head, `   ${source}`] : [head + source]), tail.slice(exceptionAt)].filter(
    (piece) => piece.trim() !== '',
  )
}

function cutAt(line: string, starts: number[]): string[] {
  const firstLetter = line.length - line.trimStart().length
  const cuts = [0, ...starts.filter((at) => at > firstLetter)]
  return cuts.map((at, index) => line.slice(at, cuts[index + 1]))
}
