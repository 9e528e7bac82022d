const LONG_TEXT = '\0'.repeat(1000)

/**
 * For the long patterns that every diagnosis runs. V8 compiles a pattern to bytecode and at its second use to machine
 * code, unless the first text is this long. The bytecode costs twice as much as the machine code.
 */
export function precompiled(pattern: RegExp): RegExp {
  LONG_TEXT.search(pattern)
  return pattern
}
