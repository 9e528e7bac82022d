// What a driver's or a shell script's later lines say of whether it got past an error.
import { messageShape } from '../traceback/keys'
import { LINES_THAT_SHOW_WORK, type Output } from './output'

const DONE = /\b(?:done|finished|completed?|succe\w+|saved|wrote|written)\b/i
const GIVES_UP = /\b(?:timed out|g[ai]v\w+ up|abort(?:ed|ing)|deadline exceeded|stuck|stalled)\b/i
const IN_TROUBLE = /\b(?:wait|poll|still|retry|time ?out|(?:never|not?|fail(?:ed|ures?)|errors?)\b)/i
const NONE_FAILED = /\b(?:no|0|without) (?:errors?|fail\w+)|\b(?:errors?|fail\w+)[=:] ?0\b/gi
const COUNT = /(?<![\w/])(\d{1,12})(?:\/| of )(\d{1,12})(?![\w/])/
const COMMAND_MISSED = /\.sh: .*(?:not found|No such file or directory|Permission denied)/
/** Another complaint of the shell, or the word of whoever submitted the job. */
const NOT_THE_SCRIPTS = /sh: |^[-=]|^Status message|^(?=.*\bjob\b).*(?:fail|status|finish|ended|exit|abort)/i

function waitsOrGivesUp(line: string): boolean {
  return GIVES_UP.test(line) || IN_TROUBLE.test(line.replace(NONE_FAILED, ''))
}

/** Such as "1/4 done" after "0/4 done", or the same line again. */
function isStillCounting(previous: string, line: string): boolean {
  const [, reached = 0, total = 0] = COUNT.exec(line) ?? []
  return previous === line || (messageShape(previous) === messageShape(line) && Number(reached) < Number(total))
}

/** A driver that polls prints lines too. One that got on ends by saying that it is done, or with something new. */
export function driverFinishedAfter(output: Output, position: number): boolean {
  const lines = output.driversLinesAfter(position).map((line) => line.trim())
  const last = output.lastLine()?.text ?? ''
  const before = lines.at(-1) === last ? lines.slice(0, -1) : lines
  if (last === '' || lines.length < LINES_THAT_SHOW_WORK || waitsOrGivesUp(last)) return false
  if (DONE.test(last)) return !isStillCounting(before.at(-1) ?? '', last)
  const isNew = !before.map(messageShape).includes(messageShape(last))
  return isNew && new Set(lines).size >= LINES_THAT_SHOW_WORK && !lines.some(waitsOrGivesUp)
}

export function driverGaveUpAfter(output: Output, position: number): boolean {
  const last = output.lastLine()
  return last !== null && output.positionOf(last.line) > position && GIVES_UP.test(last.text) && !DONE.test(last.text)
}

/** Without `set -e`, a shell script goes on after a command that it could not start. */
export function scriptPrintedAfter(output: Output, position: number): boolean {
  if (!COMMAND_MISSED.test(output.lines[position]?.text.slice(0, 600) ?? '')) return false
  const [next] = output.driversLinesAfter(position)
  return next !== undefined && !NOT_THE_SCRIPTS.test(next)
}
