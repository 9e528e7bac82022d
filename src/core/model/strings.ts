export function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? ''
}

export function errorText({ type, message }: { type: string | null; message: string }): string {
  return [type, message].filter(Boolean).join(': ')
}

/** The type, and the first line of the message. */
export function errorLine({ type, message }: { type: string | null; message: string }): string {
  return errorText({ type, message: firstLine(message) })
}

/** Titles and sentences mark code with backticks, which plain text has no use for. */
export function withoutBackticks(sentence: string): string {
  return sentence.replaceAll('`', '')
}

/** A pattern's source that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
