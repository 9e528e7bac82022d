const NAMED_IN_PASSING =
  /(?<=^|[\s"'`(*])(?:(?:[a-z_]\w{0,40}\.){1,8}[A-Z][a-z]\w{0,80}|[A-Z][a-z]\w{0,60}(?:Error|Exception))(?:\(\w{1,80}\))?: \S/
/** The end of Ray's report of a death, which people copy by itself from the dashboard or from a long message. */
const DEATH_DETAIL = /^\s{0,8}(?:(The actor is dead because)|Worker exit type: |Worker unexpectedly exits ).*/
export const ROUTINE = /\b(?:INFO|DEBUG|WARN|WARNING)\b|Warning: /

/** An exception that is quoted inside a sentence or a log record, from its name on. */
export function exceptionInPassing(text: string): string | null {
  const [detail, ofActor] = DEATH_DETAIL.exec(text.slice(0, 2000)) ?? []
  if (detail) return `ray.exceptions.${ofActor ? 'ActorDiedError' : 'WorkerCrashedError'}: ${detail.trim()}`
  if (!/(?:Error|Exception|[a-z]\.[A-Z]\w*)[):]/.test(text.slice(0, 2000))) return null
  const at = text.slice(0, 2000).search(NAMED_IN_PASSING)
  return at < 0 || ROUTINE.test(text.slice(0, at + 80)) ? null : text.slice(at)
}
