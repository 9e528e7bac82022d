// The one place where bytes become text.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

/** Bytes of a file's start that tell its encoding. */
export const MARK_SIZE = 3

const decoders: Partial<Record<Encoding, InstanceType<typeof TextDecoder>>> = {}

export function encodingOf(bytes: Uint8Array): Encoding {
  return getBOMEncoding(bytes) ?? 'utf-8'
}

/**
 * Invalid bytes become U+FFFD. For a part of a file, pass the encoding of the file's start.
 * NULs are dropped: a log that was cut short in place holds a run of them, and UTF-16 with no mark one for each letter.
 */
export function decodeText(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  const text = (decoders[encoding] ??= new TextDecoder(encoding)).decode(bytes)
  // Bounded: where V8 does not optimize a pattern, `+` overflows its stack on a run of many megabytes.
  return text.includes('\0') ? text.replace(/\0{1,4096}/g, '') : text
}
