// What a driver's or a shell script's later lines say of whether it got past an error.
import { messageShape } from '../traceback/keys'
import { LINES_THAT_SHOW_WORK, type Output } from './output'

const DONE = /\b(?:done|finished|completed?|succe\w+|saved|wrote|written)\b/i
const WAITS_OR_GIVES_UP =
  /\b(?:wait|poll|still|retry|time[d ]*out|g[ai]v\w+ up|abort|stuck|stall|(?:never|not?|fail(?:ed|ures?)|errors?)\b)/i
const NONE_FAILED = /\b(?:no|0|without) (?:errors?|fail\w+)|\b(?:errors?|fail\w+)[=:] ?0\b/gi
const COUNT = /\b(\d{1,12})(?:\/| of )(\d{1,12})\b/
const COMMAND_MISSED = /\.sh: .*(?:not found|No such file or directory|Permission denied)/
/** Another complaint of the shell, or the word of whoever submitted the job. */
const NOT_THE_SCRIPTS = /sh: |^[-=]|^Status message|\bjob\b.*(?:fail|status|finish|ended|exit)/i

function waitsOrGivesUp(line: string): boolean {
  return WAITS_OR_GIVES_UP.test(line.replace(NONE_FAILED, ''))
}

/** A driver that polls prints lines too. One that got on ends by saying that it is done, or with something new. */
export function driverFinishedAfter(output: Output, position: number): boolean {
  const lines = output.driversLinesAfter(position).map((line) => line.trim())
  const last = output.lastLine()?.text ?? ''
  const before = lines.at(-1) === last ? lines.slice(0, -1) : lines
  if (last === '' || lines.length < LINES_THAT_SHOW_WORK || waitsOrGivesUp(last) || before.includes(last)) return false
  const [, reached = 0, total = 0] = COUNT.exec(last) ?? []
  if (DONE.test(last)) return Number(reached) >= Number(total)
  const isNew = !before.map(messageShape).includes(messageShape(last))
  return isNew && new Set(lines).size >= LINES_THAT_SHOW_WORK && !lines.some(waitsOrGivesUp)
}

/** Without `set -e`, a shell script goes on after a command that it could not start. */
export function scriptPrintedAfter(output: Output, position: number): boolean {
  if (!COMMAND_MISSED.test(output.lines[position]?.text.slice(0, 600) ?? '')) return false
  const [next] = output.driversLinesAfter(position)
  return next !== undefined && !NOT_THE_SCRIPTS.test(next)
}
