/** Whether two lists hold the very same objects, in the same order. */
export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index])
}

/** Whether two values of one type are the same, or are objects whose fields are. Nested objects must be identical. */
export function sameFields<Value>(a: Value, b: Value | undefined, except?: keyof NonNullable<Value>): boolean {
  if (typeof a !== 'object' || !a || !b) return a === b
  for (const key in a) if (key !== except && a[key] !== b[key]) return false
  return true
}
